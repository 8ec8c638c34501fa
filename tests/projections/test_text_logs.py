"""Logs that show rolls as text: Foundry's export, Fantasy Grounds and Avrae."""

import json
import re

import pytest

from support.roll_logs import (
    RIGHT,
    UNCHECKED,
    WRONG,
    faces,
    left_out,
    outcome,
    read,
    refusal,
    rollers,
)

# Foundry's text export


def exported(*bodies):
    return f"\n{'-' * 27}\n".join(
        f"[1/2/2024, 5:27:42 PM] Mira\n{body}" for body in (*bodies, "hi")
    )


@pytest.mark.parametrize(
    ("working", "total", "expected"),
    [
        ("1d20 + 6 = 11 + 6", 17, [(20, 11)]),
        ("1d20 +  - 1 + 1d4[bless] = 11 +  - 1 + 3", 13, [(4, 3), (20, 11)]),
        ("2d6 + 1d8 = 7 + 2", 9, [(8, 2)]),
        ("2d20kh + 6 = 11 + 6", 17, []),
        ("1d20r1=1 + 6 = 11 + 6", 17, []),
    ],
)
def test_an_exported_roll_shows_the_faces_of_lone_dice(working, total, expected):
    right, altered = (exported(f"{working} = {shown}") for shown in (total, total + 1))
    assert (faces(right), outcome(right), outcome(altered)) == (expected, RIGHT, WRONG)


def test_an_export_says_why_dice_were_left_out():
    text = exported("2d20kh = 11 = 11", "2d6 = 7 = 7", "(1d6 + 2) * 2 = 5 * 2 = 10")
    assert "2 rolls shown only as a sum and 1 roll shown without the dice" in left_out(text)


def test_a_total_of_a_game_systems_own_is_not_called_wrong():
    assert outcome(exported("5d6cs>4 = 2 = 3")) == UNCHECKED


def test_an_exported_card_is_counted_as_not_checked():
    assert outcome(exported("Longsword\n1d20 + 3 + 2\n1d20\n18\n18\n23")) == UNCHECKED


def test_a_wrong_exported_roll_is_named_by_line():
    assert read(exported("hello", "1d20 + 6 = 11 + 6 = 19")).wrong == (
        "Line 5: Mira's roll of 1d20 + 6 shows 19, but its faces give 17.",
    )


# Fantasy Grounds


def logged(label, roll):
    line = '<font color="#660066">{}</font>{}<br />\n'.format
    return line("Osk: hi", "") + line(label, f" {roll}")


@pytest.mark.parametrize(
    ("label", "roll", "expected"),
    [
        ("", "[d20+5 = 21]", [(20, 16)]),
        ("", "[1d20-2 = -1]", [(20, 1)]),
        ("[CRITICAL]", "[g8+1 = 4]", [(8, 3)]),
        ("[ADV] [DROPPED 6]", "[g20+5 = 21]", [(20, 6), (20, 16)]),
        ("[DIS] [DROPPED 9]", "[r20+d20+7 = 10]", [(20, 3), (20, 9)]),
        ("[ADV]", "[d20+5 = 21]", []),
        ("", "[g20+5 = 21]", []),
        ("[ADV] [DROPPED 6]", "[ = 21]", []),
        ("[ADV] [DROPPED 6]", "[g20+p4 = 21]", []),
        ("", "[2d6+3 = 9]", []),
        ("", "[4d6k3 = 9]", []),
        ("", "[d20+5 = 30]", []),
    ],
)
def test_a_lone_dies_face_follows_from_a_fantasy_grounds_total(label, roll, expected):
    text = logged(f"Mira: {label}", roll)
    assert (faces(text), outcome(text), bool(left_out(text))) == (expected, UNCHECKED, not expected)


@pytest.mark.parametrize(
    ("label", "roller"),
    [("Zo&#235;: [TYPE: fire]", "Zoë"), ("Mira -&#62; GM: ", "Mira"), ("[TYPE: fire]", "unknown")],
)
def test_a_fantasy_grounds_roller_stands_before_the_colon(label, roller):
    assert rollers(logged(label, "[d6 = 2]")) == [roller]


# Avrae


def pasted(text):
    return re.sub(r"\*\*|~~|`", "", text)


@pytest.mark.parametrize("form", [str, pasted])
@pytest.mark.parametrize(
    ("working", "total", "expected"),
    [
        ("**To Hit**: 1d20 (**1**) - 1", 0, [(20, 1)]),
        ("2d20kh1 (~~10~~, 18) + 5", 23, [(20, 10), (20, 18)]),
        ("2d20kl1 (10, ~~18~~)", 10, [(20, 10), (20, 18)]),
        ("**Damage**: (1d8 (2) + 1d6 (**6**) [fire] + 1) / 2", 4, [(6, 6), (8, 2)]),
        ("**Damage**: 2 * 1d4 (3)", 6, [(4, 3)]),
        ("2d6mi2 (**1 -> 2**, 5)", 7, [(6, 1), (6, 5)]),
        ("1d4e4 (**4!**, 2)", 6, [(4, 2), (4, 4)]),
        ("Orc 2 was added to combat with initiative 1d20 (8) + 1", 9, [(20, 8)]),
        ("1d% (40)", 40, []),
    ],
)
def test_avrae_totals_are_recomputed_from_every_face(form, working, total, expected):
    right, altered = (form(f"{working} = `{shown}`") for shown in (total, total + 2))
    assert (faces(right), outcome(right), outcome(altered)) == (expected, RIGHT, WRONG)


def test_a_reroll_adds_up_only_with_its_marks():
    text = "1d20ro1 (**~~1~~**, 15) = `15`"
    assert (outcome(text), outcome(pasted(text))) == (RIGHT, UNCHECKED)
    assert faces(pasted(text)) == [(20, 1), (20, 15)]


@pytest.mark.parametrize(
    "text",
    [
        "Orc 2 - 1d20 (5) = 5",
        "1d4 (1) - 3 = 0",
        "1d20 (12) > 10 = 1",
        "1d20 (12) + 3",
        "3d6kh2kh1 (1, 4, 6) = 10",
        "1d6rol1 (1, 4) = 4",
    ],
)
def test_an_avrae_roll_that_cannot_be_recomputed_is_not_checked(text):
    assert outcome(text) == UNCHECKED


@pytest.mark.parametrize("text", ["2d20kh1 (18) = 18", "40d6 (1, 2, 3...\nTotal: 140"])
def test_avrae_dice_that_are_shown_in_part_are_not_tested(text):
    assert (faces(text), outcome(text)) == ([], UNCHECKED)


SPELL = {
    "title": "Mira casts Fireball!",
    "fields": [
        {"name": "Meta", "value": "**Damage**: 1d6 (4) = `4`\n**DC**: 13"},
        {"name": "Orc", "value": "**DEX Save**: 1d20 (9) + 1 = `10`; Failure!"},
    ],
}
PLAIN_ROLL = "<@7>  :game_die:\n**Result**: 1d8 (5) + 2\n**Total**: 7"
OSK, AVRAE = {"id": "7", "name": "osk7", "nickname": "Osk"}, {"name": "Avrae", "isBot": True}
EXPORTED = [
    {"id": "1", "author": OSK | {"isBot": False}, "content": "1d20 (20) = `20`", "embeds": []},
    {"id": "2", "author": AVRAE, "content": "", "embeds": [SPELL]},
    {"id": "3", "author": AVRAE, "content": PLAIN_ROLL, "embeds": []},
]
EVENTS = [
    {"event_type": "message", "author_id": 7, "author_name": "Osk", "author_bot": False},
    {"event_type": "message", "author_bot": True, "embeds": [SPELL]},
    {"event_type": "automation_run", "embeds": [SPELL]},
    {"event_type": "message", "author_bot": True, "content": PLAIN_ROLL},
]
FORMS = {
    "exporter": json.dumps({"guild": {}, "messages": EXPORTED, "messageCount": 3}, indent=2),
    "sorted": json.dumps({"guild": {}, "messages": EXPORTED, "exportedAt": ""}, sort_keys=True),
    "overlapping": json.dumps(EXPORTED + EXPORTED[1:]),
    "lines": "\n".join(map(json.dumps, EVENTS)),
    "pasted": "Avrae\nAPP\n — Today at 19:02\nMira casts Fireball!\nMeta\nDamage: 1d6 (4) = 4\n"
    "DC: 13\nOrc\nDEX Save: 1d20 (9) + 1 = 10; Failure!\n@Osk  🎲\nResult: 1d8 (5) + 2\nTotal: 7",
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_each_form_of_avrae_gives_the_same_rolls_by_the_same_rollers(text):
    assert dict(read(text).tally) == {
        ("Mira", "", 6, 4): 1,
        ("Orc", "", 20, 9): 1,
        ("Osk", "", 8, 5): 1,
    }
    assert outcome(text) == (3, 0, 0)


def test_a_discord_export_that_ends_between_messages_is_refused():
    assert "cut short" in refusal('{"guild": {}, "messages": ' + json.dumps(EXPORTED)[:-1])


def test_fenced_json_is_not_taken_for_pasted_text():
    assert "code fence" in refusal(f"```json\n{FORMS['lines']}\n```")


def test_pasted_text_may_have_no_break_spaces():
    assert rollers("Mira\xa0makes a Death Save!\n1d20 (9) = 9") == ["Mira"]


def test_a_table_that_quotes_a_roll_is_still_a_table():
    assert rollers("roller,die,face,note\nMira,d20,7,1d20 (7) + 2 = 9") == ["Mira"]
