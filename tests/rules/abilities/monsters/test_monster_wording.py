"""Stat blocks that the bestiary does not have: what is understood, and what is left."""

import msgspec
import pytest

from fightlog.core.files.statblocks.wording import Entry, read_entries

OLD = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 6 (1d6 + 3) piercing damage."
NEW = "Melee Attack Roll: +5, reach 5 ft. Hit: 6 (1d6 + 3) Piercing damage."
ARMS = [Entry("action", name, NEW) for name in ("Fang", "Spur")]


def read(name, text, section="action", *more):
    return read_entries([*more, Entry(section, name, text)], "Marsh Grue")


def ability(name, text, section="action", *more):
    reading = read(name, text, section, *more)
    assert reading.left == ()
    return msgspec.json.decode(msgspec.json.encode(reading.abilities[-1]))


@pytest.mark.parametrize(
    "text",
    [
        OLD,
        NEW,
        NEW.replace("Hit: ", ""),
        OLD.replace("ft.,", "ft.").replace("6 (1d6 + 3)", "1d6+3"),
    ],
)
def test_an_attack_is_the_same_in_each_wording(text):
    reading = read("Fang", text)
    (fang,) = reading.weapons
    assert (fang.to_hit, fang.reach, fang.damage, reading.left) == (5, 5, "1d6+3 piercing", ())


@pytest.mark.parametrize(
    "text",
    [
        "The grue exhales marsh gas in a 20-foot cone. Each creature in that area must make a DC 13"
        " Constitution saving throw, taking 9 (2d8) acid damage on a failed save, or half as much"
        " damage on a successful one.",
        "Constitution Saving Throw: DC 13, each creature in a 20-foot Cone. Failure: 9 (2d8) Acid"
        " damage. Success: Half damage.",
    ],
)
def test_a_breath_is_the_same_in_each_wording(text):
    burn = {"do": "damage", "dice": "2d8 acid"}
    assert ability("Belch (Recharge 5–6)", text) == {
        "name": "belch",
        "recharge": 5,
        "area": {"shape": "cone", "size": 20},
        "steps": [{"do": "save", "ability": "con", "dc": 13, "half": True, "fail": [burn]}],
    }


def test_a_rider_keeps_its_proviso_and_its_duration():
    rider = (
        " If the target is a creature that isn't an Ooze, it is subjected to the following effect."
        " Wisdom Saving Throw: DC 12. Failure: The target has the Stunned condition until the"
        " start of the grue's next turn."
    )
    (proviso,) = ability("Fang", NEW + rider)["triggers"][0]["steps"]
    assert proviso["when"] == ["not target type ooze"]
    stun = {"do": "effect", "conditions": ["stunned"], "lasts": "owner-start"}
    assert proviso["then"] == [{"do": "save", "ability": "wis", "dc": 12, "fail": [stun]}]


@pytest.mark.parametrize(
    ("text", "ways"),
    [
        (
            "makes three attacks: one with its fang and two with its spurs.",
            [{"fang": 1, "spur": 2}],
        ),
        ("makes two Fang attacks or three Spur attacks.", [{"fang": 2}, {"spur": 3}]),
        ("makes two attacks, using Fang or Spur in any combination.", [{"fang or spur": 2}]),
        (
            "makes three Spur attacks. It can replace one attack with a Fang attack.",
            [{"spur": 2, "spur or fang": 1}],
        ),
    ],
)
def test_multiattack(text, ways):
    assert ability("Multiattack", f"The grue {text}", "action", *ARMS)["routines"] == ways


def test_legendary_actions_have_their_number_and_costs():
    preamble = Entry("legendary", "", "The grue can take 2 legendary actions.")
    reading = read(
        "Kick (Costs 2 Actions)", "The grue makes one spur attack.", "legendary", preamble, *ARMS
    )
    pool, kick = reading.abilities
    assert (pool.uses, kick.cost, kick.price, kick.steps[0].weapon) == (2, "legendary", 2, "spur")


def test_a_spell_list_names_the_spells_that_are_not_known():
    text = (
        "The grue casts one of the following spells, using Wisdom as the spellcasting ability"
        " (spell save DC 14):\nAt Will: Bane, Bog Call\n2/Day Each: Web, Sleep (level 3 version)"
    )
    reading = read("Spellcasting", text)
    caster, web, sleep = reading.abilities
    assert (caster.casting.ability, caster.casting.dc, caster.casts[0]) == ("wis", 14, "bane")
    assert (web.uses, web.casts_at, sleep.uses, sleep.casts_at) == (2, None, 2, 3)
    assert reading.left == ("Spellcasting: bog-call",)


@pytest.mark.parametrize(
    "rider",
    [
        "If the target is wearing red, it takes 7 (2d6) fire damage.",
        "The target is poisoned until it sneezes.",
        "The target takes 3 (1d6) cold damage or is knocked prone.",
        "The target must succeed on a DC 12 Wisdom saving throw or dance.",
        "The target must make a DC 12 Wisdom saving throw.",
        "The grue laughs. The target is stunned for 1 minute.",
    ],
)
def test_nothing_of_a_rider_is_applied_from_its_first_unknown_sentence(rider):
    reading = read("Fang", f"{OLD} {rider}")
    assert reading.weapons[0].damage == "1d6+3 piercing"
    assert [line.partition(":")[0] for line in reading.left] == ["Fang"]
    assert not reading.abilities[0].triggers


@pytest.mark.parametrize(
    ("section", "name", "text"),
    [
        ("trait", "Pack Tactics", "The grue deals double damage when an ally is near."),
        ("trait", "Amphibious", "The grue takes 5 (1d10) fire damage in dry air."),
        ("trait", "Vigour", "The grue regains 5 hit points."),
        ("action", "Multiattack", "The grue makes three attacks: one with its fang."),
        ("action", "Multiattack", "The grue makes two tail attacks."),
        ("action", "Fang", NEW),
        ("action", "Maul", NEW.replace("1d6", "9999d9999")),
        ("action", "Drone", "The grue hums. " * 400),
        ("other", "Lair Actions", "The grue makes one fang attack."),
    ],
)
def test_what_is_not_understood_is_left_by_name(section, name, text):
    reading = read(name, text, section, *ARMS)
    assert (reading.left, reading.abilities) == ((name,), ())


@pytest.mark.parametrize(
    ("text", "routines"),
    [
        (
            "two Fang attacks. It can replace one attack with a use of (A) Spellcasting to cast"
            " Bane (level 2 version) or (B) Spur.",
            [{"fang": 1, "fang or spell or spur": 1}],
        ),
        ("two attacks, using Fang and Spur in any combination.", [{"fang or spur": 2}]),
        ("one Fang attack and two other attacks, using Spur.", [{"fang": 1, "spur": 2}]),
        (
            "two Fang attacks.It can replace the Fang attack with a use of Spur if available.",
            [{"fang": 1, "fang or spur": 1}],
        ),
    ],
)
def test_a_multiattack_of_2024_is_read(text, routines):
    found = ability("Multiattack", f"The grue makes {text}", "action", *ARMS)
    assert found["routines"] == routines


@pytest.mark.parametrize(
    ("section", "text", "part"),
    [
        (
            "action",
            f"{NEW} The target has Disadvantage on the next attack roll it makes before the end of"
            " its next turn.",
            "'uses': 1",
        ),
        (
            "action",
            f"{NEW} If the target is a creature or a flammable object, it starts burning.",
            "1d4 fire",
        ),
        (
            "action",
            f"{NEW} If the target is a non-Ooze creature, it has the Grappled condition (escape DC"
            " 9) from both paws.",
            "['not target type ooze', 'not target marked thing', \"{held('thing') < 1}",
        ),
        (
            "bonus",
            "Dexterity Saving Throw: DC 9, one creature within 5 feet that has the Prone condition."
            " Failure: 3 (1d6) Cold damage.",
            "'needs': ['target is prone']",
        ),
        (
            "trait",
            "If the grue takes Acid damage, its Speed decreases by 5 feet until the end of its next"
            " turn.",
            "'-5'}], 'lasts': 'target-end', 'who': 'self'",
        ),
        (
            "trait",
            "Wisdom Saving Throw: DC 9, any creature (other than a grue) that starts its turn in a"
            " 5-foot Emanation originating from the grue. Failure: 3 (1d6) Cold damage.",
            "not target monster grue",
        ),
    ],
)
def test_a_phrase_of_2024_is_read(section, text, part):
    assert part in str(ability("Thing", text, section))


def test_a_return_to_life_elsewhere_is_besides_the_fight():
    text = "If the grue dies outside the marsh, it wakes there with all its Hit Points."
    reading = read("Boggy Restoration", text, "trait")
    assert (reading.left, reading.besides) == ((), ("Boggy Restoration",))


def test_a_spell_is_known_under_its_makers_name():
    text = "The grue casts Melf's Acid Arrow on that creature, using Wisdom as the ability."
    reading = read("Spellcasting", text)
    assert (reading.abilities[0].casts, reading.left) == (("acid-arrow",), ())
