"""How results are put into words."""

import pytest

CAST = """
    new f
    add Ann --pc --hp 30
    add Bo --pc --hp 30
    add Orc --hp 30
    start --order Ann,Bo,Orc
"""


def last_line(table, script):
    table.run(CAST + script)
    return table.json("log")["lines"][-1]


def test_each_target_has_a_row(table):
    line = last_line(table, "damage party '8 fire' --by Orc --save dex --dc 9 --half --d20 2,19")
    assert line["rows"] == [
        "Orc deals 8 fire.",
        "Ann fails a Dex save: 2 vs DC 9, 8 fire. Ann 22/30.",
        "Bo makes a Dex save: 19 vs DC 9, 4 fire (halved). Bo 26/30.",
    ]
    assert line["text"] == " ".join(line["rows"])


@pytest.mark.parametrize("script", ["damage Ann 3", "effect party prone\nclear party prone"])
def test_one_sentence_needs_no_rows(table, script):
    assert last_line(table, script)["rows"] == []


@pytest.mark.parametrize(
    ("script", "text"),
    [
        ("heal party 3 --by Ann", "Ann heals Ann and Bo for 3."),
        ("rest party", "Ann and Bo take a long rest."),
        ("heal Ann 3 --temp\nrest Ann", "Ann's temporary HP end."),
        ("effect Ann stunned --save con --dc 30 --save-ends", "(Con save DC 30 ends it)"),
        ("note psst --secret", "Secret note: psst"),
    ],
)
def test_what_is_said(table, script, text):
    assert text in last_line(table, script)["text"]


def test_an_effect_not_yet_cast_does_not_remain(table):
    table.run(f"""{CAST}
        note first
        next
        next
        next
        effect Ann shield --ac-bonus 5 --until start:Ann
    """)
    said = table("effect Ann shield --ac-bonus 5 --until start:Ann --before 6")
    assert "Shield ends on Ann" in said
    table("drop last")
    assert "another remains" not in said + table("log --all") + table("explain 9")


def test_an_effect_that_does_remain_is_said_to(table):
    table.run(f"{CAST}\neffect Ann ward\nnext\nclear Ann ward")
    assert "another remains" in table("effect Ann ward --until end --before 7")
