"""One rule of one spell at a time, with every die entered."""

import pytest

from support.rules import play

# Osk has DC 15, +7 to hit and +4; the others add nothing to a save. Orc hits at +5 for 1d8+3.
CAST = """
add Osk --pc --hp 60 --int 18 --prof 3 --level 5 --casting int --slots 4,4,4,4,4,4,4,4,4 {}
add Orc --hp 100 {}
add Pal --pc --hp 40/60 --weapon club {}
arm Orc axe --to-hit 5 --damage "1d8+3 slashing"
start --order Osk,Orc,Pal
"""
PLACES = ("--at 0,0", "--at 6,0", "--at 0,1")
ROUND = "next; next; next"


def ones(count):
    return ",".join("1" * count)


CANTRIPS = {
    "chill touch stops healing until the caster's turn": """
        cast Osk chill-touch Orc --d20 10 --d8 2,3; heal Orc 5; expect Orc hp=95
        ROUND; heal Orc 5; expect Orc hp=100""",
    "chill touch hampers the undead against the caster alone": """
        set Orc --type undead; cast Osk chill-touch Orc --d20 10 --d8 2,3; next
        attack Orc Osk --d20 19,2; attack Orc Pal --d20 19 --d8 1 --cost free
        expect Osk hp=60; expect Pal hp=36""",
    "shocking grasp has advantage on metal": """
        set Orc --armor chain-shirt; cast Osk shocking-grasp Orc --d20 2,15 --d8 2,3
        expect Orc hp=95 conditions=shocking-grasp; next; expect Orc conditions=""",
    "sacred flame ignores cover": """
        cast Osk sacred-flame Orc --cover three-quarters --d8 2,3 --d20 14; expect Orc hp=95""",
    "mockery spoils one attack": """
        cast Osk vicious-mockery Orc --d4 1,2 --d20 3; next; attack Orc Pal --d20 19,2
        expect Orc hp=97 conditions=; expect Pal hp=40""",
    "true strike waits for the next turn": """
        cast Osk true-strike Orc; attack Osk Orc --cost free --d20 2; ROUND
        cast Osk fire-bolt Orc --d20 2,15 --d10 1,1; expect Orc hp=98 conditions=""",
    "shillelagh is a d8 with the casting ability": """
        arm Osk club; cast Osk shillelagh; attack Osk Orc --with club --d20 3 --d8 8
        expect Orc hp=88""",
    "a held flame is thrown once": """
        cast Osk produce-flame --choose hold; ROUND; act Osk produce-flame Orc --d20 9 --d8 4,4
        expect Orc hp=92; expect Osk conditions=""",
    "guidance is used up, and frees the caster": """
        cast Osk guidance Pal; check Pal athletics --d20 5 --d4 2; expect Pal conditions=
        damage Osk 1""",
    "the dying are spared": """
        damage Pal 40; cast Osk spare-the-dying Pal; expect Pal hp=0 state=stable""",
}
WARDS = {
    "aid raises both figures, and is lost again": """
        cast Osk aid Pal --slot 3; expect Pal hp=50; heal Pal 99; expect Pal hp=70
        clear Pal aid; expect Pal hp=60""",
    "heroism's temporary hit points go with it": """
        cast Osk heroism Pal; next; next; damage Pal 1; expect Pal hp=40
        damage Osk 1 --d20 1; damage Pal 1; expect Pal hp=39""",
    "mage armor is for the unarmoured": """
        set Pal --dex 14; cast Osk mage-armor Pal; expect Pal ac=15; ROUND
        set Orc --armor leather; cast Osk mage-armor Orc; expect Orc ac=11 conditions=""",
    "sanctuary turns an attack away": """
        cast Osk sanctuary Pal; next; attack Orc Pal --d20 14; expect Pal hp=40
        attack Orc Pal --cost free --d20 15,10 --d8 1; expect Pal hp=36""",
    "sanctuary ends with an attack": """
        cast Osk sanctuary Pal; next; next; attack Pal Orc --d20 2; expect Pal conditions=""",
    "sanctuary outlasts healing, but not a spell at a foe": """
        cast Osk sanctuary; ROUND; cast Osk cure-wounds Pal --d8 1; expect Osk conditions=sanctuary
        ROUND; cast Osk bane Orc --d20 20; expect Osk conditions=""",
    "sanctuary stops a spell, but not an area": """
        cast Osk sanctuary Orc; ROUND; cast Osk magic-missile Orc --d20 2; expect Orc hp=100
        ROUND; cast Osk burning-hands Orc --d6 1,1,1 --d20 2; expect Orc hp=97""",
    "an image takes the blow": """
        cast Osk mirror-image; next; attack Orc Osk --d20 10,6; expect Osk hp=60
        attack Orc Osk --cost free --d20 10,7 --d8 1; expect Osk hp=56
        attack Orc Osk --cost free --d20 4,8; attack Orc Osk --cost free --d20 20,8
        attack Orc Osk --cost free --d20 10,10 --d8 1; expect Osk hp=52 conditions=mirror-image
        attack Orc Osk --cost free --d20 5,11; expect Osk hp=52 conditions=""",
    "blindsight is fooled by neither images nor blur": """
        set Orc --blindsight 30; cast Osk mirror-image; ROUND; cast Osk blur; next
        attack Orc Osk --d20 10,20 --d8 1; expect Osk hp=56""",
    "death ward holds once": """
        cast Osk death-ward Pal; damage Pal 500; expect Pal hp=1 state=up conditions=""",
    "death ward stops a word of death": """
        cast Osk death-ward Pal; ROUND; cast Osk power-word-kill Pal
        expect Pal hp=40 conditions=""",
    "stoneskin does not stop magic": """
        cast Osk stoneskin Orc; damage Orc "10 slashing"; ROUND
        cast Osk ice-storm Orc --d8 4,4 --d6 1,1,1,1 --d20 2; expect Orc hp=83""",
    "a fiend cannot frighten the protected": """
        set Orc --type fiend --slots 1,1,1; cast Osk protection-from-evil-and-good Pal; next
        attack Orc Pal --d20 19,2; cast Orc fear Pal --cost free --d20 1
        expect Pal hp=40 conditions=protection-from-evil-and-good""",
    "the bond shares damage, and ends with its caster": """
        cast Osk warding-bond Pal; damage Pal "11 fire"; expect Pal hp=35 ac=11; expect Osk hp=55
        damage Osk 55; expect Pal ac=10""",
    "the warm shield burns who hits it": """
        cast Osk fire-shield; next; attack Orc Osk --d20 10 --d8 1,5,6; expect Orc hp=89
        damage Osk "10 cold"; expect Osk hp=51""",
    "blinking puts it out of reach": """
        cast Osk blink; next --d20 11; ! attack Orc Osk # out of reach
        next; next; next --d20 10; attack Orc Osk --d20 2""",
    "a magic weapon is the one in hand": """
        arm Pal mace; wield Pal club; cast Osk magic-weapon Pal --slot 4; next; next
        attack Pal Orc --d20 6 --d4 1; expect Orc hp=97
        attack Pal Orc --with mace --cost free --d20 7; expect Orc hp=97""",
    "a branding smite is for one hit": """
        cast Osk branding-smite --slot 3; attack Osk Orc --d20 15 --d6 1,2,3
        attack Osk Orc --cost free --d20 15; expect Orc hp=92 conditions=branded""",
    "nothing gets into a resilient sphere": """
        cast Osk resilient-sphere Pal; next; attack Orc Pal; damage Pal 9; expect Pal hp=40""",
}
CURES = {
    "a beacon makes healing the most": """
        cast Osk beacon-of-hope Pal; ROUND; cast Osk cure-wounds Pal; expect Pal hp=52""",
    "lesser restoration ends one condition": """
        effect Pal poisoned; effect Pal blinded; cast Osk lesser-restoration Pal --choose poisoned
        expect Pal conditions=blinded; ROUND; cast Osk lesser-restoration Pal
        expect Pal conditions=""",
    "greater restoration does one thing": """
        set Pal --exhaustion 2; effect Pal charmed; cast Osk greater-restoration Pal
        expect Pal conditions= exhaustion=2; ROUND; cast Osk greater-restoration Pal
        expect Pal exhaustion=1""",
    "revivify works within a minute": """
        damage Pal 200; cast Osk revivify Pal; expect Pal hp=1 state=up""",
    "revivify fails after a minute": f"""
        damage Pal 200; {"next; " * 22} cast Osk revivify Pal; expect Pal state=dead""",
    "the raised are at -4, and at -3 after a rest": """
        damage Pal 200; cast Osk raise-dead Pal; attack Pal Orc --cost free --d20 11 --force
        rest Pal; attack Pal Orc --cost free --d20 13 --d4 1 --force; expect Orc hp=99""",
    "mass heal runs out at 700": """
        set Orc --hp 1/691; cast Osk mass-heal Orc,Pal; expect Orc hp=691; expect Pal hp=50""",
    "there are ten berries": f"""
        cast Osk goodberry; {"act Osk goodberry Pal --cost free; " * 10} expect Pal hp=50
        expect Osk conditions=""",
    "a stronger spell is dispelled by a check": """
        cast Osk longstrider Pal; ROUND; cast Osk aid Pal --slot 5; ROUND
        cast Osk dispel-magic Pal --d20 10; expect Pal conditions=aid; ROUND
        cast Osk dispel-magic Pal --d20 11; expect Pal conditions=""",
    "dispelling a caster leaves what it keeps up on others": """
        cast Osk haste Pal; ROUND; cast Osk dispel-magic Osk; expect Pal conditions=haste""",
    "an area is dispelled through its caster": """
        cast Osk fog-cloud Orc; ROUND; cast Osk dispel-magic Osk --choose area
        expect Orc conditions=""",
}
HARMS = {
    "acid burns again a turn later": """
        cast Osk acid-arrow Orc --slot 3 --d20 10 --d4 1,1,1,1,1; next; next --d4 2,2,2
        expect Orc hp=89 conditions=""",
    "acid splashes on a miss": """
        cast Osk acid-arrow Orc --d20 2 --d4 1,2,2,2; expect Orc hp=97 conditions=""",
    "blight does its most to a plant": """
        set Orc --type plant; cast Osk blight Orc --slot 5 --d20 20,2; expect Orc hp=28""",
    "hot armour cannot be dropped": """
        cast Osk heat-metal Orc --d8 1,2 --d20 20; next; attack Orc Pal --d20 19,2; next; next
        act Osk heat-metal --d8 3,4 --d20 20; expect Orc hp=90; expect Pal hp=40""",
    "a hot weapon is dropped": """
        cast Osk heat-metal Pal --choose weapon --d8 1,2 --d20 2; ROUND; act Osk heat-metal
        expect Pal hp=37 conditions=""",
    "a vampiric touch heals half of what it deals": """
        set Orc --resist necrotic; damage Osk 20; cast Osk vampiric-touch Orc --d20 9 --d6 6,6,6
        expect Orc hp=91; expect Osk hp=44""",
    "harm leaves one hit point, and lowers the maximum": f"""
        set Orc --hp 10/100; cast Osk harm Orc --d6 {ones(14)} --d20 2; expect Orc hp=1
        heal Orc 200; expect Orc hp=91""",
    "the disintegrated make no death saves": f"""
        cast Osk disintegrate Pal --d6 {ones(10)} --d20 2; expect Pal state=dead""",
    "a word of power stops at 100 hit points": """
        set Orc --hp 101/101; cast Osk power-word-kill Orc; expect Orc hp=101; damage Orc 1; ROUND
        cast Osk power-word-kill Orc; expect Orc state=dead""",
    "a divine word goes by hit points": """
        set Orc --hp 30; cast Osk divine-word Orc,Pal --d20 2,2
        expect Orc conditions=blinded,deafened,divine-word,stunned
        expect Pal conditions=blinded,deafened,divine-word""",
    "an 8 is two prismatic rays": f"""
        cast Osk prismatic-spray Orc --d8 8,8,1,6 --d6 {ones(10)} --d20 2,2
        expect Orc hp=90 conditions=indigo-ray,restrained""",
    "a mark moves only from the fallen": """
        cast Osk hunters-mark Orc; ROUND; ! act Osk hunters-mark Pal # quarry
        damage Orc 100; act Osk hunters-mark Pal; attack Osk Pal --d20 15 --d6 4
        expect Pal hp=35""",
    "a moonbeam undoes a shapechanger's change": """
        spawn werewolf --init 1; act Werewolf shapechanger --choose "werewolf, human form" --force
        expect Werewolf ac=11; cast Osk moonbeam; next
        act Osk moonbeam Werewolf --d10 1,1 --d20 20,2; expect Werewolf hp=56 ac=12""",
    "a bead grows with each turn": f"""
        cast Osk delayed-blast-fireball Orc; ROUND; ROUND
        act Osk delayed-blast-fireball --d6 {ones(14)} --d20 2; expect Orc hp=86""",
}
HOLDS = {
    "bane takes a d4 off": """
        cast Osk bane Orc --d20 2; next; attack Orc Pal --d20 8 --d4 4; expect Pal hp=40""",
    "faerie fire shows the invisible": """
        effect Orc invisible; cast Osk faerie-fire Orc --d20 2; next; next
        attack Pal Orc --d20 2,15 --d4 1; expect Orc hp=99""",
    "a charm is saved against with advantage, and broken by harm": """
        cast Osk charm-person Orc --d20 2,3; expect Orc conditions=charm-person,charmed
        damage Orc 1 --by Pal; expect Orc conditions=""",
    "the laughing save when hurt, and cannot stand": """
        cast Osk hideous-laughter Orc --d20 2; damage Orc 1 --d20 2,15
        expect Orc conditions=prone""",
    "grovelling takes the next turn": """
        cast Osk command Orc --choose grovel --d20 2; expect Orc conditions=command; next
        ! attack Orc Pal # no action
        next; expect Orc conditions=prone""",
    "the slowed have one attack, and -2 AC": """
        set Orc --attacks 2; cast Osk slow Orc --d20 2; expect Orc ac=8; next
        ! move Orc --distance 20 # 15
        attack Orc Pal --d20 2; ! attack Orc Pal # one attack""",
    "a slowed spell comes a turn late, for one slot": """
        set Orc --slots 1; cast Osk slow Orc --d20 2; next; cast Orc magic-missile Pal --d20 11
        expect Pal hp=40; next --d20 2; next; next; cast Orc magic-missile Pal --d4 1,1,1
        expect Pal hp=34; expect Orc slots=0 conditions=slow""",
    "a slowed spell that is not finished is wasted": """
        set Orc --slots 1; cast Osk slow Orc --d20 2; next; cast Orc magic-missile Pal --d20 11
        next --d20 2; next; next; next --d20 2; expect Orc slots=0 conditions=slow""",
    "a frog's wounds carry over": """
        cast Osk polymorph Orc --d20 2; expect Orc hp=1 ac=11; damage Orc 11
        expect Orc hp=90 ac=10 conditions=""",
    "a form is of no higher rating than its wearer": """
        ! cast Osk polymorph Pal --choose giant-ape # CR 1 or less
        set Pal --level 7; cast Osk polymorph Pal --choose giant-ape; expect Pal hp=157
        damage Osk 1 --d20 1; expect Pal hp=40""",
    "the enlarged deal a d4 more, and allies do not save": """
        cast Osk enlarge-reduce Pal; next; next; attack Pal Orc --d20 10 --d4 1,3
        expect Orc hp=96""",
    "the reduced deal at least 1": """
        cast Osk enlarge-reduce Pal --choose reduce; next; next; attack Pal Orc --d20 10 --d4 1,3
        expect Orc hp=99""",
    "the feebleminded save at -5": """
        cast Osk feeblemind Orc --d6 1,1,1,1 --d20 2; ROUND; cast Osk bane Orc --d20 19
        expect Orc hp=96 conditions=bane,feeblemind""",
    "the enfeebled deal half": """
        cast Osk ray-of-enfeeblement Orc --d20 10; next; attack Orc Pal --d20 10 --d8 6
        expect Pal hp=36; next --d20 15; expect Orc conditions=""",
    "a curse of 5th level needs no concentration": """
        cast Osk bestow-curse Orc --slot 5 --choose necrotic --d20 2; damage Osk 1; ROUND
        cast Osk fire-bolt Orc --d20 10 --d10 1,1 --d8 5; expect Orc hp=93; ROUND
        cast Osk remove-curse Orc; expect Orc conditions=""",
    "the confused lose a turn on a 2 to 6": """
        cast Osk confusion Orc --d20 2; next --d10 6; ! attack Orc Pal # no action
        next --d20 2; next; next --d10 9; attack Orc Pal --d20 2""",
    "the banished come back": """
        cast Osk banishment Orc --d20 2; ! attack Osk Orc --cost free # out of reach
        damage Osk 1 --d20 1; expect Orc conditions=""",
    "a fiend banished for a minute stays away": f"""
        set Orc --type fiend; cast Osk banishment Orc --d20 2; {"next; " * 30}
        expect Orc conditions=banished""",
    "three failures turn flesh to stone": """
        cast Osk flesh-to-stone Orc --d20 2; next; next --d20 2; next; next; next --d20 20
        next; next; next --d20 2; expect Orc conditions=flesh-to-stone,restrained
        next; next; next --d20 2; expect Orc conditions=petrified,turning-to-stone""",
    "three successes end a contagion": """
        cast Osk contagion Orc --choose flesh-rot --d20 10; damage Orc "5 fire"; expect Orc hp=90
        next; next --d20 20; next; next; next --d20 20; next; next; next --d20 20
        expect Orc conditions=""",
    "the gaze is withstood only once": """
        cast Osk eyebite Orc --d20 20; ROUND; act Osk eyebite Orc; ROUND
        act Osk eyebite Pal --choose panicked --d20 2; expect Orc conditions=
        expect Pal conditions=eyebite,frightened""",
    "a dancer saves with its action": """
        cast Osk irresistible-dance Orc; next; act Orc irresistible-dance --d20 15
        expect Orc conditions=; ! attack Orc Pal # no action""",
    "a maze is left by DC 20 Int": """
        cast Osk maze Orc; next; escape Orc --d20 19; expect Orc conditions=maze; ROUND
        escape Orc --d20 20; expect Orc conditions=""",
    "a sleeper is shaken awake": """
        cast Osk sleep Pal --d8 8,8,8,8,8; next; act Orc rescue Pal; expect Pal conditions=prone""",
    "silence stops words, and thunder": """
        cast Osk silence Osk; ROUND; ! cast Osk fire-bolt Orc # cannot cast
        damage Osk "9 thunder"; expect Osk hp=60; cast Osk minor-illusion""",
    "the guardian leaves at 60": """
        add Imp --hp 50 --init 1; add Rat --hp 50 --init 1; cast Osk guardian-of-faith
        next; act Osk guardian-of-faith Orc,Imp --d20 2,2
        expect Imp hp=30 conditions=guardian-of-faith
        act Osk guardian-of-faith Rat --d20 2; expect Rat hp=30 conditions=""",
}
SUMMONS = {
    "the weaker the beasts, the more": """
        cast Osk conjure-animals --choose brown-bear --slot 5 --d20 9; expect "Brown Bear4" hp=34
        ! heal "Brown Bear5" 1 # Brown Bear5""",
    "they vanish with the spell": """
        cast Osk conjure-animals --amount 2 --d20 9; damage Osk 1 --d20 1
        expect Wolf2 state=dead""",
    "a mephit that vanishes does not burst": """
        cast Osk conjure-minor-elementals --choose magma-mephit --amount 1 --d20 9
        set Orc --at 6,0; set "Magma Mephit1" --at 7,0; damage Osk 1 --d20 1
        expect "Magma Mephit1" state=dead; expect Orc hp=100""",
    "death ward does not keep one from vanishing": """
        cast Osk conjure-animals --amount 1 --d20 9; cast Osk death-ward Wolf1 --cost free --force
        damage Osk 1 --d20 1; expect Wolf1 state=dead""",
    "only what the spell allows": """
        ! cast Osk conjure-animals --choose mammoth # CR 2 or less
        ! cast Osk conjure-animals --choose orc # beast
        ! cast Osk conjure-animals --amount 9 # 8 of them
        ! cast Osk create-undead --choose mummy # brings no Mummy""",
    "an elemental outlives concentration": """
        cast Osk conjure-elemental --d20 9; damage Osk 1 --d20 1
        expect "Earth Elemental1" state=up""",
}
ON_A_GRID = {
    "a thunderwave pushes those who fail": """
        set Orc --at 2,0; cast Osk thunderwave --toward 3,0 --d8 1,1 --d20 2
        expect Orc hp=98 at=4,0""",
    "a moonbeam strikes as a turn starts, and is moved": """
        cast Osk moonbeam --center 6,0; next --d10 3,4 --d20 2; next; next
        act Osk moonbeam --center 9,9; next; expect Orc hp=93""",
    "a sphere burns as a turn ends beside it, and rams": """
        cast Osk flaming-sphere --center 5,1; next; next --d6 1,2 --d20 2; next
        act Osk flaming-sphere Orc --center 5,0 --d6 4,4 --d20 20; expect Orc hp=93""",
    "spikes cut for each 5 ft": """
        cast Osk spike-growth --center 10,0; next; move Orc --to 8,0 --d4 1,1,2,2
        expect Orc hp=94; ! move Orc --to 10,0 # ft""",
    "a web holds until its victim is out": """
        cast Osk web --center 6,0; next --d20 2; expect Orc conditions=restrained,web
        set Orc --at 20,0; expect Orc conditions=""",
    "tentacles crush the held with no save": """
        cast Osk black-tentacles --center 6,0; next --d6 1,1,1 --d20 2; next; next
        next --d6 2,2,2; expect Orc hp=91""",
    "a cloud drifts away from its caster": """
        cast Osk cloudkill --center 11,0; set Orc --at 17,0; ROUND
        next --d8 1,1,1,1,1 --d20 2; expect Orc hp=95""",
    "nobody is seen in fog": """
        cast Osk fog-cloud --center 6,0; ROUND; ! cast Osk magic-missile Orc # cannot see""",
    "daylight dispels darkness": """
        cast Osk darkness --center 6,0; ROUND; cast Osk daylight --center 0,3; ROUND
        cast Osk magic-missile Orc --d4 1,1,1; expect Orc hp=94""",
    "a gust blows away from its caster": """
        cast Osk gust-of-wind --toward 6,0; set Pal --at 9,9; next --d20 2; expect Orc at=9,0""",
    "a globe stays where it was cast": """
        set Orc --slots 3; cast Osk globe-of-invulnerability; move Osk --to 0,5; next
        cast Orc magic-missile Pal,Osk,Pal --d4 1 --d20 20; expect Pal hp=40; expect Osk hp=58""",
    "a passenger keeps its place": """
        cast Osk dimension-door Pal --center 40,0; expect Osk at=40,0; expect Pal at=40,1""",
    "a door into a taken space hurts": """
        cast Osk dimension-door --center 6,0 --d6 1,2,3,4; expect Osk hp=50 at=0,0""",
    "lightning leaps 30 ft": """
        set Pal --at 13,0; ! cast Osk chain-lightning Orc,Pal # more than 30 ft""",
    "flight is 60 ft": """
        cast Osk fly; move Osk --to -12,0; ! move Osk --to -13,0 # ft""",
    "the summoned stand by their caster": """
        cast Osk conjure-animals --amount 1 --d20 9; expect Wolf1 at=1,0""",
}
OFF_THE_GRID = CANTRIPS | WARDS | CURES | HARMS | HOLDS | SUMMONS


@pytest.mark.parametrize("rule", [*OFF_THE_GRID, *ON_A_GRID])
def test_spell(table, rule):
    script = ON_A_GRID.get(rule) or OFF_THE_GRID[rule]
    places = PLACES if rule in ON_A_GRID else ("", "", "")
    play(table, CAST.format(*places), script.replace("ROUND", ROUND).replace(";", "\n"))
