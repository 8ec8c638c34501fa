"""What creatures do in a run, read from the fight that is kept."""

from pathlib import Path

import pytest

from fightlog.core import Act, Attack, Log, Move, Next, Note
from fightlog.core.errors import Misuse
from fightlog.core.model.actions import Action
from fightlog.core.model.outcomes import Used
from fightlog.projections import audit, simulate

OGRE = "add Ogre --hp 200 --ac 10 {}\narm Ogre club --to-hit 6 --damage 2d8+4"


@pytest.fixture
def run(staged):
    """Gives the events of one run. Every one of them must be fit to keep."""

    def play(script, rounds=1, **options):
        fight = staged(script, **options.pop("opening", {}))
        found = simulate(fight, runs=1, rounds=rounds, keep="median", **options)
        kept = Log(fight._journal._store).fight(found.kept)
        assert audit(kept).ok
        events = list(kept.events())
        return events[next(n for n, e in enumerate(events) if isinstance(e, Note)) + 1 :]

    return play


def deeds(events, who):
    """Its actions, each as a word and its targets."""

    def told(action):
        if isinstance(action, Move):
            return "move"
        word = getattr(action, "weapon", None) or getattr(action, "spell", None) or action.what
        return " ".join(
            [
                word,
                *(
                    getattr(action, "targets", ())
                    or filter(None, [getattr(action, "target", None)])
                ),
            ]
        )

    return [told(e) for e in events if isinstance(e, Action) and getattr(e, "actor", "") == who]


def caught(events, ability):
    return next(e.targets for e in events if isinstance(e, Used) and e.ability == ability)


@pytest.mark.parametrize(
    ("at", "expected"), [("6,0", ["move", "mace Ogre"]), ("12,0", ["move", "dash", "move"])]
)
def test_it_closes_in_and_dashes_if_it_must(run, at, expected):
    script = f"add A --pc --hp 90 --weapon mace --at 0,0\n{OGRE.format(f'--at {at}')}"
    assert deeds(run(f"{script}\nstart --order A"), "A")[:3] == expected


def test_an_archer_shoots_from_where_it_stands(run):
    script = f"add A --pc --hp 90 --weapon dagger,longbow --at 0,0\n{OGRE.format('--at 20,0')}"
    assert deeds(run(f"{script}\nstart --order A"), "A") == ["longbow Ogre"]


SWORDSMAN = "add A --pc --hp 90 --str 16 --weapon longsword,javelin --at 0,0"


def test_a_swordsman_who_has_to_throw_goes_on_closing_in(run):
    events = run(f"{SWORDSMAN}\n{OGRE.format('--at 8,0')}\nstart --order A")
    assert deeds(events, "A") == ["move", "javelin Ogre", "move"]


def test_one_whose_bow_is_as_good_as_its_blade_keeps_its_distance(run):
    hero = "add A --pc --hp 90 --dex 18 --weapon rapier,shortbow --at 0,0"
    events = run(f"{hero}\n{OGRE.format('--at 12,0')}\nstart --order A")
    assert deeds(events, "A") == ["shortbow Ogre"]


def test_a_swordsman_strikes_the_foe_at_hand_rather_than_throw_at_a_weaker_one(run):
    foes = "add Orc --hp 30 --weapon mace --at 1,0\nadd Imp --hp 12 --weapon mace --at 5,0"
    assert deeds(run(f"{SWORDSMAN}\n{foes}\nstart --order A"), "A")[0] == "longsword Orc"


def test_it_finishes_a_foe_with_its_best_weapon(run):
    hero = "add A --pc --hp 90 --str 16 --class fighter:5 --weapon javelin,greatsword"
    assert deeds(run(f"{hero}\nadd Orc --hp 2\nstart --order A"), "A")[0] == "greatsword Orc"


def test_one_who_dare_not_come_nearer_shoots_from_where_it_is(run):
    script = f"{SWORDSMAN}\n{OGRE.format('--at 7,0')}\neffect A frightened --by Ogre"
    assert deeds(run(f"{script}\nstart --order A"), "A") == ["javelin Ogre"]


def test_a_rogue_picks_the_foe_whom_a_friend_is_beside(run):
    script = """
        add A --pc --hp 90 --dex 16 --class rogue:5 --weapon shortbow --at 0,0
        add Friend --pc --hp 90 --at 9,6
        add Orc1 --hp 60 --weapon mace --at 10,0
        add Orc2 --hp 70 --weapon mace --at 10,6
        start --order A"""
    assert deeds(run(script), "A") == ["shortbow Orc2"]


def test_an_attack_whose_harm_comes_later_is_made(run):
    script = "spawn rug-of-smothering --name R\nadd A --pc --hp 90\nstart --order R"
    assert deeds(run(script), "R") == ["smother A"]


def test_it_goes_for_the_foe_that_it_can_drop(run):
    script = """
        add A --pc --hp 90 --weapon mace
        add Orc --hp 30 --ac 10 --weapon mace --count 3
        damage Orc2 27
        start --order A
    """
    assert deeds(run(script), "A") == ["mace Orc2"]


def test_it_picks_the_weapon_that_gets_past_a_resistance(run):
    script = f"add A --pc --hp 90 --weapon longsword,mace\n{OGRE.format('--resist slashing')}"
    assert deeds(run(f"{script}\nstart --order A"), "A") == ["mace Ogre"]


def test_a_fighter_uses_all_its_attacks_then_surges_and_gets_its_wind_back(run):
    script = f"add A --pc --hp 40/90 --class fighter:5 --weapon mace\n{OGRE.format('')}"
    twice = ["mace Ogre"] * 2
    expected = ["second-wind A", *twice, "action-surge", *twice]
    assert deeds(run(f"{script}\nstart --order A"), "A") == expected


def test_a_second_weapon_takes_the_bonus_action(run):
    hero = "add A --pc --hp 90 --weapon shortsword,dagger\nwield A shortsword dagger"
    script = f"{hero}\n{OGRE.format('')}"
    assert deeds(run(f"{script}\nstart --order A"), "A") == ["shortsword Ogre", "dagger Ogre"]


def test_a_barbarian_rages_once_and_before_it_strikes(run):
    script = f"add A --pc --hp 90 --str 16 --class barbarian:1 --weapon mace\n{OGRE.format('')}"
    assert deeds(run(f"{script}\nstart --order A", 2), "A") == ["rage A", *["mace Ogre"] * 2]


def test_a_barbarian_saves_its_rage_until_it_can_strike(run):
    hero = "add A --pc --hp 90 --str 16 --class barbarian:1 --weapon mace --at 0,0"
    events = run(f"{hero}\n{OGRE.format('--at 9,0')}\nstart --order A", 2)
    assert deeds(events, "A") == ["move", "dash", "move", "rage A", "mace Ogre"]


WIZARD = "add A --pc --hp 90 --int 16 --class wizard:5 --spells fire-bolt,fireball --at 0,0"


def test_a_fireball_is_placed_to_catch_the_foes_and_spare_a_friend_beside_them(run):
    script = f"""{WIZARD}
        add Friend --pc --hp 90 --at 9,0
        add Orc1 --hp 30 --weapon mace --at 10,0
        add Orc2 --hp 30 --weapon mace --at 12,2
        start --order A"""
    assert caught(run(script), "fireball") == ("Orc1", "Orc2")


def test_no_fireball_is_thrown_where_it_must_catch_a_friend(run):
    ring = [(x, y) for x in (9, 10, 11) for y in (-1, 0, 1) if (x, y) != (10, 0)]
    friends = "\n".join(f"add F{n} --pc --hp 9 --at={x},{y}" for n, (x, y) in enumerate(ring))
    script = f"{WIZARD}\n{friends}\n{OGRE.format('--at 10,0')}\nstart --order A"
    assert deeds(run(script), "A") == ["fire-bolt Ogre"]


def test_a_dragon_breathes_on_many_and_makes_its_multiattack_on_one(run):
    dragon = "spawn young-white-dragon --name D --at 0,0\nadd A --pc --hp 200 --ac 5 --at 2,0"
    crowd = "add B --pc --hp 200 --at 4,0\nadd C --pc --hp 200 --at 5,1"
    assert caught(run(f"{dragon}\n{crowd}\nstart --order D"), "cold-breath") == ("A", "B", "C")
    alone = run(f"{dragon}\nset A --immune cold\nstart --order D")
    assert sorted(deeds(alone, "D")) == ["bite A", "claw A", "claw A"]


def test_a_dragon_does_not_give_up_its_breath_for_its_frightful_presence(run):
    script = "spawn adult-red-dragon --name D\nadd A --pc --hp 99 --weapon mace --count 4"
    assert deeds(run(f"{script}\nstart --order D"), "D")[0].startswith("fire-breath")


def test_legendary_actions_come_one_to_a_turn_of_another(run):
    script = (
        "spawn adult-red-dragon --name D\nadd A --pc --hp 400 --count 4\nstart --order A1,A2,A3,A4"
    )
    actions = [e for e in run(script) if isinstance(e, Next | Act)]
    told = ["next" if isinstance(e, Next) else e.what for e in actions[:7]]
    assert told == [*["tail-attack", "next"] * 3, "next"]


def test_the_dying_are_healed_first_and_by_the_quicker_spell(run):
    script = f"""
        add A --pc --hp 90 --wis 16 --class cleric:1 --spells cure-wounds,healing-word,sacred-flame
        add B --pc --hp 20
        {OGRE.format("")}
        damage B 20
        start --order A,B"""
    assert deeds(run(script), "A") == ["healing-word B", "sacred-flame Ogre"]


def test_shield_is_cast_only_where_it_turns_a_hit_into_a_miss(staged):
    wizard = "add A --pc --hp 500 --ac 12 --class wizard:1 --spells shield"
    fight = staged(f"{wizard}\n{OGRE.format('')}\nstart --order Ogre")
    [left] = simulate(fight, runs=300, rounds=1, jobs=1).combatants[0].slots
    assert 2 - left == pytest.approx(5 / 20, abs=0.06)


@pytest.mark.parametrize(
    ("hero", "foe", "response"),
    [
        ("--class paladin:2 --spells cure-wounds --weapon mace", "", "divine-smite"),
        ("--class rogue:5", "", "uncanny-dodge"),
        (
            "--class cleric:3 --spells hold-person --spell-dc 30",
            "--has legendary-resistance",
            "legendary-resistance",
        ),
        (
            "--class wizard:5 --spells counterspell",
            "--slots 4 --spells guiding-bolt --spell-attack 20",
            "counterspell",
        ),
    ],
)
def test_plainly_good_responses_are_taken(run, hero, foe, response):
    events = run(f"add A --pc --hp 200 --str 20 {hero}\n{OGRE.format(foe)}\nstart --order A", 3)
    assert response in [e.ability for e in events if isinstance(e, Used) and e.how == "response"]


def test_nothing_is_spent_on_a_foe_that_is_out_of_reach(run):
    script = f"""
        add A --pc --hp 90 --class wizard:1 --spells magic-missile
        add B --pc --hp 90 --class barbarian:1 --weapon mace
        add C --pc --hp 900 --slots 0,0,0,1 --spells banishment --spell-dc 30
        {OGRE.format("")}
        cast C banishment Ogre
        start --order A,B"""
    events = run(script)
    assert deeds(events, "A") == deeds(events, "B") == []


@pytest.mark.parametrize(("first", "charms"), [("note calm", True), ("act A rage", False)])
def test_a_charm_is_not_tried_on_one_who_is_immune_for_now(run, first, charms):
    script = f"""
        add A --pc --hp 90 --str 18 --class barbarian:6 --subclass berserker --weapon greataxe
        spawn dryad --name D --hp 200
        {first}
        start --order D"""
    assert ("fey-charm A" in deeds(run(script), "D")) == charms


def test_an_ability_that_states_no_range_is_not_used_from_afar(run):
    script = "spawn gelatinous-cube --name C --at 0,0\nadd A --pc --hp 90 --at 20,0 --weapon mace"
    assert deeds(run(f"{script}\nstart --order C"), "C") == ["move", "dash", "move"]


def test_a_spell_that_is_stopped_is_not_countered_again(staged):
    fight = staged("""
        add A --pc --hp 90 --class wizard:1 --spells magic-missile
        add Mage --hp 20 --class wizard:5 --spells counterspell --count 2
        start --order A
    """)
    _, *mages = simulate(fight, runs=1, rounds=1).combatants
    assert [mage.slots[2] for mage in mages] == [1, 2]


def test_a_response_with_several_variants_answers_each_hit_once(run):
    monk = "add A --pc --hp 200 --dex 20 --class monk:3 --subclass open-hand"
    events = run(f"{monk}\n{OGRE.format('')}\nstart --order A")
    assert deeds(events, "A").count("open-hand-technique") == 2


def test_a_tables_own_spell_is_weighed_like_any_other(table):
    Path("own.toml").write_text(
        '[spell.zap]\nlevel = 1\nrange = 60\nsteps = [{ do = "damage", dice = "9d6 force" }]'
    )
    table.run("new own\ndefine own.toml\nadd A --pc --hp 90 --slots 1 --spells fire-bolt,zap")
    table.run(OGRE.format(""))
    hero = table.json("simulate --runs 1 --rounds 1")["combatants"][0]
    assert (hero["unused"], hero["slots"]) == (["fire-bolt"], [0])


def test_a_druid_that_is_knocked_out_of_its_shape_fights_on_with_its_own_weapon(run):
    script = f"""
        add A --pc --hp 90 --str 16 --class druid:2 --spells guidance --weapon scimitar
        act A wild-shape --choose cat
        {OGRE.format("")}
        start --order A"""
    first, *_, last = deeds(run(script, 5), "A")
    assert (first, last) == ("claws Ogre", "scimitar Ogre")


def test_the_petrified_are_out_of_the_fight(staged):
    script = f"add A --pc --hp 9\nadd B --pc --hp 9\neffect A petrified\n{OGRE.format('')}"
    found = simulate(staged(script), runs=5)
    assert (found.wins["foes"], found.combatants[0].hp) == (1, 9)


def test_abilities_that_no_run_used_are_named(staged):
    fight = staged("""
        add A --pc --hp 9 --int 16 --class wizard:1 --spells fire-bolt,alarm
        add Goblin --monster goblin
    """)
    hero, goblin = simulate(fight, runs=5).combatants
    assert "alarm" in hero.unused
    assert "fire-bolt" not in hero.unused
    assert goblin.unused == ("nimble-escape",)


def test_the_tactics_can_be_replaced_in_part(run):
    def timid(situation):
        if situation.actor != "A":
            return situation.usual
        dodge = Act("a", "dodge")
        return dodge if situation.moment == "turn" and situation.allows(dodge) else None

    script = f"add A --pc --hp 90 --class rogue:5 --weapon mace\n{OGRE.format('')}\nstart --order A"
    events = run(script, 3, tactics=timid)
    assert deeds(events, "A") == ["dodge"] * 3
    assert deeds(events, "Ogre") == ["club A"] * 3


def test_tactics_that_do_the_usual_get_the_usual_result(staged):
    fight = staged(
        f"add A --pc --hp 40 --class wizard:3 --spells shield,magic-missile\n{OGRE.format('')}"
    )
    assert simulate(fight, runs=10, tactics=lambda s: s.usual) == simulate(fight, runs=10)


@pytest.mark.parametrize("action", [Attack("A", "Ogre", faces={"d20": (20,)}), Next(), "attack"])
def test_tactics_may_not_choose_faces_or_give_anything_but_a_deed(staged, action):
    fight = staged(f"add A --pc --hp 9\n{OGRE.format('')}\nstart --order A")
    with pytest.raises(Misuse, match="Tactics give"):
        simulate(fight, runs=1, tactics=lambda situation: action)
