"""From what is asked about, an action past or not yet taken, to the trial that answers it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import takewhile

from msgspec.structs import replace

from ...core.app.series import going_on
from ...core.engine.requests import Ref
from ...core.engine.resolve import Resolver
from ...core.engine.responses import candidates, trigger_of
from ...core.errors import Misuse, Refusal
from ...core.history.entry import Entry
from ...core.history.timeline import Timeline
from ...core.model import actions as a
from ...core.model import outcomes as o
from ...core.model.state import State
from ...core.rules.common.weapons import carried
from ...core.rules.context import NeedsTrigger, RuleContext
from ...core.rules.ruleset import Ruleset
from ...core.schema.verbs import VERBS, command_name
from .chances import Trial, loaded
from .trials import random_throw, rules_at

_MOST_OBJECTIONS, _MOST_ATTACKS = 3, 100


def proposed(
    timeline: Timeline,
    state: State,
    action: a.Action,
    number_of: Callable[[Ref], int],
    all_attacks: bool = False,
) -> Trial:
    if action.faces:
        raise Misuse("Odds are for dice not yet rolled.", "Leave out the faces.")
    if isinstance(action, a.New | a.Define):
        raise Misuse(f"`{command_name(action)}` has no odds.", "For example: odds attack Mira Orc")
    rules = rules_at(state, action, timeline.rules_version)
    resolver, number = Resolver(rules, state, number_of), timeline.last_number + 1
    if not isinstance(action, a.Attack):
        if all_attacks:
            raise Misuse("Only an attack has --all.", "For example: odds attack Mira Orc --all")
        return Trial(rules, state, resolver.action(action), number, timeline.track)
    attacks: list[a.Attack] = []
    for who in resolver.value(VERBS["damage"].arguments[0], action.actor):
        attack = resolver.action(replace(action, actor=who))
        trial = Trial(rules, state, attack, number, timeline.track)
        attacks += _routine(trial, attack) if all_attacks else [attack]
    return Trial(rules, state, attacks[0], number, timeline.track, sequels=tuple(attacks[1:]))


def _routine(trial: Trial, attack: a.Attack) -> list[a.Attack]:
    """The attacks that it has left, or out of turn those of a whole one."""
    who, state = attack.actor, trial.state.fork()
    if attack.cost or attack.offhand:
        raise Misuse("--all is the whole Attack action.", "Leave out --cost and --offhand.")
    if state.acting != who:
        state.acting, state.creatures[who] = who, replace(state[who], spent={})
    rules, attacks, objections = _lenient(trial.rules), list[a.Attack](), set[o.Outcome]()
    while len(attacks) < _MOST_ATTACKS:
        tried = replace(trial, rules=rules, state=state, action=replace(attack, force=True))
        weapon = _next_weapon(tried.context(loaded(1)), attack)
        if weapon is None:
            break
        ctx = replace(tried, action=replace(tried.action, weapon=weapon or None)).decided(loaded(1))
        overridden = {x for x in ctx.outcomes if isinstance(x, o.Overridden)}
        if attacks and not rules.respond and overridden - objections:
            break
        attacks.append(replace(attack, weapon=weapon or None))
        if ctx.state[who].spent == state[who].spent:
            break
        state, objections = ctx.state, objections | overridden
        attack = going_on(attack, ctx.outcomes)
    return attacks or [attack]


def _next_weapon(ctx: RuleContext, attack: a.Attack) -> str | None:
    """Empty for its usual one, and None if its abilities give it no further attack."""
    if not ctx.rules.respond:
        return attack.weapon or ""
    from ...core.rules.abilities.hooks.economy import next_attack

    creature = ctx.state[attack.actor]
    return next_attack(
        ctx, creature, carried(ctx, creature, attack.weapon).name if attack.weapon else ""
    )


def _lenient(rules: Ruleset) -> Ruleset:
    return replace(rules, chosen=tuple(x for x in rules.chosen if x != "no-overrides"))


def is_response(trial: Trial) -> bool:
    if not isinstance(trial.action, a.AbilityAction):
        return False
    try:
        trial.run(random_throw(0))
    except Refusal as refusal:
        return isinstance(refusal, NeedsTrigger)
    return False


def answering(timeline: Timeline, asked: Trial) -> Trial:
    """The action that a response not yet declared would answer, with the response standing."""
    response, refusal = asked.action, None
    assert isinstance(response, a.AbilityAction)
    for trigger, _ in candidates(timeline, response):
        with suppress(Refusal):
            trial = recorded(timeline, trigger)
            responses = trial.responses | {asked.number: replace(response, on=trigger)}
            trial = replace(trial, rules=asked.rules, responses=responses)
            for face in (1, 10, 19):
                tried = trial.decided(loaded(face)).responses
                mine = next(one for one in tried if one.number == asked.number)
                if mine.answered and not mine.refusal:
                    return trial
                refusal = refusal or mine.refusal
    raise refusal or Refusal(
        f"Nothing in this turn sets off {_ability(response)} for {response.actor}.",
        "For an earlier action, add --on REF; for an attack to come, --use names it.",
    )


def recorded(timeline: Timeline, number: int) -> Trial:
    """A response has the odds of the action that it answers."""
    while trigger_of(timeline.track.action(number)) in timeline.track:
        number = trigger_of(timeline.track.action(number))
    place = timeline.track.places[number]
    return first_of(timeline, timeline.state_before(place), timeline.entries[place:])


def first_of(timeline: Timeline, before: State, entries: Sequence[Entry]) -> Trial:
    entry = entries[0]
    if isinstance(entry.action, a.New):
        raise Refusal(f"Action {entry.number} only opens the fight.", "`log` shows the numbers.")
    answers = takewhile(lambda later: trigger_of(later.action), entries[1:])
    responses: dict[int, a.AbilityAction] = {
        e.number: e.action for e in answers if isinstance(e.action, a.AbilityAction)
    }
    rules = rules_at(before, [entry.action, *responses.values()][-1], timeline.rules_version)
    return Trial(rules, before, entry.action, entry.number, timeline.track, responses)


def allowed(trial: Trial) -> tuple[Trial, tuple[str, ...]]:
    """One may ask out of turn, so what `--force` would override is supposed away, and named."""
    try:
        outcomes = trial.run(loaded(1))
    except Refusal as refusal:
        trial = replace(
            trial, rules=_lenient(trial.rules), action=replace(trial.action, force=True)
        )
        try:
            outcomes = trial.run(loaded(1))
        except Refusal:
            raise refusal from None
    objections = [*dict.fromkeys(x.objection for x in outcomes if isinstance(x, o.Overridden))]
    notes = [f"As if allowed: {objection}" for objection in objections[:_MOST_OBJECTIONS]]
    if more := objections[_MOST_OBJECTIONS:]:
        notes[-1] += f" And {len(more)} more."
    for response in trial.responses.values():
        notes.append(
            f"{response.actor}'s {_ability(response)} is counted in action {trial.number}, "
            "whenever its moment comes."
        )
    if any(isinstance(event, o.Offered) for event in outcomes):
        notes.append("The reactions that it offers are not counted.")
    for used in (x for x in outcomes if isinstance(x, o.Used) and x.left):
        notes.append(f"Left to the referee, and not counted: {'; '.join(used.left)}.")
    return trial, tuple(dict.fromkeys(notes))


def _ability(action: a.AbilityAction) -> str:
    return action.spell if isinstance(action, a.Cast) else getattr(action, "what", "")
