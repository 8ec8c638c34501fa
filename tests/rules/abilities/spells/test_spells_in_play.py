"""Spells as they are typed at the table, and where two of them meet."""

import pytest

from support.rules import play

# Osk has DC 15, +7 to hit and +4; the others add nothing to a save.
CAST = """
add Osk --pc --hp 60 --int 18 --prof 3 --level 5 --casting int --slots 4,4,4,4,4,4,4,4,4 {}
add Orc --hp 100 --slots 4,4,4 {}
add Pal --pc --hp 40/60 --weapon club {}
start --order Osk,Orc,Pal
"""
PLACES = ("--at 0,0", "--at 6,0", "--at 0,1")
DUST = "cast Osk disintegrate Orc --d6 6,6,6,6,6,6,6,6,6,6 --d20 2"

OFF_THE_GRID = {
    "a phantasm strikes as a turn ends": """
        cast Osk phantasmal-killer Orc --d20 2; next; next --d10 1,1,1,1 --d20 2
        expect Orc hp=96""",
    "weird is saved against as a turn ends": """
        cast Osk weird Orc --d20 2; next; next --d20 20; expect Orc conditions=""",
    "a spray of colour lasts one round": """
        cast Osk color-spray Pal --d10 9,9,9,9,9,9; ROUND; expect Pal conditions=""",
    "the invisible loose their first ray unseen": """
        cast Osk invisibility; ROUND; cast Osk eldritch-blast Orc --d20 1,15,1 --d10 4
        expect Orc hp=96; expect Osk conditions=""",
    "any spell ends invisibility": """
        cast Osk invisibility; ROUND; cast Osk mage-armor Pal; expect Osk conditions=""",
    "a guiding bolt guides one ray": """
        cast Osk guiding-bolt Orc --d20 9 --d6 1,1,1,1; ROUND
        cast Osk eldritch-blast Orc --d20 1,2,15 --d10 4; expect Orc hp=92""",
    "a flame with no target is held": """
        cast Osk produce-flame; expect Osk conditions=produce-flame""",
    "a spell for the willing is on its caster unless another is named": """
        cast Osk enlarge-reduce; expect Osk conditions=enlarge-reduce""",
    "a sanctuary lets a friend's spell in": """
        cast Osk sanctuary Pal; ROUND; cast Osk enlarge-reduce Pal
        expect Pal conditions=enlarge-reduce,sanctuary""",
    "a choice is known by its stem": """
        cast Osk blindness-deafness Orc --choose deafness --d20 2
        expect Orc conditions=blindness-deafness,deafened""",
    "half of a spell's name is a choice too": """
        cast Osk reduce Pal; next; next; attack Pal Orc --d20 15 --d4 4,1; expect Orc hp=97""",
    "an enhancement is known by its beast": """
        cast Osk enhance-ability Pal --choose bear --d6 2,3; damage Pal 5; expect Pal hp=40""",
    "an area that comes to a creature waits for its turn": """
        cast Osk spirit-guardians; act Osk spirit-guardians Orc; next --d8 1,1,1 --d20 2
        expect Orc hp=97""",
    "whoever is out of the weeds is not entangled": """
        cast Osk entangle Orc,Pal --d20 2,20; expect Pal conditions=
        expect Orc conditions=entangle,restrained; next; escape Orc --d20 15
        expect Orc conditions=""",
    "hail leaves nothing on its victim": """
        cast Osk ice-storm Orc --d8 1,1 --d6 1,1,1,1 --d20 2; expect Orc conditions=""",
    "tentacles let go of one who is taken out": """
        cast Osk black-tentacles Orc; next --d6 1,1,1 --d20 2; clear Orc black-tentacles
        expect Orc conditions=""",
    "the hasted may strike first and cast second": """
        cast Osk haste; ROUND; attack Osk Orc --d20 1; cast Osk fire-bolt Orc --d20 1
        ! attack Osk Orc # no action left""",
    "haste buys no spell after two attacks": """
        set Osk --attacks 2; cast Osk haste; ROUND; attack Osk Orc --d20 1; attack Osk Orc --d20 1
        ! cast Osk fire-bolt Orc # no action left""",
    "a delayed spell takes one slot although the slowing has ended": """
        cast Osk slow Orc --d20 2; next; cast Orc mage-armor --d20 11; next --d20 20; next; next
        cast Orc mage-armor; next; expect Orc slots=3,4,4 conditions=mage-armor""",
    "protection from evil helps only against a fear that is there": """
        set Orc --type fiend; cast Osk protection-from-evil-and-good Pal; next
        cast Orc fear Pal --d20 2; expect Pal conditions=protection-from-evil-and-good""",
    "any construct of stone or metal is easily shattered": """
        set Orc --type construct; cast Osk shatter Orc --d8 2,2,2 --d20 20,2; expect Orc hp=94""",
    "dust cannot be revived": f"""
        {DUST}; next; next; cast Osk revivify Orc; expect Orc state=dead""",
    "one who outlives the green ray can be revived later": f"""
        set Orc --hp 101/101; {DUST}; ROUND; damage Orc 1
        cast Osk revivify Orc; expect Orc hp=1""",
    "a divine word blinds one who cannot be stunned": """
        set Orc --hp 25 --immune stunned; cast Osk divine-word Orc --d20 2
        expect Orc conditions=blinded,deafened,divine-word""",
}
ON_A_GRID = {
    "a spiritual weapon goes 20 ft a turn": """
        set Pal --at 12,0; cast Osk spiritual-weapon Orc --d20 1; ROUND
        ! act Osk spiritual-weapon Pal # 30 ft from 5,0
        act Osk spiritual-weapon --center 9,0; ROUND; act Osk spiritual-weapon Pal --d20 9 --d8 1
        expect Pal hp=35""",
    "a spiritual weapon strikes only beside it": """
        ! cast Osk spiritual-weapon Orc --center 4,0 # not beside Orc""",
    "a spiritual weapon strikes 5 ft beyond its range": """
        set Orc --at 14,0; ! cast Osk spiritual-weapon Orc # 65 ft
        set Orc --at 13,0; cast Osk spiritual-weapon Orc --d20 1""",
    "a hound stays where it is put": """
        cast Osk faithful-hound --center 3,0; ROUND; ! act Osk faithful-hound Orc # goes 0 ft""",
    "a sphere rolls up to whom it rams": """
        cast Osk flaming-sphere --center 2,0; act Osk flaming-sphere Orc --d6 1,1 --d20 2
        next; next --d6 2,2 --d20 2; expect Orc hp=94""",
    "a misty step needs a free space": """
        ! cast Osk misty-step --center 6,0 # Orc is in that space""",
    "a guardian reaches its corners": """
        set Orc --at 7,3; cast Osk guardian-of-faith --center 4,0; next
        move Orc --to 6,2 --d20 2; expect Orc hp=80""",
}


def cast(table, script, places=("", "", "")):
    lines = script.replace("ROUND", "next; next; next").replace(";", "\n")
    return play(table, CAST.format(*places), lines)


@pytest.mark.parametrize("rule", OFF_THE_GRID)
def test_off_the_grid(table, rule):
    cast(table, OFF_THE_GRID[rule])


@pytest.mark.parametrize("rule", ON_A_GRID)
def test_on_a_grid(table, rule):
    cast(table, ON_A_GRID[rule], PLACES)


@pytest.mark.parametrize(
    ("script", "told"),
    [
        ("cast Osk fog-cloud --center 3,0", "Sight across it is the referee's"),
        ("cast Osk fear Orc --d20 2; next", "`act Orc fear` is its save"),
        ("cast Osk faithful-hound; ROUND", "`act Osk faithful-hound TARGET`"),
        ("cast Osk blink; next --d20 11", "will come back within 10 ft"),
        ("cast Osk meteor-swarm --center 90,0", "places one burst"),
        ("cast Osk spiritual-weapon; ROUND; cast Osk spiritual-weapon", "spiritual-weapon ends"),
    ],
)
def test_the_result_tells(table, script, told):
    assert told in cast(table, script, PLACES)
