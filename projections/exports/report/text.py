"""People's text, and creatures in words, for the page."""

from ....core.text.escaping import printable
from ...tracking.status import Combatant


def legible(text: str) -> str:
    """Lines stay lines; other control characters are written out."""
    return "\n".join(map(printable, text.split("\n")))


def figure(c: Combatant) -> str:
    if c.hp is None:
        return c.band
    return f"{c.hp}/{c.max_hp}" + (f" +{c.temp_hp}" if c.temp_hp else "")
