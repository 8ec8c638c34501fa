"""What came of an action, as the players may hear it.

Each kind of outcome has its rule in `RULES`. One that lacks a rule stays hidden, and fails a test.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from ...core.dice.die import Die
from ...core.model import outcomes as o
from ...core.model.state import State
from ...core.model.values import D20, REFEREE, Modifier
from . import states
from .bands import KEEPING_UP, anonymous, band
from .dcs import setters_of
from .secrets import Secrets

_PLAIN = (
    o.RoundStarted, o.TurnStarted, o.Ended, o.Left, o.Revealed, o.InitiativeSet, o.Moved,
    o.Wielded, o.Contested, o.DeathSavesSet, o.Answered, o.Responded,
)  # fmt: skip
_OF_CHARACTERS_ONLY = (o.Armed, o.ArmourSet, o.Gauged, o.TempHpSet, o.HpSet, o.Spent, o.Drawn)
_HIDDEN = (
    o.OrderFixed, o.TurnSkipped, o.TurnLost, o.Benched, o.Unarmed, o.Restored, o.Noted,
    o.EffectUsed, o.WindowClosed, o.Defined,
)  # fmt: skip


class OutcomeFilter:
    """For the outcomes of one action, played on the state `before`."""

    def __init__(self, secrets: Secrets, before: State, after: State) -> None:
        self._secrets, self._before, self._after = secrets, before, after
        self._whole: Sequence[o.Outcome] = ()

    def outcomes(self, outcomes: Sequence[o.Outcome]) -> tuple[Any, ...]:
        tells, self._whole = self._secrets.tells, outcomes
        shown = filter(None, map(self._outcome, outcomes))
        return tuple([event for event in shown if isinstance(event, o.Opened) or not tells(event)])

    def dice(
        self, dice: Iterable[Die], whole: Iterable[o.Outcome], shown: Sequence[o.Outcome]
    ) -> tuple[Die, ...]:
        """Only those whose roll is shown."""
        changes = o.Damaged | o.Healed | o.TempHpSet
        rolled_for = {_purpose(x) for x in whole if isinstance(x, changes)}
        shown_for = {_purpose(x) for x in shown if isinstance(x, changes) and x.pieces}
        withheld = (rolled_for - shown_for) | {"hp", "recharge"}
        sides = {x.side: len(x.faces) for x in shown if isinstance(x, o.SideRolled)}
        secrets, kept = self._secrets, []
        for die in dice:
            if die.use != "used" or secrets.tells(die.purpose):
                continue
            if die.purpose == "initiative" and die.who in sides:
                sides[die.who] -= 1
                visible = sides[die.who] >= 0
            elif die.who in secrets.characters:
                visible = True
            else:
                known = die.who == REFEREE or die.who in secrets.seen
                visible = known and die.purpose not in withheld
            if visible:
                kept.append(anonymous(die))
        return tuple(kept)

    def _outcome(self, event: o.Outcome) -> o.Outcome | None:
        secrets = self._secrets
        if isinstance(event, o.About):
            if event.who not in secrets.seen and event.who != REFEREE:
                return None
            if event.who not in secrets.characters and (looks := self._looks(event)):
                return looks
        rule = RULES.get(type(event))
        return rule(self, event) if rule else None

    def _of_characters(self, event: o.About) -> o.Outcome | None:
        return event if event.who in self._secrets.characters else None

    def _scheduled(self, event: o.Scheduled) -> o.Outcome:
        return o.Scheduled(tuple(slot for slot in event.slots if slot.who in self._secrets.seen))

    def _state_changed(self, event: o.StateChanged) -> o.Outcome:
        measured = event.cause == "massive damage" and event.who not in self._secrets.characters
        return replace(event, cause="") if measured or self._secrets.tells(event.cause) else event

    def _tested(self, event: o.Tested) -> o.Outcome:
        cause = "" if self._secrets.tells(event.cause) else event.cause
        dc = event.dc if self._is_open(event) else None
        return replace(event, roll=self._roll(event.roll, event.who), cause=cause, dc=dc)

    def _is_open(self, event: o.Tested) -> bool:
        """The DC of a foe's ability is not, nor one that gives away the level of a foe's spell."""
        if event.kind == "check":
            holds = (
                e for _, e in self._before.borne if e.spec and (e.spec.escape or e.spec.rescue)
            )
            is_an_ability = any(isinstance(x, o.Used) for x in self._whole)
            return not is_an_ability and all(e.by in self._secrets.characters for e in holds)
        if event.kind != "save" or not event.cause:
            return True
        setters = setters_of(event, self._whole, self._before, self._after)
        return bool(setters) and setters <= {*self._secrets.characters}

    def _used(self, event: o.Used) -> o.Outcome:
        """A foe's ability is named, but not its slot, nor what is left to the referee."""
        event = replace(event, targets=self._secrets.among(event.targets))
        is_open = event.who in self._secrets.characters and not self._secrets.tells(event.left)
        slot = event.slot if event.who in self._secrets.characters else 0
        return replace(event, slot=slot, left=event.left if is_open else ())

    def _rolled(self, event: o.Rolled) -> o.Outcome | None:
        """A foe's roll to recharge would tell what it has left."""
        return self._of_characters(event) if " to recharge " in event.dice else event

    def _overridden(self, event: o.Overridden) -> o.Outcome:
        """What the rules had against a foe's ability is a slot or a use that it lacked."""
        users = {x.who for x in self._whole if isinstance(x, o.Used)}
        is_open = users <= {*self._secrets.characters}
        return o.Overridden((is_open and self._secrets.prose(event.objection)) or "the rules.")

    def _effect_added(self, event: o.EffectAdded) -> o.Outcome | None:
        if not states.is_told(event.effect, self._secrets):
            return None
        return replace(event, effect=states.effect(event.who, event.effect, self._secrets))

    def _effect_ended(self, event: o.EffectEnded) -> o.Outcome | None:
        secrets = self._secrets
        if event.quiet and not event.name.startswith(KEEPING_UP):
            return None
        bearers = {who for who, e in self._before.borne if event.cause == f"part of {e.name}"}
        hidden = secrets.tells(event.cause) or (bearers and bearers.isdisjoint(secrets.seen))
        name = states.effect_name(event.name, secrets)
        return replace(event, name=name, cause="" if hidden else event.cause)

    def _looks(self, event: o.About) -> o.Outcome | None:
        """What can be seen of a change to figures that are veiled."""
        who, was = event.who, self._before.creatures.get(event.who)
        if isinstance(event, o.TempHpSet):
            return o.Remarked(who, f"{who} gains temporary HP.") if event.total else None
        if isinstance(event, o.Gauged) and event.gauge == "exhaustion":
            return event
        if isinstance(event, o.HpSet) and was and was.state == "up" and event.hp > 0:
            now = band(replace(was, hp=event.hp, max_hp=event.max_hp))
            return o.Remarked(who, f"{who} now looks {now}.") if now != band(was) else None
        return None

    def _side_rolled(self, event: o.SideRolled) -> o.Outcome | None:
        """A second face would tell of a tie with a side that nobody has seen."""
        creatures = self._after.creatures.values()
        sides = {c.side for c in creatures if c.name in self._secrets.seen}
        if event.side not in sides:
            return None
        all_seen = all(c.side in sides for c in creatures)
        return event if all_seen else replace(event, faces=event.faces[:1])

    def _profiled(self, event: o.Profiled) -> o.Outcome | None:
        was = self._before.creatures.get(event.who)
        if was and was.secret:
            return o.Revealed(event.who)
        if event.who in self._secrets.characters:
            return event
        return None if was and was.side == event.side else o.Profiled(event.who, event.side)

    def _attacked(self, event: o.Attacked) -> o.Outcome | None:
        """The number needed gives away the target's AC, or else the attacker's hit dice."""
        characters = self._secrets.characters
        if event.target and event.target not in self._secrets.seen:
            return None
        event = replace(
            event, roll=self._roll(event.roll, event.who), armour=self._terms(event.armour)
        )
        if event.target in characters and (event.needs is None or event.who in characters):
            return event
        return replace(event, ac=None, armour=(), needs=None)

    def _hp_change(self, event: o.Damaged | o.Healed) -> o.Outcome:
        secrets = self._secrets
        event = replace(
            event,
            by=event.by if event.by in secrets.seen else "",
            cause="" if secrets.tells(event.cause) else event.cause,
            pieces=self._terms(self._applied(event.pieces, event.by)),
        )
        if isinstance(event, o.Healed):
            if event.who in secrets.characters:
                return event
            return o.Healed(event.who, 0, 0, by=event.by, cause=event.cause)
        if event.who in secrets.characters:
            return replace(event, steps=self._terms(event.steps))
        felt = self._terms(step for step in event.steps if not step.ignored)
        return replace(event, lost=event.amount, absorbed=0, steps=felt)

    def _applied(self, terms: tuple[Modifier, ...], who: str) -> tuple[Modifier, ...]:
        """What only nearly applied would list a foe's abilities."""
        creature = self._after.creatures.get(who)
        if who in self._secrets.characters or not (creature and creature.kit.abilities):
            return terms
        return tuple(term for term in terms if not term.ignored)

    def _roll(self, roll: D20 | None, who: str) -> D20 | None:
        if roll and self._after.has_abilities:
            modifiers = self._applied(roll.modifiers, who)
            roll = replace(roll, modifiers=modifiers, edges=self._applied(roll.edges, who))
        if roll is None or not self._secrets.hidden:
            return roll
        edges = (
            replace(edge, label="circumstances", source="") if "enemy" in edge.label else edge
            for edge in roll.edges
        )
        return replace(roll, modifiers=self._terms(roll.modifiers), edges=self._terms(edges))

    def _terms(self, terms: Iterable[Modifier]) -> tuple[Modifier, ...]:
        tells = self._secrets.tells
        return tuple(
            Modifier("circumstances", t.value, ignored=t.ignored and "it does not apply")
            if tells(t)
            else t
            for t in terms
        )


RULES: dict[type[o.Outcome], Callable[[OutcomeFilter, Any], o.Outcome | None]] = {
    **dict.fromkeys(_PLAIN, lambda _, x: x),
    **dict.fromkeys(_HIDDEN, lambda _, x: None),
    **dict.fromkeys(_OF_CHARACTERS_ONLY, OutcomeFilter._of_characters),
    o.Opened: lambda _, x: replace(x, seed=None),
    o.Scheduled: OutcomeFilter._scheduled,
    o.SideRolled: OutcomeFilter._side_rolled,
    o.Profiled: OutcomeFilter._profiled,
    o.Attacked: OutcomeFilter._attacked,
    o.Tested: OutcomeFilter._tested,
    o.Damaged: OutcomeFilter._hp_change,
    o.Healed: OutcomeFilter._hp_change,
    o.StateChanged: OutcomeFilter._state_changed,
    o.EffectAdded: OutcomeFilter._effect_added,
    o.EffectEnded: OutcomeFilter._effect_ended,
    o.Offered: lambda f, x: o.Offered(w) if (w := states.window(x.window, f._secrets)) else None,
    o.Overridden: OutcomeFilter._overridden,
    o.Rolled: OutcomeFilter._rolled,
    o.Granted: lambda f, x: f._of_characters(o.Granted(x.who, pools=x.pools)),
    o.Used: OutcomeFilter._used,
    o.Remarked: lambda _, x: None if x.private else x,
}


def _purpose(change: o.Damaged | o.Healed | o.TempHpSet) -> str:
    """What the dice for it are said to be for."""
    if isinstance(change, o.TempHpSet):
        return "healing"
    return change.cause or ("damage" if isinstance(change, o.Damaged) else "healing")
