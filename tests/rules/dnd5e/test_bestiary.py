"""The monsters of the SRD 5.1, as a fight uses them."""

import pytest

from fightlog.core import Add, Arm, Attack, Move, Refusal, Start, open_log
from fightlog.core.model.outcomes import Armed, Attacked, Damaged, HpSet, Profiled
from fightlog.core.rules.systems.dnd5e.bestiary import find_monster, monsters, search


def new_fight(rules="5e"):
    return open_log(":memory:").new("test", rules=rules, seed=1)


def of(kind, receipt):
    return [event for event in receipt.events if isinstance(event, kind)]


def against_a_hero(monster, first="Beast", rules="5e"):
    fight = new_fight(rules)
    fight.apply(Add("Beast", monster=monster))
    fight.apply(Add("Hero", hp=100_000, ac=10, pc=True, weapons=("mace",)))
    fight.apply(Start((first, "Hero" if first == "Beast" else "Beast")))
    return fight


def weapon(monster, name):
    return next(w for w in find_monster(monster).block.weapons if w.name == name)


@pytest.mark.parametrize("rules", ["5e", "metric"])
def test_every_monster_makes_each_of_its_attacks(rules):
    assert len(monsters()) == 334
    for name, monster in monsters().items():
        fight = against_a_hero(name, rules=rules)
        for arm in monster.block.weapons:
            grips = [{}, {"two-handed": True}] if arm.other_damage else [{}]
            for details in grips:
                attack = Attack(
                    "Beast", "Hero", weapon=arm.name, cost="free", rule="hit", details=details
                )
                receipt = fight.apply(attack)
                (attacked,) = of(Attacked, receipt)
                assert attacked.roll.total - attacked.roll.face == arm.to_hit, name
                kinds = [kind for hurt in of(Damaged, receipt) for kind, _ in hurt.parts]
                assert kinds == [word for word in arm.damage.split() if word.isalpha()], name


def test_a_goblin_brings_its_whole_sheet():
    receipt = new_fight().apply(Add(monster="goblin"))
    assert of(HpSet, receipt) == [HpSet("Goblin", 7, 7)]
    assert of(Profiled, receipt)[0].sheet == {
        "ac": 15, "str": 8, "dex": 14, "con": 10, "int": 10, "wis": 8, "cha": 8,
        "size": "small", "speed": 30, "prof": 2, "skill": ("stealth=6",),
        "type": "humanoid", "cr": "1/4",
    }  # fmt: skip
    assert [(e.weapon.name, e.weapon.to_hit, e.weapon.range) for e in of(Armed, receipt)] == [
        ("scimitar", 4, ()),
        ("shortbow", 4, (80, 320)),
    ]


def test_the_add_holds_the_block_so_a_log_needs_no_bestiary():
    (add,) = of(Add, new_fight().apply(Add(monster="goblin")))
    assert add.block == find_monster("goblin").typed_block


def test_a_monster_without_its_traits_loads_none(monkeypatch):
    monkeypatch.delattr("fightlog.core.rules.systems.dnd5e.bestiary._traits")
    fight = against_a_hero("wolf")
    assert of(Attacked, fight.apply(Attack("Beast", "Hero")))


@pytest.mark.parametrize(
    ("monster", "ac", "hp"),
    [("basilisk", 15, 52), ("cult fanatic", 13, 33), ("lizardfolk", 15, 22), ("mage", 12, 40)],
)
def test_figures_that_the_source_has_wrong_or_twice(monster, ac, hp):
    block = find_monster(monster).block
    assert (block.ac, block.hp) == (ac, str(hp))


@pytest.mark.parametrize(
    ("monster", "attack", "damage"),
    [
        ("adult red dragon", "bite", "2d10+8 piercing + 2d6 fire"),
        ("giant spider", "bite", "1d8+3 piercing"),
        ("giant spider", "web", ""),
        ("swarm of rats", "bites", "2d6 piercing"),
        ("duergar", "war-pick", "1d8+2 piercing"),
    ],
)
def test_damage_is_what_every_hit_deals(monster, attack, damage):
    assert weapon(monster, attack).damage == damage


def test_two_hands_keep_the_extra_damage():
    assert weapon("azer", "warhammer").other_damage == "1d10+3 bludgeoning + 1d6 fire"


def test_what_the_engine_leaves_out_is_named():
    assert {"Pack Tactics", "Bite: DC 11 Str save or prone"} <= {
        *find_monster("wolf").block.unapplied
    }


@pytest.mark.parametrize(
    ("monster", "attacks"),
    [("goblin", 1), ("mummy", 1), ("owlbear", 2), ("veteran", 3), ("troll", 3), ("hydra", 5)],
)
def test_multiattack_sets_the_number_of_attacks(monster, attacks):
    fight = against_a_hero(monster)
    for _ in range(attacks):
        fight.apply(Attack("Beast", "Hero"))
    with pytest.raises(Refusal):
        fight.apply(Attack("Beast", "Hero"))


@pytest.mark.parametrize(
    ("monster", "tag", "dealt"),
    [
        ("werewolf", "heavy", 0),
        ("werewolf", "silvered", 6),
        ("werewolf", "magic", 6),
        ("earth elemental", "silvered", 3),
        ("earth elemental", "magic", 6),
        ("iron golem", "silvered", 0),
        ("iron golem", "adamantine", 6),
    ],
)
def test_a_qualified_defence_yields_to_the_right_weapon(monster, tag, dealt):
    fight = against_a_hero(monster, first="Hero")
    fight.apply(Arm("Hero", "mace", tags=(tag,)))
    receipt = fight.apply(Attack("Hero", "Beast", rule="hit", faces={"d6": (6,)}))
    assert of(Damaged, receipt)[0].amount == dealt


def test_magic_weapons_get_past_a_nonmagical_defence():
    fight = against_a_hero("stone golem")
    fight.apply(Add("Wolf", monster="werewolf"))
    receipt = fight.apply(Attack("Beast", "Wolf", rule="hit", faces={"d8": (1, 1, 1)}))
    assert of(Damaged, receipt)[0].amount == 9


def test_a_swarm_reaches_the_next_cell():
    receipt = against_a_hero("swarm of bats").apply(Attack("Beast", "Hero", distance=5))
    assert of(Attacked, receipt)[0].range == "melee"


@pytest.mark.parametrize(("monster", "speed"), [("ghost", 40), ("reef shark", 40), ("bat", 30)])
def test_what_flies_or_swims_moves_at_that_speed(monster, speed):
    fight = against_a_hero(monster)
    fight.apply(Move("Beast", distance=speed))
    with pytest.raises(Refusal):
        fight.apply(Move("Beast", distance=5))


def test_each_of_a_count_rolls_its_own_hit_dice():
    add = Add(monster="orc", count=2, roll_hp=True, faces={"d8": (1, 2, 8, 8)})
    assert of(HpSet, new_fight().apply(add)) == [HpSet("Orc1", 9, 9), HpSet("Orc2", 22, 22)]


def test_options_override_the_block():
    receipt = new_fight().apply(Add("Boss", monster="goblin", hp=21, ac=17))
    assert of(HpSet, receipt) == [HpSet("Boss", 21, 21)]
    assert of(Profiled, receipt)[0].sheet["ac"] == 17


def test_metric_converts_distances():
    receipt = new_fight("metric").apply(Add(monster="goblin"))
    assert of(Profiled, receipt)[0].sheet["speed"] == 9
    assert [(e.weapon.reach, e.weapon.range) for e in of(Armed, receipt)] == [
        (1, ()),
        (None, (24, 96)),
    ]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("ADULT-red", "Adult Red Dragon"),
        ("will o wisp", "Will-o'-Wisp"),
        ("vampire", "Vampire, Vampire Form"),
        ("werewolf", "Werewolf, Hybrid Form"),
        ("werewolf wolf", "Werewolf, Wolf Form"),
        ("incubus", "Succubus/Incubus"),
        ("giant rat", "Giant Rat"),
    ],
)
def test_a_monster_is_found_as_people_type_it(typed, name):
    assert find_monster(typed).block.name == name


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("gobln", "Goblin"), ("young b", "Young Blue Dragon"), ("golem", "Clay Golem")],
)
def test_an_unclear_name_is_refused_with_candidates(typed, offered):
    with pytest.raises(Refusal) as refused:
        new_fight().apply(Add(monster=typed))
    assert offered in refused.value.reason + refused.value.hint


def test_search_looks_at_names_and_types():
    assert [m.block.name for m in search("goblin")] == ["Bugbear", "Goblin", "Hobgoblin"]
    assert len(search("")) == 334


@pytest.mark.parametrize(
    ("monster", "bonus"),
    [("purple worm", 14), ("brown bear", 6), ("black bear", 4), ("gynosphinx", 8)],
)
def test_bonuses_to_hit_that_the_source_has_wrong(monster, bonus):
    assert {attack.to_hit for attack in find_monster(monster).block.weapons} == {bonus}


@pytest.mark.parametrize(
    "monster",
    [
        "black pudding", "flying sword", "ochre jelly", "rug of smothering", "shambling mound",
        "shrieker", "violet fungus",
    ],
)  # fmt: skip
def test_what_has_no_ears_cannot_be_deafened(table, monster):
    table.run(f"new test\nadd It --monster '{monster}'\neffect It deafened\nexpect It conditions=")


def test_the_giant_wasp_does_not_swim():
    assert "swim" not in find_monster("giant wasp").block.sheet
