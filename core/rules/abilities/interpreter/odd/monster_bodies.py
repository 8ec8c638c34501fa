"""Monsters' abilities that change a body: its strength, its heads, or how many of it there are."""

from functools import partial

from .....model.actions import Add, newcomers
from .....model.definitions import OddStep, StatBlock
from .....model.outcomes import Drawn, HpSet, Profiled
from .....model.state import Creature
from .....model.values import Detail, Modifier
from ....common.commands.creatures import next_number
from ....common.damage import restore
from ....common.stats import SIZES
from ....context import RuleContext
from ....systems.dnd5e.creature.sheet import sheet_of
from ..figures import left_in
from ..modifiers import source_in
from ..scope import Scope
from ..steps import run
from .monsters import by_name, figure


def _profile(ctx: RuleContext, c: Creature, sheet: dict[str, Detail]) -> None:
    span = ctx.rules.span(sheet)
    ctx.emit(Profiled(c.name, c.side, c.pc, c.secret, c.at_zero, span, sheet, c.monster))


def changes_strength(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """`by` so much. At 0 the creature dies."""

    def change(one: Scope) -> None:
        ctx, c = one.ctx, one.creature("target")
        score = max(sheet_of(c).str + figure(one, step, "by"), 0)
        values = {**c.sheet.values, "str": score}
        _profile(ctx, c, values)
        ctx.remark(c.name, f"{c.name}'s Strength is {score}.")
        if not score:
            ctx.rules.change_state(ctx, c.name, "dead", one.origin.ability)

    for one in map(scope.on, targets):
        one.later(partial(change, one))


def loses_a_head(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """Once in a turn. Its heads are the ability's uses, and with the last of them it dies."""
    ctx, me, name = scope.ctx, scope.creature("self"), scope.origin.ability
    turn, lost = ctx.state.turn, me.notes.get("heads lost", 0)
    if me.notes.get("lost a head in") == (turn.round, turn.who):
        return
    ctx.note(me.name, "lost a head in", (turn.round, turn.who))
    ctx.note(me.name, "heads lost", lost + 1 if isinstance(lost, int) else 1)
    ctx.emit(Drawn(me.name, name, 1))
    ctx.remark(me.name, f"One of {me.name}'s heads dies.")
    if left_in(me, name) <= 1:
        run(scope, step.steps, [me.name])


def grows_heads(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """So many for `each` that it has lost since its last turn, with that much `healing` a head."""
    ctx, me, name = scope.ctx, scope.creature("self"), scope.origin.ability
    lost = me.notes.get("heads lost")
    ctx.note(me.name, "heads lost", None)
    if targets and isinstance(lost, int) and (grown := lost * figure(scope, step, "each")):
        ctx.emit(Drawn(me.name, name, -grown))
        healing = Modifier(name, grown * figure(scope, step, "healing"), source_in(scope))
        restore(ctx, me.name, [healing], cause=name)


def splits_in_two(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """Each is a size smaller, with half its hit points. The new one shares its initiative."""
    ctx, me = scope.ctx, scope.creature("self")
    own, half = sheet_of(me), max(me.hp // 2, 1)
    sheet = {**me.sheet.values, "size": SIZES[max(own.bulk - 1, 0)]}
    _profile(ctx, me, sheet)
    ctx.emit(HpSet(me.name, half, half))
    name = me.name.rstrip("0123456789") or me.name
    block = StatBlock(
        me.monster or name, str(half), own.ac, weapons=(*me.weapons.values(),),
        sheet={key: value for key, value in sheet.items() if key != "ac"},
        type=own.creature_type, abilities=me.kit.own,
    )  # fmt: skip
    add = Add(
        name, 1, me.monster or None, block=block, init=me.initiative or 0, traits=True,
        side=me.side, first=max(next_number(ctx.state, name), 2), secret=me.secret,
        at=me.at and (me.at[0] + ctx.rules.span(sheet), me.at[1]),
    )  # fmt: skip
    roles = ctx.dice.roles
    with ctx.acting_as(add, ctx.number, ctx.dice):
        ctx.rules.actions[Add](ctx, add)
    ctx.dice.roles = roles
    ctx.remark(me.name, f"{me.name} splits, and {newcomers(add)[0]} is its other half.")


ODD = by_name(changes_strength, loses_a_head, grows_heads, splits_in_two)
