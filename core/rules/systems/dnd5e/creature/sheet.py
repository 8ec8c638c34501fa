"""The fifth-edition sheet."""

import builtins
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from msgspec import Struct, field

from .....model.state import Creature
from .....schema import kinds as k
from .....schema.option import Option, flag
from ....common.stats import ABILITIES, SIZE, SIZES, SKILLS

# Base AC and weight.
ARMOUR = {
    "padded": (11, "light"),
    "leather": (11, "light"),
    "studded-leather": (12, "light"),
    "hide": (12, "medium"),
    "chain-shirt": (13, "medium"),
    "scale-mail": (14, "medium"),
    "breastplate": (14, "medium"),
    "half-plate": (15, "medium"),
    "ring-mail": (14, "heavy"),
    "chain-mail": (16, "heavy"),
    "splint": (17, "heavy"),
    "plate": (18, "heavy"),
}
SRD_CONDITIONS = (
    "blinded", "charmed", "deafened", "exhaustion", "frightened", "grappled", "incapacitated",
    "invisible", "paralyzed", "petrified", "poisoned", "prone", "restrained", "stunned",
    "unconscious",
)  # fmt: skip
CREATURE_TYPES = (
    "aberration", "beast", "celestial", "construct", "dragon", "elemental", "fey", "fiend", "giant",
    "humanoid", "monstrosity", "ooze", "plant", "undead",
)  # fmt: skip
_FULL_NAMES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
ABILITY_NAMES = dict(zip(_FULL_NAMES, ABILITIES, strict=True))
ABILITY = k.choice("ability", *ABILITIES, aliases=ABILITY_NAMES)
ARMOUR_KIND = k.choice("armour", *ARMOUR)

Text = builtins.str
Number = builtins.int


class Dnd5eSheet(Struct, frozen=True, rename="kebab"):
    ac: Number | None = None
    str: Number = 10
    dex: Number = 10
    con: Number = 10
    int: Number = 10
    wis: Number = 10
    cha: Number = 10
    level: Number | None = None
    prof: Number | None = None
    size: Text = "medium"
    speed: Number | None = None
    swim: Number = 0
    reach: Number | None = None
    attacks: Number = 1
    skill: tuple[Text, ...] = ()
    save: tuple[Text, ...] = ()
    immune: tuple[Text, ...] = ()
    blindsight: Number = 0
    crit_range: Number = 20
    escape_dc: Number | None = None
    group: Text = ""
    feature: tuple[Text, ...] = ()
    armor: Text = ""
    natural_armor: Number | None = None
    unarmored: Text = ""
    shield: bool = False
    object: bool = False
    hit_dice: Text = ""
    mp: Text = ""
    type: Text = ""
    cr: Text = ""
    race: Text = ""
    classes: tuple[Text, ...] = field(default=(), name="class")
    slots: tuple[Text, ...] = ()
    uses: tuple[Text, ...] = ()
    casting: Text = ""
    spell_dc: Number | None = None
    spell_attack: Number | None = None

    def modifier(self, ability: Text) -> Number:
        score: Number = getattr(self, ability)
        return (score - 10) // 2

    @property
    def proficiency(self) -> Number:
        return 2 + (self.total_level - 1) // 4 if self.prof is None else self.prof

    @property
    def class_levels(self) -> dict[Text, Number]:
        return class_levels(self.classes, self.level)

    @property
    def total_level(self) -> Number:
        return self.level or (_total_level(self.classes) if self.classes else 1)

    @property
    def creature_type(self) -> Text:
        return self.type or ("" if self.object else "humanoid")

    @property
    def bulk(self) -> Number:
        """Its size, as a number to compare."""
        return SIZES.index(self.size)


def class_levels(entries: Iterable[Text], level: Number | None) -> dict[Text, Number]:
    """From entries such as `fighter:7`. One with no number has `--level`."""
    parts = (entry.partition(":") for entry in entries)
    return {name: Number(own or level or 1) for name, _, own in parts}


@lru_cache(maxsize=256)
def _total_level(classes: tuple[Text, ...]) -> Number:
    return sum(class_levels(classes, None).values())


def sheet_of(creature: Creature) -> Dnd5eSheet:
    typed = creature.sheet.typed
    return typed if type(typed) is Dnd5eSheet else creature.sheet.view(Dnd5eSheet)


def listed_bonus(entries: tuple[Text, ...], name: Text) -> Number | None:
    """The bonus that an entry such as `athletics=5` gives."""
    for entry in reversed(entries):
        key, _, bonus = entry.partition("=")
        if key == name:
            return Number(bonus)
    return None


def has_shield(creature: Creature) -> bool:
    """Whether a shield is on its arm."""
    values: dict[Text, Any] = creature.sheet.values
    owns = values.get("shield", "shield-size" in values)
    return bool(owns != ("shield-swapped" in creature.notes))


def armour_worn(creature: Creature) -> Text:
    return Text(creature.notes.get("wearing", sheet_of(creature).armor))


ARMOUR_OPTIONS = (
    Option("armor", ARMOUR_KIND, "The armour worn."),
    Option("natural-armor", k.AMOUNT, "AC N + Dex, with no armour worn."),
    Option("unarmored", k.choice("class", "barbarian", "monk"), "Adds Con, or Wis, to AC."),
)
OPTIONS = (
    *(
        Option(ability, k.number(0, 99), f"{name.title()} score (10).")
        for name, ability in ABILITY_NAMES.items()
    ),
    Option("level", k.number(1, 99), "Sets the proficiency bonus (1)."),
    Option("prof", k.AMOUNT, "The proficiency bonus itself."),
    Option("type", k.choice("type", *CREATURE_TYPES), "Its creature type (humanoid)."),
    Option("cr", k.pattern("CR", "[0-9]+|1/[248]", "5 or 1/4"), "Its challenge rating."),
    Option("size", SIZE, "From tiny to gargantuan (medium)."),
    Option("speed", k.AMOUNT, "Walking speed."),
    Option("swim", k.AMOUNT, "Swimming speed."),
    Option("reach", k.AMOUNT, "Melee reach (one cell)."),
    Option("attacks", k.COUNT, "Attacks in the Attack action (1)."),
    Option("skill", k.pair(k.choice("skill", *SKILLS), "athletics=5"), "A final bonus.", "commas"),
    Option("save", k.pair(ABILITY, "con=3"), "A final save bonus.", "commas"),
    Option("resist", k.defence(), "Damage types, such as fire or slashing:nonmagical.", "commas"),
    Option("immune", k.defence(SRD_CONDITIONS), "Damage types and conditions.", "commas"),
    Option("vulnerable", k.defence(), "Damage types.", "commas"),
    Option("blindsight", k.AMOUNT, "Sees the unseen within this distance."),
    Option("crit-range", k.number(2, 20), "The lowest face that is critical (20)."),
    Option("escape-dc", k.AMOUNT, "The DC to escape its grapple."),
    Option("group", k.KEYWORD, "A group shares one initiative roll."),
    Option("feature", k.KEYWORD, "A feature that a rule asks about.", "commas"),
    Option("exhaustion", k.number(0, 6), "Its level of exhaustion."),
    Option("hit-dice", k.POOL, "Hit dice left, and in all."),
    Option("mp", k.POOL, "Magic points left, and in all."),
    flag("object", "A thing: it takes no turn."),
    flag("shield", "It holds a shield."),
    *ARMOUR_OPTIONS,
)
_LEFT = "[0-9]+(/[0-9]+)?"
_CLASS = k.pattern("CLASS[:N]", "[a-z][a-z-]*(:0*([1-9]|1[0-9]|20))?", "fighter:7, up to level 20")
ABILITY_OPTIONS = (
    Option("class", _CLASS, "Its level, saves, features and slots; repeat for several.", "commas"),
    Option("subclass", k.KEYWORD, "Such as champion.", "commas"),
    Option("race", k.KEYWORD, "Such as half-orc. Scores and speed stay as given."),
    Option("has", k.KEYWORD, "Single abilities: a fighting style, an item, a trait.", "commas"),
    Option("spells", k.KEYWORD, "Its spells; with no list a caster may cast any.", "commas"),
    Option("slots", k.pattern("N[/MAX]", _LEFT, "4,3,2 or 1/4,3/3"), "From 1st level.", "commas"),
    Option("casting", ABILITY, "The ability that it casts with."),
    Option("spell-dc", k.COUNT, "The DC of its spells."),
    Option("spell-attack", k.INTEGER, "Its final bonus on spell attacks."),
    Option(
        "uses", k.pattern("NAME=N[/MAX]", f"[a-z][a-z0-9-]*={_LEFT}", "rage=1 or ki=2/5"),
        "What is left of an ability's uses, or of a counter of your own.", "commas",
    ),
)  # fmt: skip
