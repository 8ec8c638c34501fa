"""An exported script plays a fight with imported creatures again, without their files."""

from pathlib import Path

GHOUL = """Ghoul
Medium undead, neutral
AC 12 Initiative +6 (16)
HP 22 (5d8)
STR DEX CON INT WIS CHA
13 15 10 7 10 6
Actions
Reek (Recharge 6). Constitution Saving Throw: DC 12, each creature in a 15-foot Cone.
Failure: 7 (2d6)
Poison damage. Success: Half damage.
"""


def test_its_own_abilities_come_along_and_hide_no_monster_of_the_bestiary(table):
    Path("ghoul").write_text(GHOUL)
    table.run(
        "new x --seed 1\nadd Own --roster ghoul\nadd Book --monster ghoul --traits\nstart\n"
        "act Own reek Book --force"
    )
    Path("ghoul").unlink()
    table("--log again.db run -", table("export --format script"))
    assert table.json("--log again.db status")["combatants"] == table.json("status")["combatants"]


def test_a_damaged_stat_block_is_refused(table):
    table("new x")
    assert "no stat block of an exported script" in table.refused("""define '{"name":'""")
