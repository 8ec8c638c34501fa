"""The values that an argument or an option can take in the chosen fight."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from ...core.app.session import Session
from ...core.dice.notation import DAMAGE_TYPES
from ...core.errors import Refusal
from ...core.model.actions import Action
from ...core.model.state import Creature, State
from ...core.model.viewer import THE_REFEREE, Viewer
from ...core.rules import SYSTEMS, ruleset
from ...core.rules.common.stats import ABILITIES, ROLLS, SKILLS
from ...core.rules.ruleset import Ruleset
from ...core.schema import kinds
from ...core.schema.option import Option
from ...core.text.matching import match_name
from ...projections.exports.formats import FORMATS
from ...projections.narration.phrases import health
from ...projections.view import View
from ...projections.visibility.bands import is_veiled
from .abilities import Abilities

if TYPE_CHECKING:
    from ...projections.repertoire.deeds import Deed

# Values, each with a few words about it.
Choices = dict[str, str]
_RECENT = 8
# The options of a sheet that name definitions, and their kinds.
_DEFINED = {
    "has": "feature",
    "spells": "spell",
    "class": "class",
    "subclass": "subclass",
    "race": "race",
}


class TypedLine(Struct):
    """What has been typed of a command: its arguments, and the last value of each option."""

    command: str
    arguments: list[str] = []
    options: dict[str, str] = {}
    # Whom the command is about, if that has been left out.
    implied: str | None = None


def plain(values: Iterable[str]) -> Choices:
    return dict.fromkeys(values, "")


def files(partial: str) -> Choices:
    folder, stem = os.path.split(partial)
    with suppress(OSError, ValueError), os.scandir(os.path.expanduser(folder) or ".") as entries:
        shown = (e for e in entries if stem.startswith(".") or not e.name.startswith("."))
        return plain(sorted(os.path.join(folder, e.name) + "/" * e.is_dir() for e in shown))
    return {}


class Lookup:
    """One look at a session's fight. With no fight to look at, the default rules stand in.

    It finds nothing that is hidden from the viewer, and files only for someone who is `local`.
    """

    def __init__(self, session: Session, viewer: Viewer = THE_REFEREE, local: bool = True) -> None:
        self.session = session
        self.viewer = viewer
        self.local = local

    @cached_property
    def _view(self) -> View | None:
        with suppress(Refusal):
            return View(self.session.fight, viewer=self.viewer)
        return None

    @cached_property
    def state(self) -> State:
        return self._view.state if self._view else State()

    def action(self, ref: str) -> Action | None:
        with suppress(Refusal):
            scene = self._view and self._view.scene(self._view.number_of(ref))
            return scene.entry.action if scene else None
        return None

    @cached_property
    def rules(self) -> Ruleset:
        return ruleset(self.state.opened.rules or "5e", self.state.opened.options)

    def creature(self, name: str) -> Creature | None:
        with suppress(Refusal):
            return self.state[match_name(name, self.state.creatures, "creature", "")]
        return None

    def names(self, living: bool = False) -> Choices:
        return {
            c.name: f"{health(c)}{'' if is_veiled(c) else ' HP'}, {c.side}"
            for c in self.state.creatures.values()
            if not living or c.state != "dead"
        }

    def refs(self) -> Choices:
        """`last`, every label, and the numbers of the latest actions."""
        with suppress(Refusal), self.session.timeline() as timeline:
            entries = timeline.entries
            if self._view and not self.viewer.referee:
                entries = [scene.entry for scene in self._view.scenes()]
            labels = {e.action.label: f"action {e.number}" for e in entries if e.action.label}
            return {"last": "", **labels, **plain(str(e.number) for e in entries[:-_RECENT:-1])}
        return {}

    def fights(self) -> Choices:
        with suppress(Refusal):
            return plain(self.session.log.fights() if self.viewer.referee else ())
        return {}

    def values(self, line: TypedLine, option: Option, partial: str) -> Choices:
        kind = option.kind
        match line.command, option.name:
            case ("react" | "pass", "NAME"):
                return plain(self.state.waiting)
            case ("attack" | "grapple" | "shove", "ACTOR" | "TARGET"):
                return self.names(living=True)
            case ("accept", "REF"):
                return plain(str(c.action) for c in self._view.conflicts) if self._view else {}
            case (_, "with") | ("wield", "MAIN" | "OFF"):
                return self._held(line)
            case (_, "weapon") | ("arm", "WEAPON"):
                return {name: weapon.damage for name, weapon in self.rules.weapons.items()}
            case ("act", "WHAT"):
                simple = {name: act.help for name, act in self.rules.acts.items()}
                return self.abilities.ready(self.actor(line), "act") | simple
            case ("cast", "SPELL"):
                return self.abilities.ready(self.actor(line), "cast")
            case ("act" | "cast", "TARGETS"):
                deed, sides = self.deed(line), (c.side for c in self.state.creatures.values())
                return self.names() | plain(sides if deed and deed.targets != 1 else ())
            case ("act" | "cast", "choose" | "slot") if deed := self.deed(line):
                if option.name == "slot":
                    return plain(map(str, deed.slots))
                return _monsters() if deed.takes_form else plain(deed.choices)
            case (_, "use"):
                return self.abilities.usable(self.actor(line))
            case ("add" | "set" | "spawn", name) if name in _DEFINED:
                return _defined(_DEFINED[name], ":" * (name == "class"))
            case ("spells" | "abilities", "WORDS"):
                return _defined("spell" if line.command == "spells" else "feature")
            case ("effect", "NAME"):
                return plain([*sorted(self.rules.conditions), *self._effects([])])
            case ("clear", "NAME"):
                return self._effects(line.arguments[0].split(","))
            case ("save", "ABILITY") | ("damage", "save"):
                return plain(ABILITIES)
            case ("check", "SKILL"):
                return plain([*SKILLS, *ABILITIES])
            case (_, "adv-on" | "dis-on"):
                return plain(ROLLS)
            case ("add", "monster") | ("spawn", "MONSTER") | ("monsters", "WORDS"):
                return _monsters()
            case (_, "rules") | ("rules", "SYSTEM"):
                return plain(SYSTEMS)
            case (_, "option"):
                return self._table_options(line)
            case ("add", "from") | ("use", "NAME"):
                return self.fights()
            case (_, "side"):
                return plain(["party", "foes", *(c.side for c in self.state.creatures.values())])
            case (_, "tags"):
                tags = {tag for weapon in self.rules.weapons.values() for tag in weapon.tags}
                return plain(sorted(tags.union(*kinds.QUALIFIERS.values())))
            case ("export", "format"):
                return plain(FORMATS)
            case ("damage", "TYPE"):
                return plain(DAMAGE_TYPES)
            case ("log", "who") | ("sheet", "NAME"):
                return self.names()
        if kind.refers == "name":
            return self.names()
        if kind.refers == "ref" or "REF" in (option.name, kind.metavar):
            return self.refs()
        if kind.refers == "until":
            edges = (f"{edge}:{name}" for edge in ("start", "end") for name in self.names(True))
            return plain(edges if ":" in partial else ("start:", "end:", "end"))
        if kind.refers == "if":
            ref, colon, _ = partial.rpartition(":")
            results = (f"{ref}:{result}" for result in kinds.RESULT.choices)
            return plain(results if colon else (f"{ref}:" for ref in self.refs()))
        if kind.metavar in ("SKILL=N", "ABILITY=N"):
            return plain(f"{key}=" for key in (SKILLS if option.name == "skill" else ABILITIES))
        return plain(kind.choices)

    @cached_property
    def abilities(self) -> Abilities:
        return Abilities(self.session, self.viewer, self.state)

    def deed(self, line: TypedLine) -> "Deed | None":
        """The one that a line of `act` or `cast` names."""
        word = next(iter(line.arguments[0 if line.implied else 1 :]), "")
        return self.abilities.named(self.actor(line), line.command, word)

    def actor(self, line: TypedLine) -> Creature | None:
        return self.creature(line.implied or next(iter(line.arguments), ""))

    def _held(self, line: TypedLine) -> Choices:
        holder = self.creature(line.implied or next(iter(line.arguments), ""))
        holders = [holder] if holder else self.state.creatures.values()
        held = {name: weapon.damage for c in holders for name, weapon in c.weapons.items()}
        return held if line.command == "wield" else {**held, "unarmed": ""}

    def _effects(self, names: list[str]) -> Choices:
        bearers = [*filter(None, map(self.creature, names))] or self.state.creatures.values()
        return plain(sorted({name for c in bearers for name in c.conditions}))

    def _table_options(self, line: TypedLine) -> Choices:
        usual = "5e" if line.command == "new" else self.rules.name
        with suppress(Refusal):
            options = ruleset(line.options.get("rules", usual)).options
            return {name: option.help for name, option in options.items()}
        return {}


def _defined(kind: str, ending: str = "") -> Choices:
    from ...core.rules.abilities.library import srd

    return plain(name + ending for name in sorted(srd.names(kind)))


def _monsters() -> Choices:
    """Spelled with hyphens, which need no quotes."""
    from ...core.rules.systems.dnd5e.bestiary import monsters

    return {
        re.sub(r"\W+", "-", name.lower().replace("'", "")).strip("-"): (
            f"CR {m.challenge}, AC {m.block.ac}, {m.block.hp} HP"
        )
        for name, m in monsters().items()
    }
