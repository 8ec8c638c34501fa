"""A sentence for each kind of outcome."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from ....core.model import actions as a
from ....core.model import outcomes as o
from ....core.model.state import State
from ....core.model.values import REFEREE
from ....core.text.phrasing import counted, listed
from ...visibility.bands import is_veiled
from ..phrases import amounts, health, in_brackets, sum_of
from . import abilities, plain, rolls
from .effects import EffectNarrator
from .layout import Sentence, rows_of

HP_CHANGES = (o.Damaged, o.Healed, o.TempHpSet, o.HpSet)
_ROLES: dict[type, Any] = {
    o.Attacked: "roll", o.Tested: "roll", o.TurnStarted: "turn", o.RoundStarted: "round",
}  # fmt: skip
_STATES = {"up": "is back up", "dead": "is dead"}


def _from(cause: str) -> str:
    return f" from {cause}" if cause else ""


class OutcomeNarrator:
    """Turns a run of outcomes into sentences. Each `on_` method tells one kind."""

    def __init__(
        self,
        outcomes: Sequence[o.Outcome],
        state: State,
        totals: bool,
        action: a.Action,
        round: int,
    ) -> None:
        self.outcomes = outcomes
        self.state = state
        self.totals = totals
        self.action = action
        self.round = round
        self.said: list[Sentence] = []
        self.contesting: list[o.Tested] = []
        # The darts of one spell that have struck one creature, one after another.
        self.darts: list[o.Damaged] = []
        # What a roll used up is told after the roll.
        self.afterwards: list[str] = []
        # For a creature whose damage would end the sentence of a roll, that sentence's place.
        self.struck: dict[str, int] = {}
        self.last_save: o.Tested | None = None
        self.saves_first = isinstance(action, a.Damage | a.AbilityAction)
        self.initiatives: list[o.InitiativeSet] = self.of_kind(o.InitiativeSet)
        self.last_change = {x.who: x for x in outcomes if isinstance(x, HP_CHANGES)}
        self.vanished = [x.who for x in self.of_kind(o.StateChanged) if x.cause == o.VANISHED]

    @classmethod
    def consequences(cls, outcomes: Sequence[o.Outcome], state: State) -> str:
        """All but the passing of turns and the declining of reactions."""
        kept = [
            x for x in outcomes if not isinstance(x, o.RoundStarted | o.TurnStarted | o.Answered)
        ]
        return cls(kept, state, False, a.Next(), state.round).tell()

    def of_kind(self, kind: type[Any]) -> list[Any]:
        return [outcome for outcome in self.outcomes if isinstance(outcome, kind)]

    def tell(self) -> str:
        return " ".join(self.rows())

    def rows(self) -> list[str]:
        for outcome in self.outcomes:
            if isinstance(outcome, o.HpSet) and outcome.who in self.vanished:
                continue
            if text := self.sentence(outcome):
                self.say(text, outcome)
            if isinstance(outcome, HP_CHANGES) and self.last_change[outcome.who] is outcome:
                creature = self.state.creatures.get(outcome.who)
                if creature and self.totals and not self.is_new(outcome.who):
                    if not is_veiled(creature):
                        self.say(f"{creature.name} {health(creature)}.", outcome)
                    elif creature.state == "up":
                        self.say(f"{creature.name} is {health(creature)}.", outcome)
        return rows_of([*self.said, *map(Sentence, self.afterwards)], self.targets())

    def sentence(self, outcome: o.Outcome) -> str:
        if speak := SENTENCES.get(type(outcome)):
            return str(speak(self, outcome))
        speak = plain.SENTENCES.get(type(outcome))
        return speak(outcome) if speak else ""

    def is_new(self, who: str) -> bool:
        """It joins the fight here, or is summoned."""
        if isinstance(self.action, a.AbilityAction) and who not in (
            self.action.actor,
            *a.targets(self.action),
        ):
            return any(x.who == who for x in self.of_kind(o.Profiled))
        return isinstance(self.action, a.Add)

    def say(self, text: str, outcome: o.Outcome) -> None:
        about = outcome.who if isinstance(outcome, o.About) and not self.is_shared(outcome) else ""
        if isinstance(outcome, o.Attacked):
            about = outcome.target or ""
        self.said.append(Sentence(text, about, _ROLES.get(type(outcome), "")))
        if not isinstance(outcome, o.Damaged):
            self.darts = []
        self.last_save = outcome if isinstance(outcome, o.Tested) and outcome.cause else None

    def is_shared(self, outcome: o.Outcome) -> bool:
        """Whether its sentence speaks for several creatures."""
        if isinstance(outcome, o.Used) and not any(one.about for one in self.said):
            return True
        if isinstance(outcome, o.StateChanged):
            return outcome.cause == o.VANISHED and len(self.vanished) > 1
        if isinstance(outcome, o.EffectAdded):
            return len(self.effects.together(outcome)) > 1
        ended = isinstance(outcome, o.EffectEnded) and self.effects.endings.get(
            (outcome.name, outcome.cause)
        )
        return bool(ended and len(ended) > 1)

    def targets(self) -> set[str]:
        """Those named, and those caught in an area, by an action that may have several."""
        if not hasattr(self.action, "targets") and not isinstance(self.action, a.Special):
            return set()
        caught = (x.who for x in self.outcomes if isinstance(x, o.Damaged | o.Healed))
        saving = (x.who for x in self.of_kind(o.Tested) if x.kind == "save")
        return {*a.targets(self.action), *caught, *saving}

    def on_RoundStarted(self, event: o.RoundStarted) -> str:
        self.round = event.round
        return f"Round {event.round}."

    def on_InitiativeSet(self, event: o.InitiativeSet) -> str:
        counts = self.initiatives
        if len(counts) == 1:
            rolled = [t.roll for t in self.of_kind(o.Tested) if t.kind == "initiative"]
            return f"{event.who}'s initiative is {sum_of(rolled[0]) if rolled else event.total}."
        if event is not counts[-1]:
            return ""
        seats = {slot.who: n for s in self.of_kind(o.Scheduled) for n, slot in enumerate(s.slots)}
        counts = sorted(counts, key=lambda count: (-count.total, seats.get(count.who, 0)))
        return f"Initiative: {', '.join(f'{c.who} {c.total}' for c in counts)}."

    def on_Moved(self, event: o.Moved) -> str:
        to = f" to {event.to[0]},{event.to[1]}" if event.to else ""
        if event.how == "teleported" and not to and isinstance(self.action, a.AbilityAction):
            return f"{event.who} teleports up to {event.distance} {self.state.opened.unit}."
        if event.how in ("placed", "carried"):
            return f"{event.who} goes along." if event.distance else ""
        verb = {"walked": "moves", "forced": "is moved", "teleported": "teleports"}[event.how]
        return f"{event.who} {verb} {event.distance} {self.state.opened.unit}{to}."

    def on_Gauged(self, event: o.Gauged) -> str:
        if isinstance(self.action, a.SheetAction):
            return ""
        if event.gauge == "exhaustion":
            return f"{event.who} is at exhaustion level {event.value}."
        if event.gauge == "hit_dice":
            return f"{event.who} has {counted(event.value, 'hit die', 'hit dice')}."
        if event.gauge == "mp":
            return f"{event.who} has {event.value} MP."
        return f"{event.who}'s {event.gauge.replace('_', ' ')}: {event.value}."

    def on_Attacked(self, event: o.Attacked) -> str:
        landed = event.verdict != "miss" and event.how != "confirm"
        self.struck = {event.target: len(self.said)} if landed and event.target else {}
        return rolls.attack(event)

    def on_Tested(self, event: o.Tested) -> str:
        if event.kind == "contest":
            self.contesting.append(event)
        if event.kind in ("contest", "initiative"):
            return ""
        if self.saves_first and event.kind == "save":
            # The save is a rider's if a hit still waits for its damage.
            if not (event.who in self.struck and self.of_kind(o.Attacked)):
                self.struck[event.who] = len(self.said)
        else:
            self.struck.pop(event.who, None)
        is_named = any(x.ability == event.cause for x in self.of_kind(o.Used))
        return rolls.save_or_check(event, with_cause=not is_named)

    def on_Contested(self, event: o.Contested) -> str:
        rolled, self.contesting = self.contesting, []
        return rolls.contest(event, rolled)

    def on_Rolled(self, event: o.Rolled) -> str:
        who = "The referee" if event.who == REFEREE else event.who
        is_one_die = event.working == f"[{event.total}]" and not isinstance(self.action, a.Roll)
        working = "" if is_one_die else f"{event.working} = "
        return f"{who} rolls {event.dice}: {working}{event.total}."

    def on_Damaged(self, event: o.Damaged) -> str:
        place, last, save = self.struck.pop(event.who, None), len(self.said) - 1, self.last_save
        if place is None and save and (save.who, save.cause) == (event.who, event.cause):
            place, self.last_save = last, None
        if place is not None and (place == last or self.saves_first):
            self.said[place].text = f"{self.said[place].text[:-1]}, {amounts(event)}."
            return ""
        run = [x for x in self.darts if (x.who, x.cause) == (event.who, event.cause)]
        self.darts = [*run, event] if isinstance(self.action, a.AbilityAction) else []
        if run:
            self.said.pop()
        return f"{event.who} takes {abilities.darts([*run, event])}{_from(event.cause)}."

    def on_Healed(self, event: o.Healed) -> str:
        creature = self.state.creatures.get(event.who)
        if creature and is_veiled(creature):
            return f"{event.who} is healed."
        if event.amount and not event.gained:
            cause = event.cause if self.of_kind(o.Used) else ""
            return f"{event.who} has no HP to regain{_from(cause)}."
        return f"{event.who} regains {event.gained} HP{_from(event.cause)}."

    def on_StateChanged(self, event: o.StateChanged) -> str:
        creature = self.state.creatures.get(event.who)
        if event.cause == o.VANISHED:
            verb = "vanish" if self.vanished[1:] else "vanishes"
            return f"{listed(self.vanished)} {verb}." if event.who == self.vanished[-1] else ""
        if event.state == "dead" and creature and creature.sheet.values.get("object"):
            return f"{event.who} is destroyed."
        verb = _STATES.get(event.state, f"is {event.state}")
        return f"{event.who} {verb}{in_brackets(event.cause)}."

    @cached_property
    def effects(self) -> EffectNarrator:
        return EffectNarrator(self.outcomes, self.state, self.action)

    def on_EffectAdded(self, event: o.EffectAdded) -> str:
        return self.effects.added(event, self.round)

    def on_EffectEnded(self, event: o.EffectEnded) -> str:
        text = self.effects.ended(event)
        if text and event.cause in ("used up", "attacked"):
            self.afterwards.append(text)
            return ""
        return text

    def on_Used(self, event: o.Used) -> str:
        named = getattr(self.action, "what", None), getattr(self.action, "actor", None)
        if event.how == "again" and named != (event.ability, event.who):
            event = replace(event, how="response", slot=0, spell=False)
        return abilities.use(event)

    def on_Drawn(self, event: o.Drawn) -> str:
        creature = self.state.creatures.get(event.who)
        pool = creature.kit.pools.get(event.pool) if creature else None
        own = [x for x in self.of_kind(o.Drawn) if x.who == event.who]
        if isinstance(self.action, a.SheetAction):
            return ""
        if event.amount > 0:
            is_last = event is [x for x in own if x.pool == event.pool and x.amount > 0][-1]
            if self.totals and is_last and creature and pool:
                self.afterwards += filter(None, [abilities.left_in(creature, pool)])
            return ""
        if pool and pool.recharge and not isinstance(self.action, a.Special):
            return f"{event.who}'s {event.pool} recharges."
        back = [x for x in own if x.amount < 0]
        if not isinstance(self.action, a.Special):
            back = [event]
        return abilities.regained(creature, back) if creature and event is back[-1] else ""

    def on_Granted(self, event: o.Granted) -> str:
        """Of several that join together, only for the first."""
        creature = self.state.creatures.get(event.who)
        told = isinstance(self.action, a.SheetAction) and event is self.of_kind(o.Granted)[0]
        block = getattr(self.action, "block", None)
        unapplied = block.unapplied if block and block.abilities else ()
        return abilities.outfit(event.who, creature.kit, unapplied) if told and creature else ""

    def on_Overridden(self, event: o.Overridden) -> str:
        text = f"Forced past: {event.objection}"
        is_told = self.of_kind(o.Used) and any(one.text == text for one in self.said)
        return "" if is_told else text

    def on_Remarked(self, event: o.Remarked) -> str:
        is_a_name = any(event.text.startswith(name) for name in self.state.creatures)
        return event.text if is_a_name else event.text[:1].upper() + event.text[1:]


SENTENCES = {
    method.__annotations__["event"]: method
    for name, method in vars(OutcomeNarrator).items()
    if name.startswith("on_")
}
# These only keep books, or the action's own words tell them. Any other untold kind fails a test.
SILENT = (
    o.Opened, o.OrderFixed, o.Scheduled, o.TurnSkipped, o.TurnLost, o.Profiled, o.Benched, o.Armed,
    o.Unarmed, o.Wielded, o.ArmourSet, o.Spent, o.Restored, o.Noted, o.HpSet, o.EffectUsed,
    o.WindowClosed,
)  # fmt: skip
