"""Abilities, slots and uses in words."""

from collections.abc import Iterable

from ...core.language.printer import quoted
from ...core.model import outcomes as o
from ...core.model.kit import Kit, Pool
from ...core.model.state import Creature
from ...core.text.phrasing import counted, listed, ordinal
from .phrases import in_brackets

_MOST_NAMED = 6
_LONGEST_LEFT = 100


def use(event: o.Used) -> str:
    who, name, targets = event.who, event.ability, listed(event.targets, most=20)
    if event.how == "holds":
        return f"{who}'s {name} holds {targets}."
    if event.how == "unasked":
        return f"{who}'s {name} takes effect."
    verb = "goes on with" if event.how == "again" else "casts" if event.spell else "uses"
    level = f"{ordinal(event.slot)} level" if event.slot and event.how != "again" else ""
    text = f"{who} {verb} {name}{in_brackets(', '.join(filter(None, (event.choice, level))))}"
    if event.caught:
        text += f", catching {targets or 'nobody'}"
    elif targets:
        text += f" on {targets}"
    text += " in response." if event.how == "response" else "."
    return f"{text} Left to the referee: {'; '.join(event.left)}." if event.left else text


def _named(pool: str, count: int) -> str:
    return f"legendary action{'s' * (count != 1)}" if pool == "legendary" else pool


def left_in(creature: Creature, pool: Pool) -> str:
    left = pool.most - creature.drawn.get(pool.name, 0)
    if pool.recharge:
        return "" if left else f"{creature.name}'s {pool.name} must recharge."
    if pool.slot_level:
        kind = f"{ordinal(pool.slot_level)}-level {'pact ' * (pool.back == 'short-rest')}slot"
        return f"{creature.name} has {counted(left, kind) if left else f'no {kind}'} left."
    return f"{creature.name} has {left} of {pool.most} {_named(pool.name, pool.most)} left."


def regained(who: str, draws: Iterable[o.Drawn]) -> str:
    """All that came back to one creature."""
    slots, uses = 0, []
    for draw in draws:
        if Pool(draw.pool, 0).slot_level:
            slots -= draw.amount
        else:
            uses.append(f"{-draw.amount} {_named(draw.pool, -draw.amount)}")
    return f"{who} regains {listed([*[counted(slots, 'slot')] * bool(slots), *uses])}."


def outfit(who: str, kit: Kit, unapplied: Iterable[str] = ()) -> str:
    """What its abilities come from, and what of them is not applied."""
    abilities = kit.abilities.values()
    roots = [x.name for x in abilities if x.kind in ("class", "subclass", "race")]
    others = [x.name for x in abilities if x.kind in ("feature", "item")]
    if roots:
        features = f", with {counted(len(others), 'feature')}" if others else ""
        text = f"Abilities: {listed(roots)}{features}."
    else:
        text = f"Abilities: {listed(others, most=_MOST_NAMED)}." if others else ""
    left = {x.name: "; ".join(x.left) for x in abilities if x.left}
    told = ", ".join(f"{name} ({parts})" for name, parts in left.items())
    if len(told) > _LONGEST_LEFT:
        told = f"some of {listed(left, most=20)}; `sheet {quoted(who)}` says what"
    if everything := "; ".join(filter(None, (*unapplied, told))):
        text += f" Left to the referee: {everything}."
    return text.strip()
