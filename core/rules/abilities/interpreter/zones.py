"""Auras and lingering areas. Whoever is in one bears its effect, and only for so long."""

from collections.abc import Iterator

from msgspec import Struct

from ....model.conditions import Condition
from ....model.definitions import Aura
from ....model.state import Creature
from ....model.values import Cell
from ...common.effects.bearing import end_effect
from ...context import RuleContext
from . import areas
from .clauses import holds
from .effects import AREA, bear, fixed
from .modifiers import effect_scope, out_of_reach, trait_scope
from .scope import Scope


class Zone(Struct):
    """`source` is the action that made it; a trait's is below 0, and tells its owners apart."""

    scope: Scope
    aura: Aura
    source: int

    def membership(self, creature: Creature) -> Condition | None:
        for effect in creature.effects:
            if effect.under == AREA and effect.source == self.source and effect.origin:
                if effect.origin.ability == self.scope.origin.ability:
                    return effect
        return None

    def covers(self, creature: Creature, at: Cell | None = None) -> bool | None:
        """None if it is for the referee to say."""
        scope, aura = self.scope, self.aura
        if aura.placed and scope.origin.at is None:
            return None
        is_bearer = creature.name == scope.bearer and not aura.placed
        inside = is_bearer or areas.holds_creature(scope, aura.area, creature, at)
        return inside and areas.picks(scope, aura.area, creature) and self.affects(creature)

    def affects(self, creature: Creature) -> bool:
        if creature.state == "dead" or not holds(self.scope.on(creature.name), self.aura.only):
            return False
        own = self.scope.origin.ability
        return all(away.name == own for away in out_of_reach(self.scope, creature))

    def admit(self, who: str, named: bool = False) -> None:
        """One who is `named` has it among its conditions, so that `clear` can take it out."""
        scope, inside, effect = self.scope.on(who), self.aura.inside, self.scope.effect
        ability = scope.origin.ability
        bear(scope, Condition(
            ability if named else f"in {ability}", self.source, scope.origin.owner, False,
            effect.expiry if effect else None, concentration=bool(effect and effect.concentration),
            origin=fixed(scope, inside), spec=inside, under=AREA, quiet=not named,
        ))  # fmt: skip


def zones(ctx: RuleContext) -> Iterator[Zone]:
    for creature in ctx.state.creatures.values():
        for ability in creature.kit.auras if creature.state != "dead" else ():
            assert ability.aura
            yield Zone(trait_scope(ctx, creature, ability), ability.aura, -1 - creature.index)
    for who, effect in ctx.state.borne:
        if effect.spec and effect.spec.aura:
            yield Zone(effect_scope(ctx, who, effect), effect.spec.aura, effect.source)


def sync(ctx: RuleContext) -> None:
    found = list(zones(ctx))
    if not (found or ctx.state.borne):
        return
    live = {(zone.source, zone.scope.origin.ability) for zone in found}
    for who, effect in ctx.state.borne:
        if (
            effect.under == AREA
            and effect.origin
            and (effect.source, effect.origin.ability) not in live
        ):
            end_effect(ctx, who, effect, "")
    for zone in found:
        for creature in list(ctx.state.creatures.values()):
            member = zone.membership(creature)
            if creature.state == "dead" and not member:
                continue
            covered = zone.covers(creature)
            if covered and not member:
                zone.admit(creature.name)
            elif member and member.quiet and not covered:
                end_effect(ctx, creature.name, member, "")
