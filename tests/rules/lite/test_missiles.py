"""Range bands, reloading and shooting in melee."""

import pytest

from support.rules import aim, dealt, pairing, terms

duel = pairing("lite", "Hild --pc --hp 20", "Troll --hp 200")


@pytest.mark.parametrize(
    ("weapon", "faces", "damage"),
    [
        ("shortbow", "--d6 6", 6),
        ("longbow", "--d8 8", 8),
        ("sling", "--d4 4", 4),
        ("medium-crossbow", "--d8 8", 8),
        ("greater-crossbow", "--d12 12", 12),
        ("composite-bow", "--d8 8", 8 + 3),
        ("dagger", "--d4 4", 4 + 3),
        ("spear", "--d6 6", 6 + 3),
        ("handaxe", "--d6 6", 6 + 3),
    ],
)
def test_only_thrown_weapons_and_composite_bows_add_strength(table, weapon, faces, damage):
    duel(table, f"--str-bonus 3 --weapon {weapon}")
    assert dealt(table, f"attack Hild Troll --distance 30 --d20 10 {faces}") == damage


@pytest.mark.parametrize(
    ("level", "far", "extreme"), [(3, -1, -3), (4, 0, -3), (5, 0, -3), (6, 0, 0)]
)
def test_range_bands(table, level, far, extreme):
    duel(table, f"--level {level} --str-bonus 3 --weapon shortbow")
    expected = {6: 0, 30: 0, 31: far, 90: far, 91: extreme, 180: extreme}
    assert {d: aim(table, f"Hild Troll --distance {d}").bonus for d in expected} == expected


def test_nothing_carries_past_180_feet(table):
    duel(table, "--weapon longbow")
    assert "carries 180 ft" in table.refused("attack Hild Troll --distance 181")


def test_thrown_weapons_stop_at_far(table):
    duel(table, "--weapon dagger")
    assert aim(table, "Hild Troll --distance 90").bonus == -1
    assert "carries 90 ft" in table.refused("attack Hild Troll --distance 91")


def test_far_throw_reaches_extreme_range(table):
    duel(table, "", "", "arm Hild spear --tags far-throw")
    assert aim(table, "Hild Troll --distance 180").bonus == -3


def test_a_shot_with_no_distance_is_near_and_clear(table):
    duel(table, "--weapon shortbow")
    assert aim(table, "Hild Troll").bonus == 0


def test_explain_names_the_band_even_when_level_lifts_it(table):
    duel(table, "--level 4 --weapon shortbow", "", "attack Hild Troll --distance 60 --d20 2")
    assert terms(table)["far range"] is None
    assert "level 4 or more" in table("explain last")


SHOT = "attack Hild Troll --d20 1"


@pytest.mark.parametrize(
    ("weapon", "level", "every"),
    [
        *(
            (name, 1, 1)
            for name in ("shortbow", "composite-bow", "light-crossbow", "hand-crossbow")
        ),
        ("longbow", 5, 1),
        ("medium-crossbow", 4, 2),
        ("medium-crossbow", 5, 1),
        ("heavy-crossbow", 4, 3),
        ("heavy-crossbow", 5, 2),
        ("greater-crossbow", 4, 3),
        ("greater-crossbow", 5, 2),
    ],
)
def test_reloading(table, weapon, level, every):
    duel(table, f"--level {level} --weapon {weapon}", "", SHOT, "next", "next")
    for _ in range(every - 1):
        assert f"reloading {weapon}" in table.refused(SHOT)
        table.run("next\nnext")
    assert "misses" in table(SHOT)


def test_another_weapon_can_be_used_meanwhile(table):
    duel(table, "--weapon heavy-crossbow,club", "", SHOT, "next", "next")
    assert dealt(table, "attack Hild Troll --with club --d20 15 --d4 2") == 2


def test_a_forced_shot_starts_the_wait_again(table):
    duel(
        table,
        "--weapon medium-crossbow",
        "",
        SHOT,
        "next",
        "next",
        f"{SHOT} --force",
        "next",
        "next",
    )
    assert "next round" in table.refused(SHOT)


@pytest.mark.parametrize(("level", "penalty"), [(4, -4), (5, -2)])
@pytest.mark.parametrize("how", ["--in-melee", "--distance 5"])
def test_shooting_in_melee(table, level, penalty, how):
    duel(table, f"--level {level} --weapon shortbow")
    assert aim(table, f"Hild Troll {how}").bonus == penalty


@pytest.mark.parametrize(
    ("other", "penalty"),
    [("--at 1,1", -4), ("--at 2,0", 0), ("--at 1,1 --pc", 0), ("--at 6,0 --pc", 0)],
    ids=["enemy beside", "enemy at 10 feet", "ally beside", "ally at the target"],
)
def test_the_grid_shows_who_is_in_melee(table, other, penalty):
    duel(table, "--weapon shortbow --at 0,0", "", "set Troll --at 5,0", f"add Imp --hp 3 {other}")
    assert aim(table, "Hild Troll").bonus == penalty


def test_the_melee_and_range_penalties_add_up(table):
    duel(table, "--weapon shortbow")
    assert aim(table, "Hild Troll --in-melee --distance 100").bonus == -7


def test_in_melee_is_for_shots(table):
    duel(table, "--weapon club")
    assert "for shots" in table.refused(f"{SHOT} --in-melee")
