"""Which responses are plainly good. That is read from their steps, and never from their names."""

from collections.abc import Iterable, Iterator
from itertools import product

from msgspec import Struct

from .....core.dice.forecast import mean
from .....core.model import actions as a
from .....core.model import definitions as d
from .....core.model.state import Creature, State
from .....core.rules.abilities.declaring import Declared, scope_for
from .....core.rules.abilities.interpreter.figures import left_in
from .....core.rules.abilities.interpreter.formulas import filled
from .....core.rules.abilities.interpreter.steps import walk
from .....core.rules.abilities.interpreter.triggers import Happening, other_party
from .....core.rules.abilities.paying import pool_of
from .....core.rules.context import RuleContext
from .powers import declarations, harms, variants


class Answer(Struct):
    """`change` is its first step that alters the roll, the damage or the casting, if any."""

    found: Declared
    change: d.AdjustStep | None
    harms: bool


def _answer(found: Declared) -> Answer:
    use = found.use
    change = next((step for step in walk(use.steps) if isinstance(step, d.AdjustStep)), None)
    return Answer(found, change, harms(use.steps))


class Responses:
    def __init__(self, start: State) -> None:
        # By the event, and whom it befalls.
        self._heeded: dict[tuple[str, str], list[Answer]] = {}
        for creature in start.creatures.values():
            for declaration in declarations(start, creature):
                for action, use in variants(*declaration):
                    own = all(trigger.of == "self" for trigger in use.answers)
                    events = dict.fromkeys(event for trigger in use.answers for event in trigger.on)
                    for key in product(events, [creature.name] if own else start.creatures):
                        answer = _answer(Declared(action, declaration[1], use))
                        self._heeded.setdefault(key, []).append(answer)

    def to(self, ctx: RuleContext, happening: Happening) -> Iterable[tuple[a.AbilityAction, bool]]:
        """Each, and whether it is good once those before it have been taken."""
        event, who = happening.event, happening.who
        answers = self._heeded.get((event, who))
        if (subject := ctx.state.creatures.get(who)) and event in subject.hooks:
            answers = [*(answers or ()), *_lent(subject, event)]
        return _judged(ctx, answers, happening) if answers else ()


def _judged(
    ctx: RuleContext, answers: list[Answer], happening: Happening
) -> Iterator[tuple[a.AbilityAction, bool]]:
    for answer in answers:
        me = ctx.state.creatures.get(answer.found.action.actor)
        if me and _can_pay(ctx, me, answer.found):
            yield answer.found.action, _is_good(ctx, me, answer, happening)


def _lent(creature: Creature, event: str) -> Iterator[Answer]:
    """What an effect lets it answer with, such as a bard's die."""
    for effect in creature.effects:
        use = effect.spec.again if effect.spec else None
        if use and effect.origin and any(event in trigger.on for trigger in use.answers):
            name = effect.origin.ability
            yield _answer(Declared(a.Act(creature.name, name), d.Ability(name=name), use, effect))


def _can_pay(ctx: RuleContext, me: Creature, found: Declared) -> bool:
    """A quick look, to spare the rules most refusals."""
    ability = found.ability
    if me.state != "up":
        return False
    if (found.use.cost or ability.cost) == "reaction":
        if not (ctx.rules.may_react and ctx.rules.may_react(ctx, me)):
            return False
    if (pool := pool_of(ability)) in me.kit.pools:
        return left_in(me, pool) > 0
    slots = [pool for pool in me.kit.pools.values() if pool.slot_level]
    if not (ability.level and slots):
        return True
    return any(pool.slot_level >= ability.level and left_in(me, pool.name) for pool in slots)


def _is_good(ctx: RuleContext, me: Creature, answer: Answer, happening: Happening) -> bool:
    creatures, moment = ctx.state.creatures, happening.moment
    other = creatures.get(other_party(happening, me.name))
    if answer.change is None:
        return answer.harms and other is not None and _is_worth_harming(ctx, me, other, happening)
    if moment is None or happening.who not in creatures:
        return False
    ours, what = creatures[happening.who].side == me.side, answer.change.what
    if happening.event == "is-targeted":
        return ours and other is not None and other.side != me.side
    if what in ("cancel", "survive") and moment.decided_by:
        return False
    if what == "cancel" and happening.event == "casts":
        return not ours and bool(moment.cause and moment.cause.spell)
    if what in ("cancel", "survive"):
        return ours
    by = mean(filled(scope_for(ctx, answer.found, happening), answer.change.by))
    if what in ("halve", "damage"):
        spares = what == "halve" or by < 0
        return bool(moment.totals and moment.totals.total) and ours == spares
    attack, roll = moment.attack, moment.roll
    if attack:
        ours = attack.actor.side == me.side
    if what in ("advantage", "critical", "disadvantage"):
        return ours != (what == "disadvantage")
    passed = attack.verdict != "miss" if attack else moment.passed
    if passed is None or passed == ours:
        return False
    if what in ("succeed", "reroll", "fail"):
        trifling = not attack and bool(moment.cause and moment.cause.spell == 0)
        return ours != (what == "fail") and not trifling
    needed = attack.ac if attack else moment.dc
    if roll is None or needed is None or (attack and roll.face in (1, 20)):
        return False
    total = roll.total + {"roll": by, "ac": -by, "face": by - roll.face}.get(what, 0)
    return (total >= needed) == ours


def _is_worth_harming(ctx: RuleContext, me: Creature, foe: Creature, happening: Happening) -> bool:
    """Not if it is helpless already, or the hit under way should drop it."""
    attack = happening.moment.attack if happening.moment else None
    coming = 0
    if attack and attack.damage and attack.totals is None and attack.target.name == foe.name:
        coming = sum(piece.value for _, piece in attack.damage.pieces if not piece.ignored)
    return foe.side != me.side and not ctx.rules.hindrance(foe) and foe.hp + foe.temp_hp > coming
