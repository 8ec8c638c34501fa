"""The classes that fight with weapons: one rule to a script, with every die given."""

import pytest

from support.heroes import fight
from support.rules import leaning

AXE = "--str 16 --weapon greataxe --class barbarian"
FIST = "--dex 16 --wis 14 --class monk"
SWORD = "--str 16 --cha 16 --weapon longsword"
BOW = "--dex 16 --weapon longbow --class ranger:15"
RULES = {
    "rage grows with level": (f"{AXE}:16", """
        act Hero rage; attack Hero Orc --d20 15 --d12 5; expect Orc hp=87
        expect Hero uses.rage=4"""),
    "rage is nothing in heavy armour": (f"{AXE}:1 --armor plate", """
        act Hero rage; attack Hero Orc --d20 15 --d12 5; expect Orc hp=91
        damage Hero "10 slashing"; expect Hero hp=40"""),
    "rage ends concentration": (f"{AXE}:1 --class cleric:1", """
        cast Hero bless Pal; act Hero rage; expect Pal conditions="""),
    "rage ends in sleep": (f"{AXE}:15", """
        act Hero rage; next; next; next; expect Hero conditions=rage
        effect Hero unconscious; expect Hero conditions=prone,unconscious"""),
    "an attack before the rage keeps it": (f"{AXE}:1", """
        attack Hero Orc --d20 2; act Hero rage; next; expect Hero conditions=rage"""),
    "an attack on a friend does not": (f"{AXE}:1", """
        act Hero rage; attack Hero Pal --d20 2; next; expect Hero conditions="""),
    "recklessness is for the first attack": (f"{AXE}:5", """
        attack Hero Orc --d20 2
        ! attack Hero Orc --use reckless-attack --d20 2,2  # works only if"""),
    "brutal critical": (f"{AXE}:13", "attack Hero Orc --d20 20 --d12 1,2,3,4; expect Orc hp=86"),
    "relentless rage gets harder": (f"{AXE}:11", """
        act Hero rage; damage Hero "60 fire" --d20 6; expect Hero hp=1
        damage Hero "5 fire" --d20 10; expect Hero hp=0"""),
    "frenzy attacks and exhausts": (f"{AXE}:3 --subclass berserker", """
        act Hero rage --use frenzy; attack Hero Orc --d20 2; next; next; next
        attack Hero Orc --d20 2; act Hero frenzy Orc --d20 15 --d12 5; expect Orc hp=89
        clear Hero rage; expect Hero exhaustion=1 conditions="""),
    "mindless rage": (f"{AXE}:6 --subclass berserker", """
        act Hero rage; effect Hero frightened; expect Hero conditions=rage"""),
    "intimidation is kept up without a save": (f"{AXE}:10 --subclass berserker", """
        act Hero intimidating-presence Orc --d20 11; next; next; next
        act Hero intimidating-presence Orc; next; next; next
        expect Orc conditions=frightened,intimidating-presence; next; expect Orc conditions="""),
    "retaliation": (f"{AXE}:14 --subclass berserker", """
        next; attack Orc Hero --d20 15 --d12 1; act Hero retaliation --d20 15 --d12 5
        expect Orc hp=91"""),
    "one surge a turn": ("--class fighter:17", """
        act Hero action-surge
        ! act Hero action-surge  # works only if
        next; next; next; act Hero action-surge; expect Hero uses.action-surge=0"""),
    "indomitable": ("--class fighter:9", """
        damage Hero "20 fire" --save wis --dc 15 --half --d20 3; expect Hero hp=30
        act Hero indomitable --d20 15; expect Hero hp=40 uses.indomitable=0"""),
    "a champion's 18": (f"{SWORD} --class fighter:15 --subclass champion", """
        attack Hero Orc --d20 18 --d8 1,1; expect Orc hp=94
        attack Hero Orc --d20 17 --d8 1; expect Orc hp=90"""),
    "survivor": ("--con 14 --class fighter:18 --subclass champion", """
        expect Hero hp=57; next; next; next; expect Hero hp=57"""),
    "dueling": (f"{SWORD} --has dueling --attacks 2", """
        attack Hero Orc --d20 15 --d8 1; expect Orc hp=93
        attack Hero Orc --two-handed --d20 15 --d10 1; expect Orc hp=89"""),
    "defense": ("--armor plate --has defense", "expect Hero ac=19"),
    "archery": (f"{BOW} --has archery", "attack Hero Orc --d20 3 --d8 1; expect Orc hp=95"),
    "two weapons": ("--dex 16 --weapon shortsword --weapon dagger --has two-weapon-fighting", """
        wield Hero shortsword dagger; attack Hero Orc --d20 2
        attack Hero Orc --offhand --d20 15 --d4 1; expect Orc hp=95"""),
    "protection": ("--shield --has protection", """
        next; attack Orc Pal --d20 15 --d12 1; expect Pal hp=6
        act Hero protection --d20 2; expect Pal hp=10"""),
    "a grappler pins": ("--has grappler", """
        grapple Hero Orc --d20 15,2; act Hero grappler Orc --cost free --d20 15,2
        expect Orc conditions=grappled,restrained; expect Hero conditions=restrained
        release Hero Orc; expect Orc conditions=; expect Hero conditions="""),
    "martial arts": (f"{FIST}:5", """
        expect Hero ac=15
        ! act Hero martial-arts Orc  # Attack action
        attack Hero Orc --d20 7 --d6 4; act Hero martial-arts Orc --d20 7 --d6 2
        expect Orc hp=87"""),
    "a flurry at once": (f"{FIST}:2", """
        attack Hero Orc --d20 2; act Hero flurry Orc --d20 15,15 --d4 1,2
        expect Orc hp=90; expect Hero uses.ki=1"""),
    "a flurry blow by blow": (f"{FIST}:2", """
        attack Hero Orc --d20 2; act Hero flurry; attack Hero Orc --d20 2; attack Hero Orc --d20 2
        ! attack Hero Orc --d20 2  # no attack left"""),
    "patient defense": (f"{FIST}:2", "act Hero patient; expect Hero conditions=dodging uses.ki=1"),
    "a stun lasts to the end of the next turn": (f"{FIST}:5", """
        attack Hero Orc --d20 15 --d6 1; act Hero stunning-strike --d20 12; next; next; next
        expect Orc conditions=stunned,stunning-strike; next; expect Orc conditions="""),
    "a missile is caught and thrown back": (f"{FIST}:3", """
        next; attack Orc Hero --with bow --d20 15 --d8 8; act Hero deflect-missiles --d10 5
        expect Hero hp=50; act Hero return-missile --d20 15 --d4 2
        expect Orc hp=94; expect Hero uses.ki=2"""),
    "slow fall": (
        f"{FIST}:4", 'damage Hero "25 bludgeoning"; act Hero slow-fall; expect Hero hp=45'),
    "magic fists": (f"{FIST}:6", """
        set Orc --immune bludgeoning:nonmagical; attack Hero Orc --d20 15 --d6 1
        expect Orc hp=95"""),
    "the open hand trips": (f"{FIST}:3 --subclass open-hand", """
        attack Hero Orc --d20 15 --d4 1
        ! act Hero open-hand-technique  # open-hand-technique
        act Hero flurry Orc --d20 2,15 --d4 1; act Hero open-hand-technique --d20 11
        expect Orc conditions=prone"""),
    "quivering palm": (f"{FIST}:17 --subclass open-hand", """
        attack Hero Orc --use quivering-palm --d20 15 --d10 1; next; next; next
        act Hero quivering-palm --d20 15; expect Orc hp=0; expect Hero uses.ki=14"""),
    "an empty body fears only force": (f"{FIST}:18", """
        act Hero empty-body; damage Hero "10 fire + 10 force"; expect Hero hp=35 uses.ki=14"""),
    "hands cure poison": ("--class paladin:2", """
        effect Pal poisoned; act Hero lay-on-hands Pal --choose cure --amount 5
        expect Pal conditions= hp=10; expect Hero uses.lay-on-hands=5"""),
    "every blow smites": (f"{SWORD} --class paladin:11", """
        attack Hero Orc --d20 15 --d8 1,5; expect Orc hp=90"""),
    "a sacred weapon": (f"{SWORD} --weapon dagger --class paladin:5 --subclass devotion", """
        act Hero sacred-weapon --cost free; attack Hero Orc --d20 4 --d8 1
        attack Hero Orc --with dagger --d20 4; expect Orc hp=95
        expect Hero uses.channel-divinity=0"""),
    "courage": ("--class paladin:10", """
        act Hero aura-of-courage Pal; effect Hero,Pal frightened
        expect Hero conditions=; expect Pal conditions=aura-of-courage"""),
    "a touch ends a spell": ("--class paladin:14", """
        cast Hero bless Pal --cost free; act Hero cleansing-touch Pal; expect Pal conditions="""),
    "a nimbus burns": ("--class paladin:20 --subclass devotion", """
        act Hero holy-nimbus Orc; next; expect Orc hp=89"""),
    "colossus slayer wants a wound, once": (f"{BOW} --attacks 3 --has colossus-slayer", """
        attack Hero Orc --d20 15 --d8 1; attack Hero Orc --d20 15 --d8 1,8
        attack Hero Orc --d20 15 --d8 1; expect Orc hp=79"""),
    "giant killer": (f"{SWORD} --has giant-killer", """
        next; attack Orc Hero --d20 2
        ! act Hero giant-killer  # giant-killer
        set Orc --size large; attack Orc Hero --d20 2; act Hero giant-killer --d20 15 --d8 1
        expect Orc hp=95"""),
    "multiattack defense": ("--ac 15 --has multiattack-defense", """
        next; attack Orc Hero --d20 10 --d12 1; attack Orc Hero --d20 13; expect Hero hp=46
        next; next; next; attack Orc Hero --d20 10 --d12 1; expect Hero hp=42"""),
    "a volley": (f"{BOW} --has volley", """
        act Hero volley Orc,Pal --d20 15,15 --d8 1,2; expect Orc hp=95; expect Pal hp=5"""),
    "against the tide": ("--has stand-against-the-tide", """
        next; attack Orc Hero --d20 2; act Hero stand-against-the-tide Pal --d20 15 --d12 1
        expect Pal hp=6"""),
    "cunning action": ("--class rogue:2", """
        act Hero disengage; attack Hero Orc --d20 2
        ! act Hero cunning-action  # no bonus action"""),
    "a stroke of luck": (f"{SWORD} --class rogue:20", """
        attack Hero Orc --d20 1; act Hero stroke-of-luck --d8 2; expect Orc hp=94"""),
}  # fmt: skip


@pytest.mark.parametrize("rule", RULES)
def test_a_rule(table, rule):
    fight(table, *RULES[rule])


@pytest.mark.parametrize(
    ("hero", "roll", "total"),
    [
        ("--class barbarian:18 --str 20", "check Hero athletics --d20 2", 20),
        ("--class bard:9", "check Hero athletics --d20 2", 4),
        ("--class bard:9 --skill athletics=4", "check Hero athletics --d20 2", 6),
        ("--class fighter:7 --subclass champion", "check Hero stealth --d20 2", 4),
        ("--class fighter:7 --subclass champion", "check Hero insight --d20 2", 2),
        ("--class monk:14", "save Hero cha --d20 2", 7),
        ("--class rogue:11 --skill stealth=8", "check Hero stealth --d20 2", 18),
        ("--class rogue:11", "check Hero stealth --d20 2", 2),
        ("--class rogue:15", "save Hero wis --d20 2", 7),
    ],
)
def test_what_a_roll_comes_to(table, hero, roll, total):
    fight(table, hero)
    tested = next(e for e in table.json(roll)["events"] if e["type"] == "tested")
    assert tested["roll"]["total"] == total


@pytest.mark.parametrize(
    ("hero", "before", "roll", "how"),
    [
        ("--class barbarian:2", "", "save Hero dex", "advantage"),
        ("--class barbarian:2", "effect Hero deafened", "save Hero dex", "plain"),
        ("--has steel-will", "", "effect Hero frightened --save wis --dc 15", "advantage"),
        ("--class rogue:18", "effect Hero restrained; next", "attack Orc Hero", "plain"),
        ("--class ranger:18", "effect Orc invisible", "attack Hero Orc", "plain"),
        ("--has grappler", "grapple Hero Orc --d20 9,2", "attack Hero Orc --cost free",
         "advantage"),
        ("--has purity-of-spirit", "set Orc --type fey; next", "attack Orc Hero", "disadvantage"),
        ("--class bard:6", "act Hero countercharm", "effect Hero charmed --save wis --dc 15",
         "advantage"),
    ],
)  # fmt: skip
def test_how_a_roll_leans(table, hero, before, roll, how):
    fight(table, hero, before)
    assert leaning(table, roll) == how


@pytest.mark.parametrize(
    ("hero", "feet"),
    [("barbarian:5", 40), ("barbarian:5 --armor plate", 30),
     ("monk:10", 50), ("monk:10 --shield", 30)],
)  # fmt: skip
def test_speed(table, hero, feet):
    fight(
        table,
        f"--class {hero}",
        f"! move Hero --distance {feet + 5}  # ft\nmove Hero --distance {feet}",
    )
