"""What a system starts from: the shared actions and the options of every table."""

from collections.abc import Callable, Mapping
from typing import Any

from ... import actions as a
from ...errors import Refusal
from ...outcomes import Opened
from ...syntax.kinds import choice
from ...syntax.option import flag
from ..play import Play
from ..ruleset import TableOption
from . import creatures, effects, movement, reactions, referee, strike, turns, weapons


def _open(play: Play, action: a.New) -> None:
    if play.state.opened.rules:
        raise Refusal("This fight is open already.", "`new` opens a fight of its own.")
    rules = play.rules
    play.emit(Opened(rules.name, rules.chosen, rules.unit, action.seed, rules.gauges, rules.hexes))


ACTIONS: Mapping[type[a.Action], Callable[[Play, Any], None]] = {
    a.New: _open,
    a.Add: creatures.add,
    a.Set: creatures.set_sheet,
    a.Remove: creatures.remove,
    a.Arm: weapons.arm,
    a.Wield: weapons.wield,
    a.Start: turns.start,
    a.Next: turns.next_turn,
    a.End: turns.end,
    a.Attack: strike.attack,
    a.React: strike.react,
    a.Pass: reactions.decline,
    a.Move: movement.move,
    a.Act: referee.act,
    a.Damage: referee.damage,
    a.Heal: referee.heal,
    a.Save: referee.save,
    a.Roll: referee.roll,
    a.Note: referee.note,
    a.Special: referee.special,
    a.Effect: effects.effect,
    a.Clear: effects.clear,
}

OPTIONS = {
    "table-dice": TableOption("The engine never rolls: every face is entered."),
    "no-overrides": TableOption("Refuses --force, --rule, --reroll and changing a rolled die."),
}

SIZES = ("tiny", "small", "medium", "large", "huge", "gargantuan")
SIZE = choice("size", *SIZES)
THROWN = flag("thrown", "Throw the weapon, even from within reach.")

# For systems without the fifth edition's frame.
NO_FRAME = {
    "init": "The order is not rolled creature by creature; `start --order` fixes it.",
    "check": "Use `roll d20` or `save NAME --dc N`.",
    "--cover": "Give the attack a penalty instead, such as -b -2.",
    "--surprised": "Pass their first turns with `next`.",
    "--leaving": "Moving away gives nobody a reaction.",
    "--concentration": "Give the effect a duration, or end it with `clear`.",
    "--monster": "The bestiary is fifth edition; use --hp, --ac and `arm`.",
}


def span(sheet: Mapping[str, Any]) -> int:
    return max(SIZES.index(sheet.get("size", "medium")) - 1, 1)
