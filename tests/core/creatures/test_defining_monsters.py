"""`define` takes whatever `add --roster` does."""

WYRM = """Fen Wyrm
Large dragon, neutral
Armor Class 15
Hit Points 45 (6d10 + 12)
Speed 30 ft.
STR DEX CON INT WIS CHA
17 (+3) 12 (+1) 14 (+2) 6 (-2) 13 (+1) 8 (-1)
Innate Spellcasting. The wyrm's spellcasting ability is Wisdom (spell save DC 11).
At will: fog cloud, bog lantern
Actions
Multiattack. The wyrm makes two Bite attacks and uses Dirge.
Bite. Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 7 (1d8 + 3) piercing damage.
Dirge. The reeds hum along.
Legendary Actions
Detect. The wyrm makes a Wisdom (Perception) check.
"""


def test_a_monster_with_functions_and_with_things_left_to_the_referee(table, save):
    save(WYRM)
    table("new test")
    table("define creature")
    assert "detect" in table('spawn "fen wyrm"')
