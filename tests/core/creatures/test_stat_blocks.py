"""One monster in every layout that people have it in."""

import json
import textwrap

import pytest

from fightlog.core import Refusal

TRAIT = "The hound has advantage on saving throws against spells and other magical effects."
MULTI = "The hound makes two bite attacks."
BITE = (
    "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 7 (1d8 + 3) piercing damage "
    "plus "
    "3 (1d6) poison damage."
)
BREATH = (
    "The hound exhales fire in a 15-foot cone. Each creature in that area must make a DC 12 "
    "Dexterity "
    "saving throw, taking 14 (4d6) fire damage on a failed save, or half as much damage on a "
    "successful one."
)
RESISTS = "cold; bludgeoning, piercing, and slashing from nonmagical attacks that aren't silvered"
ACROSS = "STR DEX CON INT WIS CHA\n17 (+3) 12 (+1) 14 (+2) 6 (-2) 13 (+1) 8 (-1)"
ACTIONS = [("Multiattack", MULTI), ("Bite", BITE), ("Cinders (Recharge 5-6)", BREATH)]
PLAIN = f"""Ash Hound
Large fiend, lawful evil
Armor Class 15 (natural armor)
Hit Points 45 (6d10 + 12)
Speed 50 ft., climb 20 ft.
{ACROSS}
Saving Throws Dex +3, Wis +3
Skills Perception +5
Damage Resistances {RESISTS}
Damage Immunities fire
Condition Immunities charmed
Senses blindsight 10 ft., passive Perception 15
Languages —
Challenge 3 (700 XP)
Magic Resistance. {TRAIT}
Actions
""" + "\n".join(f"{name}. {text}" for name, text in ACTIONS)
TABLE = """|STR|DEX|CON|INT|WIS|CHA|
|:-:|:-:|:-:|:-:|:-:|:-:|
|17 (+3)|12 (+1)|14 (+2)|6 (−2)|13 (+1)|8 (−1)|"""
LABELS = (
    "Armor Class",
    "Hit Points",
    "Speed",
    "Saving Throws",
    "Skills",
    "Damage Resistances",
    "Damage Immunities",
    "Condition Immunities",
    "Senses",
    "Languages",
    "Challenge",
)


def marked(field, entry="***{}.*** ", heading="### Actions", title="## Ash Hound", scores=TABLE):
    text = PLAIN.replace(ACROSS, scores).replace("\nActions", f"\n{heading}")
    for label in LABELS:
        text = text.replace(f"\n{label} ", "\n" + field.format(label))
    for name in ("Magic Resistance", *dict(ACTIONS)):
        text = text.replace(f"\n{name}. ", "\n\n" + entry.format(name))
    return text.replace("Ash Hound", title).replace("Hit: ", "*Hit:* ")


def wrapped(width):
    return "\n".join("\n".join(textwrap.wrap(line, width)) for line in PLAIN.split("\n"))


REVISED = f"""Ash Hound
Large Fiend, Lawful Evil
AC 15 Initiative +1 (11)
HP 45 (6d10 + 12)
Speed 50 ft., Climb 20 ft.
MOD SAVE MOD SAVE MOD SAVE
S tr 17 +3 +3 Dex 12 +1 +3 Con14 +2 +2
Int 6 −2 −2 Wis 13 +1 +3 Cha 8 −1 −1
Skills Perception +5
Resistances {RESISTS}
Immunities Fire; Charmed
Senses Blindsight 10 ft.; Passive Perception 15
CR 3 (XP 700; PB +2)
Traits
""" + PLAIN.partition("XP)\n")[2]
YAML = f"""name: Ash Hound
size: Large
type: fiend
image: [[hound.png]]
ac: 15 (natural armor)
hp: 45
hit_dice: 6d10 + 12
speed: 50 ft., climb 20 ft.
stats: [17, 12, 14, 6, 13, 8]
saves:
  - dexterity: 3
  - wis: "+3"
skillsaves:
  - name: "[Perception](rules/skills.md#Perception)"
    desc: "+5"
damage_resistances: {RESISTS}
damage_immunities: fire
condition_immunities: "[[Conditions#Charmed|charmed]]"
senses: blindsight 10 ft.
cr: 3
traits:
  - [Magic Resistance, {TRAIT}]
  - ...
actions:
""" + "".join(f"  - name: {name}\n    desc: {text}\n" for name, text in ACTIONS)
SCORES = dict(
    zip(
        ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"),
        (17, 12, 14, 6, 13, 8),
        strict=True,
    )
)
COMMON = {"name": "Ash Hound", "hit_points": 45, "hit_dice": "6d10", "challenge_rating": 3}
LISTED = [{"name": name, "desc": text} for name, text in ACTIONS]
OPEN5E = (
    COMMON
    | SCORES
    | {
        "size": "Large",
        "type": "Fiend",
        "armor_class": 15,
        "speed": {"walk": 50, "climb": 20},
        "dexterity_save": 3,
        "wisdom_save": 3,
        "strength_save": None,
        "skills": {"perception": 5},
        "damage_resistances": RESISTS,
        "damage_immunities": "fire",
        "condition_immunities": "charmed",
        "senses": "blindsight 10 ft.",
        "actions": LISTED,
        "reactions": None,
        "legendary_actions": "",
        "special_abilities": [{"name": "Magic Resistance", "desc": TRAIT}],
    }
)
BITS = OPEN5E | {
    "armor_class": [{"type": "natural", "value": 15}],
    "speed": {"walk": "50 ft.", "climb": "20 ft."},
    "dexterity_save": None,
    "wisdom_save": None,
    "skills": None,
    "senses": {"blindsight": "10 ft."},
    "proficiencies": [
        {"value": n, "proficiency": {"name": name}}
        for name, n in (
            ("Saving Throw: DEX", 3),
            ("Saving Throw: WIS", 3),
            ("Skill: Perception", 5),
        )
    ],
    "damage_resistances": RESISTS.split("; "),
    "condition_immunities": [{"name": "Charmed"}],
    "actions": [
        *LISTED[:2],
        {"name": "Cinders", "desc": BREATH, "usage": {"type": "recharge on roll", "min_value": 5}},
    ],
}
OPEN5E_2 = COMMON | {
    "size": {"name": "Large"},
    "type": {"name": "Fiend"},
    "armor_class": 15,
    "ability_scores": SCORES,
    "speed": {"walk": 50.0, "unit": "feet", "climb": 20.0},
    "blindsight_range": 10.0,
    "saving_throws": {"dexterity": 3, "wisdom": 3},
    "skill_bonuses": {"perception": 5},
    "resistances_and_immunities": {
        "damage_resistances_display": RESISTS,
        "damage_immunities": [{"name": "Fire"}],
        "condition_immunities_display": "charmed",
    },
    "traits": OPEN5E["special_abilities"],
    "actions": [
        *LISTED[:2],
        {
            "name": "Cinders",
            "desc": BREATH,
            "action_type": "ACTION",
            "usage_limits": {"type": "RECHARGE_ON_ROLL", "param": 5},
        },
    ],
}
TRACKED = {
    "Name": "Ash Hound",
    "Type": "Large fiend, lawful evil",
    "Challenge": "3",
    "HP": {"Value": 45, "Notes": "(6d10+12)"},
    "AC": {"Value": 15},
    "Speed": ["50 ft.", "climb 20 ft."],
    "Abilities": {name[:3].title(): score for name, score in SCORES.items()},
    "Saves": [{"Name": "Dex", "Modifier": 3}, {"Name": "Wis", "Modifier": 3}],
    "Skills": [{"Name": "Perception", "Modifier": 5}],
    "Senses": ["blindsight 10 ft."],
    "DamageResistances": RESISTS.split("; "),
    "DamageImmunities": ["fire"],
    "ConditionImmunities": ["charmed"],
    "Traits": [{"Name": "Magic Resistance", "Content": TRAIT}],
    "Actions": [{"Name": name, "Content": text, "Usage": ""} for name, text in ACTIONS],
}
DOWN = "STR\n17 (+3)\nDEX\n12 (+1)\nCON\n14 (+2)\nINT\n6 (–2)\nWIS\n13 (+1)\nCHA\n8 (–1)"
LORE = "\n\nAsh Lore. They hunt in packs of six or more.\n"
FORMS = {
    **{f"wrapped at {width}": wrapped(width) for width in (31, 44, 58)},
    "hyphens and ligatures": PLAIN.replace("poison", "poi-\nson")
    .replace("fire", "ﬁre")
    .replace("5-6", "5–6"),
    "15-foot": PLAIN.replace("15-foot", "15-\nfoot").replace("(1d8", "(ld8"),
    "a page's foot": PLAIN.replace("Hit: 7", "\n212\nHit: 7"),
    "capitals": PLAIN.replace("Ash Hound", "ASH HOUND").replace("Actions", "A CTIONS"),
    "scores down": PLAIN.replace(ACROSS, DOWN).replace("\n", "\n\n"),
    "scores first": PLAIN.replace(ACROSS + "\n", "").replace("Armor", DOWN + "\nArmour"),
    "values below labels": marked("{}\n", "{}. ", "Actions", "Ash Hound", DOWN),
    "colons": marked("{}: ", "{}: ", "Actions:", "Ash Hound", ACROSS),
    "one line": " ".join(PLAIN.split()),
    "2024": REVISED,
    "2024 in one line": " ".join(REVISED.split()),
    "dice that are wrapped": PLAIN.replace("1d8 + 3", "1d8\n+ 3"),
    "homebrewery": "# Book\n{{monster,frame,wide\n" + marked("**{}** :: ") + "\n}}" + LORE,
    "gm binder": "___\n" + textwrap.indent(marked("- **{}** "), "> ", lambda _: True) + LORE,
    "gm binder with tags, on two pages": textwrap.indent(marked("- **{}** "), "> ", lambda _: True)
    .replace("> ### Actions", "> <div style='margin:1px'></div>\n> ### Actions <br>")
    .replace("> ***Bite", "\n\\pagebreak\n\n> ***Bite"),
    "spaces that were lost": PLAIN.replace(" ft.", "ft").replace("Bite. ", "Bite."),
    "markdown": marked("**{}:** ", "**{}**. ") + "\n## Lair" + LORE,
    "small headings": marked("**{}** ", "#### {}\n", "### Actions").replace(
        "#### Magic", "### Traits\n#### Magic"
    ),
    "web page": "<html><head><title>AC 1</title></head><body>"
    + marked(
        "<p><b>{}</b> ",
        "<p><em><strong>{}.</strong></em> ",
        "<h3>Actions</h3>",
        "<h1>Ash Hound</h1>",
        f"<div>{DOWN}</div>",
    ),
    "obsidian": f"Lore.\n```statblock\n{YAML}```\nMore.",
    "front matter": f"---\nstatblock: true\n{YAML}---\nLore.",
    "both": f"---\n{YAML}---\n```statblock\nmonster: Ash Hound\n```",
    "summed up in front matter": "---\nac: 15\nhp: 45\n---\n" + marked("**{}** "),
    "callout": "> [!note]\n" + textwrap.indent(f"```statblock\n{YAML}```", "> "),
    "5e-bits": [BITS],
    "open5e": {"count": 1, "results": [OPEN5E]},
    "open5e 2": OPEN5E_2,
    "json in a fence": f"```json\n{json.dumps(OPEN5E)}\n```\n",
    "yaml from a web page": f"```statblock\n{YAML}```".replace(" ", "\xa0"),
    "improved initiative": {
        "Creatures.a": TRACKED,
        "SavedEncounters.b": {"Combatants": [{"StatBlock": TRACKED}]},
    },
    "older improved initiative": {"ImprovedInitiative.Creatures.a": json.dumps(TRACKED)},
}


def test_the_plain_block(block):
    hound = block(PLAIN)
    assert (hound.name, hound.ac, hound.hp, hound.hit_dice) == ("Ash Hound", 15, "45", "6d10+12")
    assert (hound.type, hound.challenge, hound.unapplied) == ("fiend", "3", ())
    assert hound.besides == ("Climb 20 ft",)
    assert hound.sheet | {"attacks": 2} == {
        "str": 17,
        "dex": 12,
        "con": 14,
        "int": 6,
        "wis": 13,
        "cha": 8,
        "size": "large",
        "prof": 2,
        "speed": 50,
        "blindsight": 10,
        "attacks": 2,
        "save": ("dex=3", "wis=3"),
        "skill": ("perception=5",),
        "immune": ("fire", "charmed"),
        "resist": (
            "cold",
            "bludgeoning:nonsilvered",
            "piercing:nonsilvered",
            "slashing:nonsilvered",
        ),
    }
    assert [(w.to_hit, w.damage) for w in hound.weapons] == [(5, "1d8+3 piercing + 1d6 poison")]
    assert {a.name for a in hound.abilities} == {"magic-resistance", "multiattack", "cinders"}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_monster(block, form):
    assert block(FORMS[form]) == block(PLAIN)


def test_several_blocks_in_one_text(blocks):
    second = PLAIN.replace("Ash Hound", "Hound, Elder").replace("Points 45", "Points 90")
    found = blocks(f"{PLAIN}\n{second}\n\n{REVISED}")
    assert [(b.name, b.hp) for b in found] == [
        ("Ash Hound", "45"),
        ("Hound Elder", "90"),
        ("Ash Hound 2", "45"),
    ]
    assert found[0].abilities == found[1].abilities


HEADINGS = [("Bonus Actions", "bonus"), ("Reactions", "reaction"), ("", "action")]


def first_spent(events):
    return next(event["resource"] for event in events if event["type"] == "spent")


@pytest.mark.parametrize(("heading", "spent"), HEADINGS)
def test_a_spell_costs_what_its_heading_says(fight, heading, spent):
    aid = "Aid (2/Day). The hound casts Bless, using Wisdom as the spellcasting ability."
    table = fight(f"{PLAIN}\n{heading}\n{aid}")
    table("start --order Ash,Dummy")
    events = table.json("cast Ash bless Ash")["events"]
    assert first_spent(events) == spent


@pytest.mark.parametrize(("heading", "spent"), HEADINGS)
def test_an_attack_costs_what_its_heading_says(fight, heading, spent):
    table = fight(f"{PLAIN}\n{heading}\nTail. {BITE}")
    table("start --order Ash,Dummy")
    assert first_spent(table.json("attack Ash Dummy --with tail")["events"]) == spent


def test_uncanny_dodge_is_known_by_name(fight):
    dodge = "Uncanny Dodge. The hound halves the damage that it takes from an attack that hits it."
    fight(f"{PLAIN}\nReactions\n{dodge}").run("""
        start --order Dummy,Ash
        arm Dummy shock --to-hit 5 --damage "10 lightning"
        attack Dummy Ash --d20 19
        act Ash uncanny-dodge
        expect Ash hp=40
    """)


def test_a_parry_needs_no_weapon(block):
    coil = (
        "Coil. The hound adds 3 to its AC against one melee attack that would hit it. "
        "To do so, the hound must see the attacker."
    )
    abilities = block(f"{PLAIN}\nReactions\n{coil}").abilities
    assert [a.left for a in abilities if a.name == "coil"] == [()]


def test_a_spell_list_does_not_swallow_the_next_trait(block):
    casting = (
        "Innate Spellcasting. The hound's spellcasting ability is\nCharisma (spell save DC 12). "
        "It can "
        "innately cast the following spells:\nAt will: fire bolt,\nlight\n1/day each: fireball\n"
    )
    hound = block(PLAIN.replace("Magic Resistance.", casting + "Magic Resistance."))
    assert {spell for a in hound.abilities for spell in a.casts} == {
        "fire-bolt",
        "light",
        "fireball",
    }
    assert "magic-resistance" in {a.name for a in hound.abilities}


@pytest.mark.parametrize(
    ("words", "resist", "left"),
    [
        (
            "acid, Bludgeoning, Piercing from Nonmagical Attacks",
            "acid bludgeoning:nonmagical piercing:nonmagical",
            [],
        ),
        ("nonmagical slashing", "slashing:nonmagical", []),
        ("fire, damage from spells", "fire", ["Resists damage from spells"]),
        (
            "piercing and slashing while in dim light",
            "",
            ["Resists piercing, slashing while in dim light"],
        ),
        ("None", "", []),
    ],
)
def test_a_resistance_with_a_proviso(block, words, resist, left):
    hound = block(PLAIN.replace(RESISTS, words))
    assert (hound.sheet.get("resist", ()), [*hound.unapplied]) == (tuple(resist.split()), left)


@pytest.mark.parametrize(
    ("old", "new", "options"),
    [
        ("Hit Points 45 (6d10 + 12)\n", "", "--hp N"),
        ("45 (6d10 + 12)", "40 + 10 for each spell level", "--hp N"),
        ("15 (natural armor)", "11 + the level of the spell", "--ac N"),
        ("13 (+1) 8 (-1)", "", "--wis N --cha N"),
    ],
)
def test_a_missing_figure_is_asked_for(block, old, new, options):
    with pytest.raises(Refusal, match="does not let") as refused:
        block(PLAIN.replace(old, new))
    assert refused.value.hint == f"Give {options}."


def test_text_with_no_name_is_left_and_not_lost(block):
    hound = block(PLAIN.replace("Actions\n", "Actions\nit howls, and all take 3 (1d6) damage.\n"))
    assert hound.unapplied[0].startswith("it howls")


def test_an_obsidian_variant_of_a_monster(block):
    gob = block(
        "```statblock\nmonster: Goblin\nname: Snik\nhp: 12\nactions-:\n  - name: Shortbow\n```"
    )
    assert (gob.name, gob.hp, gob.ac, [w.name for w in gob.weapons]) == (
        "Snik",
        "12",
        15,
        ["scimitar"],
    )
    with pytest.raises(Refusal, match="only refers to Gob,"):
        block("```statblock\nmonster: Gob\n```")


def test_an_attack_in_another_language_keeps_its_figures(block):
    text = "Ataque de arma a distancia: 3 al ataque, alcance 24/96 m. "
    text += "Impacto: 5 (1d8+1) de daño perforante. Y más."
    hound = block(TRACKED | {"Actions": [{"Name": "Arco", "Content": text}]})
    assert [(w.to_hit, w.damage, w.range) for w in hound.weapons] == [
        (3, "1d8+1 piercing", (80, 320))
    ]
    assert any(part.startswith("Arco: all but") for part in hound.unapplied)


def test_a_tracked_player_keeps_its_wounds(fight):
    player = {"Name": "Pip", "CurrentHP": 9, "StatBlock": TRACKED | {"Player": "player"}}
    pip = fight({"PersistentCharacters.a": player}).creature("Pip")
    assert (pip["side"], pip["hp"], pip["max_hp"]) == ("party", 9, 45)


def test_under_metric_rules_distances_change_and_abilities_are_left(block):
    hound = block(PLAIN, "metric")
    assert (hound.sheet["speed"] < 20, hound.abilities) == (True, ())
    assert "cinders" in hound.unapplied
