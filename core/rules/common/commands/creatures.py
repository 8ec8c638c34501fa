"""Adding, changing and removing creatures."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from .... import limits
from ....errors import Refusal
from ....limits import too_many_creatures
from ....model.actions import Add, Remove, Set, SheetAction, newcomers
from ....model.outcomes import HpSet, InitiativeSet, Left, Moved, Profiled, TempHpSet, Unarmed
from ....model.state import Creature, State
from ....model.values import Detail
from ....schema.kinds import POOL, word
from ....schema.verbs import SHEET
from ....text.matching import find_name, match_keyword, name_key
from ...context import RuleContext
from ..damage import state_at_zero
from ..effects.bearing import end_effect
from ..effects.stacking import refresh_armour
from ..reactions import decline_all, review
from ..turns import advance, reschedule, settle
from ..weapons import from_table, give


def add(ctx: RuleContext, action: Add) -> None:
    state, block = ctx.state, action.block
    names = newcomers(action)
    if not names:
        raise Refusal("The creature has no name.", "Write `add NAME --hp N` or `add --monster M`.")
    if len(state.creatures) + len(names) > limits.CREATURES:
        raise too_many_creatures()
    if action.first and not action.count:
        raise Refusal("--first numbers several creatures.", "Add --count N, or leave it out.")
    taken = {name_key(name): name for name in state.creatures}
    hp = _hit_points(action)
    sheet = _merged(ctx, _block_sheet(ctx, action), action)
    weapons = [*(block.weapons if block else ())]
    weapons += [from_table(ctx.rules, name) for name in action.weapons]
    side = _side(ctx, action.side or ("party" if action.pc else "foes"))
    # A block with no type is from before the bestiary had its traits.
    monster = block.name if block and block.type and action.monster else ""
    ctx.dice.roles = {name: f"#{place}" for place, name in enumerate(names, 1)}
    for name in map(word, names):
        if name_key(name) in taken:
            raise Refusal(
                f"{taken[name_key(name)]} is in the fight already.",
                "Choose another name, number more with --count, or change that one with `set`.",
            )
        span = ctx.rules.span(sheet)
        pc, secret = bool(action.pc), bool(action.secret)
        ctx.emit(Profiled(name, side, pc, secret, action.at_zero or "", span, sheet, monster))
        current, most = _current_and_most(ctx, name, hp)
        ctx.emit(HpSet(name, current, most or current))
        if action.at:
            x, y = action.at
            ctx.emit(Moved(name, "placed", (x + names.index(name) * span, y)))
        for weapon in weapons:
            give(ctx, name, weapon)
        _finish(ctx, name, sheet)
        if state[name].max_hp < 1:
            raise Refusal("Its maximum must be 1 HP or more.", "For one that is down, use 0/MAX.")
        _match_state(ctx, name)
        if action.init is not None:
            ctx.emit(InitiativeSet(name, action.init))
    if state.round:
        if action.init is None:
            ctx.rules.initiative(ctx, list(names))
        reschedule(ctx)


def next_number(state: State, name: str) -> int:
    """One more than the highest that follows this name, on the removed too."""
    numbered = re.compile(re.escape(name_key(name)) + "([0-9]{1,6})")
    found = (numbered.fullmatch(name_key(other)) for other in (*state.creatures, *state.gone))
    return max((int(match[1]) for match in found if match), default=0) + 1


def _hit_points(action: Add) -> int | str:
    block = action.block
    if action.roll_hp:
        if not (block and block.hit_dice) or action.hp is not None:
            raise Refusal("--roll-hp rolls a monster's hit dice.", "Give --monster, and no --hp.")
        return block.hit_dice
    if action.hp is not None:
        return action.hp
    if not block:
        raise Refusal(f"{action.name} has no hit points.", "Give --hp N, or --monster M.")
    return block.hp


def _block_sheet(ctx: RuleContext, action: Add) -> dict[str, Detail]:
    if not (block := action.block):
        return {}
    sheet = block.sheet
    if ctx.replaying:
        # The fight may be under other rules than when the block was checked.
        sheet = {key: ctx.rules.detail("add", key).clean(value) for key, value in sheet.items()}
    sheet = {**{k: v for k, v in (("type", block.type), ("cr", block.challenge)) if v}, **sheet}
    return sheet if block.ac is None else {"ac": block.ac, **sheet}


def _merged(
    ctx: RuleContext, sheet: Mapping[str, Detail], action: SheetAction
) -> dict[str, Detail]:
    """The sheet with the action's options.

    Bonuses such as `athletics=5` replace only their own; a pool such as `3/8` keeps its maximum.
    """
    merged = dict(sheet)
    for key, value in action.sheet.items():
        old = merged.get(key)
        if isinstance(old, tuple) and isinstance(value, tuple):
            if all("=" in str(v) for v in value):
                value = tuple({str(v).partition("=")[0]: v for v in (*old, *value)}.values())
        elif old and ctx.rules.detail("add", key).kind is POOL and "/" not in str(value):
            value = f"{value}/{str(old).rpartition('/')[2]}"
        merged[key] = value
    if action.ac is not None:
        merged["ac"] = action.ac
    return merged


def _side(ctx: RuleContext, side: str) -> str:
    return find_name(side, {c.side for c in ctx.state.creatures.values()}) or side


def _current_and_most(ctx: RuleContext, who: str, hp: int | str) -> tuple[int, int | None]:
    most: int | None = None
    if isinstance(hp, int):
        current = hp
    elif pair := re.fullmatch(r"(-?[0-9]+) */ *([0-9]+)", hp):
        current, most = int(pair[1]), int(pair[2])
        if current > most or most < 1:
            raise Refusal(f"{current} HP do not fit a maximum of {most}.", "Write CURRENT/MAXIMUM.")
    else:
        current = ctx.total(hp, who, "hp")[0]
        current = current if hp.isdigit() else max(current, 1)
    if current < 0 and not ctx.rules.below_zero:
        raise Refusal("Hit points cannot be below 0.", "Give 0 or more.")
    return current, most


def _finish(ctx: RuleContext, who: str, changed: Mapping[str, Any]) -> None:
    for step in ctx.rules.outfit:
        step(ctx, who, changed)
    refresh_armour(ctx, who)


def _match_state(ctx: RuleContext, who: str) -> None:
    creature = ctx.state[who]
    if creature.hp <= 0 and creature.state in ("up", "subdued"):
        ctx.rules.change_state(ctx, who, state_at_zero(creature), "")


def set_sheet(ctx: RuleContext, action: Set) -> None:
    who, creature = action.name, ctx.state[action.name]
    if replace(action, why=None, label=None, force=False, only_if=None) == Set(who):
        raise Refusal("That changes nothing.", "Give an option of `add`, --state or --unset.")
    names = [option.name for option in (*SHEET, *ctx.rules.sheet) if option.name != "hp"]
    unset = {match_keyword(name, names, "option to unset") for name in action.unset}
    sheet = _merged(ctx, {k: v for k, v in creature.sheet.values.items() if k not in unset}, action)
    pc = creature.pc and "pc" not in unset if action.pc is None else action.pc
    secret = creature.secret and "secret" not in unset if action.secret is None else action.secret
    side = action.side or (("party" if pc else "foes") if "side" in unset else creature.side)
    at_zero = action.at_zero or ("" if "at-zero" in unset else creature.at_zero)
    ctx.emit(Profiled(who, _side(ctx, side), pc, secret, at_zero, ctx.rules.span(sheet), sheet))
    if action.at or "at" in unset:
        ctx.emit(Moved(who, "placed", action.at))
    if "weapon" in unset:
        ctx.emit(Unarmed(who))
    for name in action.weapons:
        give(ctx, who, from_table(ctx.rules, name))
    if action.hp is not None:
        _overwrite_hp(ctx, creature, action.hp)
    if action.temp_hp is not None:
        ctx.emit(TempHpSet(who, action.temp_hp, action.temp_hp))
    _finish(ctx, who, {**dict.fromkeys(unset), **action.sheet})
    if action.state:
        _set_state(ctx, who, action.state)


def _overwrite_hp(ctx: RuleContext, creature: Creature, hp: int | str) -> None:
    who = creature.name
    if (overwrote := ctx.guarded("hp", creature.hp)) != creature.hp:
        raise Refusal(
            f"It overwrote {who}'s {overwrote} HP, and {who} now has {creature.hp} there.",
            "Amend it to confirm or change the figure.",
        )
    current, most = _current_and_most(ctx, who, hp)
    if most is None and current > creature.max_hp:
        objection = Refusal(
            f"{who}'s maximum is {creature.max_hp} HP.",
            f"Raise it too, with --hp {current}/{current}.",
        )
        if not ctx.dice.used:
            raise objection
        ctx.overrun(objection, "The roll is above the maximum HP, and is held to that.")
        current = creature.max_hp
    ctx.emit(HpSet(who, current, most or creature.max_hp))
    if most:
        ctx.note(who, "full-max-hp", None)
    if current > 0:
        ctx.rules.recover(ctx, who)
    _match_state(ctx, who)


def _set_state(ctx: RuleContext, who: str, state: str) -> None:
    creature = ctx.state[who]
    if hint := ctx.rules.lacks.get(f"--state {state}"):
        raise Refusal(f"{ctx.rules.name} has no state '{state}'.", hint)
    hp = max(creature.hp, 1) if state in ("up", "subdued") else min(creature.hp, 0)
    if hp != creature.hp:
        ctx.emit(HpSet(who, hp, creature.max_hp))
    ctx.rules.change_state(ctx, who, state, "")


def remove(ctx: RuleContext, action: Remove) -> None:
    state, who = ctx.state, action.name
    acting = state.acting == who
    for effect in state[who].effects:
        end_effect(ctx, who, effect, "removed")
    ctx.emit(Left(who))
    settle(ctx)
    review(ctx)
    if acting:
        decline_all(ctx)
        advance(ctx)
