"""Foundry's dnd5e actors, as old and new versions of the system save them."""

import json

import pytest
import yaml

from fightlog.core import Refusal

SCORES = {"str": 16, "dex": 14, "con": 14, "int": 10, "wis": 12, "cha": 8}
ADD, UPGRADE, OVERRIDE = 2, 4, 5


def item(kind, name, effects=(), **system):
    return {
        "_id": name.replace(" ", ""),
        "type": kind,
        "name": name,
        "system": system,
        "effects": effects,
    }


def effect(key, value, mode=ADD, **more):
    changes = [{"key": f"system.{key}", "mode": mode, "value": value}]
    return {"name": "Charm", "transfer": True, "changes": changes, **more}


def calling(name="Fighter", levels=3, steps=(), **more):
    gains = {"type": "HitPoints", "value": {"1": "max", "2": "avg", "3": 3}}
    system = {"hd": {"denomination": "d10"}, "advancement": [gains, *steps]} | more
    return item("class", name, levels=levels, **system)


def actor(*items, kind="character", effects=(), hp=None, ac=None, **system):
    abilities = {key: {"value": n, "proficient": int(key == "con")} for key, n in SCORES.items()}
    attributes = {"hp": hp or {"max": None}, "ac": ac or {"calc": "default"}}
    system = {"abilities": abilities} | system
    system["attributes"] = attributes | system.get("attributes", {})
    if kind == "character" and not any(one["type"] == "class" for one in items):
        items = (*items, calling())
    return {"name": "Tam", "type": kind, "system": system, "items": items, "effects": effects}


def npc(*items, **more):
    more = {"hp": {"value": 30, "max": 30}, "details": {"cr": 5}} | more
    return actor(*items, kind="npc", **more)


def armour(weight, value, equipped=True, **more):
    return item(
        "equipment",
        weight,
        type={"value": weight},
        equipped=equipped,
        armor={"value": value} | more,
    )


def ring(key, value, mode=ADD, **more):
    return item("equipment", "Ring", [effect(key, value, mode)], **{"equipped": True} | more)


@pytest.mark.parametrize(
    ("document", "hp"),
    [
        (actor(), "25"),
        (actor(hp={"value": 7, "max": 50}), "7/50"),
        (actor(hp={"bonuses": {"level": "2", "overall": "@prof"}, "tempmax": 5}), "38"),
        (actor(calling(hd=None, hitDice="d6")), "19"),
        (actor(ring("abilities.con.value", "19", UPGRADE)), "31"),
        (actor(item("feat", "Tough", [effect("attributes.hp.bonuses.level", "+2")])), "31"),
    ],
)
def test_hit_points(block, document, hp):
    assert block(document).hp == hp


def test_levels_whose_hit_points_were_never_taken_are_asked_for(block):
    with pytest.raises(Refusal, match="its hit points") as refused:
        block(actor(calling(levels=5)))
    assert refused.value.hint == "Give --hp N."


BONUS = "attributes.ac.bonus"
COPIED = effect(BONUS, "1", origin="Actor.a.Item.Ring")


@pytest.mark.parametrize(
    ("document", "ac"),
    [
        (actor(), 12),
        (actor(armour("light", 12), armour("shield", 2, magicalBonus=1)), 17),
        (actor(armour("medium", 14, dex=1)), 15),
        (actor(armour("heavy", 18)), 18),
        (actor(armour("heavy", 18, equipped=False)), 12),
        (actor(armour("shield", 2), ac={"calc": "flat", "flat": 9}), 9),
        (actor(armour("shield", 2), ac={"calc": "natural", "flat": 15}), 17),
        (actor(ac={"calc": "custom", "formula": "11 + max(@abilities.str.mod, 1)"}), 14),
        (actor(effects=[effect("attributes.ac.calc", "unarmoredBarb", OVERRIDE)]), 14),
        (actor(ring(BONUS, "+1", attunement="required", attuned=True)), 13),
        (actor(ring(BONUS, "+1", attunement="required", attuned=False)), 12),
        (actor(ring(BONUS, "+1", equipped=False)), 12),
        (actor(ring(BONUS, "1", attunement=2), effects=[COPIED]), 13),
        (actor(ring(BONUS, "1", attunement=1), effects=[COPIED]), 12),
        (actor(effects=[effect(BONUS, "5", disabled=True)]), 12),
        (actor(effects=[effect(BONUS, "5", duration={"rounds": 1})]), 12),
        (
            actor(
                effects=[
                    effect("attributes.ac.calc", "mage", OVERRIDE, duration={"seconds": 28_800})
                ]
            ),
            15,
        ),
        (actor(ac={"value": 19}), 19),
    ],
)
def test_armour_class(block, document, ac):
    assert block(document).ac == ac


@pytest.mark.parametrize(
    "formula",
    ["@flags.mine", "1d20", "__import__('os')", "9**9**9", "1/0", "(" * 90 + "1", "1e999"],
)
def test_an_armour_class_that_is_not_understood_is_asked_for(block, formula):
    with pytest.raises(Refusal, match="its AC"):
        block(actor(ac={"calc": "custom", "formula": formula}))


def test_a_score_that_depends_on_itself_is_left(block):
    tam = block(actor(ring("abilities.str.value", "@abilities.str.value")))
    assert tam.sheet["str"] == 16
    assert "Ring: @abilities.str.value" in tam.unapplied


def test_saves_take_numbers_and_leave_dice(block):
    tam = block(actor(ring("bonuses.abilities.save", "1"), bonuses={"abilities": {"save": "1d4"}}))
    assert tam.sheet["save"] == ("str=4", "dex=3", "con=5", "int=1", "wis=2", "cha=0")
    assert "Its sheet: 1d4 to saves" in tam.unapplied


OLD_SWORD = item(
    "weapon",
    "Longsword",
    actionType="mwak",
    weaponType="martialM",
    proficient=True,
    properties={"ver": True, "fin": False},
    damage={"parts": [["1d8 + @mod", "slashing"], ["1d6", "fire"]], "versatile": "1d10 + @mod"},
)
FLAMES = {
    "type": "attack",
    "damage": {"parts": [{"number": 1, "denomination": 6, "types": ["fire"]}]},
}
NEW_SWORD = item(
    "weapon",
    "Longsword",
    type={"value": "martialM"},
    properties=["ver"],
    activities={"a": FLAMES},
    damage={"base": {"number": 1, "denomination": 8, "types": ["slashing"]}},
)


@pytest.mark.parametrize("sword", [OLD_SWORD, NEW_SWORD])
def test_a_weapon_of_either_version(fight, sword):
    table = fight(actor(sword, traits={"weaponProf": {"value": ["mar"]}}))
    table("start --order Tam,Dummy")
    table("attack Tam Dummy --d20 9 --cost free")
    table("attack Tam Dummy --d20 10 --two-handed --d10 10 --d6 1")
    assert table.creature("Dummy")["hp"] == 200 - 14


def test_a_weapon_needs_proficiency(block):
    assert "unproficient" in block(actor(NEW_SWORD)).weapons[0].tags


def test_the_oldest_actors_keep_everything_under_data(block):
    old = actor(
        item("class", "Cleric", levels=3, subclass="Life Domain", spellcasting="full"),
        hp={"value": 20, "max": 24},
        ac={"value": 18},
        details={"race": "Dwarf (Hill)"},
        attributes={"speed": {"value": "25 ft"}, "spellcasting": "wis"},
        spells={"spell1": {"value": 1, "max": 4}},
        traits={"dr": {"value": ["physical"]}},
    )
    sheet = block(json.dumps(old).replace('"system"', '"data"')).sheet
    assert [sheet[key] for key in ("class", "subclass", "race", "speed", "slots", "casting")] == [
        ("cleric:3",),
        ("life",),
        "hill-dwarf",
        25,
        ("1/4", "2/2"),
        "wis",
    ]
    assert "slashing:nonmagical" in sheet["resist"]


def test_uses_follow_a_scale_of_the_class(fight):
    scale = {
        "identifier": "rages",
        "scale": {"1": {"value": 2}, "3": {"value": 3}, "6": {"value": 4}},
    }
    barbarian = calling("Barbarian", steps=[{"type": "ScaleValue", "configuration": scale}])
    rage = item("feat", "Rage", uses={"max": "@scale.barbarian.rages", "spent": 1})
    assert fight(actor(barbarian, rage)).creature("Tam")["uses"]["rage"] == 2


def test_prepared_spells_of_either_version(block):
    spells = [
        item("spell", "Bless", level=1, preparation={"mode": "prepared", "prepared": True}),
        item("spell", "Bane", level=1, preparation={"mode": "prepared", "prepared": False}),
        item("spell", "Aid", level=2, method="spell", prepared=2),
        item("spell", "Command", level=1, method="spell", prepared=0),
    ]
    cleric = calling("Cleric", spellcasting={"progression": "full", "ability": "wis"})
    assert block(actor(cleric, *spells)).sheet["spells"] == ("bless", "aid")


def described(text):
    return {"description": {"value": f"<p>{text}</p>"}}


def test_a_new_npc_has_its_figures_filled_in(fight):
    save = {"type": "save", "save": {"ability": ["con"], "dc": {"calculation": "con"}}}
    claw = item(
        "weapon",
        "Claw",
        type={"value": "natural"},
        activities={"a": {"type": "attack"}, "b": save},
        damage={"base": {"number": 1, "denomination": 4, "types": ["slashing"]}},
        **described(
            "[[/attack extended]]. [[/damage average extended]]. The target must succeed on a "
            "[[/save activity=b format=long]] or be knocked &amp;Reference[prone apply=false]."
        ),
    )
    twice = item(
        "feat",
        "Multiattack",
        activities={"a": {"type": "utility", "activation": {"type": "action"}}},
        **described("The [[lookup @name lowercase]] makes two [[/item .Claw]] attacks."),
    )
    table = fight(npc(claw, twice))
    table("start --order Tam,Dummy")
    table("attack Tam Dummy --d20 8")
    table("attack Tam Dummy --d20 9,12 --d4 1")
    dummy = table.creature("Dummy")
    assert (dummy["hp"], dummy["conditions"], table.creature("Tam")["side"]) == (
        196,
        ["prone"],
        "foes",
    )


def test_an_old_npc_rolls_its_items_figures_and_not_its_descriptions(block):
    bite = item(
        "weapon",
        "Bite",
        actionType="mwak",
        damage={"parts": [["2d6 + @mod", "piercing"]]},
        **described(
            "Melee Weapon Attack: <b>+1 to hit,</b> reach 5 ft., one target. "
            "Hit: 2 (1d4) piercing damage."
        ),
    )
    breath = item(
        "feat",
        "Steam",
        activation={"type": "action"},
        recharge={"value": 5},
        **described(
            "Tam exhales steam in a 15-foot cone. Each creature in that area must make a DC 12 "
            "Dexterity "
            "saving throw, taking 7 (2d6) fire damage on a failed save, or half as much damage "
            "on a successful one."
        ),
    )
    tam = block(npc(bite, breath))
    assert (tam.weapons[0].to_hit, tam.weapons[0].damage) == (6, "2d6+3 piercing")
    assert [(ability.name, ability.recharge) for ability in tam.abilities] == [("steam", 5)]


def test_an_npc_casts_at_its_own_level(fight):
    casting = {"attributes": {"spellcasting": "wis"}, "details": {"cr": 2, "spellLevel": 5}}
    table = fight(npc(item("spell", "Fire Bolt", level=0), **casting))
    table("cast Tam fire-bolt Dummy --d20 12 --d10 1,1")
    assert (table.creature("Dummy")["hp"], table.creature("Tam")["slots"]) == (198, [4, 3, 2])


def test_a_new_npc_casts_as_its_activities_say(block):
    casts = {
        "a": {"_id": "a", "type": "cast", "spell": {"level": 5}},
        "b": {"_id": "b", "type": "cast", "uses": {"max": "2", "spent": 1}},
    }
    copies = [
        item("spell", name, level=3)
        | {"flags": {"dnd5e": {"cachedFor": f".Item.x.Activity.{key}"}}}
        for key, name in (("a", "Fireball"), ("b", "Haste"), ("other", "Fear"))
    ]
    tam = block(npc(item("feat", "Spellcasting", activities=casts), *copies))
    found = [(one.casts, one.casts_at, one.uses) for one in tam.abilities]
    assert found == [(("fireball",), 5, None), (("haste",), None, 2)]
    assert tam.sheet["uses"] == ("innate-haste=1/2",)


def test_an_old_database_keeps_each_actors_last_line(blocks):
    rows = [
        npc() | {"_id": "a"},
        npc() | {"_id": "b", "name": "Bo"},
        npc() | {"_id": "a", "name": "Al"},
    ]
    text = "\n".join(map(json.dumps, [*rows, {"_id": "b", "$$deleted": True}]))
    assert [one.name for one in blocks(text)] == ["Al"]


def enchantment(key, value, mode=UPGRADE, **more):
    return effect(key, value, mode, type="enchantment", **more)


def test_an_enchantment_changes_its_item(block):
    cold = json.dumps({"number": 1, "denomination": 4, "types": ["cold"]})
    spells = [enchantment("magicalBonus", "2"), enchantment("damage.parts", cold, ADD)]
    suit = armour("heavy", 16) | {"effects": [enchantment("armor.magicalBonus", "1")]}
    tam = block(actor(NEW_SWORD | {"effects": spells}, suit))
    assert (tam.ac, tam.weapons[0].magic) == (17, 2)
    assert tam.weapons[0].damage.endswith("1d4 cold")


@pytest.mark.parametrize("idle", [{"disabled": True}, {"transfer": False}])
def test_an_enchantment_that_is_not_applied(block, idle):
    suit = armour("heavy", 16) | {"effects": [enchantment("armor.magicalBonus", "1", **idle)]}
    assert block(actor(suit)).ac == 16


def test_an_escape_dc_is_looked_up(block):
    text = (
        "[[/attack extended]]. [[/damage average extended]]. The target has the Grappled condition"
        " (escape DC [[lookup @skills.ath.passive]])."
    )
    claw = NEW_SWORD | {"system": NEW_SWORD["system"] | {"description": {"value": text}}}
    assert block(npc(claw, skills={"ath": {"value": 1}})).sheet["escape-dc"] == 16


def test_healing_is_looked_up(block):
    text = (
        "The [[lookup @name]] regains [[lookup @healing.formula]] Hit Points at the start of each"
        " of its turns if it has at least 1 Hit Point."
    )
    heals = {"a": {"type": "heal", "healing": {"bonus": "10"}}}
    tam = block(npc(item("feat", "Regeneration", description={"value": text}, activities=heals)))
    assert ([ability.name for ability in tam.abilities], tam.unapplied) == (["regeneration"], ())


def test_the_alert_feat(fight):
    alert = actor() | {"flags": {"dnd5e": {"initiativeAlert": True}}}
    assert "Tam 17," in fight(alert)("start --d20 10,10")


def test_a_compendiums_yaml(block):
    document = json.loads(json.dumps(npc(NEW_SWORD) | {"prototypeToken": {"name": "Tam"}}))
    assert block(yaml.dump(document)) == block(document)
