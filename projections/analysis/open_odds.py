"""Odds for the players, who get them only where no hidden figure goes into them."""

from msgspec.structs import replace

from ...core.app.fight import Fight
from ...core.engine.requests import Ref
from ...core.errors import Refusal
from ...core.history.entry import Entry
from ...core.model import actions as a
from ...core.model.outcomes import Outcome
from ...core.model.state import State
from ..view import View
from ..visibility.actions import declared
from .chances import Trial
from .odds import Odds, proposed, recorded, weigh


def open_odds(fight: Fight, action: a.Action | Ref, view: View) -> Odds:
    with fight._reading() as timeline:
        if isinstance(action, a.Action):
            known = _known(timeline.state, view)
            return weigh_openly(proposed(timeline, known, action, view.number_of), view)
        trial = recorded(timeline, view.number_of(action))
        entry = timeline.track[trial.number]
        return weigh_openly(trial, view, entry, timeline.track.outcomes(entry.number))


def weigh_openly(
    trial: Trial, view: View, entry: Entry | None = None, outcomes: list[Outcome] | None = None
) -> Odds:
    """The rules run on what the players know, so not even a refusal depends on a secret."""
    assert view.hiding
    secrets, action = view.hiding.secrets_in(trial.state), trial.action
    refusal = Refusal("A hidden figure goes into those odds.", "The referee can give them.")
    named = {a.author(action), *a.targets(action), *(r.actor for r in trial.responses.values())} - {
        None
    }
    plain = replace(action, why=None, label=None, secret=None)
    shown = declared(entry, secrets) if entry else action
    if (
        not isinstance(action, a.Deed | a.Targeted | a.Roll)
        or not named <= {*secrets.characters}
        or not shown
        or replace(shown, why=None, label=None, secret=None) != plain
    ):
        raise refusal
    try:
        found = weigh(replace(trial, state=_known(trial.state, view)), outcomes)
    except Refusal as other:
        raise (other if view.may_read(f"{other.reason} {other.hint}") else refusal) from None
    if secrets.tells(found) or any(t.name not in secrets.characters for t in found.targets):
        raise refusal
    return replace(found, notes=tuple(filter(view.may_read, found.notes)))


def _known(state: State, view: View) -> State:
    """The characters whole, the others as the players see them, and nobody who is hidden."""
    assert view.hiding
    shown, characters = view.hiding.state(state), view.hiding.secrets_in(state).characters
    creatures = {n: state[n] if n in characters else c for n, c in shown.creatures.items()}
    borne = tuple((c.name, effect) for c in creatures.values() for effect in c.effects)
    return replace(
        state, creatures=creatures, borne=borne, gone=shown.gone, slots=shown.slots,
        current=shown.current, turn=shown.turn, acting=shown.acting, windows=shown.windows,
    )  # fmt: skip
