"""People's text, and creatures in words, for the page."""

from ...core.words import printable
from ..standing import Combatant


def legible(text: str) -> str:
    """Lines stay lines; other control characters are written out."""
    return "\n".join(map(printable, text.split("\n")))


def figure(c: Combatant) -> str:
    if c.hp is None:
        return c.band
    return f"{c.hp}/{c.max_hp}" + (f" +{c.temp_hp}" if c.temp_hp else "")


def remarks(c: Combatant) -> list[str]:
    """Its state, conditions and gauges."""
    found = []
    if c.state == "dying" and (c.successes or c.failures):
        found.append(f"dying ({c.successes} made, {c.failures} failed)")
    elif c.state not in ("up", figure(c)):
        found.append(c.state)
    if c.state != "dead":
        found += dict.fromkeys(f"{e.name} ({e.left})" if e.left else e.name for e in c.effects)
    found += (f"{name.replace('_', ' ')} {value}" for name, value in c.gauges.items() if value)
    return [*found, "secret"] if c.secret else found
