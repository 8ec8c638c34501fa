"""The spells and features that a creature can declare, and whether it can pay for them now."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from .....core.errors import Refusal
from .....core.model import actions as a
from .....core.model import definitions as d
from .....core.model import outcomes as o
from .....core.model.conditions import Condition
from .....core.model.kit import SLOT
from .....core.model.state import Creature, State
from .....core.rules.abilities import using
from .....core.rules.abilities.declaring import declared, scope_for
from .....core.rules.abilities.interpreter.formulas import number
from .....core.rules.abilities.interpreter.steps import walk
from .....core.rules.abilities.library import srd
from .....core.rules.abilities.library.known import acts_of, spells_of
from .trying import Bench, bearing

ANY = 10**6


class Power(Struct, eq=False):
    """One way to use an ability, at the lowest slot left. Distances are in cells.

    `cost` is the part of a turn that it takes, and `price` the legendary actions. It is `limited`
    if it draws on what the fight will not give back, and `besides` if a Multiattack holds it.
    With an `effect`, it is what that effect lets its bearer do.
    """

    action: a.Act | a.Cast
    ability: d.Ability
    use: d.Use
    effect: Condition | None
    cost: str
    slot: int
    price: int
    limited: bool
    besides: bool
    range: int
    targets: int
    rays: int
    area: d.Area | None
    # The area's, in feet.
    size: int
    # The area stays, and where it is `placed` it does not follow its maker.
    lingers: bool
    placed: bool
    # It is for foes alone.
    harms: bool

    @property
    def name(self) -> str:
        return self.ability.name


def harms(steps: Iterable[d.Step]) -> bool:
    harmful = d.AttackStep | d.SaveStep | d.DamageStep
    return any(isinstance(step, harmful) and step.who == "target" for step in walk(tuple(steps)))  # type: ignore[arg-type]


def declarations(state: State, me: Creature) -> Iterator[tuple[a.Act | a.Cast, d.Ability]]:
    """All that it has. A caster with no list of spells has its classes' lists."""
    if me.kit.dormant:
        return
    for name in acts_of(me):
        if ability := me.kit.abilities.get(name):
            yield a.Act(me.name, name), ability
    own = {key for key in state.homebrew if key.startswith("spell:")}
    keys = [f"spell:{name}" for name in spells_of(me)]
    classes = {x.name for x in me.kit.abilities.values() if x.kind == "class" and x.casting}
    unlisted = classes and "spells" not in me.sheet.values
    others = sorted({f"spell:{name}" for name in srd.names("spell")} | own) if unlisted else []
    highest = max((pool.slot_level for pool in me.kit.pools.values()), default=0)
    for key in dict.fromkeys([*keys, *others]):
        definition = None if key in own else srd.definition(key)
        spell = definition or state.library.get(key)
        if spell and (
            key in keys or (classes.intersection(spell.classes) and (spell.level or 0) <= highest)
        ):
            yield a.Cast(me.name, spell.name, definition=definition), spell


def variants(action: a.Act | a.Cast, ability: d.Ability) -> Iterator[tuple[a.Act | a.Cast, d.Use]]:
    """A creature to turn into, or a long casting, is more than these tactics can weigh."""
    if ability.form or ability.takes:
        return
    if not ability.variants:
        yield action, ability
    for name, use in ability.variants.items():
        yield replace(action, choose=name), use


def _wastes_a_slot(me: Creature, ability: d.Ability, use: d.Use, slot: int) -> bool:
    """A higher slot is spent only on damage and healing, unless it has no other kind."""
    level = ability.level or 0
    if slot <= level or ability.lasting or f"{SLOT}{level}" not in me.kit.pools:
        return False
    return not any(isinstance(step, d.DamageStep | d.HealStep) for step in walk(use.steps))


class Powers:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._known: dict[str, list[a.Act | a.Cast]] = {}
        self._ready: dict[object, list[Power]] = {}
        self._alike: dict[object, Power] = {}

    def ready(self, me: Creature, own_turn: bool = True) -> list[Power]:
        """Those that it has the slots and uses for. In another's turn, its legendary actions."""
        drawn = tuple(sorted([item for item in me.drawn.items() if item[1]]))
        found = self._ready.get(key := (me.name, drawn, own_turn))
        if found is None:
            payer = replace(self._bench.state[me.name], drawn=dict(drawn))
            powers = (self._paid(payer, action, own_turn) for action in self._actions(me.name))
            found = self._ready[key] = [p for p in powers if p and own_turn != bool(p.price)]
        for effect in me.effects if own_turn else ():
            if effect.spec and effect.spec.again and not effect.spec.again.answers:
                found = [*found, *self._again(me.name, effect)]
        return found

    def _actions(self, who: str) -> list[a.Act | a.Cast]:
        if who not in self._known:
            state = self._bench.state
            self._known[who] = [
                action
                for declaration in declarations(state, state[who])
                for action, use in variants(*declaration)
                if not use.answers and (use.steps or declaration[1].lasting)
            ]
        return self._known[who]

    def _again(self, who: str, effect: Condition) -> list[Power]:
        assert effect.origin
        origin = replace(effect.origin, at=None, toward=None)
        if (key := (who, effect.name, origin)) not in self._ready:
            effect = replace(effect, origin=origin, source=1, expiry=None)
            payer = bearing(self._bench.state[who], effect)
            power = self._paid(payer, a.Act(who, origin.ability), True)
            self._ready[key] = [power] if power else []
        return self._ready[key]

    def _paid(self, me: Creature, action: a.Act | a.Cast, own_turn: bool) -> Power | None:
        bench = self._bench
        other = next(name for name in bench.state.creatures if name != me.name)
        ctx = bench.context(bench.staged(me.name if own_turn else other, me), action)
        try:
            found = declared(ctx, action)
            ability, use = found.ability, found.use
            if "amount" in str(ability.price):
                found.action = ctx.action = action = replace(action, amount=1)
            # What it `needs` depends on the moment, so that is left to the run.
            found.ability, found.use = replace(ability, needs=()), replace(use, needs=())
            using.pay(scope := scope_for(ctx, found), found)
        except Refusal:
            return None
        if _wastes_a_slot(me, ability, use, scope.origin.slot):
            return None
        drawn = {e.pool: e.amount for e in ctx.outcomes if isinstance(e, o.Drawn)}
        fresh = found.effect is None
        key = me.name, ability.key, found.choice, scope.origin, own_turn, bool(drawn), fresh
        if key in self._alike:
            return self._alike[key]
        spent = ctx.state[me.name].spent
        kept = found.effect.spec if found.effect else ability.lasting
        aura = kept.aura if kept and not found.effect else None
        area = use.area or (aura.area if aura else None)
        pools = (me.kit.pools[name] for name in drawn)
        inside = [step for one in aura.inside.triggers for step in one.steps] if aura else []
        targets = use.targets if use.targets is not None else ANY if area else 1
        power = self._alike[key] = Power(
            action, ability, use, found.effect,
            next((cost for cost in ("action", "bonus") if cost in spent), ""),
            0 if found.effect else scope.origin.slot, drawn.get("legendary", 0),
            any(pool.back != "turn" and not pool.recharge for pool in pools),
            any(ability.name in resource for resource in spent),
            ANY if use.range is None else number(scope, use.range) // ctx.rules.cell,
            number(scope, targets), 0 if use.rays is None else number(scope, use.rays),
            area, number(scope, area.size) if area else 0, bool(aura), bool(aura and aura.placed),
            harms([*use.steps, *inside]),
        )  # fmt: skip
        return power
