"""A command that becomes several actions, each chosen once the one before it has been decided.

A series is a generator of actions that reads the timeline as it goes. They are stored together.
One that is refused is left out and the rest stand, since their dice have been rolled.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace

from ..dice.commit_dice import CommitDice
from ..dice.die import Key, Owner
from ..dice.sources import SYSTEM, DiceSource
from ..engine.live import play_live, rules_of
from ..engine.requests import Decided, Request
from ..engine.resolve import Resolver
from ..errors import MissingDie, Misuse, Refusal, face_option
from ..history.commits import Faces
from ..history.timeline import Timeline
from ..model import actions as a
from ..model.outcomes import Outcome, TurnLost, TurnSkipped, TurnStarted, Used
from ..model.state import Creature, State
from ..rules.common.weapons import carried
from ..schema.verbs import VERBS
from ..text.phrasing import listed
from .trials import trial_of

Series = Iterator[a.Action]
Each = Callable[[a.Attack], Series]


def series_of(
    action: a.Action, values: dict[str, Any], timeline: Timeline, notes: list[str]
) -> Series:
    """For a group's attack, `attack --all` or `next --to`."""
    if "before" in values or "after" in values:
        raise Misuse("Several actions cannot go into the past at once.", "Put in one at a time.")
    resolver = Resolver(rules_of(timeline), timeline.state, timeline.number_of)
    if isinstance(action, a.Attack):
        group = resolver.value(VERBS["damage"].arguments[0], action.actor)
        each: Each = partial(_all_attacks, timeline, notes) if values.get("all") else _one_attack
        return _attacks(action, group, each, timeline, notes)
    return _turns(action, resolver.names([values["to"]]), timeline)


def _one_attack(action: a.Attack) -> Series:
    yield action


def _all_attacks(timeline: Timeline, notes: list[str], action: a.Attack) -> Series:
    """As its Multiattack lists them. What --use sets going is named only once."""
    if action.cost or action.offhand:
        raise Misuse("--all is the whole Attack action.", "Leave out --cost and --offhand.")
    who, target = action.actor, action.target
    if target:
        target = Resolver(rules_of(timeline), timeline.state, timeline.number_of).name(target)
    weapon = _next_weapon(timeline, action) or action.weapon
    while True:
        before, number = timeline.state, timeline.last_number
        yield replace(action, weapon=weapon or None)
        state = timeline.state
        if timeline.last_number == number or state[who].spent == before[who].spent:
            return
        if (weapon := _next_weapon(timeline, action)) is None:
            return
        if target and state[target].state != before[target].state:
            notes.append(f"{who} has an attack left: {target} is {state[target].state}.")
            return
        if state.windows or state[who].state != "up":
            return
        action = going_on(action, timeline.entries[-1].outcomes)


def going_on(attack: a.Attack, outcomes: Iterable[Outcome]) -> a.Attack:
    """The attack after one with these outcomes: without what --use has set going already."""
    used = (x for x in outcomes if isinstance(x, Used) and not x.how)
    done = [x.ability for x in used if x.who == attack.actor]
    if not (done and isinstance(named := attack.details.get("use"), tuple)):
        return attack
    from ..rules.abilities.library.naming import find_ability

    rest = tuple(name for name in named if not find_ability(str(name), done))
    details = {key: value for key, value in attack.details.items() if key != "use"}
    return replace(attack, details=details | ({"use": rest} if rest else {}))


def _next_weapon(timeline: Timeline, action: a.Attack) -> str | None:
    """Empty for its usual one, and None if it has no attack left."""
    ctx, wanted = trial_of(timeline, replace(action, force=False)), action.weapon or ""
    creature = ctx.state[action.actor]
    if ctx.rules.respond:
        from ..rules.abilities.hooks.economy import next_attack

        return next_attack(ctx, creature, wanted and carried(ctx, creature, wanted).name)
    try:
        play_live(timeline, replace(ctx.action, faces={}, label=None), {}, ctx.dice.commit_dice)
    except Refusal as refusal:
        return wanted if isinstance(refusal, MissingDie) else None
    return wanted


def _attacks(
    action: a.Attack, group: tuple[str, ...], each: Each, timeline: Timeline, notes: list[str]
) -> Series:
    """By each whose turn it is; then by those who follow on the same initiative, in their turns."""
    shares, left = rules_of(timeline).shares_turn, list(group)
    while True:
        state, before = timeline.state, timeline.last_number
        acting = state.acting or ""
        due = [n for n in left if n == acting or (acting and shares and shares(state[n], acting))]
        if not due or action.force or action.cost == "reaction":
            due = left  # the rules judge each of them
        for name in due:
            yield from each(replace(action, actor=name))
        if not (left := [name for name in left if name not in due]):
            return
        if why := _pause(state, timeline, left, attacked=timeline.last_number > before):
            notes.append(f"Left out {listed(left)}: {why}.")
            return
        yield a.Next()


def _pause(was: State, timeline: Timeline, left: list[str], attacked: bool) -> str:
    """Why the turn does not pass on to one of those who are left, if it does not."""
    state = timeline.state
    for name in a.targets(timeline.entries[-1].action) if attacked else ():
        if state[name].state != was[name].state:
            return f"{name} is {state[name].state}"
    if attacked and state.acting and not state.windows:
        coming = (state.creatures.get(slot.who) for slot in state.slots[state.current + 1 :])
        follower = next((c for c in coming if c and c.state != "dead"), None)
        if follower and follower.name in left and _go_together(state[state.acting], follower):
            return ""
    return f"it is {state.acting or 'nobody'}'s turn"


def _go_together(one: Creature, follower: Creature) -> bool:
    """Where the order is fixed, or rolled by sides, neither has a count of its own."""
    if one.initiative is None:
        return follower.initiative is None and follower.side == one.side
    return follower.initiative == one.initiative


def _turns(action: a.Action, names: tuple[str, ...], timeline: Timeline) -> Series:
    """Up to the first turn of any of them."""
    state = timeline.state
    if state.acting in names:
        raise Refusal(f"It is {state.acting}'s turn already.", "Plain `next` ends it.")
    if all(state[name].benched or state[name].state in ("dead", "subdued") for name in names):
        raise Refusal(f"{names[0]} takes no turn.", "`status` shows the order.")
    first_round = state.round
    while timeline.state.round <= first_round + 1:
        yield action
        for outcome in timeline.entries[-1].outcomes:
            if isinstance(outcome, TurnStarted | TurnSkipped | TurnLost) and outcome.who in names:
                return


def requests_of(series: Series, declared: a.Action, notes: list[str]) -> Iterator[Request]:
    """The faces go to the actions in the order needed, and the label to the first.

    An action that is refused and then offered again ends the series. `notes` says what is left out.
    """
    faces, label = dict(declared.faces), declared.label
    refused: dict[str, list[str]] = {}
    last = None
    for action in series:
        if last and last.refused and action == last.declared:
            break
        yield (last := _Part(action, faces, label, optional=True))
        if last.refused:
            refused.setdefault(last.refused.reason, []).append(a.author(action) or "the rest")
        else:
            faces, label = last.faces, None
    notes += (f"Left out {listed(who)}: {reason}" for reason, who in refused.items())
    for key, left in faces.items():
        words = face_option(int(key.rpartition("d")[2]), ",".join(map(str, left)))
        notes.append(f"Not needed, and not recorded: {words}.")


class _SameAgain(DiceSource, frozen=True):
    """Rolls each die once, however often its action is decided."""

    rolled: dict[tuple[Owner, Key], int]

    def face(self, owner: Owner, key: Key, die_id: int, rerolled: bool) -> int:
        return self.rolled.setdefault((owner, key), SYSTEM.face(owner, key, die_id, rerolled))


class _Part(Request):
    """Once it is decided, `faces` holds those that it did not need."""

    declared: a.Action
    faces: Faces
    label: str | None

    def decide(self, timeline: Timeline, commit_dice: CommitDice) -> Decided:
        action = replace(self.declared, faces=self.faces, label=self.label)
        if not self.faces:
            return play_live(timeline, action, self.asked, commit_dice)
        source = _SameAgain({}) if commit_dice.source is SYSTEM else commit_dice.source
        trial, _ = play_live(timeline, action, self.asked, CommitDice(timeline.ledger, source))
        needed, self.faces = dict(trial.faces), {}
        for die in trial.entry.dice:
            key = f"{die.who}:{die.purpose}:d{die.sides}".removeprefix("::")
            if die.use == "spare" and needed.get(key):
                needed[key] = needed[key][:-1]
                self.faces[key] = trial.faces[key][len(needed[key]) :]
        action = replace(action, faces={key: some for key, some in needed.items() if some})
        return play_live(timeline, action, self.asked, CommitDice(timeline.ledger, source))
