"""Odds for the players, who get them only where no hidden figure goes into them."""

from collections.abc import Sequence

from msgspec.structs import replace

from ...core.app.fight import Fight
from ...core.engine.requests import Ref
from ...core.errors import Refusal
from ...core.history.entry import Entry
from ...core.model import actions as a
from ...core.model.conditions import Condition
from ...core.model.outcomes import Outcome
from ...core.model.state import Creature, State
from ..view import View
from ..visibility import states
from ..visibility.actions import declared
from ..visibility.secrets import Secrets
from .chances import Trial
from .odds import Odds, weigh
from .questions import is_response, proposed, recorded

_ONLY_THE_KNOWN = "Worked out from what the players know."


def open_odds(fight: Fight, action: a.Action | Ref, view: View, all_attacks: bool) -> Odds:
    with fight._reading() as timeline:
        if not isinstance(action, a.Action):
            trial = recorded(timeline, view.number_of(action))
            entries = timeline.entries[timeline.track.places[trial.number] :]
            return weigh_openly(trial, view, entries, timeline.track.outcomes(trial.number))
        known = _known(timeline.state, view)
        trial = proposed(timeline, known, action, view.number_of, all_attacks)
        if _is_among_characters(trial, _secrets(timeline.state, view)) and is_response(trial):
            raise _refusal()
        return weigh_openly(replace(trial, state=timeline.state), view)


def weigh_openly(
    trial: Trial, view: View, entries: Sequence[Entry] = (), outcomes: list[Outcome] | None = None
) -> Odds:
    """The rules run on what the players know, so not even a refusal depends on a secret.

    `entries` begin with the action's own, if it has one.
    """
    secrets = _secrets(trial.state, view)
    if not _is_among_characters(trial, secrets) or (entries and not _is_open(entries[0], secrets)):
        raise _refusal()
    known = replace(trial, state=_known(trial.state, view))
    whole = replace(trial, state=_known(trial.state, view, workings=True))
    try:
        found = weigh(known, outcomes)
        depends = whole.state.borne != known.state.borne and weigh(whole, outcomes) != found
    except Refusal as other:
        raise (other if view.may_read(f"{other.reason} {other.hint}") else _refusal()) from None
    if depends or secrets.tells(found) or {t.name for t in found.targets} - {*secrets.characters}:
        raise _refusal()
    return replace(found, notes=(*filter(view.may_read, found.notes), _ONLY_THE_KNOWN))


def _refusal() -> Refusal:
    return Refusal("A hidden figure may go into those odds.", "The referee can give them.")


def _secrets(state: State, view: View) -> Secrets:
    assert view.hiding
    return view.hiding.secrets_in(state)


def _is_among_characters(trial: Trial, secrets: Secrets) -> bool:
    named = {*trial.actors, *a.targets(trial.action), *(r.actor for r in trial.responses.values())}
    plays = isinstance(trial.action, a.Deed | a.Targeted | a.Roll)
    return plays and named <= {*secrets.characters}


def _is_open(entry: Entry, secrets: Secrets) -> bool:
    """Whether the players may read all of the declaration that bears on its dice."""

    def figures(action: a.Action) -> a.Action:
        if isinstance(action, a.AbilityAction):
            action = replace(action, abilities=(), form=None)
        if isinstance(action, a.Cast):
            action = replace(action, definition=None)
        return replace(action, why=None, label=None, secret=None)

    shown = declared(entry, secrets)
    return shown is not None and figures(shown) == figures(entry.action)


def _known(state: State, view: View, workings: bool = False) -> State:
    """The characters whole, the others as the players see them, and nobody who is hidden.

    A foe's ability on a character is known by name. With `workings` it keeps what it does.
    """
    assert view.hiding
    shown, secrets = view.hiding.state(state), _secrets(state, view)

    def is_foreign(effect: Condition) -> bool:
        return bool(effect.origin and effect.origin.owner not in secrets.characters)

    def character(whole: Creature) -> Creature:
        effects = tuple(
            states.effect(whole.name, e, secrets) if is_foreign(e) and not workings else e
            for e in whole.effects
            if not is_foreign(e) or states.is_told(e, secrets)
        )
        return replace(whole, effects=effects)

    creatures = {
        name: character(state[name]) if name in secrets.characters else veiled
        for name, veiled in shown.creatures.items()
    }
    borne = tuple((c.name, effect) for c in creatures.values() for effect in c.effects)
    return replace(
        state, creatures=creatures, borne=borne, gone=shown.gone, slots=shown.slots,
        current=shown.current, turn=shown.turn, acting=shown.acting, windows=shown.windows,
    )  # fmt: skip
