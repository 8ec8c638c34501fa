"""The status of a fight, as lines for a terminal."""

from collections.abc import Iterator

from ...core.text.phrasing import listed
from ...projections.tracking.status import Combatant, Status, remarks
from .output import Styled, columns, joined, styled, width, wrapped
from .results import conflict_lines

_BAR = 10
_MOST_CONTESTS = 6
_BAND_FILL = {"unhurt": _BAR, "hurt": 7, "bloodied": 3}
_BAND_COLOUR = {"unhurt": "green", "hurt": "green", "bloodied": "yellow"}


def headline_text(status: Status) -> str:
    if status.ended:
        moment = f"ended in round {status.round}"
    elif not status.round:
        moment = "not started"
    else:
        moment = f"round {status.round}" + (f", {status.turn}'s turn" if status.turn else "")
    return f"{status.fight} ({status.rules}): {moment}"


def seats(status: Status) -> list[tuple[Combatant, bool]]:
    """Each slot of the round, then each creature that has none; and whether it is acting."""
    by_name = {c.name: c for c in status.combatants}
    seated = set(status.order)
    found = [(by_name[name], place == status.slot) for place, name in enumerate(status.order)]
    for c in status.combatants:
        if c.name not in seated:
            acting = c.name == status.turn
            found.insert(_old_place(found, c) if acting else len(found), (c, acting))
    return found


def _old_place(found: list[tuple[Combatant, bool]], fallen: Combatant) -> int:
    """One who dies in its own turn stays in line, so that it is plain who comes next."""
    return sum(
        c.state != "dead" and (c.initiative or 0) >= (fallen.initiative or 0) for c, _ in found
    )


def tracker_lines(status: Status, fixes: bool = True) -> Iterator[str]:
    yield styled(headline_text(status), bold=True)
    rows = [row(c, acting, c.name) for c, acting in seats(status)]
    heads = columns([cells[:-1] for cells in rows], " >  >")
    pad = max(map(width, heads), default=0) + 2
    for head, cells, (c, _) in zip(heads, rows, seats(status), strict=True):
        # Hit dice are spent between fights.
        dice = c.gauges.get("hit_dice") if status.ended or not status.round else None
        aside = ", ".join(filter(None, (cells[-1], (dice and f"hit dice {dice}") or "")))
        yield from wrapped(joined(head, " " * (pad - width(head))), aside)
    if not status.combatants:
        yield "Nobody is here yet: `add NAME --hp N` brings someone in."
    if status.waiting:
        yield styled(f"{listed(status.waiting)} may react: `react NAME` or `pass`.", fg="cyan")
    yield from conflict_lines(status.conflicts, fixes)
    for contest in status.contests[:_MOST_CONTESTS]:
        number, by = contest.action, f" by {contest.by}" if contest.by else ""
        yield from wrapped(
            styled(f"Contest of {number}{by}: ", fg="yellow", bold=True), contest.text
        )
        if fixes:
            ways = f"amend {number} ...  |  drop {number}  |  accept {number} --why ..."
            yield from wrapped("  answer it with: ", ways)
    if len(status.contests) > _MOST_CONTESTS:
        yield f"and {len(status.contests) - _MOST_CONTESTS:,} more contests; --json lists them all"


def bar(c: Combatant, length: int = _BAR) -> Styled:
    """Full only when unhurt, and empty only at 0 HP."""
    if c.hp is None or not c.max_hp:
        filled = -(-_BAND_FILL.get(c.band, 0) * length // _BAR)
    else:
        filled = min(max(-(-c.hp * length // c.max_hp), 0), length - (c.hp < c.max_hp))
    return joined(
        styled("#" * filled, fg=_BAND_COLOUR.get(c.band)), styled("." * (length - filled), dim=True)
    )


def figure(c: Combatant) -> str:
    if c.hp is None or not c.max_hp:
        return c.band
    return f"{c.hp}/{c.max_hp}" + (f"+{c.temp_hp}" if c.temp_hp else "")


def row(c: Combatant, acting: bool, name: str) -> list[str]:
    return [
        ">" if acting else " ",
        "" if c.initiative is None else str(c.initiative),
        styled(name, bold=acting, dim=c.state == "dead"),
        bar(c),
        figure(c),
        "" if c.ac is None else f"AC {c.ac}",
        "" if c.at is None else f"@{c.at[0]},{c.at[1]}",
        ", ".join((*remarks(c), *resources(c))),
    ]


def resources(c: Combatant, brief: bool = False) -> Iterator[str]:
    """Its concentration, slots and uses. In `brief`, a pool goes by the last word of its name."""
    if c.state == "dead":
        return
    # An effect put on by hand says for itself who concentrates.
    if c.concentration and (c.slots != () or c.uses):
        yield f"conc. {c.concentration}" if brief else f"concentrating on {c.concentration}"
    if c.slots:
        yield f"slots {'/'.join(map(str, c.slots))}"
    endings = [name.removesuffix("-points").rpartition("-")[2] for name in c.uses or ()]
    for (name, left), ending in zip((c.uses or {}).items(), endings, strict=True):
        yield f"{ending if brief and endings.count(ending) == 1 else name} {left}"
