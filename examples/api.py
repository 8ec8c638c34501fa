"""Play an attack, contest it, and read the result. Run it with: python examples/api.py"""

from fightlog.core import Add, Attack, Refusal, Start, open_log
from fightlog.projections import difference, result, status

with open_log(":memory:") as log:
    fight = log.new("bridge", seed=7)
    fight.apply(Add("Mira", hp=24, pc=True, weapons=("longsword",), sheet={"str": 16}))
    fight.apply(Add("Orc", hp=30, ac=13))
    fight.apply(Start(order=("Mira", "Orc")))

    swing = fight.apply(Attack("Mira", "Orc", faces={"d20": (9,), "d8": (6,)}))
    print(result(swing).text)

    try:
        fight.apply(Attack("Mira", "Orc"))
    except Refusal as refusal:
        print(refusal.reason, refusal.hint)

    ruling = fight.amend(swing.action, cover=("half",), why="behind the cart")
    for creature in difference(ruling).creatures:
        print(creature.name, creature.text)

    fight.undo()
    print("After the undo the orc has", status(fight)["Orc"].hp, "HP.")
