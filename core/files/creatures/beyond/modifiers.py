"""Which of a character's modifiers are in force, and what each comes from."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ....rules.systems.dnd5e.creature.sheet import ABILITY_NAMES
from ...nodes import Node
from ..figures import Bonus, modifier, proficiency, within_reason

# By the site's numbers, from 1.
STATS = dict(enumerate(ABILITY_NAMES.values(), 1))
FULL_NAMES = {short: name for name, short in ABILITY_NAMES.items()}
_GROUPS = ("race", "class", "background", "feat")
# Each kind of thing is numbered apart, so a racial trait and a class feature may share an id.
_KINDS = {
    12168134: "class", 1960452172: "race", 1088085227: "feat", 258900837: "option",
    306912077: "race option", 400581042: "option",
}  # fmt: skip
_Key = tuple[str, str]


class Modifier(NamedTuple):
    """`levels` is how many it counts for: a class's own, or all. An `item` is its inventory row."""

    kind: str
    what: str
    node: Node
    source: str
    levels: int
    item: Node | None = None

    @property
    def proviso(self) -> str:
        return self.node["restriction"].text


class Character:
    def __init__(self, data: Node) -> None:
        self.data = data
        taken = (row for row in data["classes"] if row["level"].whole > 0)
        self.classes = sorted(taken, key=lambda row: not row["isStartingClass"])
        self.level = sum(row["level"].whole for row in self.classes)
        self.inventory = [row for row in data["inventory"] if row["definition"]]
        within_reason(self.inventory, "items")
        # By kind and id: the name and levels of each feature, trait, feat and option that it has.
        self.sources: dict[_Key, tuple[str, int]] = {}
        self.features: list[str] = []
        self.feats: list[str] = []
        self._unreached: set[_Key] = set()
        self._gather()
        self.modifiers = [*self._own_modifiers(), *self._item_modifiers()]
        within_reason(self.modifiers, "modifiers")
        self._changed: dict[tuple[int, str], Node] = {
            (row["typeId"].whole, _id(row["valueId"])): row["value"]
            for row in data["characterValues"]
        }

    def _gather(self) -> None:
        data = self.data
        for kind, swaps, field in (
            ("class", "optionalClassFeatures", "affectedClassFeatureId"),
            ("race", "optionalOrigins", "affectedRacialTraitId"),
        ):
            self._unreached |= {(kind, _id(swap[field])) for swap in data[swaps] if swap[field]}
        for row in self.classes:
            level = row["level"].whole
            listed = (*row["definition.classFeatures"], *row["subclassDefinition.classFeatures"])
            for feature in [f["definition"] for f in row["classFeatures"]] or listed:
                self._take("class", feature, level, self.features)
            later = (feature for feature in listed if feature["requiredLevel"].whole > level)
            self._unreached |= {("class", _id(feature["id"])) for feature in later}
        for trait in data["race.racialTraits"]:
            self._take("race", trait["definition"], self.level, self.features)
        for feat in data["feats"]:
            # The site keeps some of its own bookkeeping as feats.
            tags = " ".join(tag["tagName"].text for tag in feat["definition.categories"])
            if self.has(feat):
                names = [] if "__" in tags else self.feats
                self._take("feat", feat["definition"], self.level, names)
        for group in _GROUPS:
            kind = "race option" if group == "race" else "option"
            for option in data["options"][group]:
                owner, levels = self.sources.get(self._owner(option), ("", self.level))
                if self.has(option) and not option["definition.name"].text.startswith("Activate"):
                    self._take(kind, option["definition"], levels, self.features, owner)
                else:
                    self._unreached.add((kind, _id(option["definition.id"])))

    def _take(
        self, kind: str, definition: Node, levels: int, names: list[str], owner: str = ""
    ) -> None:
        key, name = (kind, _id(definition["id"])), definition["name"].text
        if definition["requiredLevel"].whole > levels or key in self._unreached:
            self._unreached.add(key)
            return
        if owner in ("Dragon Ancestor", "Draconic Ancestry"):
            name = f"{owner} {name.removesuffix(' Dragon')}"
        self.sources[key] = name, levels
        if name and not definition["hideInSheet"]:
            names.append(name)

    def _owner(self, thing: Node) -> _Key:
        """What grants it. A file that names no kind means whichever has that id."""
        key = _id(thing["componentId"])
        if stated := thing["componentTypeId"].value:
            return _KINDS.get(stated, "") if isinstance(stated, int) else "", key
        keys = [(kind, key) for kind in _KINDS.values()]
        return next((k for k in keys if k in self.sources or k in self._unreached), ("", key))

    def has(self, thing: Node) -> bool:
        """The file also lists what comes with features of later levels, or with replaced ones."""
        key = self._owner(thing)
        return key not in self._unreached or key in self.sources

    def _own_modifiers(self) -> Iterator[Modifier]:
        later = {_id(f["definition.id"]) for row in self.classes[1:] for f in row["classFeatures"]}
        later -= {_id(f["definition.id"]) for row in self.classes[:1] for f in row["classFeatures"]}
        # A background of 2024 raises scores in place of an older race.
        granted = (feat["name"].text for feat in self.data["background.definition.grantedFeats"])
        by_background = any(name.startswith("Ability Score") for name in granted)
        for group in _GROUPS:
            for node in self.data["modifiers"][group]:
                if by_background and group == "race" and node["subType"].text.endswith("-score"):
                    continue
                key = self._owner(node)
                source, levels = self.sources.get(key, ("", self.level))
                # A second class gives only some of its first level's proficiencies.
                starting = source == "Proficiencies" or source.startswith("Core ")
                withheld = starting and key[1] in later and not node["availableToMulticlass"]
                if self.has(node) and not withheld:
                    yield Modifier(node["type"].text, node["subType"].text, node, source, levels)

    def _item_modifiers(self) -> Iterator[Modifier]:
        """A weapon's own are there even while it is stowed. See `of`."""
        listed: dict[str, list[Node]] = {}
        for node in self.data["modifiers.item"]:
            listed.setdefault(_id(node["componentId"]), []).append(node)
        for row in self.inventory:
            item = row["definition"]
            for node in [*item["grantedModifiers"]] or listed.get(_id(item["id"]), []):
                waits = item["canAttune"] and node["requiresAttunement"].value is not False
                if (row["isAttuned"] or not waits) and not item["isConsumable"]:
                    kind, what = node["type"].text, node["subType"].text
                    yield Modifier(kind, what, node, item["name"].text, self.level, row)

    @cached_property
    def _in_force(self) -> dict[tuple[str, str], list[Modifier]]:
        """Two of one item do not stack."""
        found: dict[tuple[str, str], list[Modifier]] = {}
        first: dict[str, Node] = {}
        for m in self.modifiers:
            if m.item is None or (
                self.in_use(m.item) and first.setdefault(m.source, m.item) is m.item
            ):
                found.setdefault((m.kind, m.what), []).append(m)
        return found

    def in_use(self, row: Node) -> bool:
        return bool(row["equipped"]) or row["definition.canEquip"].value is False

    def of(self, kind: str, *whats: str, provisos: bool = False) -> list[Modifier]:
        """Those that hold always, unless those with `provisos` are wanted too."""
        keys = [(kind, what) for what in whats] or [k for k in self._in_force if k[0] == kind]
        found = (m for key in keys for m in self._in_force.get(key, ()))
        return [m for m in found if provisos or not m.proviso]

    def changed(self, type_id: int, thing: object = None) -> Node:
        """What the player has overridden or added by hand, on the character or on one thing."""
        return self._changed.get((type_id, _id(Node(thing))), Node())

    @cached_property
    def scores(self) -> dict[str, int]:
        base, bonus, override = (
            {row["id"].whole: row["value"].number for row in self.data[key]}
            for key in ("stats", "bonusStats", "overrideStats")
        )
        scores = {}
        for stat, ability in STATS.items():
            what = f"{FULL_NAMES[ability]}-score"
            if (score := base.get(stat)) is not None:
                raised = self.of("bonus", "ability-score-maximum", provisos=True)
                most = 20 + sum(
                    m.node["value"].whole for m in raised if m.node["statId"].whole in (stat, 0)
                )
                gains = sum(m.node["value"].whole for m in self.of("bonus", what, provisos=True))
                score = min(score + gains, max(most, score)) + (bonus.get(stat) or 0)
                floors = self.of("set", what, provisos=True)
                score = max([score, *(m.node["value"].whole for m in floors)])
                score += sum(m.node["value"].whole for m in self.of("stacking-bonus", what))
            if (score := override.get(stat) or score) is not None:
                scores[ability] = score
        return scores

    def modifier(self, ability: str | None) -> int:
        return modifier(self.scores.get(ability or "", 10))

    @cached_property
    def prof(self) -> int:
        more = sum(m.node["value"].whole for m in self.of("bonus", "proficiency-bonus"))
        return proficiency(self.level) + more

    def worth(self, m: Modifier) -> int:
        """Its number, an ability's modifier, the proficiency bonus or the attuned items' count."""
        node, kinds = m.node, [kind.whole for kind in m.node["bonusTypes"]]
        value = node["value"].whole + max(self.modifier(STATS.get(node["statId"].whole)), 0)
        attuned = sum(bool(row["isAttuned"]) for row in self.inventory) if 2 in kinds else 0
        return value + self.prof * (1 in kinds) + attuned

    def bonuses(self, kind: str, *whats: str) -> list[Bonus]:
        return [Bonus(m.source, self.worth(m)) for m in self.of(kind, *whats)]

    def total(self, *whats: str) -> int:
        return sum(bonus.value for bonus in self.bonuses("bonus", *whats))


def _id(node: Node) -> str:
    """The file writes one id now as a number and now as text."""
    return str(node.value) if isinstance(node.value, int | str) else ""
