"""The attack matrices and ability tables. They come from second-hand sources."""

import re
from bisect import bisect_left

from ....model.values import Weapon

# For each class: the last level of each band, and the matrix base `b` of each band and beyond.
_FIGHTER = ((0, 2, 4, 6, 8, 10, 12, 14, 16), (11, 10, 8, 6, 4, 2, 0, -2, -4, -6))
_CLERIC = ((3, 6, 9, 12, 15, 18), (10, 8, 6, 4, 2, 0, -1))
_THIEF = ((4, 8, 12, 16, 20), (11, 9, 6, 4, 2, 0))
_MAGIC_USER = ((5, 10, 15, 20), (11, 9, 6, 3, 1))
_MONSTER = ((3, 5, 7, 9, 11, 13, 15), (6, 5, 3, 2, 0, -1, -2, -3))
CLASSES = {
    **dict.fromkeys(("fighter", "paladin", "ranger"), _FIGHTER),
    **dict.fromkeys(("cleric", "druid", "monk"), _CLERIC),
    **dict.fromkeys(("thief", "assassin"), _THIEF),
    **dict.fromkeys(("magic-user", "illusionist"), _MAGIC_USER),
}
# The levels from which a class has 3/2 routines, and 2.
EXTRA_ROUTINES = {"fighter": (7, 13), "paladin": (7, 13), "ranger": (8, 15)}


def _band(table: tuple[tuple[int, ...], tuple[int, ...]], value: int) -> int:
    return table[1][bisect_left(table[0], value)]


def class_base(name: str, level: int) -> int:
    return _band(CLASSES[name], level)


def monster_base(hit_dice: int | str) -> int:
    found = re.fullmatch("([0-9]+)([+-][0-9]+)?", str(hit_dice))
    dice, plus = (int(found[1]), int(found[2] or 0)) if found else (0, 0)
    dice += plus > 3
    if dice > 1:
        return _band(_MONSTER, dice)
    if dice < 1 or plus < -1:
        return 11
    return 10 if plus < 0 else 8 if plus else 9


def number_needed(base: int, ac: int) -> int:
    raw = base + 10 - ac
    return raw if raw < 20 else max(raw - 5, 20)


def strength(score: int | str) -> tuple[int, int]:
    """The bonuses to hit and damage in melee."""
    points, _, exceptional = str(score).partition("/")
    if exceptional:
        percent = int(exceptional) or 100
        bands = (50, 75, 90, 99)
        return _band((bands, (1, 2, 2, 2, 3)), percent), _band((bands, (3, 3, 4, 5, 6)), percent)
    bands_of_score = (3, 5, 7, 15, 16, 17)
    hit = _band((bands_of_score, (-3, -2, -1, 0, 0, 1, 1)), int(points))
    return hit, _band((bands_of_score, (-1, -1, 0, 0, 1, 1, 2)), int(points))


def reaction(dex: int) -> int:
    return _band(((3, 4, 5, 15, 16, 17), (-3, -2, -1, 0, 1, 2, 3)), dex)


def defence(dex: int) -> int:
    return _band(((3, 4, 5, 6, 14, 15, 16, 17), (4, 3, 2, 1, 0, -1, -2, -3, -4)), dex)


# How many small, medium and large foes fit around a figure of each size.
ROOM = {
    "small": {"small": 6, "medium": 4, "large": 2},
    "medium": {"small": 8, "medium": 6, "large": 4},
    "large": {"small": 12, "medium": 8, "large": 6},
}

# Damage against small or medium targets, and against large ones.
_WEAPONS = (
    ("dagger", "1d4", "1d3"),
    ("hand-axe", "1d6", "1d4"),
    ("battle-axe", "1d8", "1d8"),
    ("club", "1d6", "1d3"),
    ("mace", "1d6+1", "1d6"),
    ("staff", "1d6", "1d6"),
    ("spear", "1d6", "1d8"),
    ("short-sword", "1d6", "1d8"),
    ("long-sword", "1d8", "1d12"),
    ("two-handed-sword", "1d10", "3d6", "two-handed"),
    ("halberd", "1d10", "2d6", "two-handed"),
    ("ranseur", "2d4", "2d4", "disarm"),
    ("spetum", "1d6+1", "2d6", "disarm"),
    ("unarmed", "1d2", "1d2", "natural"),
)
WEAPONS = {
    **{
        n: Weapon(n, usual, "", tuple(tags), other_damage=large)
        for n, usual, large, *tags in _WEAPONS
    },
    "long-bow": Weapon("long-bow", "1d6", "", ("ranged", "two-handed"), (70, 140, 210)),
}
