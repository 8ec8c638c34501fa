"""An actor's stored values, with what its active effects make of them."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ....rules.common.stats import ABILITIES, SKILLS
from ...nodes import Node
from ...statblocks import fields
from ..figures import Bonus, modifier, proficiency, within_reason
from ..known import slug
from .enchantments import MODES, changes_of, enchanted
from .formulas import Sum, worked_out

_GEAR = ("weapon", "equipment", "consumable", "tool", "loot", "container", "backpack")
_ODD_KEYS = {
    "intimidation": "itm", "perception": "prc", "performance": "prf", "sleight-of-hand": "slt",
}  # fmt: skip
SKILL_KEYS = {_ODD_KEYS.get(skill, skill[:3]): skill for skill in SKILLS}
_AN_HOUR = 3_600


class Item(NamedTuple):
    name: str
    kind: str
    system: Node
    whole: Node

    @property
    def is_attuned(self) -> bool:
        """Also if it needs no attunement. Old versions write 1 for needed and 2 for done."""
        need = self.system["attunement"].value
        return bool(self.system["attuned"]) or need not in (1, "required")

    @property
    def in_use(self) -> bool:
        return self.kind not in _GEAR or (bool(self.system["equipped"]) and self.is_attuned)

    @property
    def properties(self) -> set[str]:
        listed = self.system["properties"]
        return {key for key, on in listed.pairs if on} or {key.text for key in listed}

    @property
    def activities(self) -> list[Node]:
        return sorted(self.system["activities"], key=lambda activity: activity["sort"].whole)

    @property
    def identifier(self) -> str:
        return self.system["identifier"].text or slug(self.name)


class Change(NamedTuple):
    source: str
    mode: str
    value: str


class Actor:
    """`left` gathers the effects and formulas that are not counted."""

    def __init__(self, document: Node) -> None:
        self.document, self.system = document, document["system"] or document["data"]
        self.is_npc = document["type"].text == "npc"
        self.left: list[str] = []
        within_reason([*document["items"]], "items", 2_000)
        self.items = [
            Item(node["name"].text, node["type"].text, node["system"] or node["data"], node)
            for node in (enchanted(saved, self.left) for saved in document["items"])
        ]
        self.classes = [i for i in self.of("class") if i.system["levels"].whole > 0]
        first = self.system["details.originalClass"].text
        self.classes.sort(key=lambda item: item.whole["_id"].text != first)
        self.level = sum(item.system["levels"].whole for item in self.classes)
        self._changes: dict[str, list[Change]] = {}
        self._working: set[str] = set()
        self._numbers: dict[str, int | None] = {}
        for source, effect in self._effects():
            for key, mode, value in changes_of(effect):
                self._changes.setdefault(key, []).append(Change(source, mode, value.text))

    @property
    def is_revised(self) -> bool:
        return any(item.system["source.rules"].text == "2024" for item in self.classes)

    def flag(self, name: str) -> bool:
        """A special trait, ticked on the sheet or set by an effect."""
        return bool(self.document["flags.dnd5e"][name] or self._changes.get(f"flags.dnd5e.{name}"))

    def of(self, *kinds: str) -> list[Item]:
        return [item for item in self.items if item.kind in kinds]

    @cached_property
    def names(self) -> dict[str, str]:
        """Of its items, by their own ids and those that they have in a compendium."""
        keys = ("_stats.compendiumSource", "_id")
        return {i.whole[key].text.rpartition(".")[2]: i.name for key in keys for i in self.items}

    def _effects(self) -> Iterator[tuple[str, Node]]:
        """Old versions copy an item's effects to the actor. One that soon ends is not counted."""
        by_id = {item.whole["_id"].text: item for item in self.items if item.whole["_id"]}
        effects: list[tuple[Item | None, Node]] = []
        for effect in self.document["effects"]:
            origin = re.search(r"Item\.(\w+)$", effect["origin"].text)
            effects.append((by_id.get(origin[1]) if origin else None, effect))
        copied = {id(item) for item, _ in effects}
        for item in self.items:
            if id(item) not in copied and item.kind != "spell":
                effects += ((item, e) for e in item.whole["effects"] if e["transfer"])
        for owner, effect in effects:
            if (
                effect["disabled"]
                or effect["type"].text == "enchantment"
                or (owner and not owner.in_use)
            ):
                continue
            name, time = effect["name"].text or effect["label"].text, effect["duration"]
            seconds = time["seconds"].whole or 6 * (time["rounds"].whole or time["turns"].whole)
            marked = effect["statuses"] or effect["flags.core.statusId"]
            if 0 < seconds < _AN_HOUR or (marked and not seconds) or name == "Rage":
                if not name.startswith(("Bloodied", "Exhaustion")):
                    self.left.append(f"Its sheet has the effect {name}")
            else:
                yield (owner.name if owner else name), effect

    def lookup(self, path: str) -> str | None:
        """What `@path` stands for."""
        parts = path.split(".")
        match parts:
            case ["prof"] | ["attributes", "prof"]:
                return str(self.prof)
            case ["abilities", ability, "mod"]:
                return str(self.modifier(ability))
            case ["abilities", ability, "dc"]:
                return str(8 + self.prof + self.modifier(ability))
            case ["attributes", "spelldc"] | ["attributes", "spell", "dc"]:
                return str(8 + self.prof + self.modifier(self.casting))
            case ["attributes", "spell", "attack"]:
                return str(self.prof + self.modifier(self.casting))
            case ["attributes", "spellmod"] | ["attributes", "spell", "mod"]:
                return str(self.modifier(self.casting))
            case ["skills", key, "total" | "passive" as figure]:
                return str(self.skill(key) + 10 * (figure == "passive"))
            case ["details", "level"]:
                return str(self.level)
            case ["classes", name, "levels"]:
                return str(
                    sum(c.system["levels"].whole for c in self.classes if c.identifier == name)
                )
            case ["scale", owner, name, *_]:
                return self._scale(owner, name)
        return None if (number := self.number(path)) is None else str(number)

    def _scale(self, owner: str, name: str) -> str | None:
        """A figure that grows with a class's level."""
        levels = {item.identifier: item.system["levels"].whole for item in self.classes}
        for item in (
            item for item in self.of("class", "subclass", "race") if item.identifier == owner
        ):
            level = levels.get(item.system["classIdentifier"].text or owner, self.level)
            for step in item.system["advancement"]:
                if name == (step["configuration.identifier"].text or slug(step["title"].text)):
                    scale = {Node(at).whole: v for at, v in step["configuration.scale"].pairs}
                    value = scale.get(max((at for at in scale if at <= level), default=0), Node())
                    faces = (value["faces"] or value["die"]).text
                    return (
                        f"{(value['number'] or value['n']).text}d{faces}"
                        if faces
                        else value["value"].text or "0"
                    )
        return None

    def sum(self, formula: str, **own: object) -> Sum | None:
        """`own` are the values of an item's own `@` names."""
        return worked_out(
            formula, lambda path: str(own[path]) if path in own else self.lookup(path)
        )

    def number(self, path: str, stored: int | None = None) -> int | None:
        """The stored number, or the one given in its place, after the effects on it."""
        if path in self._working or len(self._working) > 20:
            return None
        if path not in self._numbers:
            self._working.add(path)
            value = self.system[path].number if stored is None else stored
            changes = self._changes.get(path, [])
            for change in sorted(
                changes, key=lambda c: MODES.index(c.mode) if c.mode in MODES else 0
            ):
                value = self._changed(value, change)
            self._working.remove(path)
            self._numbers[path] = Node(value).number
        return self._numbers[path]

    def _changed(self, value: int | None, change: Change) -> int | None:
        found, old = self.sum(change.value), value or 0
        if found is None or found.dice:
            self.left.append(f"{change.source}: {change.value}")
            return value
        by, times = found.flat, Node(change.value).fraction or found.flat
        ways = {"multiply": int(old * times), "downgrade": min(old, by), "upgrade": max(old, by)}
        return (ways | {"override": by}).get(change.mode, old + by)

    def text(self, path: str) -> str:
        changes = self._changes.get(path)
        return changes[-1].value if changes else self.system[path].text

    def words(self, path: str) -> list[str]:
        """A set such as the resistances, with what effects add."""
        added = (change.value for change in self._changes.get(path, ()))
        return [*dict.fromkeys([*(word.text for word in self.system[path]), *added])]

    def terms(self, *paths: str) -> list[tuple[str, str]]:
        """The source and formula of each bonus. That of the stored one is empty."""
        stored = [("", self.system[path].text) for path in paths]
        added = [(c.source, c.value) for path in paths for c in self._changes.get(path, ())]
        return [(source, formula) for source, formula in (*stored, *added) if formula]

    def bonuses(self, what: str, *paths: str) -> list[Bonus]:
        """Dice, and formulas that are not understood, are left as a bonus to `what`."""
        found = []
        for source, formula in self.terms(*paths):
            total = self.sum(formula)
            if total is None or total.dice:
                self.left.append(f"{source or 'Its sheet'}: {formula} to {what}")
            else:
                found.append(Bonus(source, total.flat))
        return found

    def total(self, what: str, *paths: str) -> int:
        return sum(bonus.value for bonus in self.bonuses(what, *paths))

    @property
    def scores(self) -> dict[str, int]:
        found = {ability: self.number(f"abilities.{ability}.value") for ability in ABILITIES}
        return {ability: score for ability, score in found.items() if score is not None}

    def modifier(self, ability: str) -> int:
        score = self.number(f"abilities.{ability}.value")
        return 0 if score is None else modifier(score)

    def training(self, skill: str) -> float:
        """How many times its proficiency bonus counts. `skill` is a key such as `ath`."""
        path = f"skills.{skill}.value"
        return max(self.system[path].fraction or 0, self.number(path) or 0)

    def skill(self, key: str) -> int:
        name = SKILL_KEYS.get(key, key)
        ability = self.text(f"skills.{key}.ability") or SKILLS.get(name, "")
        more = self.total(name, f"skills.{key}.bonuses.check")
        return self.modifier(ability) + int(self.prof * self.training(key)) + more

    @cached_property
    def challenge(self) -> str:
        return fields.challenge(self.system["details.cr"].text) if self.is_npc else ""

    @cached_property
    def prof(self) -> int:
        return max(proficiency(self.level), fields.proficiency_at(self.challenge))

    @property
    def casting(self) -> str:
        return ability if (ability := self.text("attributes.spellcasting")) in ABILITIES else ""
