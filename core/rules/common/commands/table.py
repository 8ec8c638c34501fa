"""What a system starts from: the common actions and the options of every table."""

from collections.abc import Callable, Mapping
from typing import Any

from .... import limits
from ....dice.notation import parse
from ....errors import Refusal
from ....model import actions as a
from ....model.outcomes import Ended, Opened
from ....schema.option import flag
from ...context import RuleContext
from ...ruleset import Basics, TableOption
from .. import attacks, movement, reactions, turns, weapons
from . import acts, creatures, effects, hit_points, links, rolls, vetting


def _open(ctx: RuleContext, action: a.New) -> None:
    if ctx.state.opened.rules:
        raise Refusal("This fight is open already.", "`new` opens a fight of its own.")
    rules = ctx.rules
    ctx.emit(Opened(rules.name, rules.chosen, rules.unit, action.seed, rules.gauges, rules.hexes))


ACTIONS: Mapping[type[a.Action], Callable[[RuleContext, Any], None]] = {
    a.New: _open,
    a.Add: creatures.add,
    a.Set: creatures.set_sheet,
    a.Remove: creatures.remove,
    a.Arm: weapons.arm,
    a.Wield: weapons.wield,
    a.Start: turns.start,
    a.Next: turns.next_turn,
    a.End: lambda ctx, end: ctx.emit(Ended()),
    a.Attack: attacks.attack,
    a.Pass: reactions.decline,
    a.Move: movement.move,
    a.Act: acts.act,
    a.Damage: hit_points.damage,
    a.Heal: hit_points.heal,
    a.Save: rolls.save,
    a.Roll: rolls.roll,
    a.Note: lambda ctx, note: None,
    a.Special: acts.special,
    a.Effect: effects.effect,
    a.Clear: effects.clear,
}

BASICS = Basics(
    parse=parse,
    vet=vetting.vet,
    most_dice=limits.ACTION_DICE,
    overrun=vetting.cut_short,
    linked=links.linked,
    first_number=creatures.next_number,
)

OPTIONS = {
    "table-dice": TableOption("The engine never rolls: every face is entered."),
    "no-overrides": TableOption("Refuses --force, --rule, --reroll and changing a rolled die."),
}

THROWN = flag("thrown", "Throw the weapon, even from within reach.")

# For systems without the fifth edition's frame.
NO_ABILITIES = dict.fromkeys(
    ("cast", "define", "--traits"),
    "Abilities are for 5e and 5e-house; use `damage`, `heal` or `effect`.",
)
NO_FRAME = {
    **NO_ABILITIES,
    "init": "The order is not rolled creature by creature; `start --order` fixes it.",
    "--init": "The order is not rolled creature by creature; `start --order` fixes it.",
    "check": "Use `roll d20` or `save NAME --dc N`.",
    "--cover": "Give the attack a penalty instead, such as -b -2.",
    "--surprised": "Pass their first turns with `next`.",
    "--leaving": "Moving away gives nobody a reaction.",
    "--concentration": "Give the effect a duration, or end it with `clear`.",
    "--monster": "The bestiary is fifth edition; use --hp, --ac and `arm`.",
}
