"""Spells that bring creatures into the fight."""

from fractions import Fraction
from itertools import product

from .....errors import Refusal
from .....model.actions import Add, newcomers
from .....model.definitions import OddStep, StatBlock
from .....model.outcomes import Moved, Profiled
from .....text.matching import keyword_key
from .....text.phrasing import listed
from ....common.commands.creatures import next_number
from ....systems.dnd5e.bestiary import short_name
from ..areas import cells_of
from ..formulas import filled, number
from ..scope import Scope
from ..steps import run
from .spell_places import occupied

_LIMITS = ("type", "cr", "packs", "initiative")
# How many cells from the caster a free space is looked for.
_AROUND = range(-12, 13)


def _most(scope: Scope, step: OddStep, block: StatBlock) -> int:
    """Values name the monsters, each with its number. Or they give a `type` and a highest `cr`,
    and `packs` of one creature of CR 2, two of CR 1, and so on to eight."""
    ctx, ability, values = scope.ctx, scope.origin.ability, step.values
    if kinds := {name: number(scope, n) for name, n in values.items() if name not in _LIMITS}:
        most = next((n for k, n in kinds.items() if keyword_key(k) == keyword_key(block.name)), 0)
        if not most:
            allowed = listed([name for name, n in kinds.items() if n], "or")
            ctx.refuse(f"{ability} brings no {block.name}.", f"With this slot: {allowed}.")
        return max(most, 1)
    types, rating = filled(scope, values.get("type", "")).split(","), Fraction(block.challenge or 0)
    highest = number(scope, values.get("cr", 0))
    if block.type not in types or rating > highest:
        ctx.refuse(
            f"{ability} brings only the type {listed(types, 'or')}, of CR {highest} or less.",
            f"`monsters {types[0]}` lists some.",
        )
    if "packs" not in values:
        return 1
    return number(scope, values["packs"]) * max(int(2 / max(rating, Fraction(1, 4))), 1)


def summon(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """As many as it allows, or --amount, join the caster's side as a group. Its steps follow.

    With the value `initiative` they have the caster's.
    """
    ctx, caster, ability = scope.ctx, scope.creature("self"), scope.origin.ability
    block: StatBlock | None = getattr(ctx.action, "form", None)
    if block is None:
        raise Refusal(f"{ability} needs a creature.", "Give it `form = true`.")
    most = _most(scope, step, block)
    if (count := scope.origin.amount or most) > most:
        ctx.refuse(f"{ability} brings {most} of them at most.", "Give a lower --amount.")
    name = short_name(block)
    first = next_number(ctx.state, name)
    add = Add(
        name, count, block.name, block=block, first=first, traits=True, side=caster.side,
        sheet={"group": f"{ability}-{keyword_key(name)}{first}"},
        init=caster.initiative if "initiative" in step.values else None,
    )  # fmt: skip
    roles = ctx.dice.roles
    with ctx.acting_as(add, ctx.number, ctx.dice):
        ctx.rules.actions[Add](ctx, add)
    ctx.dice.roles = roles
    last = f" to {name}{first + count - 1} appear" if count > 1 else " appears"
    ctx.remark(f"{name}{first}", f"{name}{first}{last}, on {caster.name}'s side.")
    for who in newcomers(add) if caster.at else ():
        _place_near(scope, who)
    run(scope, step.steps, newcomers(add))


def _place_near(scope: Scope, who: str) -> None:
    taken, newcomer = occupied(scope), scope.ctx.state[who]
    x0, y0 = scope.creature("self").at or (0, 0)
    for x, y in sorted(product(_AROUND, _AROUND), key=lambda c: (c[0] ** 2 + c[1] ** 2, -c[0])):
        if taken.isdisjoint(cells_of(scope, newcomer, (x0 + x, y0 + y))):
            scope.ctx.emit(Moved(who, "placed", (x0 + x, y0 + y)))
            return


def turn_hostile(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """Each is on a side of its own from now on."""
    ctx = scope.ctx
    for c in (ctx.state[who] for who in targets):
        if c.state != "dead":
            sheet = c.sheet.values
            ctx.emit(Profiled(c.name, "loose", c.pc, c.secret, c.at_zero, c.span, sheet, c.monster))
            ctx.remark(c.name, f"{c.name} breaks loose, and turns on {scope.origin.owner}.")


ODD = {"summon": summon, "turn-hostile": turn_hostile}
