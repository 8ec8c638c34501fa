"""Taking the party of one fight into the next."""

from typing import Any, cast

from ..errors import Refusal
from ..model.actions import Add, Define, Set
from ..model.definitions import StatBlock
from ..model.state import Creature, State
from ..model.values import Detail
from ..rules import system
from ..rules.ruleset import Ruleset
from ..rules.systems.dnd5e.creature.sheet import sheet_of
from ..text.matching import name_key

_POOLS = {"hit-dice": "hit_dice", "mp": "mp"}


def carried_over(state: State, into: Ruleset | None = None) -> list[Add | Set | Define]:
    """The actions that bring in the living party as it stands, for a fight under `into`.

    Each member has an `Add`. One that is stable has a `Set` too, or it would be dying again.
    The table's own definitions come first.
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
    actions: list[Add | Set | Define] = [*_homebrew(state)]
    for creature in party:
        if any(effect.spec for effect in creature.effects):
            from ..rules.abilities.interpreter.odd.forms import true_self

            creature = true_self(creature)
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


def _homebrew(state: State) -> list[Define]:
    own = tuple(ability for key, ability in state.library.items() if key in state.homebrew)
    monsters = tuple(state.monsters.values())
    return [Define("an earlier fight", own, monsters)] if own or monsters else []


def _newcomer(creature: Creature) -> Add:
    # Exhaustion halves the maximum anew, so the whole one is carried.
    most = creature.notes.get("full-max-hp", creature.max_hp)
    # Effects stay behind, and so does what they do to it. Of gains alike, only the best counted.
    gains = {e.name: e.max_hp for e in sorted(creature.effects, key=lambda e: e.max_hp)}
    changes = [*(n for n in gains.values() if n > 0), *(min(e.max_hp, 0) for e in creature.effects)]
    most = int(str(most)) - sum(changes)
    sheet, kit = _sheet(creature) | _left(creature), creature.kit
    ac = sheet.pop("ac", None)
    block = StatBlock(
        creature.name,
        f"{min(creature.hp, most)}/{most}",
        ac if isinstance(ac, int) else None,
        sheet=sheet,
        weapons=tuple(creature.weapons.values()),
        abilities=() if kit.dormant else kit.own,
    )
    return Add(
        creature.name,
        block=block,
        abilities=tuple(ability for ability in kit.abilities.values() if ability not in kit.own),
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


def _left(creature: Creature) -> dict[str, Detail]:
    """Its slots, uses and hit dice. A maximum is stated only where the sheet stated one."""
    values, kit = creature.sheet.values, creature.kit
    given: Any = values.get("uses", ())
    stated = {entry.partition("=")[0]: "/" in entry for entry in given}
    uses, slots = [], ["0"] * len(cast(Any, values.get("slots", ())))
    for name, pool in kit.pools.items():
        left = max(pool.most - creature.drawn.get(name, 0), 0)
        if pool.slot_level and slots:
            slots[pool.slot_level - 1] = f"{left}/{pool.most}"
        elif name in stated and (stated[name] or not (name in kit.abilities or pool.slot_level)):
            uses.append(f"{name}={left}/{pool.most}")
        elif name in stated or (left < pool.most and not kit.dormant):
            uses.append(f"{name}={left}")
    found: dict[str, Detail] = {"uses": tuple(uses), "slots": tuple(slots)}
    if "class" in values and "hit-dice" not in values:
        most = sheet_of(creature).total_level
        if (left := creature.gauges.get("hit_dice", 0)) < most:
            found["hit-dice"] = f"{left}/{most}"
    return {option: value for option, value in found.items() if value}
