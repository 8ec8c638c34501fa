"""Exact odds, against icepool and against trying every face."""

import icepool
import pytest
from icepool import d4, d6, d8, d20

from fightlog.core import Define
from fightlog.core.model.definitions import Ability, DamageStep, Trigger
from fightlog.projections.analysis import chances
from fightlog.projections.analysis.chances import Spread
from fightlog.projections.analysis.odds import _summed, odds
from fightlog.projections.analysis.questions import proposed
from fightlog.projections.analysis.results import read

PARTY = """
    add Mira --pc --hp 24 --ac 16 --str 16 --weapon longsword --at 0,0
    add Osk --pc --hp 9 --ac 12 --at 0,1
    add Orc --hp 9 --ac 15 --at 1,0
    add Wolf --hp 5 --ac 12 --dex 14 --at 1,1
    start --order Mira,Osk,Orc,Wolf
"""


def shares(die):
    return pytest.approx({n: float(die.probability(n)) for n in die.outcomes()}, abs=1e-9)


def test_advantage_bless_and_sneak_attack_agree_with_icepool(staged, declare):
    fight = staged(PARTY + "    effect Mira bless --attack-bonus 1d4")

    def damage(face, bless):
        if face == 20:
            return 2 @ d8 + 8 @ d6 + 3
        return d8 + 4 @ d6 + 3 if face > 1 and face + bless + 5 >= 15 else 0

    expected = icepool.map(damage, d20.highest(2), d4)
    found = odds(fight, declare("attack Mira Orc --adv -d 4d6"))
    assert found.exact
    assert found.targets[0].damage == shares(expected)
    assert found.targets[0].drops == pytest.approx(float(expected.probability(">=", 9)))
    assert (found.crit, found.needs) == (0.0975, (6, 9))


def test_a_blast_on_eight_agrees_with_icepool(staged, declare):
    fight = staged("\n".join(f"add K{n} --hp {10 + 3 * n} --dex {8 + 2 * n}" for n in range(8)))
    found = odds(fight, declare("damage K0-7 8d6 --save dex --dc 15 --half"))
    assert found.exact
    assert len(found.targets) == 8
    for n, target in enumerate(found.targets):
        saves = d20 + n - 1 >= 15
        damage = saves.if_else(8 @ d6 // 2, 8 @ d6)
        assert target.saved == pytest.approx(float(saves.probability(True)))
        assert target.damage == shares(damage)
        assert target.drops == pytest.approx(float(damage.probability(">=", 10 + 3 * n)))


@pytest.mark.parametrize(
    ("dice", "expected"),
    [
        ("4d6dl1", d6.highest(4, 3)),
        ("2d6ro<3", 2 @ d6.reroll([1, 2], depth=1)),
        ("20d6ro<3mi2", 20 @ d6.reroll([1, 2], depth=1).clip(2, None)),
        ("3d6mi2", 3 @ d6.clip(2, None)),
        ("1d4*1d6-1d8/2", d4 * d6 - d8 // 2),
        ("20d6", 20 @ d6),
        ("1d20+1d20-1d4", d20 + d20 - d4),
    ],
)
def test_an_expression_agrees_with_icepool(staged, declare, dice, expected):
    found = odds(staged("add Mira --hp 1"), declare(f"roll {dice}"))
    assert found.exact
    assert found.total == shares(expected)


def test_a_die_that_explodes_is_followed_until_nothing_is_left(staged, declare):
    total = odds(staged("add Mira --hp 1"), declare("roll 1d6!")).total
    assert sum(n * chance for n, chance in total.items()) == pytest.approx(4.2, abs=1e-9)


def by_every_face(fight, action):
    with fight._reading() as timeline:
        trial = proposed(timeline, timeline.state, action, timeline.number_of)
    results, waiting = [], [()]
    while waiting:
        faces, sizes = list(waiting.pop()), []

        def throw(sides, who, purpose, faces=faces, sizes=sizes):
            if len(sizes) == len(faces):
                waiting.extend((*faces, face) for face in range(2, sides + 1))
                faces.append(1)
            sizes.append(sides)
            return faces[len(sizes) - 1]

        result, chance = read(trial.run(throw), trial.state, trial.actors), 1.0
        for sides in sizes:
            chance /= sides
        results.append((chance, result))
    return _summed(trial, Spread(results))


def flat(found):
    figures = {"hit": found.hit, "crit": found.crit, "won": found.won}
    for t in found.targets:
        figures |= {(t.name, key): getattr(t, key) for key in ("saved", "drops", "dies")}
        figures |= {(t.name, key): n for key, n in (*t.damage.items(), *t.conditions.items())}
    return figures


PLAIN = """
    add Mira --pc --hp 24 --ac 6 --weapon dagger
    add Orc --hp 4 --ac 9
    start --order Mira,Orc
"""


@pytest.mark.parametrize(
    ("rules", "script", "line"),
    [
        ("5e", PARTY, "attack Mira Orc --dis"),
        ("5e", PARTY + "    set Orc --resist slashing", "attack Mira Orc -d '1d2 fire'"),
        ("5e", PARTY, "grapple Mira Orc"),
        ("5e", PARTY, "damage Orc,Wolf 1d8+2 --save dex --dc 12 --half"),
        ("5e", PARTY + "    effect Mira ward --by Osk --concentration --resist all",
         "damage Osk,Mira 1d4*6"),
        ("5e-house", PARTY + "    arm Mira longsword --damage 2d3 --tags cleave",
         "attack Mira Orc --cleave Wolf"),
        ("5e-house", PARTY + "    arm Mira longsword --damage 1d3ro1 --tags cleave",
         "attack Mira Orc --cleave Wolf"),
        ("5e-house", PARTY, "attack Mira Orc --behind Wolf"),
        ("5e", PARTY + "    set Mira --class wizard:1 --int 16", "cast Mira acid-splash Orc,Wolf"),
        ("5e", PARTY + "    set Wolf --class rogue:7",
         "damage Orc,Wolf 1d6+3 --save dex --dc 12 --half"),
        ("adnd1e", PLAIN, "attack Mira Orc"),
        ("metric", PLAIN, "attack Mira Orc -b 1d4"),
        ("lite", PLAIN, "attack Mira Orc --adv"),
    ],
)  # fmt: skip
def test_trying_every_face_gives_the_same(staged, declare, rules, script, line):
    fight, action = staged(script, rules=rules), declare(line)
    found, expected = odds(fight, action), by_every_face(fight, action)
    assert found.exact
    assert found.needs == expected.needs
    assert flat(found) == pytest.approx(flat(expected))
    assert any(0 < (figure or 0) < 1 for figure in flat(found).values())


def test_past_the_limit_of_work_it_samples_and_says_so(staged, declare, monkeypatch):
    monkeypatch.setattr(chances, "MOST_BRANCHES", 3)
    found = odds(staged(PARTY), declare("attack Mira Orc"))
    assert (found.exact, found.samples, found.margin) == (False, 2500, 0.0196)
    assert found.hit == pytest.approx(0.55, abs=found.margin)
    assert found.text.endswith(
        "Sampled from 2,500 tries: each chance is within 2.0 points and each mean within 0.2, "
        "19 times in 20."
    )


def test_one_victims_fall_may_sway_another(staged, declare):
    burst = Trigger(("drops",), (DamageStep("3 fire", who="near"),))
    fight = staged("add Mira --hp 9 --at 0,1")
    fight.apply(Define("spores", (Ability(name="pop", triggers=(burst,)),)))
    fight.apply(declare("add Spore --hp 1 --has pop --at 0,0"))
    found = odds(fight, declare("damage Spore,Mira 1 --save dex --dc 11"))
    assert found.exact
    assert found.targets[1].damage == {0: 0.25, 1: 0.25, 3: 0.25, 4: 0.25}


def test_initiatives_are_compared_and_not_worked_out_apart(staged, declare):
    script = "add A --hp 9\nadd B --hp 9\neffect B burning --each-turn 1\nstart\nnext"
    found = odds(staged(script, options=["reroll-initiative"], seed=1), declare("next"))
    assert found.targets[0].damage == {0: 0.525, 1: 0.475}


def test_a_critical_hits_raised_ones_stay_exact(staged, declare):
    fight = staged(PARTY, rules="5e-house")
    found = odds(fight, declare("attack Mira Orc -d 10d6 --rule crit"))
    assert found.exact
    assert found.targets[0].damage == shares(2 @ d8.map({1: 8}) + 20 @ d6.map({1: 6}) + 3)
