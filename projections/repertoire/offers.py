"""The responses that would change a result.

The action is decided again with its own dice, once to hear what happens in it and once for each
response that this sets off. A die that it does not have yet is not rolled: it is taken at its best.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ...core.app.fight import Fight, require_fight
from ...core.app.receipt import is_eventful
from ...core.dice.action_dice import ActionDice
from ...core.dice.commit_dice import CommitDice
from ...core.dice.die import Key, Ledger, Owner
from ...core.dice.sources import DiceSource
from ...core.engine.requests import Ref
from ...core.engine.responses import as_response, trigger_of
from ...core.errors import Refusal
from ...core.history.entry import Entry
from ...core.history.timeline import Timeline
from ...core.language.printer import quoted
from ...core.model import actions as a
from ...core.model.definitions import Use
from ...core.model.state import Creature, State
from ...core.model.viewer import THE_REFEREE, Viewer
from ...core.rules import with_abilities
from ...core.rules.abilities import declaring
from ...core.rules.abilities.interpreter.clauses import holds
from ...core.rules.abilities.interpreter.triggers import Happening, concerns
from ...core.rules.context import Idle, Response, RuleContext
from ...core.rules.decide import decide
from ..view import View
from .prospects import HARM, Prospect
from .spellbook import spell_named, spells_for


class Offer(Struct, frozen=True):
    """`who` could answer the action `on` with `ability`, by giving `command`."""

    who: str
    ability: str
    on: int
    text: str
    command: str


class _AtItsBest(DiceSource, frozen=True):
    """For the players a bonus die is always enough, so that an offer gives away no AC or DC."""

    label = "average"
    boundless: bool
    # A d20 may as well be a foe's, and then the lowest is best.
    d20: int = 20

    def face(self, owner: Owner, key: Key, die_id: int, rerolled: bool) -> int:
        _, purpose, sides, _ = key
        if sides == 20:
            return self.d20
        return 100 if self.boundless and purpose not in HARM else sides


def offers(
    fight: Fight, on: Ref | None = None, *, this_turn: bool = False, viewer: Viewer = THE_REFEREE
) -> list[Offer]:
    """For the latest action, the one that `on` names, or each of this turn from the latest back.

    The players are shown only those of player characters, and one player only their own.
    """
    require_fight(fight)
    view = None if viewer == THE_REFEREE else View(fight, viewer=viewer)
    with fight._reading() as timeline:
        found = [
            offer
            for number in _numbers(timeline, on, this_turn)
            if not (view and view.scene(number) is None)
            for offer in _Hearing(timeline, number, viewer).offers()
        ]
        if view and view.hiding:
            tells = view.hiding.secrets_in(timeline.state).tells
            return [offer for offer in found if not tells(offer.text)]
    return found


def _numbers(timeline: Timeline, on: Ref | None, this_turn: bool) -> Iterator[int]:
    """A response stands for the action that it is decided within."""
    if not timeline.state.has_abilities or timeline.state.ended:
        return
    place = (
        len(timeline.entries) - 1 if on is None else timeline.track.places[timeline.number_of(on)]
    )
    for entry in map(timeline.entries.__getitem__, range(place, 0, -1)):
        if trigger_of(entry.action):
            continue
        if is_eventful(entry):
            yield entry.number
        if entry.opens_a_turn or not this_turn:
            return


def _responses_of(state: State, creature: Creature) -> Iterator[tuple[a.Act | a.Cast, Use]]:
    who = creature.name
    for ability in creature.kit.abilities.values():
        if ability.answers:
            yield a.Act(who, ability.name), ability
        for name, variant in ability.variants.items():
            if variant.answers:
                yield a.Act(who, ability.name, choose=name), variant
    for effect in creature.effects:
        if effect.origin and effect.spec and effect.spec.again and effect.spec.again.answers:
            yield a.Act(who, effect.origin.ability), effect.spec.again
    if creature.kit.abilities or creature.kit.pools:
        for name in spells_for(state, creature, "answers"):
            if (spell := spell_named(state, name)) and spell.answers:
                yield a.Cast(who, name, definition=spell), spell


class _Hearing:
    """One recorded action, with the responses that it has."""

    def __init__(self, timeline: Timeline, number: int, viewer: Viewer) -> None:
        place = timeline.track.places[number]
        self.timeline, self.viewer, self.entry = timeline, viewer, timeline.entries[place]
        self.answers: list[Entry] = []
        for later in timeline.entries[place + 1 :]:
            if not trigger_of(later.action):
                break
            self.answers.append(later)
        self.before = timeline.state_before(place)

    def offers(self) -> Iterator[Offer]:
        """Of an ability's variants, the first that would help."""
        made = set()
        for action in self.triggered():
            who, is_spell = action.actor, isinstance(action, a.Cast)
            name = action.spell if isinstance(action, a.Cast) else action.what
            if (who, name) in made or not (change := self._prospect(action)):
                continue
            made.add((who, name))
            assert isinstance(action.on, int)
            words = ["cast" if is_spell else "act", quoted(who), name]
            words += [
                *(("--choose", action.choose) if action.choose else ()),
                "--on",
                str(action.on),
            ]
            text = f"{who} could {'cast' if is_spell else 'use'} {name}: {change}"
            yield Offer(who, name, action.on, text, " ".join(words))

    def triggered(self) -> list[a.Act | a.Cast]:
        viewer, before = self.viewer, self.before
        ready = [
            pair
            for c in before.creatures.values()
            if c.state != "dead"
            and (viewer.referee or (c.pc and viewer.character in (None, c.name)))
            for pair in _responses_of(before, c)
        ]
        found: dict[tuple[int, int], a.Act | a.Cast] = {}

        def listen(ctx: RuleContext, happening: Happening) -> None:
            for place, (action, use) in enumerate(ready):
                if any(happening.event in t.on for t in use.answers) and _answers(
                    ctx, action, happening
                ):
                    found[ctx.number, place] = replace(action, on=ctx.number)

        if ready:
            self._decide_again(listen=listen)
        return list(found.values())

    def _prospect(self, action: a.Act | a.Cast) -> str:
        for face in (20, 1):
            ctx = self._decide_again(Entry(self.timeline.last_number + 1, action), d20=face)
            if ctx is None or not ctx.responses[-1].answered or ctx.responses[-1].refusal:
                break
            # It cannot take back a response that it has made, as by spending its reaction sooner.
            made = (r for r in ctx.responses[:-1] if r.action.actor == action.actor)
            if any((r.refusal or not r.answered) and not self._is_void(r.number) for r in made):
                break
            used = [*ctx.dice.used, *(die for r in ctx.responses for die in r.dice.used)]
            new = Counter((die.purpose, die.sides) for die in used if die.source == "average")
            old, exact = self.entry.outcomes, self.viewer.referee
            change = Prospect(self.before, action.actor, old, ctx.outcomes, new, exact).text()
            if change or all(sides != 20 for _, sides in new):
                return change
        return ""

    def _is_void(self, number: int) -> bool:
        return any(one.number == number and (one.void or one.idle) for one in self.answers)

    def _decide_again(
        self,
        more: Entry | None = None,
        listen: Callable[[RuleContext, Happening], None] | None = None,
        d20: int = 20,
    ) -> RuleContext | None:
        timeline, entry, opened = self.timeline, self.entry, self.before.opened
        source = _AtItsBest(not self.viewer.referee, d20)
        # Spare and dormant faces are real dice too, so the ledger has only those that were used.
        ledger = Ledger()
        ledger.enter(die for one in (entry, *self.answers) for die in one.dice if die.use == "used")
        ledger.last_id = timeline.ledger.last_id
        commit_dice = CommitDice(ledger, source, source)

        def dice(one: Entry) -> ActionDice:
            return ActionDice(commit_dice, one.number, one.number)

        rules = with_abilities(opened.rules, opened.options, timeline.rules_version)
        responses = [as_response(one, dice(one)) for one in (*self.answers, *filter(None, [more]))]
        if listen:
            rules, ears = (
                replace(rules, respond=_overheard(rules.respond, listen)),
                (entry, *self.answers),
            )
            responses += [Response(0, one.number, a.Act("", ""), dice(one)) for one in ears]
        ctx = RuleContext(
            rules, self.before.fork(), entry.action, entry.number, dice(entry), timeline.track,
            responses=responses, replaying=True, replay_guards=dict(entry.replay_guards),
        )  # fmt: skip
        try:
            decide(ctx)
        except (Refusal, Idle):
            return None
        return ctx


def _overheard(usual: Any, listen: Callable[[RuleContext, Happening], None]) -> Any:
    """The response numbered 0 only listens."""

    def respond(ctx: RuleContext, response: Response, happening: Happening) -> None:
        if response.number:
            usual(ctx, response, happening)
        else:
            listen(ctx, happening)

    return respond


def _answers(ctx: RuleContext, action: a.Act | a.Cast, happening: Happening) -> bool:
    if action.actor not in ctx.state.creatures:
        return False
    trial = ctx.rehearsal()
    try:
        found = declaring.declared(trial, action)
    except Refusal:
        return False
    scope = declaring.scope_for(trial, found, happening)
    return any(concerns(scope, t, happening) and holds(scope, t.when) for t in found.use.answers)
