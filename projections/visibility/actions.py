"""What was declared, as the players may read it."""

from msgspec.structs import replace

from ...core.history.entry import Entry
from ...core.model import actions as a
from ...core.model.outcomes import Answered, Profiled
from .secrets import Secrets


def declared(entry: Entry, secrets: Secrets) -> a.Action | None:
    """None if the declaration cannot be shown; some of its outcomes still may be."""
    action = entry.action
    if isinstance(action, a.New):
        return a.New(action.name, action.rules, action.options)
    if isinstance(action, a.Define):
        return None
    if isinstance(action, a.Note) and (action.secret or not secrets.prose(action.text)):
        return None
    if isinstance(action, a.Pass):
        if not secrets.among(x.who for x in entry.outcomes if isinstance(x, Answered)):
            return None
    shown = _without_figures(entry, secrets) if is_private(entry, secrets) else action
    if shown is None:
        return None
    if action.secret:
        shown = replace(shown, why=None, secret=None)
    shown = _without_strangers(_without_definitions(shown, secrets), secrets)
    named = {a.author(shown), *a.targets(shown)} - {None}
    if isinstance(shown, a.Targeted) and not shown.targets:
        return None
    if not isinstance(shown, a.Add) and not all(name in secrets.seen for name in named):
        return None
    return None if secrets.tells(shown) else shown


def is_private(entry: Entry, secrets: Secrets) -> bool:
    """Whether its options hold figures that the players do not have."""
    action, characters = entry.action, secrets.characters
    if isinstance(action, a.Add):
        joined = _joined(entry)
        return not joined or not all(name in characters for name in joined)
    if isinstance(action, a.Set | a.Arm):
        return action.name not in characters
    if isinstance(action, a.Effect):
        return not all(name in characters for name in secrets.among(action.targets))
    if isinstance(action, a.Heal):
        return not any(name in characters for name in (action.by, *action.targets))
    return isinstance(action, a.New)


def _joined(entry: Entry) -> list[str]:
    return [outcome.who for outcome in entry.outcomes if isinstance(outcome, Profiled)]


def _without_figures(entry: Entry, secrets: Secrets) -> a.Action | None:
    match action := entry.action:
        case a.Add():
            names = secrets.among(_joined(entry))
            return a.Add(",".join(names)) if names else None
        case a.Set():
            return a.Set(action.name, side=action.side, at=action.at)
        case a.Effect():
            return a.Effect(
                action.targets, action.name, rounds=action.rounds, by=action.by, cost=action.cost,
                concentration=action.concentration, save=action.save, dc=action.dc,
                save_ends=action.save_ends,
                why=action.why if action.by in secrets.characters else None,
            )  # fmt: skip
        case a.Heal():
            return a.Heal(action.targets, "", action.temp, by=action.by, cost=action.cost)
    return None


def _without_definitions(action: a.Action, secrets: Secrets) -> a.Action:
    if isinstance(action, a.SheetAction):
        return replace(action, abilities=(), **{"block": None} if type(action) is a.Add else {})
    if not isinstance(action, a.AbilityAction):
        return action
    if action.actor not in secrets.characters:
        action = replace(action, slot=None, dc=None, damage=None, amount=None)
    action = replace(action, abilities=(), form=None)
    return replace(action, definition=None) if isinstance(action, a.Cast) else action


def _without_strangers(action: a.Action, secrets: Secrets) -> a.Action:
    among = secrets.among
    action = replace(
        action, why=secrets.prose(action.why), label=secrets.prose(action.label),
        adv_for=among(action.adv_for), dis_for=among(action.dis_for),
    )  # fmt: skip
    match action:
        case a.Targeted() | a.Cast() | a.Act():
            return replace(action, targets=among(action.targets))
        case a.Start():
            return replace(action, order=among(action.order), surprised=among(action.surprised))
        case a.Move():
            return replace(action, leaving=among(action.leaving))
    return action
