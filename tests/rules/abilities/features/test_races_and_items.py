"""Races and items: one rule to a script, with every die given."""

import pytest

from support.heroes import fight
from support.rules import leaning

SWORD = "--str 16 --attacks 3 --weapon longsword --weapon dagger --has"
RULES = {
    "a halfling rolls a 1 again": (
        "--race halfling", "attack Hero Orc --d20 1,15; expect Orc hp=98"),
    "a half-orc endures once": ("--race half-orc", """
        damage Hero 60; expect Hero hp=1; damage Hero 1; expect Hero state=dying"""),
    "but not a blow that kills": ("--race half-orc", "damage Hero 150; expect Hero state=dead"),
    "a savage critical hit": ("--race half-orc --weapon greatsword", """
        attack Hero Orc --d20 20 --d6 1,1,1,1,6; expect Orc hp=89"""),
    "a dwarf and poison": ("--race hill-dwarf", 'damage Hero "10 poison"; expect Hero hp=45'),
    "a breath follows the ancestry": ("--race white-dragonborn --level 6 --con 14", """
        set Orc --con 20 --resist cold; act Hero breath-weapon Orc --d6 4,4,4 --d20 8
        expect Orc hp=96; damage Hero "10 cold"; expect Hero hp=45 uses.breath-weapon=0"""),
    "a tiefling's rebuke is of 2nd level": ("--race tiefling --class fighter:3 --cha 14", """
        next; attack Orc Hero --d20 15 --d12 1; cast Hero hellish-rebuke --d10 2,2,2 --d20 11
        expect Orc hp=93; expect Hero uses.infernal-rebuke=0"""),
    "potions run out": ("--has potion-of-healing --uses potion-of-healing=2", """
        act Hero potion-of-healing --d4 1,2; act Hero potion-of-healing Pal --cost free --d4 4,4
        expect Hero hp=55; expect Pal hp=20; rest Hero
        ! act Hero potion-of-healing --cost free  # has 0 left"""),
    "a giant's strength wears off": (f"{SWORD} potion-of-fire-giant-strength", """
        act Hero potion --cost free; attack Hero Orc --d20 15 --d8 1; expect Orc hp=91
        clear Hero potion-of-fire-giant-strength; attack Hero Orc --d20 15 --d8 1
        expect Orc hp=87"""),
    "a belt": (
        f"{SWORD} belt-of-hill-giant-strength", "attack Hero Orc --d20 6 --d8 1; expect Orc hp=93"),
    "a plus is for one weapon": (f"{SWORD} weapon-plus-2", """
        attack Hero Orc --d20 6 --d8 1; attack Hero Orc --with dagger --d20 6; expect Orc hp=93"""),
    "a flame tongue must be lit": (f"{SWORD} flame-tongue", """
        attack Hero Orc --d20 15 --d8 1; act Hero flame-tongue
        attack Hero Orc --d20 15 --d8 1 --d6 5,5; expect Orc hp=81
        attack Hero Orc --with dagger --d20 15 --d4 1; expect Orc hp=77"""),
    "a frost brand": (f"{SWORD} frost-brand", """
        attack Hero Orc --d20 15 --d8 1 --d6 5; expect Orc hp=90
        damage Hero "10 fire"; wield Hero dagger; damage Hero "10 fire"; expect Hero hp=35"""),
    "viciousness is not doubled": (f"{SWORD} vicious-weapon", """
        attack Hero Orc --d20 20 --d8 1,1 --d6 3,4; expect Orc hp=87"""),
    "a dragon slayer": (f"{SWORD} dragon-slayer", """
        attack Hero Orc --d20 15 --d8 1; set Orc --type dragon
        attack Hero Orc --d20 15 --d8 1 --d6 2,2,2; expect Orc hp=83"""),
    "stolen life": (f"{SWORD} sword-of-life-stealing", """
        attack Hero Orc --d20 20 --d8 1,1 --d6 2,2,2; damage Hero 10; expect Hero hp=46"""),
    "venom is for one hit": ("--attacks 2 --has dagger-of-venom", """
        act Hero dagger-of-venom --cost free; attack Hero Orc --d20 15,14 --d4 1 --d10 2,2
        attack Hero Orc --d20 15 --d4 1; expect Orc hp=91 conditions=poisoned"""),
    "a mace disrupts": ("--has mace-of-disruption", """
        set Orc --type undead --hp 28; attack Hero Orc --d20 15,14 --d6 1,1,1
        expect Orc state=dead"""),
    "protections add up": ("--armor plate --has armor-plus-1,shield-plus-2,ring-of-protection", """
        expect Hero ac=24; damage Hero 10 --save dex --dc 11 --d20 10; expect Hero hp=50"""),
    "a given AC is final": ("--ac 15 --has cloak-of-protection", "expect Hero ac=15"),
    "adamantine": (
        "--has adamantine-armor", "next; attack Orc Hero --d20 20 --d12 1; expect Hero hp=46"),
    "displacement lapses with damage": ("--has cloak-of-displacement", """
        next; attack Orc Hero --d20 15,15 --d12 1; attack Orc Hero --d20 2
        next; next; next; attack Orc Hero --d20 15,2; expect Hero hp=46"""),
    "a ring evades": ("--has ring-of-evasion", """
        damage Hero 10 --save dex --dc 15 --d20 2; act Hero ring-of-evasion
        expect Hero hp=50 uses.ring-of-evasion=2"""),
    "a wand has its own DC and charges": ("--class wizard:5 --has wand-of-fireballs", """
        cast Hero fireball Orc --use wand --slot 4 --d6 1,1,1,1,1,1,1,1,1 --d20 14
        expect Orc hp=90; expect Hero slots=4,3,2 uses.wand-of-fireballs=5"""),
}  # fmt: skip


@pytest.mark.parametrize("rule", RULES)
def test_a_rule(table, rule):
    fight(table, *RULES[rule])


@pytest.mark.parametrize(
    ("race", "roll", "how"),
    [
        ("dwarf", "effect Hero poisoned --save con --dc 15", "advantage"),
        ("dwarf", "effect Hero stunned --save con --dc 15", "plain"),
        ("half-elf", "effect Hero charmed --save wis --dc 15", "advantage"),
        ("halfling", "effect Hero frightened --save wis --dc 15", "advantage"),
        ("gnome", "cast Orc hold-person Hero --force", "advantage"),
        ("gnome", "save Hero wis", "plain"),
    ],
)
def test_how_a_save_leans(table, race, roll, how):
    fight(table, f"--race {race}")
    assert leaning(table, roll) == how
