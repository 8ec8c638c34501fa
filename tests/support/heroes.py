"""One hero, an orc and a friend, for trying a feature with every die given."""

from .rules import go_on, play

# Hero has +0 in every score that is not given. The orc has +5 to hit, and deals 1d12+3.
FOES = """
add Orc --hp 99 --ac 13 --attacks 3
arm Orc axe --to-hit 5 --damage "1d12+3 slashing"
arm Orc bow --to-hit 5 --damage "1d8+3 piercing" --range 80/320
add Pal --pc --hp 10/40 --ac 10 --weapon club
start --order Hero,Orc,Pal
"""


def fight(table, hero, script=""):
    """The lines of a script may be joined by semicolons."""
    play(table, f"add Hero --pc --hp 50/100 {hero}", FOES)
    return go_on(table, script.replace(";", "\n")) if script else ""
