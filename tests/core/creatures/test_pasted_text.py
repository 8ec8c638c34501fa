"""What copying, scanning and writing by hand do to a stat block."""

import pytest

HEAD = """Mire Rat
Small beast, unaligned
Armor Class 12
Hit Points 9 (2d6 + 2)
Speed 30 ft.
STR DEX CON INT WIS CHA
8 (-1) 14 (+2) 12 (+1) 2 (-4) 10 (+0) 4 (-3)
Challenge 1
"""
BITE = (
    "Bite. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 7 (1d10 + 2) cold damage."
)
PLAIN = f"{HEAD}Actions\n{BITE}"
LATE = "Armor Class 12\nHit Points 9 (2d6 + 2)\nSpeed 30 ft.\n"
UNRATED = PLAIN.replace("Challenge 1\n", "")
SPOILT = {
    "a damage type that starts a line": PLAIN.replace(" cold", "\nCold"),
    "a scan": PLAIN.replace("1d10", "l dl0").replace("5 ft.,", "5 ft .,"),
    "a tab and a break for each space": PLAIN.replace(" ", "\t\n \xa0"),
    "dashes round a heading": PLAIN.replace("Actions", "--ACTIONS--"),
    "the next chapter's heading": f"{PLAIN}\nMire Toads",
    "a head on one line": PLAIN.replace("\n", " ", 7).replace("Rat ", "Rat\n"),
    "a table across": PLAIN.replace(LATE, "|AC|HP|Speed|\n|-|-|-|\n|12|9 (2d6 + 2)|30 ft.|\n"),
    "a book and page": PLAIN.replace("Rat\n", "Rat\nMM\np12\n"),
    "a rating under the name": UNRATED.replace("Rat\n", "Rat\nCR 1 Skirmisher\n"),
    "a rating at the end": f"{UNRATED}\nCR 1 Skirmisher\n200 XP",
    "a list of attributes": f"{PLAIN}\nShow Attribute List\nAC\n12\nHP\n9\nSpeed\n30 ft.",
    "a picture for a bullet": PLAIN.replace("Bite.", "🔷 **Bite.**"),
    "rollable dice": PLAIN.replace("7 (1d10 + 2)", "`dice: 1d10 + 2|avg` (`1d10 + 2`)"),
}
HOMEMADE = [
    "Bite: Melee Weapon Attack, +4 to hit, 1d10 + 2 cold damage.",
    "Bite. +4 to hit, 1d10+2 cold",
    "Bite. Melee Attack +4 to hit, reach 5 feet, one target. Hit 7 (1d10+2) cold damage.",
    "Bite. Melee Weapon: + 4 to hit, 5 ft. reach, 1 target. Hit: (1d10 + 2) cold damage.",
    "Bite (Melee Weapon Attack). +4 to hit, reach 5', one target, Hit: 7 (1d10 + 2) cold.",
]


@pytest.mark.parametrize("text", SPOILT.values(), ids=SPOILT)
def test_it_reads_like_the_clean_one(block, text):
    assert block(text) == block(PLAIN)


@pytest.mark.parametrize("attack", HOMEMADE)
def test_an_attack_in_its_writers_own_words(block, attack):
    assert block(PLAIN.replace(BITE, attack)) == block(PLAIN)


@pytest.mark.parametrize("reach", ["range 20 ft./60 ft.", "reach 20/60 ft.", "range (20/60)"])
def test_a_range_however_it_is_written(block, reach):
    (dart,) = block(PLAIN.replace("Melee", "Ranged").replace("reach 5 ft.", reach)).weapons
    assert (dart.range, dart.damage) == ((20, 60), "1d10+2 cold")


@pytest.mark.parametrize("word", ["+", "and", "plus"])
def test_a_second_damage(block, word):
    (bite,) = block(PLAIN.replace("damage.", f"damage {word} 3 (1d6) acid damage.")).weapons
    assert bite.damage == "1d10+2 cold + 1d6 acid"


def test_a_name_may_start_with_its_bonus(block):
    assert len(block(f"{PLAIN}\n{BITE.replace('Bite', '+1 Dagger')}").weapons) == 2


def test_a_save_that_lost_its_minus(block):
    scores = "Str 8 −1 1 Dex 14 +2 +4 Con 12 +1 +1\nInt 2 −4 −4 Wis 10 +0 +0 Cha 4 −3 −3\n"
    text = HEAD.partition("STR")[0] + scores
    assert block(text).sheet["save"] == ("dex=4",)


def test_a_stated_initiative_counts(fight):
    table = fight(PLAIN.replace("Armor Class 12", "AC 12 Initiative +6 (16)"))
    assert "Mire Rat 16, Dummy 10" in table("start --d20 10,10")
