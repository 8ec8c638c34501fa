"""The status of a fight, as lines for a terminal and as JSON."""

from collections.abc import Iterator
from typing import Any

import msgspec

from ..core.words import listed
from ..projections.standing import Combatant, Status
from .output import Styled, columns, joined, styled
from .results import conflict_lines

_BAR = 10
_BAND_FILL = {"unhurt": _BAR, "hurt": 7, "bloodied": 3}
_BAND_COLOUR = {"unhurt": "green", "hurt": "green", "bloodied": "yellow"}


def status_json(status: Status) -> dict[str, Any]:
    """A system's own figures stand beside the others."""
    data: dict[str, Any] = msgspec.to_builtins(status)
    for combatant in data["combatants"]:
        combatant.update(combatant.pop("gauges"))
    return data


def headline(status: Status) -> Styled:
    if status.ended:
        moment = f"ended in round {status.round}"
    elif not status.round:
        moment = "not started"
    else:
        moment = f"round {status.round}" + (f", {status.turn}'s turn" if status.turn else "")
    return styled(f"{status.fight} ({status.rules}): {moment}", bold=True)


def creature_lines(status: Status) -> list[Styled]:
    """One for each slot of the round, then one for each creature that has none."""
    by_name = {c.name: c for c in status.combatants}
    seated = set(status.order)
    rows = [_row(by_name[name], place == status.slot) for place, name in enumerate(status.order)]
    rows += [_row(c, c.name == status.turn) for c in status.combatants if c.name not in seated]
    return columns(rows, " > " + " >")


def tracker_lines(status: Status, fixes: bool = True) -> Iterator[str]:
    yield headline(status)
    yield from creature_lines(status)
    if not status.combatants:
        yield "Nobody is here yet: `add NAME --hp N` brings someone in."
    if status.waiting:
        yield styled(f"{listed(status.waiting)} may react: `react NAME` or `pass`.", fg="cyan")
    yield from conflict_lines(status.conflicts, fixes)


def _row(c: Combatant, acting: bool) -> list[str]:
    if c.hp is None or not c.max_hp:
        filled, figure = _BAND_FILL.get(c.band, 0), c.band
    else:
        filled = max(-(-c.hp * _BAR // c.max_hp), 0)
        figure = f"{c.hp}/{c.max_hp}" + (f"+{c.temp_hp}" if c.temp_hp else "")
    bar = joined(
        styled("#" * filled, fg=_BAND_COLOUR.get(c.band)), styled("." * (_BAR - filled), dim=True)
    )
    return [
        ">" if acting else " ",
        "" if c.initiative is None else str(c.initiative),
        styled(c.name, bold=acting, dim=c.state == "dead"),
        bar,
        figure,
        "" if c.ac is None else f"AC {c.ac}",
        "" if c.at is None else f"@{c.at[0]},{c.at[1]}",
        ", ".join(_remarks(c)),
    ]


def _remarks(c: Combatant) -> Iterator[str]:
    if c.state == "dying" and (c.successes or c.failures):
        yield f"dying ({c.successes} made, {c.failures} failed)"
    elif c.state != "up" and c.state != (c.band if c.hp is None else ""):
        yield c.state
    if c.state != "dead":
        yield from dict.fromkeys(f"{e.name} ({e.left})" if e.left else e.name for e in c.effects)
    yield from (f"{name.replace('_', ' ')} {value}" for name, value in c.gauges.items() if value)
    if c.secret:
        yield "secret"
