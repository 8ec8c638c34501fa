"""Who made a commit and when, in words."""

import time

from ...core.history.commits import Stamp
from ...core.model.values import REFEREE
from ...core.text.phrasing import counted

_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60))
# The years 1970 to 9999. A time outside them was not read from a clock.
_TIMES = range(253_402_300_800)


def user_of(stamp: Stamp | None) -> str | None:
    return (stamp.user or None) if stamp else None


def time_of(stamp: Stamp | None) -> str | None:
    """In ISO 8601, at UTC."""
    if stamp is None or stamp.time is None or stamp.time not in _TIMES:
        return None
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(stamp.time))


def duration(seconds: int) -> str:
    unit, size = next((pair for pair in _UNITS if seconds >= 2 * pair[1]), ("second", 1))
    return counted(seconds // size, unit)


def byline(stamp: Stamp | None, since: Stamp | None = None) -> str:
    """Such as `by the referee, 41 minutes later`. Less than a minute goes unsaid."""
    parts = []
    if user := user_of(stamp):
        parts.append(f"by {'the referee' if user == REFEREE else user}")
    if stamp and since and stamp.time is not None and since.time is not None:
        passed = stamp.time - since.time
        if not 0 <= passed < 60:
            when = "later" if passed > 0 else "earlier by the clock"
            parts.append(f"{duration(abs(passed))} {when}")
    return ", ".join(parts)
