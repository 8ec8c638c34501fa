"""Features and items as people name and use them, and the rules at their edges."""

import pytest

from support.heroes import fight
from support.rules import go_on, leaning, play

ROUND = "next; next; next"
BERSERKER = "--str 16 --weapon greataxe --class barbarian:7 --subclass berserker"
PRIEST = "--wis 16 --class cleric:8 --subclass life"
PLACED = "set Hero --at 0,0; set Orc --at 3,0; set Pal --at 0,1"
SAGE = "--class wizard:7 --slots 1/4,1/3,1/3,1"
RULES = {
    "a rage is ended at will": (BERSERKER, f"""
        act Hero rage; attack Hero Orc --d20 2; {ROUND}; act Hero end-rage
        expect Hero conditions="""),
    "a mindless rage suspends a fear": (BERSERKER, """
        effect Hero frightened --by Orc; act Hero rage; expect Hero conditions=rage
        next; expect Hero conditions=frightened"""),
    "a fear runs out while suspended": (f"{BERSERKER} --has persistent-rage", f"""
        effect Hero frightened --rounds 1; act Hero rage; {ROUND}; {ROUND}
        act Hero end-rage; expect Hero conditions="""),
    "an aura suspends all that comes of a charm": ("--class paladin:7 --subclass devotion", """
        cast Orc hypnotic-pattern Pal --d20 1 --force; act Hero aura-of-devotion Pal
        expect Pal conditions=aura-of-devotion,hypnotic-pattern; clear Pal aura-of-devotion
        expect Pal conditions=charmed,hypnotic-pattern,incapacitated"""),
    "a monk first has a monk's defence": (
        "--dex 14 --con 16 --wis 12 --class monk:1 --class barbarian:1", "expect Hero ac=13"),
    "a barbarian first has a barbarian's": (
        "--dex 14 --con 12 --wis 16 --class barbarian:1 --class monk:1", "expect Hero ac=13"),
    "martial arts follow no longsword": ("--class monk:1 --weapon longsword", """
        attack Hero Orc --d20 2
        ! act Hero martial-arts Orc  # monk weapon"""),
    "ki is spent by hand": ("--class monk:5", "act Hero ki --amount 2; expect Hero uses.ki=3"),
    "tranquility comes with the morning": ("--class monk:11 --subclass open-hand", """
        rest Hero; expect Hero conditions=tranquility"""),
    "a save with no DC may be rolled again": ("--class fighter:9", """
        save Hero wis --d20 3; act Hero indomitable --d20 15; expect Hero uses.indomitable=0"""),
    "words do not cut the uncharmable": ("--class bard:3 --subclass lore", """
        set Orc --immune charmed; next; attack Orc Pal --d20 19 --d12 1
        ! act Hero cutting-words --choose damage  # charmed"""),
    "divinity is channelled by choice": (PRIEST, """
        act Hero channel-divinity Pal --choose preserve; expect Pal hp=20"""),
    "undead of no known rating are only turned": (PRIEST, """
        set Orc --type undead; act Hero turn-undead Orc --d20 1
        expect Orc conditions=turn-undead"""),
    "the turned keep away and only run": (PRIEST, f"""
        {PLACED}; set Orc --type undead; act Hero turn-undead --d20 1; next
        ! move Orc --to 2,0  # keeps away
        ! act Orc hide  # no action
        act Orc dash; move Orc --to 12,0"""),
    "domain spells join a list": (f"{PRIEST} --spells bane", """
        cast Hero cure-wounds Pal --d8 1; expect Pal hp=17
        ! cast Hero mass-cure-wounds Pal --cost free  # does not have"""),
    "a cure costs five": ("--class paladin:2", """
        effect Pal poisoned; act Hero lay-on-hands Pal --choose cure
        expect Pal conditions=; expect Hero uses.lay-on-hands=5"""),
    "a stride is slowed by magic": ("--class ranger:8", f"""
        {PLACED}; move Hero --to 0,-1 --difficult; cast Orc grease --center 0,-3 --force
        ! move Hero --to 0,-6  # movement"""),
    "a horde is broken next door": ("--weapon longbow --has horde-breaker", f"""
        {PLACED}; attack Hero Orc --d20 2
        ! act Hero horde-breaker Orc  # another creature
        ! attack Hero Pal --use horde-breaker  # another creature
        set Pal --at 4,0; act Hero horde-breaker Pal --d20 19 --d8 1; expect Pal hp=9"""),
    "a spell is empowered once its dice are seen": (
        "--cha 14 --class sorcerer:5 --has empowered-spell", """
        cast Hero fire-bolt Orc --d20 19 --d10 1,2; act Hero empowered-spell --d10 9,8
        expect Orc hp=82; expect Hero uses.sorcery-points=4"""),
    "a slot is made by its level": (
        "--class sorcerer:3", "act Hero create-slot --slot 2; expect Hero slots=4,3"),
    "recovery is in one short rest a day": (SAGE, """
        ! act Hero arcane-recovery  # short rest
        rest Hero --short; act Hero arcane-recovery --slot 2; act Hero arcane-recovery
        expect Hero slots=2,2,1,1; rest Hero --short
        ! act Hero arcane-recovery  # 0 left
        rest Hero; expect Hero uses.arcane-recovery=4"""),
    "shadows armour only the warlock": (
        "--class warlock:2 --spells bane --has armor-of-shadows", """
        ! cast Hero mage-armor Pal  # only if
        act Hero armor-of-shadows; expect Hero ac=13 slots=2"""),
    "a thirsting blade is a pact blade": (
        "--class warlock:5 --weapon mace --has thirsting-blade", """
        attack Hero Orc --d20 2; attack Hero Orc --d20 2"""),
    "counted potions heal": ("--uses potion-of-healing=2", """
        act Hero potion-of-healing --d4 1,1; expect Hero hp=54 uses.potion-of-healing=1"""),
    "a sword goes by its magic name": ("--weapon club --has frost-brand", """
        attack Hero Orc --with frost-brand --d20 19 --d8 1 --d6 2; expect Orc hp=96"""),
    "a wand is used and recharges": (
        "--has wand-of-magic-missiles --uses wand-of-magic-missiles=2/7", """
        act Hero wand Orc --d4 1,1,1; expect Orc hp=93
        rest Hero --d6 2; expect Hero uses.wand-of-magic-missiles=4"""),
    "an empty wand may crumble": ("--uses wand-of-web=0/7", """
        rest Hero --d20 1; rest Hero; expect Hero uses.wand-of-web=0"""),
}  # fmt: skip


@pytest.mark.parametrize("rule", RULES)
def test_a_rule(table, rule):
    fight(table, *RULES[rule])


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ('--class monk:3 --subclass "Way of the Open Hand"', "open-hand-technique"),
        ("--class cleric:1 --subclass life-domain", "disciple-of-life"),
        ('--race "dragonborn (red)"', "draconic-ancestry-red"),
        ("--has fighting-style-dueling", "dueling"),
        ("--has potion-of-healing-greater", "potion-of-greater-healing"),
        ('--has "+1 armor"', "armor-plus-1"),
    ],
)
def test_the_books_titles_are_understood(table, options, name):
    fight(table, options)
    assert f"{name}:" in table("sheet Hero")


@pytest.mark.parametrize(
    ("hero", "before", "roll", "how"),
    [
        ("--class warlock:3 --has devils-sight", "cast Hero darkness Hero,Orc",
         "attack Hero Orc --cost free", "advantage"),
        ("--class druid:3 --has devils-sight", "cast Hero fog-cloud Hero,Orc",
         "attack Hero Orc --cost free", "plain"),
        ("--has supreme-sneak --speed 50", "move Hero --distance 25", "check Hero stealth",
         "advantage"),
        ("--has supreme-sneak --speed 25", "move Hero --distance 15", "check Hero stealth",
         "plain"),
    ],
)  # fmt: skip
def test_how_a_roll_leans(table, hero, before, roll, how):
    fight(table, hero, before)
    assert leaning(table, roll) == how


def test_a_surprised_barbarian_acts_by_raging_first(table):
    play(table, f"add Hero --pc --hp 50 {BERSERKER}", "add Orc --hp 99")
    go_on(table, "start --order Hero,Orc --surprised Hero")
    assert "no action" in table.refused("attack Hero Orc")
    go_on(table, "act Hero rage\nattack Hero Orc --d20 19 --d12 1\nexpect Orc hp=93")


@pytest.mark.parametrize(
    ("start", "turns"),
    [("", "Hero Orc Hero Imp Hero Orc Imp"), ("--surprised Hero", "Hero Orc Imp Hero")],
)
def test_a_thief_has_two_turns_in_the_first_round(table, start, turns):
    play(
        table, "add Hero --hp 9 --class rogue:17 --subclass thief", "add Orc --hp 9\nadd Imp --hp 9"
    )
    table(f"start --d20 15,10,2 {start}")
    for who in turns.split():
        go_on(table, f"expect turn={who}\nnext")


def test_a_second_turn_has_its_own_sneak_attack(table):
    stab = f"attack Hero Orc --use sneak-attack --d20 19 --d4 1 --d6 {','.join('1' * 9)}"
    fight(
        table,
        "--weapon dagger --class rogue:17 --subclass thief",
        f"{stab}; {ROUND}; {stab}; expect round=1; expect Orc hp=79",
    )
