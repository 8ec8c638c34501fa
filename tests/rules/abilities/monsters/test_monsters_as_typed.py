"""The ways in which a game master names what a monster does. Every die is entered."""

import pytest

from support.rules import play

PARTY = "add A --pc --hp 100 --ac 10\nadd B --pc --hp 100 --ac 10"

CASES = {
    "one of several breaths goes by its own name": ("brass-dragon-wyrmling", """
        act M sleep-breath A --d20 2
        expect A conditions=prone,unconscious
        expect M uses.breath-weapons=0
    """),
    "act makes an attack, which counts in the Multiattack": ("owlbear", """
        act M beak A --d20 15 --d10 1
        ! act M beak A  # no beak left
        attack M A --with claws --d20 15 --d8 1,1
        expect A hp=87
    """),
    "a web can be named as an action": ("giant-spider", """
        act M web A --d20 15
        expect A conditions=restrained
        expect M uses.web=0
    """),
    "with no weapon named, an attack is the next of the Multiattack": ("owlbear", """
        attack M A --d20 15 --d10 1
        attack M A --d20 15 --d8 1,1
        ! attack M A  # Multiattack
        expect A hp=87
    """),
    "in another's turn an action's name means the legendary one": ("kraken", """
        next
        act M lightning-storm A --d10 1,1,1,1,1,1,1,1,1,1,1,1 --d20 2,2,2
        expect M uses.legendary=1
    """),
    "a legendary action goes by the attack that it makes": ("tarrasque", """
        next
        act M bite A --d20 1
        expect M uses.legendary=1
    """),
    "a pounce is with the claw, and earns a bite as a bonus action": ("lion", """
        attack M A --use pounce --d20 15,2 --d6 1
        ! attack M B --with bite  # no attack left
        attack M A --with bite --d20 15,2 --d8 1
        ! attack M A --with bite  # no attack left
        expect A hp=92
    """),
    "a rampage earns a bite, and no other attack": ("gnoll", """
        damage A 99
        attack M A --with spear --d20 15 --d6 1
        ! attack M B --with spear  # no attack left
        attack M B --with bite --d20 15 --d4 1
        expect B hp=97
    """),
    "a stirge lets go": ("stirge", """
        attack M A --d20 15 --d4 1
        release M
        expect A conditions=
    """),
    "a stirge is pulled off with no check": ("stirge", """
        attack M A --d20 15 --d4 1
        next
        escape A
        expect A conditions=
    """),
    "a shapechanger's form goes by one word": ("werewolf", """
        act M shapechanger --choose human
        attack M A --with spear --cost free --d20 15 --d6 1
        expect A hp=97
    """),
    "a rakshasa's curse spoils a rest": ("rakshasa", """
        attack M A --d20 15 --d6 1,1
        rest A
        expect A hp=96
    """),
}  # fmt: skip


@pytest.mark.parametrize("rule", CASES)
def test_it_is_understood(table, rule):
    monster, script = CASES[rule]
    play(table, PARTY, f"spawn {monster} --name M", "start --order M,A,B", script)
