"""Monsters' traits and actions, one rule to a script. Every die is entered."""

import pytest

from support.rules import play

# Against AC 10, with no bonus to any save or check.
PARTY = """
add A --pc --hp 100 --ac 10 --weapon longsword
add B --pc --hp 100 --ac 10
"""
ROUND = "next\nnext\nnext"

CASES = {
    "a swarm at half its HP bites for less and is not healed": ("swarm-of-rats", """
        attack M A --d20 15 --d6 2,3
        damage M 12
        attack M A --d20 15 --d6 4 --cost free
        heal M 5
        expect A hp=91
        expect M hp=12
    """),
    "a charge needs its run": ("boar", """
        attack M A --d20 15 --d6 2
        expect A hp=97
        move M --distance 20
        attack M B --d20 15,10 --d6 2,4 --cost free
        expect B hp=93 conditions=prone
    """),
    "a pounce bites only the one that it knocked down": ("lion", """
        attack M A --with claw --use pounce --d20 15,12 --d6 1
        effect B prone
        ! act M pounce B  # works only if
        act M pounce A --d20 15,2 --d8 1
        expect A hp=92 conditions=prone
    """),
    "relentless works once, and on a small blow": ("boar", """
        damage M 6
        damage M 7
        expect M hp=1 uses.relentless=0
        damage M 1
        expect M state=dead
    """),
    "a crocodile bites no other while it holds one": ("crocodile", """
        attack M A --d20 15 --d10 1
        ! attack M B --cost free  # it holds a creature
        release M
        expect A conditions=
        attack M B --cost free --d20 15 --d10 1
        expect B conditions=grappled,restrained
    """),
    "a chuul holds nothing huge": ("chuul", """
        set A --size huge
        attack M A --d20 15 --d6 1,1
        expect A conditions=
    """),
    "the swallowed are digested, out of reach, and brought up by 30 damage": ("behir", f"""
        attack M A --with constrict --d20 15 --d10 1,1,1,1
        {ROUND}
        act M swallow A --d20 15,15 --d10 1,1,1
        expect A hp=75 conditions=blinded,restrained
        next
        ! attack A B  # cannot attack
        damage M 29 --by A
        next
        ! attack B A  # out of reach
        next --d6 1,1,1,1,1,1
        expect A hp=69
        next
        damage M 15 --by A
        damage M 15 --by A
        next --d20 9
        expect A conditions=prone
    """),
    "poison that fells leaves its victim stable and paralyzed": ("giant-spider", """
        set A --hp 8/100
        attack M A --d20 15,2 --d8 1,4,4
        expect A state=stable
        heal A 5
        expect A conditions=paralyzed,poisoned,prone
    """),
    "a bite that fells by itself does not": ("giant-spider", """
        set A --hp 4/100
        attack M A --d20 15,2 --d8 1,4,4
        expect A state=dying
    """),
    "a web recharges, and is burst by Strength": ("giant-spider", """
        attack M A --with web --distance 20 --d20 15
        ! attack M B --with web --distance 20 --cost free  # it is spent
        next
        escape A --d20 12
        expect A conditions=
        next
        next --d6 5
        expect M uses.web=1
    """),
    "a vampire feeds on the necrotic damage only": ("vampire-spawn", """
        damage M 30
        ! attack M A --with bite  # cannot attack
        attack M A --with claws --use grab --d20 15
        expect A hp=100 conditions=grappled
        attack M A --with bite --d20 15 --d6 1,3,4
        expect A hp=89 max_hp=93
        expect M hp=59
    """),
    "sunlight burns a vampire and stops its regeneration": ("vampire-spawn", f"""
        effect M sunlight
        {ROUND}
        expect M hp=62
    """),
    "a kobold in sunlight has disadvantage": ("kobold", """
        effect M sunlight
        attack M A --d20 19,2
        expect A hp=100
    """),
    "turning to stone takes two failures": ("cockatrice", """
        attack M A --d20 15,10 --d4 1
        expect A conditions=restrained
        next
        next --d20 10
        expect A conditions=petrified
    """),
    "a gaze's second save waits for the next turn": ("basilisk", f"""
        act M petrifying-gaze A,B
        effect B averting-eyes
        next --d20 11
        expect A conditions=petrifying-gaze,restrained
        {ROUND}
        next --d20 12
        expect A conditions=petrifying-gaze
    """),
    "a medusa petrifies at once on a failure by 5": ("medusa", """
        act M petrifying-gaze A
        next --d20 9
        expect A conditions=petrified,petrifying-gaze
    """),
    "drow poison puts to sleep on a failure by 5, until damage": ("drow", """
        attack M A --with hand-crossbow --distance 20 --d20 15,8 --d6 1
        expect A conditions=poisoned,prone,unconscious
        damage A 1
        expect A conditions=poisoned,prone
    """),
    "a save against a stench lasts": ("ghast", f"""
        act M stench A
        next --d20 10
        {ROUND}
        expect A conditions=stench
    """),
    "a heated body burns whoever strikes it": ("azer", """
        next
        attack A M --d20 19 --d8 1 --d10 6
        expect A hp=94
    """),
    "a death burst catches those near on a grid": ("magmin", """
        set M --at 0,0
        set A --at 2,0
        set B --at 3,0
        damage M 20 --d20 2 --d6 3,4
        expect A hp=93
        expect B hp=100
    """),
    "a death burst catches those named off it": ("magmin", """
        damage M 20
        act M death-burst B --d20 11 --d6 3,4
        expect B hp=97
    """),
    "a parry turns a near hit": ("knight", """
        next
        attack A M --d20 17 --d8 5
        expect M hp=47
        act M parry
        expect M hp=52
    """),
    "a golem is healed by its element": ("iron-golem", """
        damage M 50
        damage M "20 fire"
        expect M hp=180
    """),
    "a hydra grows two heads for one": ("hydra", """
        next
        damage M 25
        damage M 25
        expect M uses.heads=4
        next
        next
        next
        expect M uses.heads=6 hp=142
    """),
    "a seared hydra grows none, and bites once a head": ("hydra", f"""
        damage M "25 fire"
        {ROUND}
        attack M A --all --d20 1,1,1,1
        ! attack M A  # no attack left
        expect M uses.heads=4
    """),
    "a stirge drinks 10 HP and lets go": ("stirge", f"""
        attack M A --d20 15 --d4 1
        {ROUND} --d4 3
        ! attack M B  # attached
        {ROUND} --d4 1
        expect A hp=86 conditions=
    """),
    "an infernal wound deepens until it is stanched": ("bearded-devil", """
        attack M A --with glaive --d20 15,2 --d10 1
        attack M A --with glaive --d20 15 --d10 1 --cost free
        next --d10 2,3
        expect A hp=87
        next
        act B rescue A --d20 12
        expect A conditions=
    """),
    "a shadow drains Strength until a rest": ("shadow", """
        attack M A --d20 15 --d6 1,1 --d4 4
        next
        attack A M --d20 11
        expect M hp=16
        rest A --short
        attack A M --d20 10 --d8 2 --cost free
        expect M hp=15
    """),
    "a balor's critical hit rolls its dice three times": ("balor", """
        attack M A --with longsword --d20 20 --d8 1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1
        expect A hp=74
    """),
    "a rug passes half its damage to the one that it holds": ("rug-of-smothering", """
        attack M A --d20 15
        damage M 9
        expect M hp=29
        expect A hp=95
    """),
    "a jelly splits": ("ochre-jelly", """
        damage M "5 slashing"
        act M split
        expect M hp=22
        expect M2 hp=22
    """),
    "slowing breath leaves one attack and no reaction": ("copper-dragon-wyrmling", """
        set A --attacks 2
        act M breath A --choose slowing --d20 2
        expect M uses.breath-weapons=0
        next
        attack A M --d20 2
        ! attack A M  # one attack
    """),
    "a sleeper is shaken awake": ("brass-dragon-wyrmling", """
        act M breath B --choose sleep --d20 2
        next
        act A rescue B
        expect B conditions=prone
    """),
    "innate spells have their own uses and DC": ("drow", """
        cast M faerie-fire A,B --d20 10,11
        expect A conditions=faerie-fire
        expect B conditions=
        ! cast M faerie-fire A --cost free  # has 0 left
    """),
    "a lich casts a cantrip in another's turn": ("lich", """
        next
        cast M ray-of-frost A --distance 20 --d20 2 --d8 1,1,1,1
        expect A hp=96
        expect M uses.legendary=2 slots=4,3,3,3,3,1,1,1,1
    """),
    "a legendary action that casts is the spell": ("lich", """
        next
        ! act M cantrip A  # casts mage-hand, prestidigitation or ray-of-frost
        act M cantrip A --choose ray-of-frost --distance 20 --d20 2 --d8 1,1,1,1
        expect A hp=96
        expect M uses.legendary=2
    """),
    "a rakshasa ignores lesser spells": ("rakshasa", """
        set A --class wizard:13
        next
        cast A magic-missile M
        expect M hp=110
    """),
    "a sphinx roars three ways": ("androsphinx", """
        act M roar A --d20 2
        expect A conditions=frightened
        act M roar B --d20 2 --cost free
        expect B conditions=deafened,frightened,paralyzed
        act M roar A --d20 18 --cost free --d10 1,1,1,1,1,1,1,1
        expect A hp=96
    """),
    "a werewolf keeps its wounds in another form": ("werewolf", """
        damage M "10 fire"
        ! act M shapechanger --choose ogre  # cannot become
        act M shapechanger --choose "werewolf human"
        expect M hp=48 ac=11
    """),
    "a dragon in another shape has no breath": ("ancient-gold-dragon", """
        act M change-shape --choose wolf
        expect M hp=546 ac=13
        ! act M breath A --cost free  # change-shape
    """),
    "a guardian takes half its wearer's damage, and shields it": ("shield-guardian", """
        act M bound B
        next
        attack A B --d20 8 --d8 5
        expect B hp=98
        expect M hp=139
        act M shield-the-wearer
        expect B hp=100
    """),
    "an enlarged duergar doubles its dice": ("duergar", f"""
        act M enlarge
        {ROUND}
        attack M A --d20 15 --d8 3,4
        expect A hp=91
    """),
    "an imp is seen once it attacks": ("imp", f"""
        act M invisibility
        expect M conditions=invisible
        {ROUND}
        attack M A --d20 2,2
        expect M conditions=
    """),
    "a stalker is always invisible": ("invisible-stalker", """
        attack M A --d20 2,2
        expect M conditions=invisible
    """),
    "a fungus rolls for its number of attacks": ("violet-fungus", """
        attack M A --d20 2 --d4 2
        attack M A --d20 2
        ! attack M A  # no attack left
    """),
    "a grick's beak follows only a hit": ("grick", """
        attack M A --with tentacles --d20 2
        ! attack M A --with beak  # cannot attack
    """),
    "two slams engulf": ("shambling-mound", f"""
        attack M A --all --d20 15,15 --d8 1,1,1,1
        expect A conditions=blinded,grappled,restrained
        {ROUND} --d20 2 --d8 1,1
        expect A hp=82
        release M
        expect A conditions=
    """),
    "a harpy's song ends unless it is kept up": ("harpy", """
        act M luring-song A --d20 2
        next
        next --d20 2
        next
        expect A conditions=charmed,incapacitated
        next
        expect A conditions=
    """),
    "a prone ankheg has AC 11": ("ankheg", """
        effect M prone
        next
        attack A M --d20 9,9 --d8 1
        expect M hp=38
    """),
    "a gnoll that fells its prey bites again": ("gnoll", """
        set A --hp 1/100
        attack M A --with spear --d20 15 --d6 1
        act M rampage
        attack M B --with bite --d20 15 --d4 1
        expect B hp=97
    """),
    "a knight leads its allies": ("knight", """
        spawn guard --name G --init 0
        act M leadership G
        attack G A --force --d20 5 --d4 2 --d6 1
        expect A hp=98
    """),
    "the ethereal are out of reach": ("phase-spider", """
        act M ethereal-jaunt
        next
        ! attack A M  # out of reach
    """),
    "a dragon flies off after its wing attack": ("adult-red-dragon", """
        next
        act M wing-attack A --d20 20 --d6 1,1
        ! move M --distance 45  # 40 ft
        move M --distance 40
    """),
    "an iron golem's breath comes back only on a 6": ("iron-golem", """
        set M --uses poison-breath=0
        next
        next
        next --d6 5
        expect M uses.poison-breath=0
    """),
    "a lich disrupts a construct, and no undead": ("lich", """
        set A --type construct
        set B --type undead
        next
        act M disrupt-life party --d6 1,1,1,1,1,1 --d20 2
        expect A hp=94
        expect B hp=100
    """),
    "a dragon in another shape has no Multiattack of its own": ("adult-gold-dragon", f"""
        act M change-shape --choose lion
        {ROUND}
        attack M A --with claw --d20 2
        ! attack M A --with claw  # one attack
    """),
    "a devil sees through magical darkness": ("lemure", """
        cast B darkness A,M --force
        attack M A --d20 2,15 --d4 1
        expect A hp=99
    """),
    "truesight sees through magical darkness": ("couatl", """
        cast B darkness A,M --force
        attack M A --with bite --d20 1,15,20 --d6 1
        expect A hp=94
    """),
    "no web holds a spider": ("giant-wolf-spider", """
        next
        cast A web M --force
        next
        next --d20 1
        expect M conditions=web
    """),
    "a spell that is self only is not cast on another": ("night-hag", """
        ! cast M plane-shift A  # only
    """),
    "a harpy's song takes no concentration, and ends when it is stunned": ("harpy", """
        act M luring-song A --d20 2
        damage M 5
        expect A conditions=charmed,incapacitated
        effect M stunned
        expect A conditions=
    """),
    "an otyugh slams whomever it holds": ("otyugh", """
        attack M A --with tentacle --d20 15 --d8 1,1
        act M tentacle-slam --cost free --d20 2 --d6 1,1
        expect A hp=90 conditions=grappled,restrained,stunned
    """),
    "a second wind closes no infernal wound, and a spell does": ("bearded-devil", """
        set A --class fighter:1
        attack M A --with glaive --d20 15,2 --d10 1
        next --d10 1
        act A second-wind --d10 1
        expect A conditions=infernal-wound
        cast B cure-wounds A --force --d8 1
        expect A conditions=
    """),
    "whoever walks into a cube saves with disadvantage": ("gelatinous-cube --at 3,0", """
        set A --at 0,0
        next
        move A --to 3,0 --d20 19,2 --d6 1,1,1
        expect A hp=97 conditions=restrained
    """),
    "off the grid, whoever walks into a cube is named": ("gelatinous-cube", """
        next
        act M ooze-cube A --d20 19,2 --d6 1,1,1
        expect A hp=97 conditions=restrained
        escape A --d20 12
        expect A conditions=
    """),
    "a fire elemental burns the one whose space it enters": ("fire-elemental --at 3,0", """
        set A --at 0,0
        move M --to 0,0 --d10 4
        expect A hp=96 conditions=burning
    """),
    "a stirge goes where its victim goes, and lets go by moving": ("stirge --at 1,0", """
        set A --at 0,0
        attack M A --d20 15 --d4 1
        move A --to 0,4 --forced
        expect M at=0,4
        move M --to 1,4
        expect A conditions=
    """),
    "a nightmare goes along with those that it takes": ("nightmare", """
        act M ethereal-stride A
        expect A conditions=ethereal
        expect M conditions=ethereal
    """),
    "the possessed is incapacitated": ("ghost", """
        act M possession A --d20 2
        expect A conditions=incapacitated,possessed
    """),
    "a wraith need not choose its specter": ("wraith", """
        damage B 200
        act M create-specter B --d20 5
        expect Specter1 hp=22
    """),
    "nimble escape can be named": ("goblin", """
        act M nimble-escape --choose hide
        attack M A --d20 2,15 --d6 1
        expect A hp=97
    """),
}  # fmt: skip


@pytest.mark.parametrize("rule", CASES)
def test_the_rule_holds(table, rule):
    monster, script = CASES[rule]
    play(table, PARTY, f"spawn {monster} --name M", "start --order M,A,B", script)


def test_a_trait_can_be_given_to_anyone(table):
    play(table, "add Z --hp 5 --has undead-fortitude", "damage Z 6 --d20 11", "expect Z hp=1")


def test_what_is_left_is_named_as_it_joins(table):
    assert "cutting the web" in play(table, "spawn giant-spider")
