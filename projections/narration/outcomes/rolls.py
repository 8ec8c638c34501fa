"""Attacks, saves and checks in words."""

from ....core.model import outcomes as o
from ..phrases import sum_of

_HITS = {"hit": "hits", "crit": "critically hits", "miss": "misses"}
_CONTESTS = {
    "grapple": ("wins the grapple with", "fails to grapple"),
    "shove": ("shoves", "fails to shove"),
    "escape": ("escapes from", "fails to escape from"),
    "climb": ("climbs onto", "fails to climb onto"),
}


def attack(event: o.Attacked) -> str:
    weapon = "an unarmed strike" if event.weapon == "unarmed" else event.weapon
    text = f"{event.who} {_HITS[event.verdict]} {event.target or 'the spot'} with {weapon}"
    if event.how == "confirm":
        text = f"The confirming roll {_HITS[event.verdict]}"
    elif event.how:
        text += f" ({'as cover' if event.how == 'cover' else event.how})"
    figures = sum_of(event.roll) if event.roll else "no roll"
    if event.needs is not None:
        figures += f", needs {event.needs} against AC {event.ac}"
    elif event.ac is not None and event.roll:
        figures += f" vs AC {event.ac}"
    remark = f" ({event.remark})" if event.remark not in ("", "a natural 20") else ""
    return f"{text}: {figures}{remark}."


def figures_of(event: o.Tested) -> str:
    return sum_of(event.roll) if event.roll else event.remark


def save_or_check(event: o.Tested, with_cause: bool) -> str:
    what = event.what
    if len(what) == 3 or event.kind == "check":
        what = what.title().replace("-Of-", " of ").replace("-", " ")
    name = {"concentration": "concentration save", "death-save": "death save"}.get(event.kind)
    name = name or f"{what} {event.kind}".strip()
    name = f"{'an' if name[0].lower() in 'aeiou' else 'a'} {name}"
    if event.cause and with_cause:
        name += f" against {event.cause}"
    verb = "rolls" if event.passed is None else "makes" if event.passed else "fails"
    against = f" vs DC {event.dc}" if event.dc is not None and event.roll else ""
    if event.roll and event.remark and not event.remark.startswith("a natural"):
        against += f", by {event.remark}"
    return f"{event.who} {verb} {name}: {figures_of(event)}{against}."


def contest(event: o.Contested, rolls: list[o.Tested]) -> str:
    totals = [roll.roll.total for roll in rolls if roll.roll]
    tie = ", a tie" if len(totals) == 2 and totals[0] == totals[1] else ""
    figures = " against ".join(map(figures_of, rolls)) + tie
    verb = _CONTESTS.get(event.kind, ("beats", "fails to beat"))[not event.won]
    return f"{event.who} {verb} {event.target}{f': {figures}' if figures else ''}."
