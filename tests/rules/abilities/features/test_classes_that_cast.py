"""The features of the classes that cast: one rule to a script, with every die given."""

import pytest

from support.heroes import fight

BARD = "--cha 16 --class bard:5 --subclass lore"
LIFE = "--wis 16 --subclass life --class cleric"
SORCERER = "--cha 16 --class sorcerer:7 --has"
WARLOCK = "--cha 16 --class warlock"
EVOKER = "--int 16 --subclass evocation --class wizard"
ONES = "--d6 1,1,1,1,1,1,1,1"
RULES = {
    "an inspired miss hits": (BARD, """
        ! act Hero bardic-inspiration Hero  # works only if
        act Hero bardic-inspiration Pal; next; next; attack Pal Orc --d20 5
        act Pal bardic-inspiration --d8 6 --d4 3; expect Orc hp=96; expect Pal conditions=
        expect Hero uses.bardic-inspiration=2; rest Hero --short
        expect Hero uses.bardic-inspiration=3"""),
    "words cut a roll": (BARD, """
        next; attack Orc Pal --d20 8 --d12 1; act Hero cutting-words --d8 4
        expect Pal hp=10; expect Hero uses.bardic-inspiration=2"""),
    "words cut damage": (BARD, """
        next; attack Orc Pal --d20 18 --d12 5; act Hero cutting-words --choose damage --d8 6
        expect Pal hp=8"""),
    "a song wants hit dice": (BARD, """
        rest Hero --short; expect Hero hp=50
        rest Hero --short --hit-dice 1 --d8 2 --d6 5; expect Hero hp=57"""),
    "the turned stay so until hurt": (f"{LIFE}:5", """
        set Orc --type undead --cr 1; act Hero turn-undead Orc --d20 13; next
        ! attack Orc Hero --d20 2  # cannot attack
        damage Orc 1; expect Orc conditions=; expect Hero uses.channel-divinity=0"""),
    "the weakest undead are destroyed": (f"{LIFE}:5", """
        set Orc --type undead --cr 1/2; act Hero turn-undead Orc --d20 13
        expect Orc state=dead"""),
    "a healer of life": (f"{LIFE}:6", """
        cast Hero healing-word Pal --slot 2 --d4 1,1; expect Pal hp=19; expect Hero hp=54"""),
    "supreme healing": (f"{LIFE}:17", "cast Hero healing-word Pal; expect Pal hp=20"),
    "life is preserved up to half": (f"{LIFE}:3", """
        damage Hero 20; act Hero preserve-life Pal,Hero; expect Pal hp=20; expect Hero hp=35"""),
    "a divine strike": (f"{LIFE}:14 --weapon mace", """
        attack Hero Orc --d20 15 --d6 1 --d8 2,3; expect Orc hp=93"""),
    "a beast shrinks from a druid": ("--class druid:14 --subclass land", """
        set Orc --type beast; next; attack Orc Hero --d20 12; expect Hero hp=50
        attack Orc Hero --d20 13,15 --d12 1; attack Orc Hero --d20 15 --d12 1
        expect Hero hp=42"""),
    "points buy slots, and slots points": ("--class sorcerer:7", """
        act Hero create-slot --amount 5; expect Hero slots=4,3,3,1,1 uses.sorcery-points=0
        act Hero convert-slot --slot 3 --cost free
        expect Hero slots=4,3,2,1,1 uses.sorcery-points=3
        ! act Hero create-slot --amount 3 --cost free  # That takes 5
        rest Hero; expect Hero slots=4,3,3,1,0"""),
    "a quickened spell": (f"{SORCERER} quickened-spell,distant-spell", f"""
        ! cast Hero fire-bolt Orc --use quickened,distant  # not both
        cast Hero fireball Orc --use quickened {ONES} --d20 2; cast Hero fire-bolt Orc --d20 2
        expect Hero uses.sorcery-points=5"""),
    "metamagic declared first is for one spell": (f"{SORCERER} distant-spell", """
        act Hero distant-spell; cast Hero fire-bolt Orc --distance 240 --d20 2
        ! cast Hero fire-bolt Orc --distance 240 --cost free  # reaches 120"""),
    "a twinned spell": (f"{SORCERER} twinned-spell", """
        ! cast Hero magic-missile Orc --use twinned  # one other creature
        cast Hero haste Hero,Pal --use twinned; expect Pal conditions=haste
        expect Hero uses.sorcery-points=4"""),
    "a careful spell": (f"{SORCERER} careful-spell", f"""
        cast Hero fireball Orc,Pal --use careful {ONES} --d20 2,2; expect Orc hp=91
        expect Pal hp=6"""),
    "a heightened spell is so for one": (f"{SORCERER} heightened-spell", f"""
        add Ogre --hp 50 --init 1; cast Hero fireball Orc,Ogre --use heightened {ONES} --d20 19,2,19
        expect Orc hp=91; expect Ogre hp=46; expect Hero uses.sorcery-points=4"""),
    "an empowered spell": (f"{SORCERER} empowered-spell", """
        cast Hero fireball Orc --use empowered --d6 1,1,1,2,6,6,6,6,5,5,5 --d20 2
        expect Orc hp=58"""),
    "an affinity adds to one ray": (f"{SORCERER} dragon-ancestor-red --subclass draconic", """
        expect Hero ac=13; cast Hero scorching-ray Orc --d20 15,15,2 --d6 1,1,1,1; expect Orc hp=92
        act Hero elemental-affinity; damage Hero "10 fire + 10 cold"; expect Hero hp=35"""),
    "a dragon's presence": ("--class sorcerer:18 --subclass draconic", """
        act Hero draconic-presence Orc; next --d20 2
        expect Orc conditions=draconic-presence,frightened
        clear Hero concentration; expect Orc conditions="""),
    "a blast agonizes and repels": (
        f"{WARLOCK}:5 --at 0,0 --has agonizing-blast,repelling-blast", """
        set Orc --at 3,0; cast Hero eldritch-blast Orc --use repelling --d20 15,15 --d10 1,1
        expect Orc hp=91 at=7,0"""),
    "a spear reaches": (f"{WARLOCK}:2 --has eldritch-spear", """
        ! cast Hero fire-bolt Orc --distance 300  # reaches 120
        cast Hero eldritch-blast Orc --distance 300 --d20 2"""),
    "a thirsting blade drinks": (
        f"{WARLOCK}:12 --weapon mace --has pact-of-the-blade,thirsting,lifedrinker", """
        attack Hero Orc --d20 2; attack Hero Orc --d20 15 --d6 1; expect Orc hp=95"""),
    "an invocation that wants a slot": (
        f"{WARLOCK}:2 --spells hellish-rebuke --has thief-of-five-fates", """
        cast Hero bane Orc --d20 19; expect Hero slots=1 uses.thief-of-five-fates=0
        ! cast Hero bane Orc --cost free  # has 0 left"""),
    "an arcanum": (f"{WARLOCK}:11", """
        cast Hero true-seeing Hero; expect Hero slots=0,0,0,0,3 uses.mystic-arcanum-6=0"""),
    "a kill blesses": (f"{WARLOCK}:3 --subclass fiend", """
        damage Orc 99 --by Hero; damage Hero 10; expect Hero hp=46"""),
    "resilience is nothing to magic weapons": (f"{WARLOCK}:10 --subclass fiend", """
        act Hero fiendish-resilience --choose slashing; next; attack Orc Hero --d20 15 --d12 7
        arm Orc axe --tags magic; attack Orc Hero --d20 15 --d12 7; expect Hero hp=35"""),
    "hell gives it back hurt": (f"{WARLOCK}:14 --subclass fiend", """
        attack Hero Orc --d20 15; act Hero hurl-through-hell; next; next
        ! attack Pal Orc  # out of reach
        next; next --d10 1,1,1,1,1,1,1,1,1,1; expect Orc hp=88 conditions="""),
    "recovery": ("--class wizard:5 --slots 1/4,0/3,2", """
        rest Hero --short; act Hero arcane-recovery --amount 2; expect Hero slots=1,1,2
        ! act Hero arcane-recovery --amount 2  # has 1 left"""),
    "a sculpted spell": (f"{EVOKER}:5", f"""
        cast Hero fireball Orc,Pal {ONES} --d20 2; expect Orc hp=91; expect Pal hp=10"""),
    "a potent cantrip": (
        f"{EVOKER}:6", "cast Hero sacred-flame Orc --d8 4,4 --d20 20; expect Orc hp=95"),
    "an evocation is empowered once": (f"{EVOKER}:10", """
        cast Hero magic-missile Orc --d4 1,1,1; expect Orc hp=90"""),
    "overchannelling twice hurts": (f"{EVOKER}:14", """
        cast Hero burning-hands Orc --use overchannel --d20 2; expect Orc hp=78; expect Hero hp=50
        cast Hero burning-hands Orc --use overchannel --cost free --d20 2 --d12 3,4
        expect Hero hp=43"""),
    "a mastered spell": ("--class wizard:18", """
        ! cast Hero fireball Orc --use spell-mastery  # of 1st to 2nd level
        cast Hero magic-missile Orc --use spell-mastery --d4 1,1,1
        expect Hero slots=4,3,3,3,3,1,1,1,1"""),
}  # fmt: skip


@pytest.mark.parametrize("rule", RULES)
def test_a_rule(table, rule):
    fight(table, *RULES[rule])
