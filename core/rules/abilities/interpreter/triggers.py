"""What happens unasked: a creature's own triggers, then the others', then any response."""

from collections.abc import Iterator

from msgspec import Struct

from ....model.definitions import Trigger
from ....model.outcomes import Used
from ....model.state import Creature
from ....model.values import Modifier
from ...common.effects.bearing import end_effect
from ...context import RuleContext
from .clauses import near_miss, unmet
from .facts import apart
from .figures import left_in
from .formulas import number
from .modifiers import effect_scope, in_force, source_in, trait_scope
from .scope import Moment, Run, Scope, dice_of
from .steps import begin
from .steps.consequences import draw

# How often one trigger may set off another.
DEEPEST = 6
# Once one trigger has averted these, no other is spent on them.
_AVERTED = ("would-drop", "would-die")
EVENTS = {
    "initiative": "it rolls initiative",
    "turn-start": "its turn starts",
    "turn-end": "its turn ends",
    "attacks": "it is about to attack",
    "is-attacked": "it is about to be attacked",
    "rolls-attack": "it has rolled to hit",
    "faces-attack": "an attack on it has been rolled",
    "is-hit": "an attack would hit it",
    "hits": "it hits",
    "was-hit": "it has been hit",
    "has-attacked": "it has attacked",
    "was-attacked": "it has been attacked",
    "casts": "it casts a spell",
    "targets": "it aims an ability at another",
    "is-targeted": "an ability is aimed at it",
    "rolls-save": "it has rolled a save",
    "rolls-check": "it has rolled a check",
    "would-take-damage": "it would take damage",
    "takes-damage": "it takes damage",
    "deals-damage": "it deals damage",
    "would-drop": "it would drop to 0 HP",
    "would-die": "it would be killed or felled without damage",
    "drops": "it drops to 0 HP",
    "dies": "it dies",
    "fells": "it brings a creature to 0 HP",
    "heals": "it heals a creature",
    "is-healed": "it is healed",
    "is-afflicted": "it gains a condition",
    "moves": "it moves",
    "enters": "it enters the area",
    "moves-inside": "it moves in the area",
    "short-rest": "it finishes a short rest",
    "long-rest": "it finishes a long rest",
}


class Happening(Struct):
    """An event of `who`, with the `other` party to it."""

    event: str
    who: str
    other: str = ""
    moment: Moment | None = None


def fire(
    ctx: RuleContext, event: str, who: str, other: str = "", moment: Moment | None = None
) -> None:
    if ctx.depth >= DEEPEST:
        return
    happening, creatures = Happening(event, who, other, moment), ctx.state.creatures
    ctx.depth += 1
    try:
        subject = creatures.get(who)
        if event in ctx.state.watched or (
            subject and (event in subject.hooks or event in subject.kit.triggers)
        ):
            _set_off(ctx, happening)
        for response in ctx.responses:
            if response.on == ctx.number and not response.answered and ctx.rules.respond:
                ctx.rules.respond(ctx, response, happening)
    finally:
        ctx.depth -= 1


def _set_off(ctx: RuleContext, happening: Happening) -> None:
    event, who, creatures = happening.event, happening.who, ctx.state.creatures
    watching = [who]
    if event in ctx.state.watched:
        watching += [
            c.name
            for c in creatures.values()
            if c.name != who and (c.effects or event in c.kit.triggers)
        ]
    for name in watching if who in creatures else ():
        for scope, trigger in _triggers(ctx, creatures[name], happening):
            _pull(scope, trigger, happening)
    for effect in creatures[who].effects if who in creatures else ():
        if effect.spec and event in effect.spec.until:
            end_effect(ctx, who, effect, "")


def other_party(happening: Happening, bearer: str) -> str:
    return happening.other if bearer == happening.who else happening.who


def _triggers(
    ctx: RuleContext, creature: Creature, happening: Happening
) -> Iterator[tuple[Scope, Trigger]]:
    name, event, moment = creature.name, happening.event, happening.moment
    if creature.state == "dead" and not (
        name == happening.who and event in ("dies", "was-hit", "drops")
    ):
        return
    other = other_party(happening, name)
    is_gone = name == happening.who and moment and moment.vanished
    for ability, trigger in () if is_gone else creature.kit.triggers.get(event, ()):
        if trigger.of != "self" or name == happening.who:
            yield trait_scope(ctx, creature, ability, other, moment), trigger
    for effect in in_force(creature) if event in creature.hooks else ():
        for trigger in effect.spec.triggers if effect.spec else ():
            if event in trigger.on and effect in ctx.state[name].effects:
                yield effect_scope(ctx, name, effect, other, moment), trigger


def concerns(scope: Scope, trigger: Trigger, happening: Happening) -> bool:
    """Whether the event is of the creature that the trigger watches."""
    me, subject = scope.creature("self"), scope.ctx.state.creatures.get(happening.who)
    if subject is None or happening.event not in trigger.on:
        return False
    own = subject.name == me.name
    watched = {
        "self": own,
        "owner": subject.name == scope.origin.owner,
        "ally": not own and subject.side == me.side,
        "enemy": subject.side != me.side,
        "other": not own,
        "anyone": True,
    }[trigger.of]
    return watched and (
        trigger.within is None or (apart(scope, scope.creature("target")) or 0) <= trigger.within
    )


def _pull(scope: Scope, trigger: Trigger, happening: Happening) -> None:
    averted = happening.event in _AVERTED and happening.moment and happening.moment.decided_by
    if averted or not concerns(scope, trigger, happening):
        return
    ctx, me, name, ability = scope.ctx, scope.creature("self"), scope.origin.ability, scope.ability
    turn, mark = ctx.state.turn, f"{name} used in"
    now = (turn.round, turn.who, turn.nth)
    if failed := unmet(scope, trigger.when):
        _list_as_missed(scope, happening, near_miss(failed))
        return
    if trigger.once and me.notes.get(mark) == now:
        _list_as_missed(scope, happening, "once in a turn")
        return
    if trigger.spends and ability:
        pool, price = ability.spends or name, number(scope, ability.price)
        if left_in(me, pool) < price:
            return
        ctx.emit(Used(me.name, name, how="unasked"))
        draw(ctx, me.name, pool, price)
    if trigger.once:
        ctx.note(me.name, mark, now)
    with dice_of(ctx, name if me.name == happening.who else f"{name} of {me.name}"):
        conclude(begin(joining(scope, happening), trigger.steps, [scope.target]), happening)


def joining(scope: Scope, happening: Happening) -> Scope:
    """Damage that comes of a hit is part of that hit."""
    if happening.event == "hits" and happening.moment:
        scope.hit = happening.moment.attack
    return scope


def conclude(run: Run, happening: Happening) -> None:
    """What comes of a hit waits for the hit's damage."""
    if happening.event == "hits" and happening.moment and (attack := happening.moment.attack):

        def once_it_has_landed() -> None:
            run.dealt[attack.target.name] = attack.totals.total if attack.totals else 0
            run.finish()

        attack.later.append(once_it_has_landed)
    else:
        run.finish()


def _list_as_missed(scope: Scope, happening: Happening, why: str) -> None:
    attack = scope.attack
    if why and happening.event == "hits" and attack and attack.damage and attack.damage.pieces:
        term = Modifier(scope.origin.ability, 0, source_in(scope), why)
        attack.damage.pieces.append((attack.weapon.damage_type, term))
