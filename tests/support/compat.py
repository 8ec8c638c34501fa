"""Comparing today's results with those that a release gave."""

import msgspec

from fightlog.core import Action, Die


def holds(new, old):
    """Whether the new JSON has all that the old one had. It may have more keys."""
    return cut_to(old, new) == old


def cut_to(old, new):
    """The new JSON without the keys that the old one lacks."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: cut_to(old[key], value) for key, value in new.items() if key in old}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(cut_to, old, new))
    return new


def as_json(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def standing(status):
    """A status, as JSON, less what names the log or numbers its actions."""
    now = as_json(status)
    for combatant in now["combatants"]:
        combatant["effects"] = sorted(
            [e["name"], e["left"].split("part of")[0]] for e in combatant["effects"]
        )
    return {key: value for key, value in now.items() if key not in ("fight", "seal", "conflicts")}


def outcomes(fight):
    return [event for event in fight.events() if not isinstance(event, Action | Die)]
