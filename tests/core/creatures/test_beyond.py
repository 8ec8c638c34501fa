"""D&D Beyond's characters, whose figures must all be worked out."""

import pytest

from fightlog.core import Refusal

STR, DEX, CON, INT, WIS, CHA = range(1, 7)
LIGHT, MEDIUM, HEAVY, SHIELD = range(1, 5)
FULL = {"multiClassSpellSlotDivisor": 1, "multiClassSpellSlotRounding": 1}


def mod(kind, what, value=None, source=0, **more):
    return {"type": kind, "subType": what, "value": value, "componentId": source, **more}


def calling(name="Fighter", level=5, die=10, features=(), first=True, subclass=None, **definition):
    """Each of `features` is an id, a name and the level that it needs."""
    listed = [{"id": key, "name": title, "requiredLevel": at} for key, title, at in features]
    return {
        "id": name,
        "level": level,
        "isStartingClass": first,
        "definition": {"name": name, "hitDice": die, **definition},
        "subclassDefinition": subclass,
        "classFeatures": [{"definition": feature} for feature in listed],
    }


def caster(name, level, stat, rules=FULL, **more):
    return calling(
        name, level, 8, canCastSpells=True, spellCastingAbilityId=stat, spellRules=rules, **more
    )


def item(name, *modifiers, equipped=True, attuned=None, **definition):
    definition = {
        "name": name,
        "canAttune": attuned is not None,
        "magic": bool(modifiers),
    } | definition
    definition["grantedModifiers"] = modifiers
    return {"id": name, "equipped": equipped, "isAttuned": attuned, "definition": definition}


def armour(name, base, weight, *modifiers, **more):
    return item(name, *modifiers, armorClass=base, armorTypeId=weight, **more)


def weapon(name, sides=8, *modifiers, properties=(), **more):
    facts = {
        "filterType": "Weapon",
        "type": name,
        "attackType": 1,
        "categoryId": 2,
        "damage": {"diceCount": 1, "diceValue": sides},
        "damageType": "Slashing",
        "properties": [{"name": word} for word in properties],
    }
    return item(name, *modifiers, **facts | more)


def spell(name, level, **more):
    return {"definition": {"name": name, "level": level}, **more}


def hero(*inventory, classes=None, own=(), racial=(), **more):
    """Str +3, Dex +2, Con +2, Int +0, Wis +1 and Cha -1."""
    scores = enumerate((16, 14, 14, 10, 12, 8), 1)
    return {
        "name": "Tam",
        "baseHitPoints": 30,
        "stats": [{"id": stat, "value": score} for stat, score in scores],
        "classes": classes or [calling()],
        "race": {"fullName": "Human", "weightSpeeds": {"normal": {"walk": 30}}},
        "inventory": inventory,
        "modifiers": {"class": [mod("proficiency", "martial-weapons"), *own], "race": racial},
        **more,
    }


def by_hand(type_id, value, thing=None):
    return {"characterValues": [{"typeId": type_id, "value": value, "valueId": thing}]}


@pytest.mark.parametrize("wrap", ["", "data", "character"])
def test_a_character_joins_the_party(fight, wrap):
    character = hero(armour("Chain Mail", 16, HEAVY), removedHitPoints=7, temporaryHitPoints=4)
    tam = fight({wrap: character} if wrap else character).creature("Tam")
    assert [tam[key] for key in ("side", "hp", "max_hp", "temp_hp", "ac")] == [
        "party",
        33,
        40,
        4,
        16,
    ]


BELT = mod("set", "strength-score", 21)
RACIAL = [mod("bonus", "strength-score", 2)]


@pytest.mark.parametrize(
    ("character", "score"),
    [
        (hero(racial=RACIAL), 18),
        (hero(racial=RACIAL * 3), 20),
        (hero(racial=RACIAL * 3, own=[mod("bonus", "ability-score-maximum", 4, statId=STR)]), 22),
        (
            hero(
                racial=RACIAL,
                background={"definition": {"grantedFeats": [{"name": "Ability Scores"}]}},
            ),
            16,
        ),
        (hero(item("Belt", BELT, attuned=True)), 21),
        (hero(item("Belt", BELT, attuned=False)), 16),
        (hero(item("Belt", BELT, attuned=True, equipped=False)), 16),
        (hero(item("Potion", BELT, isConsumable=True)), 16),
        (hero(bonusStats=[{"id": STR, "value": 6}]), 22),
        (hero(racial=RACIAL, overrideStats=[{"id": STR, "value": 9}]), 9),
        (
            hero(
                classes=[calling(features=[(8, "Later", 8)])],
                own=[mod("bonus", "strength-score", 2, 8)],
            ),
            16,
        ),
    ],
)
def test_scores(block, character, score):
    assert block(character).sheet["str"] == score


RESILIENT = calling("Sorcerer", 2, 6, [(1, "Draconic Resilience", 1)], first=False)


@pytest.mark.parametrize(
    ("character", "hp"),
    [
        (hero(), "40"),
        (hero(preferences={"hitPointType": 1}), "44"),
        (hero(preferences={"hitPointType": 1}, classes=[RESILIENT, calling()]), "56"),
        (hero(racial=[mod("bonus", "hit-points-per-level", 1)]), "45"),
        (
            hero(classes=[calling(), RESILIENT], own=[mod("bonus", "hit-points-per-level", 1, 1)]),
            "46",
        ),
        (hero(item("Amulet", mod("set", "constitution-score", 19), attuned=True)), "50"),
        (hero(bonusHitPoints=5), "45"),
        (hero(overrideHitPoints=12, removedHitPoints=50), "0/12"),
    ],
)
def test_hit_points(block, character, hp):
    assert block(character).hp == hp


PLUS_ONE = mod("bonus", "armor-class", 1)
PLATE, BOARD = armour("Plate", 18, HEAVY), armour("Shield", 2, SHIELD)
NIMBLE = {"overrideStats": [{"id": DEX, "value": 18}]}
MONK = {
    "classes": [calling("Monk", features=[(1, "Unarmored Defense", 1)])],
    "own": [mod("set", "unarmored-armor-class", None, 1, statId=WIS)],
}
DEFENSE = [mod("bonus", "armored-armor-class", 1)]
SHELL = [mod("set", "unarmored-armor-class", 7), mod("ignore", "unarmored-dex-ac-bonus")]


@pytest.mark.parametrize(
    ("character", "ac"),
    [
        (hero(), 12),
        (hero(armour("Leather", 11, LIGHT), **NIMBLE), 15),
        (hero(armour("Half Plate", 15, MEDIUM), **NIMBLE), 17),
        (
            hero(
                armour("Half Plate", 15, MEDIUM),
                own=[mod("set", "ac-max-dex-armored-modifier", 3)],
                **NIMBLE,
            ),
            18,
        ),
        (hero(PLATE, armour("Leather", 11, LIGHT), BOARD, BOARD), 20),
        (hero(armour("Plate", 18, HEAVY, equipped=False)), 12),
        (
            hero(
                armour("Plate, +1", 18, HEAVY, PLUS_ONE), armour("Shield, +1", 2, SHIELD, PLUS_ONE)
            ),
            22,
        ),
        (hero(item("Ring", PLUS_ONE, attuned=True), item("Cloak", PLUS_ONE, attuned=False)), 13),
        (hero(item("Ring", PLUS_ONE, attuned=True), item("Ring", PLUS_ONE, attuned=True)), 13),
        (hero(item("Sword", PLUS_ONE | {"restriction": "Against arrows"})), 12),
        (hero(PLATE, own=DEFENSE), 19),
        (hero(own=DEFENSE), 12),
        (hero(**MONK), 13),
        (hero(BOARD, **MONK), 14),
        (hero(BOARD, own=[mod("set", "unarmored-armor-class", statId=CON)]), 16),
        (hero(own=[mod("set", "unarmored-armor-class", 3), *MONK["own"]]), 15),
        (hero(racial=SHELL), 17),
        (hero(item("Bracers of Defense", mod("bonus", "unarmored-armor-class", 2))), 14),
        (hero(BOARD, item("Bracers of Defense", mod("bonus", "unarmored-armor-class", 2))), 14),
        (hero(PLATE, **by_hand(1, 7)), 7),
        (hero(PLATE, **by_hand(3, 2)), 20),
    ],
)
def test_armour_class(block, character, ac):
    assert block(character).ac == ac


def test_a_second_class_gives_no_saves(block):
    rogue = calling("Rogue", 1, 8, [(2, "Proficiencies", 1)], first=False)
    own = [
        mod("proficiency", "strength-saving-throws"),
        mod("proficiency", "dexterity-saving-throws", source=2),
    ]
    sheet = block(hero(classes=[rogue, calling()], own=own)).sheet
    assert sheet["class"] == ("fighter:5", "rogue:1")
    assert sheet["save"][:2] == ("str=6", "dex=2")


@pytest.mark.parametrize("name", ["Ring of Protection", "Ring of Nobody"])
def test_an_item_adds_to_saves_once_whether_it_is_known_or_not(fight, name):
    table = fight(hero(item(name, mod("bonus", "saving-throws", 1), PLUS_ONE, attuned=True)))
    assert "10 + 2 = 12" in table("save Tam wis --d20 10")
    assert table.creature("Tam")["ac"] == 13


def swing(table, face, options=""):
    """The damage of an attack on AC 15 whose dice all show 1."""
    before = table.creature("Dummy")["hp"]
    table(f"attack Tam Dummy --d20 {face} --d8 1 --d6 1 --force --cost free {options}")
    return before - table.creature("Dummy")["hp"]


@pytest.mark.parametrize("style", ["Dueling", "Style of Nobody"])
def test_a_style_adds_to_damage_once_whether_it_is_known_or_not(fight, style):
    table = fight(
        hero(
            weapon("Longsword"),
            classes=[calling(features=[(1, style, 1)])],
            own=[mod("damage", "one-handed-melee-attacks", 2, 1)],
        )
    )
    table("start --order Tam,Dummy")
    assert (swing(table, 8), swing(table, 9)) == (0, 6)


FIERY = mod("damage", "fire", dice={"diceCount": 1, "diceValue": 6})


@pytest.mark.parametrize(
    ("character", "needs", "damage"),
    [
        (hero(weapon("Longsword, +2", 8, mod("bonus", "magic", 2), type="Longsword")), 7, 6),
        (hero(weapon("Club", categoryId=1)), 12, 4),
        (hero(weapon("Rapier", properties=["Finesse"]), **NIMBLE), 8, 5),
        (hero(weapon("Ember", 8, FIERY)), 9, 5),
        (hero(weapon("Ember", 8, FIERY | {"restriction": "While lit"})), 9, 4),
        (hero(weapon("Frost Brand Longsword", 8, FIERY | {"subType": "cold"})), 9, 5),
        (hero(weapon("Axe"), **by_hand(13, 10, "Axe")), 5, 4),
        (
            hero(
                weapon("Axe"), overrideStats=[{"id": CHA, "value": 20}], **by_hand(29, True, "Axe")
            ),
            7,
            6,
        ),
    ],
)
def test_weapons(fight, character, needs, damage):
    table = fight(character)
    table("start --order Tam,Dummy")
    assert (swing(table, needs - 1), swing(table, needs)) == (0, damage)


def test_the_weapon_in_hand_comes_first_and_twins_are_one(block):
    stowed = weapon("Crossbow, Light", equipped=False, attackType=2, range=80, longRange=320)
    dagger, bow = block(hero(stowed, weapon("Dagger"), weapon("Dagger"))).weapons
    assert (dagger.name, bow.name, bow.range) == ("dagger", "light-crossbow", (80, 320))


@pytest.mark.parametrize(
    ("classes", "slots"),
    [
        ([caster("Wizard", 3, INT)], [3, 2]),
        ([caster("Paladin", 5, CHA, {"multiClassSpellSlotDivisor": 2})], [3, 2]),
        (
            [
                caster("Paladin", 5, CHA, {"multiClassSpellSlotDivisor": 2}),
                caster("Bard", 3, CHA, first=False),
            ],
            [3, 3, 2],
        ),
        ([calling(spellRules={"levelSpellSlots": [[], [], [], [2], [3], [3]]})], []),
        (
            [
                calling(
                    spellRules={"levelSpellSlots": [[], [], [], [2], [3], [3]]},
                    subclass={"canCastSpells": True, "spellCastingAbilityId": INT},
                )
            ],
            [2],
        ),
        ([caster("Warlock", 3, CHA)], [0, 1]),
        ([caster("Warlock", 3, CHA), caster("Sorcerer", 1, CHA, first=False)], [1, 1]),
        (
            [
                caster(
                    "Artificer",
                    1,
                    INT,
                    {"multiClassSpellSlotDivisor": 2, "multiClassSpellSlotRounding": 2},
                )
            ],
            [1],
        ),
    ],
)
def test_slots_that_are_left(fight, classes, slots):
    used = {"spellSlots": [{"level": 1, "used": 1}], "pactMagic": [{"level": 2, "used": 1}]}
    assert fight(hero(classes=classes, **used)).creature("Tam")["slots"] == slots


def test_prepared_spells_are_taken_and_unknown_ones_left(block):
    spells = [
        spell("Fire Bolt", 0),
        spell("Melf's Acid Arrow", 2, prepared=True),
        spell("Sleep", 1),
        spell("Sneeze", 1, prepared=True),
    ]
    book = [{"characterClassId": "Wizard", "spells": spells}]
    tam = block(hero(classes=[caster("Wizard", 3, INT, spellPrepareType=1)], classSpells=book))
    assert tam.sheet["spells"] == ("fire-bolt", "acid-arrow")
    assert tam.unapplied == ("The spell Sneeze",)


def test_a_spell_with_uses_of_its_own_takes_no_slot(fight):
    table = fight(hero(spells={"race": [spell("Misty Step", 2, limitedUse={"maxUses": 1})]}))
    table("cast Tam misty-step")
    assert "innate-misty-step" in table.refused("cast Tam misty-step")


def test_uses_go_to_their_ability_or_else_to_a_counter(fight):
    actions = [
        {"name": "Ki Points", "limitedUse": {"maxUses": 5, "numberUsed": 3, "resetType": 1}},
        {
            "name": "Shout",
            "limitedUse": {"useProficiencyBonus": True, "numberUsed": 1, "resetType": 1},
        },
    ]
    table = fight(hero(classes=[calling("Monk")], actions={"class": actions}))
    assert table.creature("Tam")["uses"] == {"ki": 2, "shout": 2}
    table("act Tam shout")
    assert table.creature("Tam")["uses"]["shout"] == 1
    table("rest Tam --short")
    assert table.creature("Tam")["uses"] == {"ki": 5, "shout": 3}


def test_names_are_matched_and_namesakes_are_not(block):
    features = [
        (1, "Fighting Style: Archery", 1),
        (2, "Maneuvers: Parry", 3),
        (3, "Proficiencies", 1),
    ]
    potion = item("Potion of Healing (Greater)", magic=True, isConsumable=True) | {"quantity": 2}
    tam = block(
        hero(
            potion,
            classes=[calling(features=features, subclass={"name": "Battle Master"})],
            feats=[{"definition": {"id": 9, "name": "Lucky"}}],
        )
    )
    assert tam.sheet["has"] == ("archery", "potion-of-greater-healing")
    assert tam.sheet["uses"] == ("potion-of-greater-healing=2/2",)
    assert tam.unapplied == ("The subclass Battle Master", "Maneuvers: Parry", "Lucky")


def test_a_class_that_is_not_known_keeps_its_level_and_attacks(block):
    tam = block(hero(classes=[calling("Blood Hunter", 9)], own=[mod("set", "extra-attacks", 1)]))
    assert [tam.sheet[key] for key in ("level", "prof", "attacks")] == [9, 4, 2]
    assert "The class Blood Hunter" in tam.unapplied


def test_only_resistances_that_always_hold_are_taken(block):
    rage = calling("Barbarian", features=[(1, "Rage", 1)])
    character = hero(
        classes=[rage],
        own=[mod("resistance", "slashing", source=1)],
        racial=[mod("resistance", "poison")],
    )
    assert block(character).sheet["resist"] == ("poison",)


def test_heavy_armour_slows_the_weak(block):
    plate = armour("Plate", 18, HEAVY, strengthRequirement=17)
    assert block(hero(plate)).sheet["speed"] == 20
    assert (
        block(hero(plate, racial=[mod("ignore", "heavy-armor-speed-reduction")])).sheet["speed"]
        == 30
    )


def test_scores_that_were_never_entered_are_asked_for(block):
    with pytest.raises(Refusal, match="its hit points, its AC and its Str") as refused:
        block(hero(stats=[{"id": stat, "value": None} for stat in range(1, 7)]))
    assert refused.value.hint.startswith("Give --hp N --ac N --str N")


def test_a_trait_and_a_feature_may_share_an_id(block):
    trait, feature = {"componentTypeId": 1960452172}, {"componentTypeId": 12168134}
    character = hero(
        classes=[calling(features=[(60, "Ability Score Improvement", 8)])],
        own=[mod("bonus", "wisdom-score", 2, 60, **feature)],
        racial=[mod("bonus", "strength-score", 2, 60, **trait)],
    )
    character["race"]["racialTraits"] = [{"definition": {"id": 60, "name": "Brawn"}}]
    sheet = block(character).sheet
    assert (sheet["str"], sheet["wis"]) == (18, 12)


@pytest.mark.parametrize(
    ("alert", "count"),
    [(mod("bonus", "initiative", 5), 17), (mod("proficiency", "initiative"), 15)],
)
def test_a_bonus_to_initiative(fight, alert, count):
    assert f"Tam {count}," in fight(hero(own=[alert]))("start --d20 10,10")
