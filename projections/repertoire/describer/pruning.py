"""A definition without the steps and clauses that only keep the engine's books."""

import re
from collections.abc import Iterable
from typing import Any, TypeVar

from msgspec.structs import replace

from ....core.model import definitions as d
from ...narration.parts import parts_of

T = TypeVar("T")
_CLAUSES = ("when", "only", "needs", "test")
_GO_WITHOUT_SAYING = re.compile(
    r"not target object|target placed|not has newly .*|not target marked immune to .*"
    r"|has caught by .*|\{round > amount\}.*"
)


class Pruner:
    """A quiet effect that does nothing is a flag, which is told only if a trigger raises it and a
    clause asks for it.
    """

    def __init__(self, whole: d.Use) -> None:
        parts = [*parts_of(whole)]
        self.name = getattr(whole, "name", "")
        effects = (x for x in parts if isinstance(x, d.EffectStep))
        self.flags = {x.name for x in effects if x.quiet and not (x.modifiers or x.conditions)}
        asked = " ".join(c for x in parts for f in ("when", "test") for c in getattr(x, f, ()))
        raised = (step for x in parts if isinstance(x, d.Trigger) for step in x.steps)
        self.told = {
            step.name
            for step in raised
            if isinstance(step, d.EffectStep) and step.name in self.flags
            if f"has {step.name}" in asked
        }

    def __call__(self, part: T) -> T:
        inner: Any = part
        if isinstance(inner, dict):
            inner = {key: self(value) for key, value in inner.items()}
        elif isinstance(inner, tuple):
            kept = (x for place, x in enumerate(inner) if not self.keeps_books(x, inner, place))
            inner = tuple(map(self, kept))
        elif isinstance(inner, d.Part):
            fields = {field: getattr(inner, field) for field in inner.__struct_fields__}
            fields = {
                field: _open(getattr(inner, field)) if field in _CLAUSES else self(value)
                for field, value in fields.items()
                if value and isinstance(value, d.Part | tuple | dict)
            }
            inner = self.plainer(replace(inner, **fields))
        pruned: T = inner
        return pruned

    def plainer(self, part: d.Part) -> d.Part:
        match part:
            case d.EffectStep(name=name) if name in self.told:
                return replace(
                    part, quiet=False, lasts="" if part.lasts == "always" else part.lasts
                )
            case d.EffectStep():
                # What ends along with it goes without saying, unless that is all it is for.
                ended = (x for x in part.ended if not isinstance(x, d.EndStep) or part.quiet)
                return replace(part, ended=tuple(ended))
            case d.EndStep(names=names) if names:
                own = tuple(name for name in names if not self.is_hidden(name))
                return replace(part, names=() if own == (self.name,) else own)
            case d.Trigger(steps=(d.EffectStep(name=name),)) if name in self.told:
                return replace(part, when=tuple(c for c in part.when if c != f"not has {name}"))
            case d.Ability() if part.triggers:
                # Off the grid it is declared, to do what its trigger does on it.
                if part.answers and all("not placed" in x.when for x in part.answers):
                    return replace(part, answers=(), steps=(), cost="", area=None)
        return part

    def is_hidden(self, name: str) -> bool:
        return name in self.flags - self.told or name.startswith("caught by ")

    def keeps_books(self, step: object, fellows: tuple[Any, ...], place: int) -> bool:
        effects = [x for x in fellows[place + 1 :] if isinstance(x, d.EffectStep)]
        match step:
            case d.NoteStep(text=text):
                is_advice = "`" in text or "--" in text or {"placed", "not placed"} & {*step.when}
                echoes = (x for x in fellows if isinstance(x, d.EffectStep) and x.quiet and x.name)
                return bool(is_advice) or any(x.modifiers and x.name in text for x in echoes)
            case d.EndStep(names=names) if names:
                starts_afresh = names == (self.name,) and bool(effects or step.when)
                return starts_afresh or all(map(self.is_hidden, names))
            case d.Trigger(on=("casts",), steps=(d.EndStep(),)):
                return step.when == (f"by {self.name}",)
            case d.AdjustStep(what="ac"):
                return any(
                    (m.gives, m.value) == ("ac", step.by) for x in effects for m in x.modifiers
                )
        return False


def _open(clauses: Iterable[str]) -> d.When:
    return tuple(clause for clause in clauses if not _GO_WITHOUT_SAYING.fullmatch(clause))
