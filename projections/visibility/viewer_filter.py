"""Deciding who is hidden at each moment, and whether anything is left of an action to show."""

from collections.abc import Iterable

from msgspec.structs import replace

from ...core.history.commits import Amendment, Objection, Stamp, entries_of
from ...core.history.entry import AutoPass, Entry, StoredConflict
from ...core.history.timeline import Timeline
from ...core.model import actions as a
from ...core.model import outcomes as o
from ...core.model.state import Creature, State
from ...core.model.values import REFEREE
from ...core.model.viewer import Viewer
from . import states
from .actions import declared, is_private
from .bands import SEEDED
from .outcomes import OutcomeFilter
from .secrets import Secrets

_UNSETTLED = "the referee has something to settle here"


class ViewerFilter:
    """A creature is hidden wherever it was secret, and everywhere if it is secret or absent `now`.

    Its figures are open only where it was a player character, and only if it still is one.
    `retired` are the undone and dropped actions, whose secret creatures a note may still name.
    """

    def __init__(self, viewer: Viewer, now: State, retired: Iterable[Entry]) -> None:
        everyone = {**now.gone, **now.creatures}
        self._own = viewer.character
        self._open = {name for name, c in everyone.items() if not c.secret or name == self._own}
        self._characters = {name for name in self._open if everyone[name].pc}
        struck_out = (x for entry in retired for x in entry.outcomes if isinstance(x, o.Profiled))
        self._hidden = {*everyone, *(x.who for x in struck_out if x.secret)} - self._open
        self._ever_secret: set[str] | None = None
        self._cast: list[tuple[str, bool, bool]] = []
        self._secrets = Secrets(self._hidden, (), ())
        self._names = Secrets(self._hidden, self._open, ())
        self._shown: dict[str, tuple[Creature, Creature]] = {}

    def state(self, state: State) -> State:
        return states.state(state, self.secrets_in(state), self._creature)

    def entry(self, entry: Entry, before: State, after: State) -> Entry | None:
        """None if nothing of it is for the players."""
        secrets = self.secrets_in(after)
        outcome_filter = OutcomeFilter(secrets, before, after)
        action, outcomes = declared(entry, secrets), outcome_filter.outcomes(entry.outcomes)
        auto_passes = tuple(
            AutoPass(one.kind, shown, outcome_filter.dice(one.dice, one.outcomes, shown))
            for one in entry.auto_passes
            if _is_news(shown := outcome_filter.outcomes(one.outcomes))
        )
        dice = outcome_filter.dice(entry.dice, entry.outcomes, outcomes)
        if isinstance(entry.action, a.New) and after.opened.seed is not None:
            outcomes += (o.Remarked(REFEREE, SEEDED),)
        if not (_is_news(outcomes) or _speaks_for_itself(action, entry, secrets)):
            if not auto_passes:
                return None
            action = action if isinstance(action, a.Next) else None
            outcomes = tuple(event for auto_pass in auto_passes for event in auto_pass.outcomes)
            dice, auto_passes = tuple(die for one in auto_passes for die in one.dice), ()
        # Why a foe's ability is impossible would tell what it has left.
        is_veiled = _is_a_foes_ability(entry.action, before, secrets)
        conflicts = tuple(
            StoredConflict(
                s.kind, (not is_veiled and secrets.prose(s.reason)) or _UNSETTLED, s.who, s.sides,
                accepted=s.accepted,
            )
            for s in entry.conflicts
            if s.who not in secrets.hidden and (action or s.kind != "impossible")
        )  # fmt: skip
        idle = entry.idle and (secrets.prose(entry.idle) or "it has nothing to do")
        return Entry(
            entry.number, action or a.Note(""), states.turn(entry.turn, secrets), False,  # type: ignore[arg-type]
            entry.revision, dice, outcomes, auto_passes, idle if action else "", conflicts,
        )  # fmt: skip

    def old_entry(self, entry: Entry, before: State, after: State) -> Entry | None:
        """A version that no longer stands. A note that was taken back stays taken back."""
        return None if isinstance(entry.action, a.Note) else self.entry(entry, before, after)

    def retired_entry(self, entry: Entry, timeline: Timeline) -> Entry | None:
        """One that is undone or dropped, and so has no place. Whoever was ever secret is hidden."""
        if self._ever_secret is None:
            outcomes = (x for c in timeline.commits for e in entries_of(c) for x in e.outcomes)
            self._ever_secret = {x.who for x in outcomes if isinstance(x, o.Profiled) and x.secret}
        state = timeline.state.fork()
        for name in self._ever_secret & state.creatures.keys():
            state.creatures[name] = replace(state[name], secret=True)
        state.gone = {n: c for n, c in state.gone.items() if n not in self._ever_secret}
        return self.old_entry(entry, state, state)

    def amendment(self, amendment: Amendment, versions: Iterable[Entry], state: State) -> Amendment:
        """Its terms and its reason are told only if all `versions` of its action are open."""
        secrets, versions = self.secrets_in(state), list(versions)
        how, number = amendment.how, amendment.number
        bare = Amendment(how, number, before=amendment.before, after=amendment.after)
        if not versions or any(
            is_private(entry, secrets)
            or isinstance(entry.action, a.Note)
            or declared(entry, secrets) is None
            for entry in versions
        ):
            return bare
        secret = amendment.secret or (how == "insert" and versions[-1].action.secret)
        bare = replace(bare, why=None if secret else secrets.prose(amendment.why))
        if amendment.action is None:
            return bare
        action = declared(replace(versions[-1], action=amendment.action), secrets)
        if isinstance(action, a.Deed) and not secrets.tells((amendment.faces, amendment.added)):
            bare = replace(bare, faces=amendment.faces)
        return replace(bare, action=action)

    def stamp(self, stamp: Stamp | None) -> Stamp | None:
        """Who and when, without the salt."""
        if stamp is None:
            return None
        return Stamp(stamp.time, user="" if self._names.tells(stamp.user) else stamp.user)

    def objection(self, objection: Objection, state: State) -> str:
        """A player may quote figures, as they know none that is hidden."""
        secrets, by = self.secrets_in(state), objection.stamp.user if objection.stamp else ""
        text = objection.text
        if by == self._own or (by in secrets.characters and not secrets.tells(text)):
            return text
        return secrets.prose(text) or "(not shown)"

    def secrets_in(self, state: State) -> Secrets:
        cast = [(c.name, c.secret, c.pc) for c in (*state.gone.values(), *state.creatures.values())]
        if cast != self._cast:
            seen = {name for name, secret, _ in cast if not secret or name == self._own}
            seen &= self._open
            characters = {name for name, _, pc in cast if pc} & seen & self._characters
            hidden = self._hidden | ({name for name, _, _ in cast} - seen)
            self._cast, self._secrets, self._shown = cast, Secrets(hidden, seen, characters), {}
        return self._secrets

    def _creature(self, creature: Creature) -> Creature:
        """The same object for as long as the creature stays the same."""
        known = self._shown.get(creature.name)
        if known is None or known[0] is not creature:
            known = self._shown[creature.name] = creature, states.creature(creature, self._secrets)
        return known[1]


def _is_a_foes_ability(action: a.Action, before: State, secrets: Secrets) -> bool:
    if not isinstance(action, a.AbilityAction) or action.actor in secrets.characters:
        return False
    actor = before.creatures.get(action.actor)
    return bool(actor and (actor.kit.abilities or actor.kit.pools))


def _speaks_for_itself(action: a.Action | None, entry: Entry, secrets: Secrets) -> bool:
    """Whether the declaration is worth a line even if nothing is seen to come of it."""
    if action is None or isinstance(action, a.Next):
        return False
    if isinstance(action, a.Set) and is_private(entry, secrets):
        return bool(action.at or action.side)
    if isinstance(action, a.Cast):
        return True
    return isinstance(action, a.Act) or not isinstance(action, a.Deed) or not entry.outcomes


def _is_news(outcomes: Iterable[o.Outcome]) -> bool:
    return not all(map(_keeps_books, outcomes))


def _keeps_books(event: o.Outcome) -> bool:
    match event:
        case o.Answered():
            return event.how != "declined"
        case o.Moved():
            return event.how in ("placed", "carried") and not event.distance
        case o.Tested():
            return event.kind in ("contest", "initiative")
    return isinstance(event, o.Spent | o.Drawn | o.Wielded | o.Scheduled | o.Overridden)
