"""Checking the words and formulas in a definition, so that none can fail in the middle of play."""

from collections.abc import Collection, Iterable
from typing import Any

from msgspec import Struct

from ....dice.notation import DAMAGE_TYPES
from ....errors import Refusal
from ....model import definitions as d
from ....schema import kinds
from ....text.matching import suggestion
from ....text.phrasing import clipped
from ...common.stats import ABILITIES, SKILLS
from ...systems.dnd5e.creature.conditions import CONDITIONS
from ..interpreter.clauses import questions
from ..interpreter.formulas import BRACES, worked
from ..interpreter.modifiers import GIVES, ROLLS
from ..interpreter.steps import odd_steps
from ..interpreter.triggers import EVENTS

_DEEPEST = 30
_CLAUSES = ("when", "only", "needs", "test")
# These are worked out before any die may be rolled, or too often to roll one.
_FIGURES = ("size", "range", "targets", "rays", "dc", "uses", "price", "bonus")
_THROWN = ("dice", "max_hp", "amount", "rounds", "distance", "hp", "by", "roll")
_ROLLED = ("bonus", "damage-bonus", "healing-bonus", "weapon-die")
_WORDED = {"weapon-ability": (*ABILITIES, "casting"), "spell-cost": ("action", "bonus")}
_DEFENCES = (*DAMAGE_TYPES, "all")
_ON: dict[str, Collection[str]] = {
    **dict.fromkeys(("resist", "vulnerable", "absorbs"), _DEFENCES),
    **dict.fromkeys(("extra-action", "bonus-acts"), ("dash", "disengage", "dodge", "hide", "help")),
    "immune": (*_DEFENCES, *CONDITIONS, "sleep", "disease"),
    "weapon-tags": ("magic", "silvered", "adamantine"),
}
_SKILLS = (*SKILLS, *ABILITIES, "casting")


def check(ability: d.Ability) -> None:
    """Raises a refusal that names the key."""
    kinds.keyword(ability.name)
    _check(ability, "", (*ability.choices, *ability.variants)[:1], 0)
    if (ability.kind == "spell" and ability.level is None) or not 0 <= (ability.level or 0) <= 9:
        raise Refusal("level: A spell has a level from 0 to 9.", "0 is a cantrip.")


def _check(part: Any, path: str, choice: tuple[str, ...], depth: int) -> None:
    if depth > _DEEPEST:
        raise Refusal(f"{clipped(path)}: It is nested too deeply.", "Split it into two abilities.")
    for field in part.__struct_fields__:
        value, place = getattr(part, field), f"{path}{field.replace('_', '-')}"
        try:
            if value or type(value) is str or field == "on":
                _check_key(part, field, value, choice)
        except Refusal as refusal:
            raise refusal.at(place) from None
        items = (
            value.items()
            if isinstance(value, dict)
            else enumerate(value)
            if isinstance(value, tuple)
            else ()
        )
        for key, item in items:
            if isinstance(item, Struct):
                _check(item, f"{place}[{key}].", choice, depth + 1)
        if isinstance(value, Struct):
            _check(value, f"{place}.", choice, depth + 1)


def _check_key(part: Any, field: str, value: Any, choice: tuple[str, ...]) -> None:
    if type(value) is int:
        kinds.whole(value)
    match part, field:
        case _, "when" | "only" | "needs" | "test":
            for clause in value:
                questions(clause)
        case d.Passive(), "gives":
            _known([value], GIVES, "modifier")
        case d.Passive(gives=gives), "on" if gives in GIVES:
            if "{on}" in GIVES[gives] and not value:
                raise Refusal("It is missing.", f"Say what `{gives}` is on.")
            _known(_samples(value, choice), _ON.get(gives, ROLLS), "word")
        case d.Passive(gives=gives), "value" if "{value}" in GIVES.get(gives, ""):
            if gives in _WORDED:
                _known([value], _WORDED[gives], "value")
            elif gives == "speed":
                kinds.SPEED.clean(_sample(value, choice))
            else:
                _formula(value, choice, gives in _ROLLED)
        case (d.Trigger(), "on") | (d.EffectStep(), "until"):
            _known(value, EVENTS, "event")
        case d.EffectStep(), "conditions":
            _known(value, CONDITIONS, "condition")
        case (d.SaveStep() | d.Casting(), "ability") | (d.EffectStep(), "repeat") if (
            value or field == "ability"
        ):
            _known([value], ABILITIES, "ability")
        case (d.CheckStep(), "skills") | (d.EffectStep(), "escape"):
            _known(value, _SKILLS, "skill")
        case d.CheckStep(), "against" if value:
            _known([value], _SKILLS, "skill")
        case d.OddStep(), "name":
            _known([value], odd_steps(), "function")
        case d.OddStep(), "values":
            _samples(value.values(), choice)
        case (d.NoteStep(), "text") | (d.SpendStep(), "pool"):
            _sample(value, choice)
        case d.EndStep(), "names":
            _samples(value, choice)
        case d.Part(), _ if (
            field in _FIGURES + _THROWN and type(value) is str and not _is_reach(part, field)
        ):
            _formula(value, choice, field in _THROWN)
        case _, "damage" | "other_damage" if value:
            kinds.DAMAGE.clean(value)


def _is_reach(part: Any, field: str) -> bool:
    return isinstance(part, d.AttackStep) and field == "range"


def _known(words: Iterable[Any], known: Collection[str], what: str) -> None:
    for word in words:
        if word not in known:
            raise Refusal(f"There is no {what} '{clipped(word)}'.", suggestion(str(word), known))


def _sample(formula: d.Formula, choice: tuple[str, ...]) -> str:
    """With 1 for each figure in it."""
    for text in BRACES.findall(str(formula)):
        worked(text)
    return BRACES.sub(lambda m: "".join(choice) if m[1].strip() == "choice" else "1", str(formula))


def _samples(formulas: Iterable[d.Formula], choice: tuple[str, ...]) -> list[str]:
    return [_sample(formula, choice) for formula in formulas]


def _formula(formula: d.Formula, choice: tuple[str, ...], may_roll: bool) -> None:
    text = _sample(formula, choice)
    if may_roll:
        kinds.DAMAGE.clean(text)
    else:
        kinds.whole(text)
