"""The abilities that one creature has, and the uses and slots that they draw on."""

from collections.abc import Iterable

from msgspec import Struct

from .definitions import Ability, Back, Passive, Trigger
from .values import Value

SLOT, PACT = "slot-", "pact-"


class Pool(Value, frozen=True):
    """Uses, or the slots of one level. With `recharge`, a d6 of that or more fills it."""

    name: str
    most: int
    back: Back = "long-rest"
    recharge: int | None = None

    @property
    def slot_level(self) -> int:
        """0 if it holds uses."""
        return int(self.name[-1]) if self.name[:-1] in (SLOT, PACT) else 0


class Kit(Struct, frozen=True):
    """`own` came with a stat block. In a `dormant` kit nothing happens unasked."""

    abilities: dict[str, Ability] = {}
    own: tuple[Ability, ...] = ()
    pools: dict[str, Pool] = {}
    dormant: bool = False
    # What holds unasked, by what it gives and by what sets it off.
    passives: dict[str, list[tuple[Ability, Passive]]] = {}
    triggers: dict[str, list[tuple[Ability, Trigger]]] = {}
    auras: list[Ability] = []
    # Those that say how it casts, and each way to make its Multiattack.
    casters: list[Ability] = []
    routines: list[dict[str, int]] = []


def kit_of(
    shared: Iterable[Ability], own: tuple[Ability, ...], pools: Iterable[Pool], dormant: bool
) -> Kit:
    abilities = {ability.key: ability for ability in (*shared, *own)}
    kit = Kit(abilities, own, {pool.name: pool for pool in pools}, dormant)
    for ability in abilities.values():
        kit.casters.extend([ability] if ability.casting else ())
        kit.routines.extend(() if dormant else ability.routines)
        if dormant and ability in own:
            continue
        for passive in ability.modifiers:
            kit.passives.setdefault(passive.gives, []).append((ability, passive))
        for trigger in ability.triggers:
            for event in trigger.on:
                kit.triggers.setdefault(event, []).append((ability, trigger))
        if ability.aura:
            kit.auras.append(ability)
    return kit


NO_KIT = Kit()
