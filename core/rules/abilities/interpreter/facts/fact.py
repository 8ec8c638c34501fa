"""The shape of a fact, and what facts of both kinds need."""

from collections.abc import Callable, Collection

from msgspec import Struct

from .....model.state import Creature
from ....common import grid
from ..scope import Scope

Words = tuple[str, ...]


class Fact(Struct, frozen=True):
    """`phrase` has `{}` for its words, which are any of `known`, or anything if that is None.

    A fact that only says which `kind` of moment is meant is never given as a near miss.
    """

    phrase: str
    holds: Callable[[Scope, Creature, Words], object]
    known: Collection[str] | None = ()
    kind: bool = False


def apart(scope: Scope, creature: Creature) -> int | None:
    """From the bearer. With no grid only an attack between the two tells."""
    attack = scope.attack
    if attack and {attack.actor.name, attack.target.name} == {scope.bearer, creature.name}:
        return attack.distance if attack.distance is not None or not attack.ranged else 30
    return grid.distance(scope.ctx, scope.creature("self"), creature)


def by_word(scope: Scope) -> bool:
    """`--use` names the ability."""
    action = scope.ctx.action
    return scope.origin.ability in (getattr(action, "use", ()) or action.details.get("use", ()))  # type: ignore[operator]
