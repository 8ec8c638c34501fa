"""Other tools' logs: which faces are counted, and which totals are right, wrong or not checked."""

import base64
import html
import json
import random
import re
from contextlib import suppress

import pytest

from fightlog.core.errors import Refusal
from support.roll_logs import (
    RIGHT,
    UNCHECKED,
    WRONG,
    die,
    faces,
    left_out,
    message,
    outcome,
    read,
    refusal,
    roll,
    rollers,
)

# Foundry


def better_rolls(*entries):
    return message(roll(0, 0, formula="0"), flags={"betterrolls5e": {"entries": entries}})


def multiroll(total):
    attempts = [{"roll": roll(9, die(20, 9)), "total": total}]
    return {"type": "multiroll", "entries": attempts, "bonus": roll(2, die(4, 2))}


def pool(total, first=9):
    results = [{"result": 9, "active": True}, {"result": 2, "active": False}]
    inner = [roll(first, die(20, 9)), roll(2, die(6, 2))]
    return roll(total, {"class": "PoolTerm", "rolls": inner, "results": results})


ATTACK = roll(17, die(20, 14), "+", 3)
LOST_TERMS = (die(20, 14), {"class": "OperatorTerm"}, {"class": "NumericTerm", "number": None})


@pytest.mark.parametrize(
    "text",
    [
        message(ATTACK),
        message(json.dumps(ATTACK)),
        message(roll=json.dumps(ATTACK)),
        message(ATTACK | {"terms": [die(20, 14), "+", 3]}),
        message(
            content='<a data-roll="'
            + "".join(f"%{b:02X}" for b in json.dumps(ATTACK).encode())
            + '">'
        ),
        json.dumps([json.loads(message(ATTACK))], indent=2),
    ],
    ids=["object", "string", "older", "oldest", "inline", "export"],
)
def test_foundry_rolls_are_found_however_they_are_stored(text):
    assert (dict(read(text).tally), outcome(text)) == ({("Mira", "", 20, 14): 1}, RIGHT)


def test_the_last_line_for_a_message_wins():
    assert faces(message(roll(2, die(20, 2))) + message(ATTACK)) == [(20, 14)]


def test_a_deleted_message_is_left_out():
    text = message(ATTACK) + message(roll(2, die(6, 2)), key="b") + '{"$$deleted":true,"_id":"a"}'
    assert faces(text) == [(6, 2)]


def test_a_wrong_total_names_place_roller_formula_and_both_totals():
    assert read(message(ATTACK) + message(ATTACK | {"total": 19}, key="b")).wrong == (
        "Line 2, message b: Mira's roll of 1d20 + 3 shows 19, but its faces give 17.",
    )


def test_a_terminal_escape_stays_text():
    text = message(ATTACK | {"total": 1, "formula": "\x1b[2J"}, speaker={"alias": "\x1b[1m\ud83d"})
    assert read(text).wrong[0].isprintable()


@pytest.mark.parametrize(
    ("make", "total", "expected"),
    [
        (lambda t: roll(t, die(20, 14, dropped=[3])), 14, [(20, 3), (20, 14)]),
        (lambda t: roll(t, 1, "+", die(6, 4), "*", 2, "-", "-", 1), 10, [(6, 4)]),
        (lambda t: roll(t, die(6, 5), "/", 2), 2.5, [(6, 5)]),
        (pool, 9, [(6, 2), (20, 9)]),
        (lambda t: pool(9, first=t), 9, [(6, 2), (20, 9)]),
        (lambda t: roll(t, t, formula="max(0,1d8 + 2)", dice=[die(8, 5)]), 7, [(8, 5)]),
        (lambda t: roll(t, *LOST_TERMS), 17, [(20, 14)]),
        (lambda t: roll(t, {"class": "ParentheticalTerm", "roll": ATTACK}), 17, [(20, 14)]),
        (
            lambda t: roll(t, {"class": "FunctionTerm", "fn": "abs", "rolls": [ATTACK]}),
            17,
            [(20, 14)],
        ),
        (lambda t: roll(t, die(6) | {"results": [{"result": 5, "count": 1}]}), 1, [(6, 5)]),
        (lambda t: roll(t, die(6, 2, 5, number=roll(2, die(4, 2)))), 7, [(4, 2), (6, 2), (6, 5)]),
        (lambda t: roll(t, die(roll(4, die(8, 4)), 3)), 3, [(4, 3), (8, 4)]),
        (lambda t: roll(t, die(4, 3, number=-1)), -3, [(4, 3)]),
        (lambda t: roll(t, die(4, 3, number=roll(-1, -1))), -3, [(4, 3)]),
        (lambda t: roll(t, die(3, 1, -1, 1) | {"class": "FateDie"}), 1, []),
    ],
    ids=[
        *("dropped", "precedence", "halved", "pool", "in a pool", "folded", "lost terms"),
        *("brackets", "function", "successes"),
        *("rolled count", "rolled sides", "negative", "bracketed negative", "fate"),
    ],
)
def test_foundry_totals_are_recomputed_from_every_face(make, total, expected):
    assert faces(message(make(total))) == expected
    assert (outcome(message(make(total))), outcome(message(make(total + 1)))) == (RIGHT, WRONG)


@pytest.mark.parametrize(
    "stored",
    [
        roll(None, die(20, 3)),
        roll(9, die(20, number=1)),
        roll(9, die(20, 3), "+", {"class": "StringTerm", "term": "@mod"}, formula="1d20 + @mod"),
        roll(9, die(20, 3)) | {"class": "HomebrewRoll"},
        roll(2, die(6, 5), "/", 2),
        roll(9, die(20, 3), "/", 0, formula="1d20 / 0"),
        roll(10**400, die(20, 3)),
        "{broken",
    ],
)
def test_a_foundry_roll_that_cannot_be_recomputed_is_not_checked(stored):
    assert outcome(message(stored)) == UNCHECKED


def test_an_impossible_face_is_reported_and_not_counted():
    log = read(message(roll(27, die(20, 27))))
    assert not log.tally
    assert log.wrong[0].endswith("shows a face of 27, which a d20 does not have.")


def test_better_rolls_replace_the_dummy_roll():
    text = better_rolls(multiroll(11))
    assert (faces(text), outcome(text)) == ([(4, 2), (20, 9)], RIGHT)


def test_a_better_rolls_total_includes_the_bonus():
    assert outcome(better_rolls(multiroll(9))) == WRONG


def test_better_rolls_critical_dice_count_once():
    extra = roll(6, die(8, 6))
    damage = {"baseRoll": roll(3, die(8, 3)), "critRoll": extra, "_critBackup": extra}
    assert faces(better_rolls({"type": "damage-group", "entries": [damage]})) == [(8, 3), (8, 6)]


def test_a_kept_foundry_die_without_its_partner_is_not_tested():
    text = message(roll(14, die(20, 14, number=2, modifiers=["kh"])))
    assert (faces(text), outcome(text)) == ([], RIGHT)
    assert "1 roll shown without the dice that were dropped" in left_out(text)


def card(total, formula="2d20kh + 3", shown=(("", 14), ("discarded", 2))):
    dice = "".join(f'<li class="roll die d20 {mark}">{face}</li>' for mark, face in shown)
    return (
        f'<div class="dice-roll"><div class="dice-formula">{formula}</div>'
        f'<section class="tooltip-part"><span class="part-formula">{formula.split()[0]}</span>'
        f'<ol class="dice-rolls">{dice}</ol></section><h4 class="dice-total">{total}</h4></div>'
    )


def test_dice_that_stand_only_in_a_card_are_read():
    right, altered = message(content=card(17)), message(content=card(18))
    assert (faces(right), outcome(right), outcome(altered)) == ([(20, 2), (20, 14)], RIGHT, WRONG)


def test_a_card_that_repeats_a_stored_roll_adds_only_its_other_dice():
    content = card(17, "1d20 + 3", [("", 14)]) + card(5, "1d20", [("", 5)])
    assert faces(message(ATTACK, content=content)) == [(20, 5), (20, 14)]


def test_a_raised_face_in_a_card_is_counted_and_not_called_wrong():
    text = message(content=card(10, "1d20min10", [("rerolled", 4)]))
    assert (faces(text), outcome(text)) == ([(20, 4)], UNCHECKED)


def test_a_targets_save_in_a_card_is_not_put_down_to_the_caster():
    save = '<div class="midi-qol-saves-display"><li class="roll die d20">9</li></div>'
    assert rollers(message(content=card(17) + save)) == ["Mira", "Mira", "unknown"]


def test_a_roll_that_a_module_keeps_in_its_flags_is_counted_as_not_checked():
    flags = {"tokenbar": {"token1": {"roll": ATTACK}}}
    assert outcome(message(flags=flags)) == UNCHECKED
    assert outcome(message(ATTACK, flags=flags)) == RIGHT


# Roll20


def said(body, by="Mira:", kind="general"):
    label = f'<span class="by">{by}</span>' if by else ""
    return f'<div class="message {kind}">{label}{body}</div>'


def drawn(working, draw):
    """`{7}` is a die that shows 7, and `{~7}` a dropped one."""
    return re.sub(r"\{(~?)([-+\d]*)\}", lambda f: draw(" dropped" * len(f[1]), f[2]), working)


def inline(formula, working, total):
    dice = drawn(working, '<span class="basicdiceroll{}">{}</span>'.format)
    title = html.escape(f'<img src="q.png"> Rolling {formula} = {dice}')
    return f'<span class="inlinerollresult showtip" title="{title}">{total}</span>'


def command(formula, working, total):
    icon = '<div class="diceroll d6{}"><div class="dicon"><div class="didroll">{}</div></div></div>'
    return (
        f'<div class="formula">rolling {html.escape(formula)}</div>'
        f'<div class="formula formattedformula">{drawn(working, icon.format)}</div>'
        f'<strong>=</strong><div class="rolled">{total}</div>'
    )


D6 = inline("1d6", "({4})", 4)


@pytest.mark.parametrize("form", [inline, command])
@pytest.mark.parametrize(
    ("formula", "working", "total", "expected"),
    [
        ("d20 + -2", "({7})+-2", 5, [(20, 7)]),
        ("2d20kh1 + 1d4", "({~3}+{17})+({2})", 19, [(4, 2), (20, 3), (20, 17)]),
        ("1d20cs>19 + 3[STR 1d4]", "({7})+3[STR 1d4]", 10, [(20, 7)]),
        ("floor(1d6/2)", "floor(({5})/2)", 2, [(6, 5)]),
        ("1d6!", "({6}+{2})", 8, [(6, 2), (6, 6)]),
        ("1d6!! + 1d8", "({8})+({3})", 11, [(8, 3)]),
        ("1d6!p", "({6}+{0})", 6, []),
        ("3dF", "({1}+{-1}+{1})", 1, []),
        ("d20 + {STR} + 1d4", "({12})", 12, [(20, 12)]),
        ("5 + 5*4", "5+5*4", 25, []),
    ],
)
def test_roll20_totals_are_recomputed_from_every_face(form, formula, working, total, expected):
    right, altered = (said(form(formula, working, shown)) for shown in (total, total + 1))
    assert (faces(right), outcome(right), outcome(altered)) == (expected, RIGHT, WRONG)


@pytest.mark.parametrize("form", [inline, command])
@pytest.mark.parametrize(
    ("formula", "working"),
    [("2d6>4", "({5}+{2})"), ("2d6kh1", "({5}+{2})"), ("1t[loot]", "({5})"), ("d6+x", "({5})+x")],
)
def test_a_roll20_roll_that_cannot_be_recomputed_is_not_checked(form, formula, working):
    assert outcome(said(form(formula, working, 1))) == UNCHECKED


def test_fate_dice_drawn_as_signs_add_up():
    assert outcome(said(command("3dF", "({+}+{-}+{+})", 1))) == RIGHT


def test_a_title_may_hold_bare_markup():
    assert faces(said(D6.replace("&lt;", "<").replace("&gt;", ">"))) == [(6, 4)]


def test_a_total_cut_short_is_not_checked():
    assert outcome(said(inline("d20", "({17})", 17)).removesuffix("7</span></div>")) == UNCHECKED


def test_a_follow_on_message_has_the_same_roller():
    assert rollers(said("hi") + said("hi", "Osk:") + said(D6, by="")) == ["Osk"]


def test_an_emote_is_not_put_down_to_the_last_speaker():
    assert rollers(said("hi") + said(D6, by="", kind="emote")) == ["unknown"]


def test_a_whisper_is_rolled_by_its_sender():
    text = said("hi", kind="you") + said(D6, "(To Osk):") + said(D6, "(From Wren):")
    assert rollers(text) == ["Mira", "Wren"]


def on_a_sheet(body, template="blades"):
    return said(f'<div class="sheet-rolltemplate-{template}">{body}</div>')


def test_a_value_that_a_sheet_computed_is_not_called_wrong():
    computed = inline("1d6", "({4})", 9)
    assert outcome(on_a_sheet(computed)) == UNCHECKED
    assert outcome(on_a_sheet(computed, "default")) == WRONG
    assert outcome(on_a_sheet(D6) + said(computed)) == (2, 1, 0)


def test_dice_under_a_computed_value_and_under_their_own_total_count_once():
    assert faces(on_a_sheet(D6 + inline("1d6", "({4})", 9))) == [(6, 4)]


def test_the_2024_sheets_card_is_read_or_counted():
    shown = inline("2d20kh1", "({~5}+{13})", 13)
    shown = shown.replace("inlinerollresult", "rt-formula__evaluated-string")
    template = '<rolltemplate class="dnd-2024 dnd-2024--roll">{}</rolltemplate>'.format
    assert faces(said(template(shown))) == [(20, 5), (20, 13)]
    assert (outcome(said(template(shown))), outcome(said(template("18")))) == (RIGHT, UNCHECKED)


def test_a_rolled_count_is_not_taken_for_the_dice_that_it_counts():
    text = said(inline("(1d4)d6", "({5})", 5))
    assert (faces(text), outcome(text)) == ([(6, 5)], (1, 0, 1))


@pytest.mark.parametrize("form", [inline, command])
def test_a_kept_roll20_die_without_its_partner_is_not_tested(form):
    assert faces(said(form("2d6kh1", "({5})", 5))) == []


def served(*messages):
    pages = json.dumps([{f"id{n}": {"who": "Osk", **m} for n, m in enumerate(messages)}])
    return f'<script>var msgdata = "{base64.b64encode(pages.encode()).decode()}";</script>'


def rollresult(total, *parts, **more):
    content = json.dumps({"rolls": parts, "total": total, **more})
    return {"type": "rollresult", "origRoll": "2d20kh1+3", "content": content}


def dice(sides, *kept, dropped=(), **more):
    results = [{"v": face} for face in kept] + [{"v": face, "d": True} for face in dropped]
    return {"type": "R", "dice": len(results), "sides": sides, "results": results, **more}


PLUS_3 = {"type": "M", "expr": "+3"}
BEST_OF = {
    "type": "G",
    "mods": {"keep": {"end": "h", "count": 1}},
    "rolls": [[dice(6, 4), PLUS_3], [dice(8, 2)]],
    "results": [{"v": 7}, {"v": 2, "d": True}],
}


@pytest.mark.parametrize(
    ("parts", "total", "expected"),
    [
        ([dice(20, 9, dropped=[2]), PLUS_3, {"type": "C", "text": "hit"}], 12, [(20, 2), (20, 9)]),
        ([dice(6, 4, mods={"compounding": {}})], 4, []),
        ([dice(3, 1, 0, fate=True)], 1, []),
        ([BEST_OF], 7, [(6, 4), (8, 2)]),
    ],
)
def test_msgdata_totals_are_recomputed_from_every_face(parts, total, expected):
    right, altered = (served(rollresult(shown, *parts)) for shown in (total, total + 1))
    assert (faces(right), outcome(right), outcome(altered)) == (expected, RIGHT, WRONG)


def test_msgdata_inline_rolls_are_read():
    rolls = [{"expression": "1d6", "results": {"rolls": [dice(6, 4)], "total": 4}}]
    assert rollers(served({"type": "general", "inlinerolls": rolls})) == ["Osk"]


def test_msgdata_advanced_rolls_are_read_or_counted():
    rolls = {"Base": {"results": {"rolls": [dice(20, 9)], "total": 9}}}
    assert faces(served({"type": "advancedroll", "rolls": rolls})) == [(20, 9)]
    assert outcome(served({"type": "advancedroll", "content": "<b>12</b>"})) == UNCHECKED


def test_msgdata_successes_are_not_checked():
    assert outcome(served(rollresult(1, dice(6, 5), resultType="success"))) == UNCHECKED


def test_half_an_emoji_does_not_spoil_msgdata():
    assert outcome(served({"content": "hi \ud83d"}, rollresult(4, dice(6, 4)))) == RIGHT


# CSV


@pytest.mark.parametrize(
    "text",
    [
        "roller,die,face\nMira,d20,7\nOsk,d6,3\n",
        "Face;Roller;Die\n7,0;Mira;D20\n3,0;Osk;1d6",
        "sep=;\nroller;die;face\nMira;20;7\nOsk;6;3",
        "player\tsides\tresult\tnote\nMira\t20.0\t7.0\tto hit\nOsk\t6\t3\t",
        'Rolls\nSaved, at last\n\n,,\nroller, die, face,\n"Mira", d20 , 7,\n,,\nOsk,d6,3,\n\n',
        "roller|die|face\nMira|d20|7\n# a break\nroller|die|face\nOsk|d6|3",
        "Mira,d20,7\nOsk,d6,3",
        "Mira,20,7\nOsk,6,3",
        "```csv\nMira,2.0E+01,7E+00\nOsk,6,3\n```",
        "Rolls\n7;d20;Mira\n3;d6;Osk",
        "Mira d20 7\nOsk  d6  3",
        "Wer;Würfel;Wurf\nMira;W20;7\nOsk;W6;3",
    ],
)
def test_a_csv_reads_the_same_however_it_was_saved(text):
    assert dict(read(text).tally) == {("Mira", "", 20, 7): 1, ("Osk", "", 6, 3): 1}


@pytest.mark.parametrize("text", ["7\n12", "face\n7\n\n12.0", "My die\n7\n12", "A,7\nB,12"])
def test_a_column_of_faces_takes_the_die_given(text):
    assert faces(text, die=20) == [(20, 7), (20, 12)]


def test_a_spoiled_face_is_not_taken_for_a_title():
    assert "is not a face" in refusal("7.5\n7", die=20)


@pytest.mark.parametrize("cell", ["null", "Unknown", "n/a", "", "?", "—", "#DIV/0!"])
def test_a_cell_without_a_face_is_skipped_and_counted(cell):
    log = read(f"roller,die,face\nMira,d20,7\nOsk,d20,{cell}\nOsk,d20,{cell}")
    assert (log.tally.total(), log.unchecked) == (1, 2)
    assert log.notes == ("The test of the dice leaves out 2 rolls whose cell holds no face.",)


@pytest.mark.parametrize(("missing", "expected"), [(0, False), (3, False), (88, True)])
def test_a_sheet_with_many_gaps_is_said_to_lack_faces(missing, expected):
    assert read("d20\n" + "7\n" * 400 + "Unknown\n" * missing).lacks_faces is expected


SHEET = "Episode,Character,Roll,Total Value,Kept\n1,Mira,Stealth,19,14\n1,Osk,Attack,25,Nat20"


@pytest.mark.parametrize("column", ["Kept", "kept"])
def test_a_column_is_picked_by_name(column):
    tally = read(SHEET, die=20, column=column).tally
    assert dict(tally) == {("Mira", "", 20, 14): 1, ("Osk", "", 20, 20): 1}


def test_a_column_that_is_not_there_is_refused():
    assert "no column 'Nat'" in refusal(SHEET, die=20, column="Nat")


def test_only_a_table_has_columns():
    assert "not a table" in refusal(message(ATTACK), column="face")


def test_long_names_that_start_alike_stay_apart():
    assert len(set(rollers(f"{'a' * 100}x,d20,7\n{'a' * 100}y,d20,7"))) == 2


def test_a_header_may_name_the_die():
    assert faces("d8\n7\n2") == [(8, 2), (8, 7)]


def test_a_csv_has_no_totals_to_check():
    assert outcome("Mira,d20,7") == (0, 0, 0)


def test_rollers_match_without_regard_to_case():
    assert rollers("Mira,d20,7\nMIRA ,d20,8") == ["Mira", "Mira"]


@pytest.mark.parametrize("name", ["<script>", "[bold]", "=1+1", "#1"])
def test_an_odd_name_is_only_a_name(name):
    assert rollers(f"{name},d20,7") == [name]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Osk,d20,21", "no face 21"),
        ("Osk,d20,0", "no face 0"),
        ("Osk,d20,7.5", "'7.5' is not a face"),
        ("Osk,d10000,1.000", "'1.000' is not a face"),
        ("Osk,d20," + "9" * 5000, "is not a face"),
        ("Osk,,7", "die is missing"),
        ("Osk,2d6,7", "'2d6' is not one die"),
        ("Osk,d10001,7", "10,000 sides"),
        ("Osk,d20,7,5", "more cells"),
        ('"Osk,d20,7\nOsk,d20,8', "quotation mark"),
    ],
    ids=lambda value: value[:20],
)
def test_a_row_that_is_not_a_roll_is_refused_by_line(row, cause):
    reason = refusal(f"roller,die,face\nMira,d20,7\n\n{row}\n")
    assert reason.startswith("log, line 4: ")
    assert cause in reason


# Any file


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "is empty"),
        ("Dear diary,\nwe met 3 orcs.", "any known format"),
        ("name,hp,ac\nOrc,15,13", "seems to be a roster"),
        ("Orc\nArmor Class 13\nHit Points 15", "seems to be a stat block"),
        ('{"name": "Mira", "baseHitPoints": 9}', "seems to be a character"),
        ("new bridge\nadd Orc --hp 15", "seems to be a fightlog script"),
        ('<html><div class="chatlog__message">', "Discord chat saved as a web page"),
        ("Day,Luck,Mood\n1,7,4\n2,9,3", "no column is known to hold faces"),
        ("Mira,d20,x1\nOsk,d20,7", "line 1: 'x1' is not a face"),
        ("name,sides,face\nMira,6,3\nTotal,12,7", "line 3: the row sums up"),
        ("7\n12", "which die"),
        ("die,roll,result\nd20,1,7", "'roll' or 'result'"),
        ("die,face,count\nd20,1,7", "several rolls"),
        ("roller,die,face", "no rolls"),
        (message(), "no rolls"),
        ('{"name": "Orc"}', "no Foundry VTT or Discord chat messages"),
        ("[]", "no Foundry VTT or Discord chat messages"),
        (message(ATTACK) + message(ATTACK)[:50], "line 2 has broken JSON"),
        ("[" + message(ATTACK), "cut short"),
        (message(ATTACK) + "7", "other than a message"),
        (said("<div>" * 20_000), "nested HTML tags"),
        ("[" * 100_000, "nested too deeply"),
        ('{"rolls": ' + "9" * 5000 + "}", "thousands of digits"),
        ("<!DOCTYPE html><p>Hello", "without Roll20 chat messages"),
        (served(rollresult(4, dice(6, 4)))[:80], "cut short"),
        ('msgdata = "bm90IEpTT04gYXQgYWxs"', "not a list of chat messages"),
    ],
    ids=lambda value: value[:20],
)
def test_an_unknown_or_damaged_file_is_refused_with_the_cause(text, cause):
    assert cause in refusal(text)


SAMPLES = {
    "foundry": message(pool(9), ATTACK) + better_rolls(multiroll(11)).replace('"a"', '"b"'),
    "roll20": said(command("2d6kh1+1", "({4}+{~1})+1", 5)) + said(D6),
    "msgdata": served(rollresult(7, BEST_OF)),
    "card": message(content=card(17)),
    "text export": "[1/2/2024, 5:27:42 PM] Mira\n17\n1d20 + (1d4) = 14 + 3 = 17\n",
    "fantasy grounds": '<font color="#1">Mira: [ADV] [DROPPED 6]</font> [g20+5 = 21]<br />',
    "avrae": "Mira makes a Dexterity Save!\n2d20kh1 (~~10~~, 18) + 5 = `23`",
    "discord": '{"guild":{},"messages":[{"id":"1","embeds":[{"title":"1d6 (4) = `4`"}]}]}',
    "csv": "roller,die,face\nMira,d20,7\nOsk,d6,3\n",
}


@pytest.mark.parametrize("kind", SAMPLES)
def test_progress_runs_forward_to_the_end(kind):
    calls = []
    read(SAMPLES[kind], progress=lambda done, total: calls.append(done / total))
    assert calls == sorted(calls)
    assert calls[0] < calls[-1] == 1


@pytest.mark.parametrize("kind", SAMPLES)
def test_damaged_text_raises_nothing_but_a_refusal(kind):
    rng, text = random.Random(1), SAMPLES[kind]
    for _ in range(500):
        at = rng.randrange(len(text))
        junk = rng.choice(["", "9" * 400, "(" * 50, *"\"'<>#,-.0d²\n"])
        with suppress(Refusal):
            read(text[:at] + junk + text[at + rng.choice([0, 1, 5, 999]) :])


def with_one_value_replaced(value):
    yield from (None, True, -1, 0.5, 10**400, float("nan"), "x", [], [[1]], {}, {"a": {}})
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from (value | {key: other} for other in with_one_value_replaced(inner))
    elif isinstance(value, list):
        for at, inner in enumerate(value):
            for other in with_one_value_replaced(inner):
                yield [*value[:at], other, *value[at + 1 :]]


def test_json_of_the_wrong_type_raises_nothing_but_a_refusal():
    folded = roll(7, 7, formula="(1d8 + 2)", dice=[die(8, 5)])
    messages = [json.loads(m) for m in (message(pool(9), folded), better_rolls(multiroll(11)))]
    texts = [json.dumps(changed) for changed in with_one_value_replaced(messages)]
    texts += [served(rollresult(7, part)) for part in with_one_value_replaced(BEST_OF)]
    for text in texts:
        with suppress(Refusal):
            read(text)


def test_each_roll_on_an_exported_card_is_counted_as_not_checked():
    card = "[3/1/2025, 3:52:25 PM] Mira\nGroup save\n2d20kh 19 5 19\n2d20kl 1 1 14\n"
    assert read(card + "-" * 27).unchecked == 2
