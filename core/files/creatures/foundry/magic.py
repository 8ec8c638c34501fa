"""An actor's classes, spells, slots and limited uses."""

from ....rules.abilities.library.slots import caster_slots
from ....rules.common.stats import ABILITIES
from ...nodes import Node
from ..figures import Calling, Figures, Uses, pact_slots, shared_slots, with_left
from .actors import Actor, Item

_DIVISORS = {"full": 1, "half": 2, "artificer": 2, "third": 3, "pact": 1}
# In 2014 these know their spells, and players seldom tick them as prepared.
_KNOWING = ("bard", "ranger", "sorcerer", "warlock", "fighter", "rogue")
_RESOURCES = ("primary", "secondary", "tertiary")


def calling(actor: Actor, item: Item) -> Calling:
    """A subclass may bring the casting. Old versions have only its name, on the class."""
    subclasses = actor.of("subclass")
    own = [s for s in subclasses if s.system["classIdentifier"].text == item.identifier]
    subclass = next(iter(own or (subclasses if len(actor.classes) == 1 else ())), None)
    castings = [holder.system["spellcasting"] for holder in (subclass, item) if holder]
    ways = [(c["progression"].text or c.text, c["ability"].text) for c in castings]
    way, ability = next(((w, a) for w, a in ways if w in _DIVISORS), ("", ""))
    return Calling(
        name_of(item),
        item.system["levels"].whole,
        name_of(subclass) if subclass else item.system["subclass"].text,
        (ability if ability in ABILITIES else actor.casting) if way else "",
        _DIVISORS.get(way, 0),
        rounds_up=way == "artificer",
        pact=way == "pact",
    )


def name_of(item: Item) -> str:
    """A translated item has its English name beside it."""
    return item.whole["flags.babele.originalName"].text or item.name


def slots(actor: Actor, figures: Figures) -> None:
    """Foundry stores what is left. An NPC's maximum follows from its level as a caster."""
    system = actor.system
    caster_level = (system["attributes.spell.level"] or system["details.spellLevel"]).whole
    most = shared_slots(figures.classes)
    if actor.is_npc and caster_level > 0:
        figures.caster_level = caster_level
        most = most if any(most) else caster_slots(caster_level)
    stored = [system[f"spells.spell{level}"] for level in range(1, 10)]
    most = [_most(node, count) for node, count in zip(stored, most, strict=True)]
    left = [_left(node, count) for node, count in zip(stored, most, strict=True)]
    figures.slots = with_left(most, left)
    pact, (level, count) = system["spells.pact"], pact_slots(figures.classes)
    level = level or min(pact["level"].whole or (caster_level + 1) // 2, 5)
    if (count := _most(pact, count)) > 0 and level > 0:
        figures.pact = level, max(min(_left(pact, count), count), 0), count


def _most(node: Node, usual: int) -> int:
    override = node["override"].number
    return (usual or node["max"].whole) if override is None else override


def _left(node: Node, most: int) -> int:
    return most if node["value"].number is None else node["value"].whole


def uses_of(actor: Actor, item: Item) -> Uses | None:
    uses = next((h["uses"] for h in (item.system, *item.activities) if h["uses.max"]), Node())
    if not (most := actor.sum(uses["max"].text)) or most.flat <= 0:
        return None
    left = most.flat - uses["spent"].whole if "spent" in uses else _left(uses, most.flat)
    periods = [uses["per"].text, *(way["period"].text for way in uses["recovery"])]
    return Uses(name_of(item), left, most.flat, "short-rest" if "sr" in periods else "long-rest")


def resources(actor: Actor) -> list[Uses]:
    """The sheet's three counters, which old versions use for ki and the like."""
    nodes = (actor.system[f"resources.{key}"] for key in _RESOURCES)
    return [
        Uses(
            n["label"].text,
            n["value"].whole,
            n["max"].whole,
            "short-rest" if n["sr"] else "long-rest",
        )
        for n in nodes
        if n["label"] and n["max"]
    ]


def spells(actor: Actor, figures: Figures) -> None:
    granted = _cast_by_features(actor)
    resting: list[str] = []
    for item in actor.of("spell"):
        system, name = item.system, name_of(item)
        mode = (system["method"] or system["preparation.mode"]).text
        uses, origin = uses_of(actor, item), item.whole["flags.dnd5e.cachedFor"].text
        if origin:  # a copy, kept for the feature or item that casts it
            if uses := granted.get(origin.rpartition(".")[2]):
                figures.innate.append(uses._replace(name=name))
        elif mode in ("innate", "atwill"):
            figures.innate.append(uses or Uses(name, 0, 0))
        else:
            figures.innate += [uses] if uses else []
            ready = system["prepared"] or system["preparation.prepared"] or not system["level"]
            is_kept = ready or actor.is_npc or mode not in ("prepared", "spell", "")
            (figures.spells if is_kept else resting).append(name)
    knows = all(c.name.lower() in _KNOWING for c in figures.classes if c.casting)
    levelled = {name_of(item) for item in actor.of("spell") if item.system["level"]}
    if knows or levelled.isdisjoint(figures.spells):
        figures.spells += resting
    figures.bonuses["spell-dc"] = actor.bonuses("spell DCs", "bonuses.spell.dc")
    figures.bonuses["spell-attack"] = actor.bonuses("attacks", "bonuses.rsak.attack")


def _cast_by_features(actor: Actor) -> dict[str, Uses]:
    """By the id of each activity that casts a spell with no slot: how often, and at what level.

    Of an NPC's only Spellcasting counts, since its other entries say in words what they cast.
    """
    found = {}
    for item in actor.of("feat"):
        if actor.is_npc and "spellcasting" not in item.name.lower():
            continue
        for activity in (one for one in item.activities if one["type"].text == "cast"):
            own = item._replace(system=activity if activity["uses.max"] else item.system)
            spends = activity["uses.max"] or activity["consumption.targets"]
            uses = uses_of(actor, own) if spends else Uses("", 0, 0)
            if uses:
                found[activity["_id"].text] = uses._replace(level=activity["spell.level"].number)
    return found
