"""Taking the party of one fight into the next."""

from ..errors import Refusal
from ..model.actions import Add, Set
from ..model.definitions import StatBlock
from ..model.state import Creature, State
from ..model.values import Detail
from ..rules import system
from ..rules.ruleset import Ruleset
from ..text.matching import name_key

_POOLS = {"hit-dice": "hit_dice", "mp": "mp"}


def carried_over(state: State, into: Ruleset | None = None) -> list[Add | Set]:
    """The actions that bring in the living party as it stands, for a fight under `into`.

    Each member has an `Add`. One that is stable has a `Set` too, or it would be dying again.
    """
    if into:
        _check_alike(system(state.opened.rules), into)
    everyone = state.creatures.values()
    sides = {"party", *(name_key(creature.side) for creature in everyone if creature.pc)}
    party = [c for c in everyone if name_key(c.side) in sides and c.state != "dead"]
    if not party:
        raise Refusal(
            "That fight has no living party to carry over.",
            "The party is the player characters, their side, and the side named party.",
        )
    actions: list[Add | Set] = []
    for creature in party:
        actions.append(_newcomer(creature))
        if creature.state == "stable" and creature.at_zero != "stable":
            actions.append(Set(creature.name, state="stable"))
    return actions


def _check_alike(old: Ruleset, new: Ruleset) -> None:
    if old.unit != new.unit or old.better_ac != new.better_ac:
        what = "distance" if old.unit != new.unit else "armour class"
        raise Refusal(
            f"That fight is under {old.name}, which measures {what} unlike {new.name}.",
            f"Open this one with --rules {old.name}, or add the party anew.",
        )


def _newcomer(creature: Creature) -> Add:
    # Exhaustion halves the maximum anew, so the whole one is carried.
    most = creature.notes.get("full-max-hp", creature.max_hp)
    sheet = _sheet(creature)
    ac = sheet.pop("ac", None)
    block = StatBlock(
        creature.name,
        f"{creature.hp}/{most}",
        ac if isinstance(ac, int) else None,
        sheet=sheet,
        weapons=tuple(creature.weapons.values()),
    )
    return Add(
        creature.name,
        block=block,
        pc=creature.pc or None,
        side=creature.side,
        secret=creature.secret or None,
        at_zero=creature.at_zero or None,
    )


def _sheet(creature: Creature) -> dict[str, Detail]:
    """Its sheet with what is left of each pool, and nothing that needs a position."""
    sheet = {k: v for k, v in creature.sheet.values.items() if k not in ("facing", "exhaustion")}
    for option, gauge in _POOLS.items():
        if option in sheet:
            most = str(sheet[option]).rpartition("/")[2]
            sheet[option] = f"{creature.gauges.get(gauge, 0)}/{most}"
    if level := creature.gauges.get("exhaustion"):
        sheet["exhaustion"] = level
    return sheet
