"""How results read aloud."""

import pytest

from support.rules import DUEL, go_on, play


@pytest.mark.parametrize(("setup", "line", "said"), [
    ("effect A,B hex", "clear A,B hex", "Hex ends on A and B."),
    ("effect A,B prone", "clear A,B prone", "A and B are no longer prone."),
    ("effect A hex --until end\neffect A hex", "next", "One hex effect ends on A; another"),
    ("effect A hex --concentration", "effect A hex --concentration", "Hex ends on A (replaced)."),
    ("effect A hidden", "attack A B --d20 2,2", "vs AC 10. A is no longer hidden"),
    ("set A --str 6", "attack A B --d20 15", "vs AC 10, no damage. B 20/20."),
    ("", "effect B charmed --by A --cost action", "A spends an action. B gains the condition"),
    ("", 'damage B "4 fire + 4 cold" --save dex --dc 5 --half --d20 9', "2 cold (halved)."),
    ("damage A 5", "heal A 3 --by A", "A heals for 3. A regains 3 HP."),
    ("", "arm A mace --magic 1", "A is armed with mace +1: 1d6 bludgeoning."),
    ("", "act A don --armor hide", "A starts to don hide, which takes 50 rounds' actions."),
    ("add C --hp 5 --mp 0/4 --d20 1", "rest C", "C takes a long rest. C has 4 MP."),
])  # fmt: skip
def test_what_is_said(table, setup, line, said):
    play(table, DUEL, setup)
    assert said in go_on(table, line)
