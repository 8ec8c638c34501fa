"""Giving a creature the abilities, slots and uses that its sheet names."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from ....errors import Refusal
from ....model.actions import AbilityAction, Add, Define
from ....model.definitions import Ability, Enchantment
from ....model.kit import PACT, SLOT, Pool, kit_of
from ....model.outcomes import Defined, Drawn, Gauged, Granted, Profiled
from ....model.state import Creature
from ...common.weapons import from_table, give, needs_hand
from ...context import RuleContext
from ...systems.dnd5e.creature.sheet import sheet_of
from ..interpreter.formulas import number
from ..interpreter.modifiers import trait_scope
from ..library.sheets import keys_for
from ..library.slots import caster_slots, pact_magic

_DIVISORS = {"full": 1, "half": 2, "third": 3}


def define(ctx: RuleContext, action: Define) -> None:
    if not (action.abilities or action.monsters):
        raise Refusal(
            f"{action.file} defines nothing.", "Start a table with [spell.NAME], for one."
        )
    ctx.emit(Defined(action.abilities, action.monsters, homebrew=True))
    for creature in list(ctx.state.creatures.values()):
        if any(ability.key in creature.kit.abilities for ability in action.abilities):
            _grant(ctx, creature.name, creature.kit.own, creature.kit.dormant)


def outfit(ctx: RuleContext, who: str, changed: Mapping[str, Any]) -> None:
    state, action, kit = ctx.state, ctx.action, ctx.state[who].kit
    brought = getattr(action, "abilities", ())
    if new := tuple(
        a for a in brought if a.key not in state.homebrew and state.library.get(a.key) != a
    ):
        ctx.emit(Defined(new))
    block = action.block if isinstance(action, Add) else None
    _grant(ctx, who, block.abilities if block else kit.own, kit.dormant)
    sheet = sheet_of(state[who])
    if sheet.classes and not sheet.hit_dice and {"class", "level"} & changed.keys():
        ctx.emit(Gauged(who, "hit_dice", sheet.total_level))
    given = [_split(entry) for entry in changed.get("uses") or ()]
    slots = {p.slot_level: p.name for p in state[who].kit.pools.values()}
    given += [
        (slots.get(n, ""), *_split(f"={e}")[1:])
        for n, e in enumerate(changed.get("slots") or (), 1)
    ]
    for name, left, most in given:
        if pool := state[who].kit.pools.get(name):
            if most is not None and left > most:
                raise Refusal(f"{left}/{most} is more than all.", "Write LEFT/MAXIMUM.")
            if change := pool.most - left - state[who].drawn.get(name, 0):
                ctx.emit(Drawn(who, name, change))


def wake(ctx: RuleContext, action: AbilityAction) -> None:
    """A monster without its traits can declare its abilities, and none applies unasked."""
    if action.abilities and not ctx.state[action.actor].kit.own:
        _grant(ctx, action.actor, action.abilities, dormant=True)


def _grant(ctx: RuleContext, who: str, own: tuple[Ability, ...], dormant: bool) -> None:
    before, library = ctx.state[who], ctx.state.library
    keys = tuple(dict.fromkeys(keys_for(before.sheet.values, library.get)))
    if missing := next((key for key in keys if key not in library), None):
        raise Refusal(f"{missing.rpartition(':')[2]} is not defined.", "`define FILE` records it.")
    kit = kit_of([library[key] for key in keys], own, (), dormant)
    new = [a for key, a in kit.abilities.items() if key not in before.kit.abilities]
    _raise_sheet(ctx, before, new)
    # Formulas for uses read the creature as it is about to be.
    trial = ctx.rehearsal()
    trial.state.creatures[who] = creature = replace(ctx.state[who], kit=kit)
    pools = {pool.name: pool for pool in (*_slots(creature), *_uses(trial, creature))}
    for name, left, most in map(_split, sheet_of(creature).uses):
        known = pools.get(name, Pool(name, 0))
        pools[name] = replace(known, most=max(known.most, left) if most is None else most)
    if (kit.abilities, pools) != (before.kit.abilities, before.kit.pools):
        ctx.emit(Granted(who, keys, own, tuple(pools.values()), dormant))
    for weapon in (weapon for ability in new for weapon in ability.weapons):
        give(ctx, who, weapon)
    for ability in new:
        if ability.enchants:
            _enchant(ctx, ctx.state[who], ability.name, ability.enchants)


def _enchant(ctx: RuleContext, creature: Creature, item: str, spell: Enchantment) -> None:
    """The first plain weapon that will do, beginning with the main hand's; else a new one."""
    carried = sorted(creature.weapons.values(), key=lambda weapon: weapon.name != creature.main)
    if any(item in weapon.tags for weapon in carried):
        return
    plain = (w for w in carried if "magic" not in w.tags and not w.magic and needs_hand(w))
    weapon = next((w for w in plain if w.name in spell.weapons or not spell.weapons), None)
    weapon = weapon or from_table(ctx.rules, next(iter(spell.weapons), "longsword"))
    if (taken := creature.weapons.get(weapon.name)) and (taken.magic or "magic" in taken.tags):
        weapon = replace(weapon, name=item)
    tags = (*weapon.tags, "magic", item, *spell.tags)
    give(ctx, creature.name, replace(weapon, tags=tags, magic=spell.magic))


def _raise_sheet(ctx: RuleContext, creature: Creature, abilities: list[Ability]) -> None:
    values = dict(creature.sheet.values)
    for key, value in (pair for ability in abilities for pair in ability.sheet.items()):
        old, value = values.get(key), ctx.rules.detail("add", key).clean(value)
        if old is None or (type(old) is int and type(value) is int and value > old):
            values[key] = value
    if values != creature.sheet.values:
        c = creature
        ctx.emit(
            Profiled(c.name, c.side, c.pc, c.secret, c.at_zero, ctx.rules.span(values), values)
        )


def _split(entry: str) -> tuple[str, int, int | None]:
    """`ki=2/5`."""
    name, _, figures = entry.partition("=")
    left, _, most = figures.partition("/")
    return name, int(left), int(most) if most else None


def _uses(ctx: RuleContext, creature: Creature) -> Iterator[Pool]:
    for ability in creature.kit.abilities.values():
        if ability.recharge:
            yield Pool(ability.name, 1, "short-rest", ability.recharge)
        elif ability.uses is not None:
            if (most := number(trait_scope(ctx, creature, ability), ability.uses)) > 0:
                yield Pool(ability.name, most, ability.back)


def _slots(creature: Creature) -> Iterator[Pool]:
    sheet = sheet_of(creature)
    castings = [(a.name, a.casting) for a in creature.kit.abilities.values() if a.casting]
    levels = [
        (c.progression, sheet.class_levels.get(name, 0)) for name, c in castings if c.progression
    ]
    pact = sum(level for progression, level in levels if progression == "pact")
    shared = [
        (level, _DIVISORS[progression]) for progression, level in levels if progression != "pact"
    ]
    shared = [(level, divisor) for level, divisor in shared if level >= divisor]
    # A lone half-caster rounds up; among several classes each rounds down.
    caster = sum(-(-level // d) if len(shared) == 1 else level // d for level, d in shared)
    counts = next((c.slots for _, c in castings if c.slots), None)
    counts = counts or tuple(caster_slots(caster))
    if sheet.slots:
        counts = tuple(int(entry.rpartition("/")[2]) for entry in sheet.slots)
    for level, most in enumerate(counts, 1):
        if most:
            by_pact = pact and not shared
            yield (
                Pool(f"{PACT}{level}", most, "short-rest")
                if by_pact
                else Pool(f"{SLOT}{level}", most)
            )
    if pact and not sheet.slots:
        level, most = pact_magic(pact)
        yield Pool(f"{PACT}{level}", most, "short-rest")
