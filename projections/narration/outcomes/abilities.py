"""Abilities, slots and uses in words."""

from collections.abc import Iterable, Sequence

from ....core.language.printer import quoted
from ....core.model import outcomes as o
from ....core.model.kit import Kit, Pool
from ....core.model.state import Creature
from ....core.text.phrasing import counted, listed, ordinal
from ..phrases import amounts, in_brackets

_MOST_NAMED = 12
# Choices that only say that nothing was chosen.
_USUAL = ("any", "calm", "creature", "heal", "hurl")
_LONGEST_LEFT = 100


def use(event: o.Used) -> str:
    who, name, targets = event.who, event.ability, listed(event.targets, most=20)
    if event.how == "holds":
        return f"{who}'s {name} holds {targets}."
    if event.how == "unasked":
        return f"{who}'s {name} takes effect."
    verb = "goes on with" if event.how == "again" else "casts" if event.spell else "uses"
    level = f"{ordinal(event.slot)} level" if event.slot and event.how != "again" else ""
    choice = "" if event.choice in _USUAL else event.choice
    text = f"{who} {verb} {name}{in_brackets(', '.join(filter(None, (choice, level))))}"
    if event.caught:
        text += f", catching {targets or 'nobody'}"
    elif targets:
        text += f" on {targets}"
    text += " in response." if event.how == "response" else "."
    return f"{text} Left to the referee: {'; '.join(event.left)}." if event.left else text


def darts(hits: Sequence[o.Damaged]) -> str:
    """`4, 5 and 2 force`."""
    told = [amounts(hit) for hit in hits]
    if not any(hit.amount for hit in hits):
        return told[0]
    kinds = {text.partition(" ")[2] for text in told}
    if len(kinds) == 1 and all(len(hit.parts) == 1 and hit.amount for hit in hits):
        return f"{listed((str(hit.amount) for hit in hits), most=99)} {kinds.pop()}"
    return ", then ".join(told)


def _so_many(creature: Creature, pool: str, count: int) -> str:
    """`2 uses of rage`, `4 ki points`, or for a plain counter `17 arrows`."""
    ability, number = creature.kit.abilities.get(pool), f"{count or 'no'}"
    if pool == "legendary":
        return f"{number} legendary action{'s' * (count != 1)}"
    if pool == "ki" or pool.endswith("-points") or (ability and ability.price != 1):
        return f"{number} {pool.removesuffix('-points')} point{'s' * (count != 1)}"
    return f"{number} use{'s' * (count != 1)} of {pool}" if ability else f"{number} {pool}"


def left_in(creature: Creature, pool: Pool) -> str:
    left = pool.most - creature.drawn.get(pool.name, 0)
    if pool.recharge:
        return "" if left else f"{creature.name}'s {pool.name} must recharge."
    if pool.slot_level:
        kind = f"{ordinal(pool.slot_level)}-level {'pact ' * (pool.back == 'short-rest')}slot"
        return f"{creature.name} has {counted(left, kind) if left else f'no {kind}'} left."
    return f"{creature.name} has {_so_many(creature, pool.name, left)} left."


def regained(creature: Creature, draws: Iterable[o.Drawn]) -> str:
    """All that came back to one creature."""
    slots, uses = 0, []
    for draw in draws:
        if Pool(draw.pool, 0).slot_level:
            slots -= draw.amount
        else:
            uses.append(_so_many(creature, draw.pool, -draw.amount))
    return f"{creature.name} regains {listed([*[counted(slots, 'slot')] * bool(slots), *uses])}."


def outfit(who: str, kit: Kit, unapplied: Iterable[str] = ()) -> str:
    """What its abilities come from, and what of them is not applied."""
    abilities = kit.abilities.values()
    roots = [x.name for x in abilities if x.kind in ("class", "subclass", "race")]
    others = [x.name for x in abilities if x.kind in ("feature", "item")]
    if roots:
        features = f", with {counted(len(others), 'feature')}" if others else ""
        text = f"Abilities: {listed(roots)}{features}."
    else:
        legendary = [x.name for x in abilities if x.cost == "legendary"]
        others = [name for name in others if name not in ("legendary", *legendary)]
        text = f"Abilities: {listed(others, most=_MOST_NAMED)}." if others else ""
        text += f" Legendary actions: {listed(legendary)}." if legendary else ""
    left = {x.name: "; ".join(x.left) for x in abilities if x.left}
    told = ", ".join(f"{name} ({parts})" for name, parts in left.items())
    if len(told) > _LONGEST_LEFT:
        told = f"some of {listed(left, most=20)}; `sheet {quoted(who)}` says what"
    unapplied = (part for part in unapplied if not any(own in part for own in left.values()))
    if everything := "; ".join(filter(None, (*unapplied, told))):
        text += f" Left to the referee: {everything}."
    return text.strip()
