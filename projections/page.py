"""One self-contained page that steps through a fight."""

from ..core.fight import Fight


def report(fight: Fight, *, players: bool = False) -> str:
    raise NotImplementedError
