"""The timeline as a script that plays it again, with every die entered."""

from collections.abc import Iterator

from msgspec import json
from msgspec.structs import replace

from ...core import limits
from ...core.dice.die import Die
from ...core.history.entry import Entry
from ...core.language.printer import declaration, face_words
from ...core.model import actions as a
from ...core.model.actions import newcomers
from ...core.model.state import State
from ...core.model.values import Weapon
from ...core.text.escaping import printable
from ...core.text.matching import name_key
from ..view import View


def script_lines(view: View) -> Iterator[str]:
    entries = [
        replace(scene.entry, action=_without_absentees(scene.entry.action, scene.settled))
        for scene in view.scenes()
    ]
    writer = _Writer(entries)
    for entry in entries:
        yield from writer.lines(entry)


def _without_absentees(action: a.Action, state: State) -> a.Action:
    """An amendment may have taken away someone whom an order or an edge names."""
    named = {f: getattr(action, f, ()) for f in ("order", "surprised", "adv_for", "dis_for")}
    present = {
        f: tuple(n for n in names if n in state.creatures) for f, names in named.items() if names
    }
    if present.get("order") == ():
        present["order"] = state.fixed_order
    return replace(action, **present)


def _references(action: a.Action) -> dict[str, int]:
    """The fields that refer to another action."""
    found = {"only_if": int(action.only_if.partition(":")[0])} if action.only_if else {}
    if isinstance(action, a.Effect) and action.part_of:
        found["part_of"] = int(action.part_of)
    if isinstance(action, a.Clear) and action.source:
        found["source"] = int(action.source)
    if isinstance(action, a.AbilityAction) and action.on:
        found["on"] = int(action.on)
    return found


class _Writer:
    def __init__(self, entries: list[Entry]) -> None:
        # An action's number may differ when the script runs, so references go by label.
        taken = {name_key(e.action.label) for e in entries if e.action.label}
        self.labels = {e.number: e.action.label for e in entries if e.action.label}
        for entry in entries:
            for number in _references(entry.action).values():
                label = f"a{number}"
                while label in taken:
                    label += "x"
                self.labels.setdefault(number, label)
        # The monsters that use an ability, and so need the bestiary.
        declared = (entry.action for entry in entries)
        self.able = {x.actor for x in declared if isinstance(x, a.AbilityAction) and x.abilities}
        self.written: set[int] = set()
        # A die that an interrupted action rolls later is entered with that action.
        self.owned: dict[int, list[Die]] = {}
        for entry in entries:
            for die in entry.all_dice:
                if die.use == "used" and isinstance(die.owner, int) and die.owner != entry.number:
                    self.owned.setdefault(die.owner, []).append(die)
        self.keyed = {die.id for e in entries for die in e.all_dice if die.use != "spare"}

    def lines(self, entry: Entry) -> Iterator[str]:
        action, references = entry.action, _references(entry.action)
        unplayable = (
            isinstance(action, a.Next | a.Pass)
            or "on" in references
            or not self.written.issuperset(references.values())
        )
        if conflict := entry.void:
            yield printable(f"# conflict ({conflict.reason}): {declaration(action)}")
        elif entry.idle and unplayable:
            yield printable(f"# idle ({entry.idle}): {declaration(action)}")
        else:
            changes: dict[str, str] = {field: self.labels[n] for field, n in references.items()}
            if action.only_if:
                changes["only_if"] += ":" + action.only_if.partition(":")[2]
            action = replace(action, label=self.labels.get(entry.number), reroll=False, **changes)
            yield from _declared(action, face_words(self.faces(entry)), self.able)
            self.written.add(entry.number)
            yield from (printable(f"# conflict: {s.reason}") for s in entry.conflicts)
        for auto_pass in entry.auto_passes:
            dice = [die for die in auto_pass.dice if not isinstance(die.owner, int)]
            yield " ".join(["next" if auto_pass.kind == "turn" else "pass", *face_words(dice)])

    def faces(self, entry: Entry) -> list[Die]:
        """Those that it used, in order; then those that it did not, which become spares."""
        own = [d for d in entry.dice if d.owner == entry.number or isinstance(d.owner, str)]
        passing = [
            die for one in entry.auto_passes for die in one.dice if die.owner == entry.number
        ]
        later = self.owned.get(entry.number, []) + passing
        rolled = [*(die for die in own if die.use == "used"), *later]
        used = {die.id for die in rolled}
        unclaimed = (d for d in own if d.id not in self.keyed and not d.who and not d.purpose)
        spare = [d for d in unclaimed if d.use == "spare"]
        dormant = [d for d in own if d.use == "dormant" and d.id not in used]
        return [*rolled, *dormant, *spare]


def _declared(action: a.Action, faces: list[str], able: set[str]) -> Iterator[str]:
    """A stat block is written out in full, so that only its abilities need the bestiary."""
    if not isinstance(action, a.Add) or not (block := action.block):
        yield declaration(action, faces)
        return
    if action.monster and (
        action.traits or block.abilities or not able.isdisjoint(newcomers(action))
    ):
        yield declaration(replace(action, block=None), faces)
        return
    if block.abilities:
        # Under a name of its own, so that it hides no monster of the bestiary.
        kind = f"imported-{block.name}"[: limits.NAME]
        yield declaration(a.Define(json.encode(replace(block, name=kind)).decode()))
        yield declaration(replace(action, monster=kind, block=None, traits=True), faces)
        return
    sheet = {**block.sheet, **action.sheet}
    for key in ("skill", "save"):
        bonuses = [source.get(key, ()) for source in (block.sheet, action.sheet)]
        if merged := tuple(b for entries in bonuses if isinstance(entries, tuple) for b in entries):
            sheet[key] = merged
    hp = block.hit_dice if action.roll_hp else block.hp if action.hp is None else action.hp
    ac = block.ac if action.ac is None else action.ac
    plain = replace(action, monster=None, block=None, roll_hp=False, weapons=(), sheet=sheet)
    yield declaration(replace(plain, hp=hp, ac=ac), faces)
    for name in newcomers(action):
        yield from (declaration(_arming(name, weapon)) for weapon in block.weapons)
        yield from (declaration(a.Arm(name, weapon)) for weapon in action.weapons)


def _arming(name: str, weapon: Weapon) -> a.Arm:
    def typed(dice: str) -> str:
        return dice if weapon.damage_type in dice or not dice else f"{dice} [{weapon.damage_type}]"

    return a.Arm(
        name, weapon.name, typed(weapon.damage) or "none", weapon.to_hit, weapon.tags,
        "/".join(map(str, weapon.range)) or None, weapon.reach, weapon.magic or None,
        typed(weapon.other_damage) or None, afresh=True,
        details={"ability": weapon.ability} if weapon.ability else {},
    )  # fmt: skip
