"""The dice notation: what each form comes to, and how a mistake is pointed out."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fightlog.core import Add, Damage, Refusal, Roll, open_log
from fightlog.projections import status


@pytest.fixture
def fight():
    with open_log(":memory:") as log:
        yield log.new("dice", options=["table-dice"])


def total(fight, dice, **faces):
    """What the expression comes to when it uses exactly these faces."""
    events = fight.apply(Roll(dice, faces=faces)).events
    assert all(getattr(event, "use", "used") == "used" for event in events)
    return events[-1].total


@pytest.mark.parametrize(
    ("dice", "expected"),
    [
        ("7", 7), ("007", 7), ("2+3*4", 14), ("(2+3)*4", 20), ("10-3-2", 5), ("7/2", 3),
        ("-7/2", -4), ("7/2*2", 6), ("8+-2", 6), ("8--2", 10), ("+3", 3), ("-(1+2)", -3),
        (" 1 +\t2 ", 3), ("8−2", 6), ("8–2", 6), ("2×3", 6), ("0d6+1", 1),
    ],
)  # fmt: skip
def test_arithmetic_is_the_usual_and_rounds_down(fight, dice, expected):
    assert total(fight, dice) == expected


@pytest.mark.parametrize(
    ("dice", "faces", "expected"),
    [
        ("d6", (4,), 4), ("3d6", (1, 2, 6), 9), ("2D6+3", (1, 2), 6), ("1d6-1d6", (2, 5), -3),
        ("-d6", (2,), -2), ("(1d6+1)*2", (3,), 8), ("2d6/2", (3, 4), 3),
        ("2d6kh", (2, 5), 5), ("2d6kl", (2, 5), 2), ("4d6kh3", (1, 4, 4, 6), 14),
        ("4d6KL2", (1, 4, 4, 6), 5), ("4d6dl1", (1, 4, 4, 6), 14), ("4d6dh", (1, 4, 4, 6), 9),
        ("2d6kh5", (2, 5), 7), ("2d6dl5", (2, 5), 0), ("3d6dl1dh1", (1, 3, 6), 3),
        ("d6ro", (1, 1), 1), ("d6ro2", (2, 5), 5), ("d6ro2", (1,), 1), ("2d6ro<3", (2, 3, 1), 4),
        ("2d6ro<=3", (2, 3, 1, 1), 2), ("d6ro>4", (5, 2), 2), ("d6ro>=4", (4, 2), 2),
        ("2d6mi3", (1, 5), 8), ("2d6ma3", (1, 5), 4), ("2d6mi2ma5", (1, 6), 7),
        ("d6!", (6, 6, 2), 14), ("d6e", (6, 1), 7), ("d6E5", (5, 6), 11), ("d6!>4", (5, 6, 4), 15),
        ("d6!>=5", (5, 1), 6), ("2d6!kh1", (6, 2, 3), 6), ("2d6kh1!", (6, 2, 3), 9),
        ("4d6k3", (1, 4, 4, 6), 14), ("4d6d1", (1, 4, 4, 6), 14), ("d6r1", (1, 1), 1),
        ("d6rr1", (1, 1, 4), 4), ("2d6rr<=2", (2, 5, 1, 3), 8), ("2d6min3", (1, 5), 8),
        ("2d6max3", (1, 5), 4), ("d6x", (6, 6, 2), 14), ("d6x>=5", (5, 1), 6), ("d6!!", (6, 3), 9),
        ("2d6!!kh1", (6, 2, 6, 3), 15), ("floor(d6/2)", (5,), 2), ("12/(d6+1)", (2,), 4),
    ],
)  # fmt: skip
def test_dice_and_their_suffixes_apply_from_the_left(fight, dice, faces, expected):
    assert total(fight, dice, d6=faces) == expected


def test_percentile_dice_are_a_d100(fight):
    assert total(fight, "2d%", d100=(100, 7)) == 107


@pytest.mark.parametrize(
    ("dice", "lost"),
    [
        ("1d6+3 slashing + 4[fire]", 7), ("1d6+3 fire + 4 cold", 4), ("1d6FIRE+1", 1),
        ("1d6 [ Fire ]", 0), ("1d6kh1fire", 0), ("(1d6+3) fire", 0), ("1d6[holy]", 4),
        ("1d6[holy fire]", 0), ("1d6+5[Fire Damage]", 0), ("1d6[hunter's mark]", 4),
        ("1d6[fire]+3[STR]", 0), ("3[prof]+1d6[fire]", 0), ("1d6[fire]+3[Str mod]+2[cold]", 2),
        ("1d6[cold]/2", 2), ("1d6[fire]/2+3", 3), ("floor(1d6[cold]/3)", 1),
        ("(1d6[cold]+1)*2", 10),
    ],
)  # fmt: skip
def test_a_damage_type_covers_the_terms_before_it(fight, dice, lost):
    fight.apply(Add("Imp", hp=50, sheet={"immune": ("fire",)}))
    fight.apply(Damage(("Imp",), dice, faces={"d6": (4,)}))
    assert status(fight).combatants[0].hp == 50 - lost


@pytest.mark.parametrize(
    ("dice", "message"),
    [
        ("1d6+", "'1d6+>>' lack a number or a die at the end"),
        ("d", "'>>d' lack a number or a die at character 1"),
        ("1d6**2", "'1d6*>>*2' lack a number or a die at character 5"),
        ("(1d6", "lack a ) at the end"),
        ("(1d6 fire+1d6 cold)", "two damage types in one term"),
        ("1d6)", "'1d6>>)' go on unexpectedly"),
        ("1d6 2", "'1d6 >>2' go on unexpectedly"),
        ("1.5", "'1>>.5' go on unexpectedly"),
        ("1d6[fire", "go on unexpectedly"),
        ("2d6x3", "'2d6>>x3' have an x that could mean two things"),
        ("2d6q1", "unknown suffix"),
        ("1d6rr<7", "is always rerolled"),
        ("6/(1d6-3)", "can divide by zero"),
        ("6/(7-1d6!)", "can divide by zero"),
        ("1d1000*1d2000", "1,000,000 for a number"),
        ("2d6mi", "unknown suffix"),
        ("1d6 electric", "unknown suffix or damage type"),
        ("1d6[]", "unknown suffix or damage type"),
        ("1d0", "no sides"),
        ("1d1!", "'1d1>>!' have a die that always explodes"),
        ("1d6!>0", "always explodes"),
        ("1d6e<=6", "always explodes"),
        ("1d6/0", "'1d6/>>0' divide by zero"),
        ("6/(1-1)", "divide by zero"),
        ("٣d6", "lack a number or a die"),
    ],
)
def test_a_mistake_is_pointed_at(fight, dice, message):
    with pytest.raises(Refusal) as refused:
        fight.apply(Roll(dice))
    assert message in refused.value.reason


def test_a_misspelt_damage_type_gets_a_suggestion(fight):
    with pytest.raises(Refusal) as refused:
        fight.apply(Roll("1d6[slahsing]"))
    assert refused.value.hint == "Did you mean slashing?"


def test_a_label_that_is_no_known_type_is_said_to_be_a_type_of_ones_own(duel):
    assert "[hunter's-mark] counts as a damage type" in duel(["damage", "Orc", "3[hunter's mark]"])
    assert "of your own" not in duel("damage Orc 3[fire]+1[STR]")


PIECES = [
    *"0126d%+-*/()![]<>= eİ",
    "kh",
    "dl",
    "ro",
    "mi",
    "fire",
    "2d6",
    "rr",
    "x",
    "[str]",
    "999",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_rolled_or_refused_with_a_hint(dice):
    with open_log(":memory:") as log:
        try:
            log.new("any", seed=1).apply(Roll(dice))
        except Refusal as refusal:
            hint = refusal.hint
        else:
            return
    assert hint
