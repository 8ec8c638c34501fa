"""The abilities that may be typed as a fight stands, each with a few words about it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from ... import projections
from ...core.app.session import Session
from ...core.errors import Refusal
from ...core.model.state import Creature, State
from ...core.model.viewer import Viewer

if TYPE_CHECKING:
    from ...projections.repertoire.deeds import Deed
    from ...projections.repertoire.offers import Offer


class Abilities:
    """`state` is as the viewer sees it."""

    def __init__(self, session: Session, viewer: Viewer, state: State) -> None:
        self.session, self.viewer, self.state = session, viewer, state
        self._deeds: dict[str, list[Deed]] = {}

    def deeds(self, creature: Creature | None) -> "Sequence[Deed]":
        """Its abilities and spells, if it may have any and they are for these eyes."""
        if creature is None or not (
            creature.kit.abilities or creature.kit.pools or creature.monster
        ):
            return ()
        if creature.name not in self._deeds:
            own = projections.sheet(self.session.fight, creature.name, viewer=self.viewer).actions
            self._deeds[creature.name] = [d for d in own if d.kind not in ("simple", "weapon")]
        return self._deeds[creature.name]

    def named(self, creature: Creature | None, verb: str, word: str) -> "Deed | None":
        own = {d.name: d for d in self.deeds(creature) if d.verb == verb}
        if own and word:
            from ...core.rules.abilities.library.naming import find_ability

            with suppress(Refusal):
                return own.get(find_ability(word, own) or "")
        return None

    def ready(self, creature: Creature | None, verb: str = "") -> dict[str, str]:
        """What it can do now. A response is among that only while it is on offer."""
        offered = {
            offer.ability for offer in self.offers if creature and offer.who == creature.name
        }
        return {
            d.name: d.text
            for d in self.deeds(creature)
            if verb in ("", d.verb) and (d.name in offered if d.response else d.ready)
        }

    @cached_property
    def offers(self) -> "list[Offer]":
        if not any(c.kit.abilities or c.kit.pools for c in self.state.creatures.values()):
            return []
        return projections.offers(self.session.fight, this_turn=True, viewer=self.viewer)

    def shortcuts(self) -> dict[str, str]:
        """The abilities whose names are enough at the prompt, as things stand."""
        found = {offer.ability: offer.text for offer in reversed(self.offers)}
        for c in self.state.creatures.values():
            if c.name == self.state.acting:
                found = found | self.ready(c) | found
            elif "legendary" in c.kit.pools:
                found |= {
                    d.name: d.text for d in self.deeds(c) if d.ready and d.cost == "legendary"
                }
        return found

    def usable(self, actor: Creature | None) -> dict[str, str]:
        """For --use: what costs nothing, and what goes by the referee's word."""
        own = (
            (x for x in actor.kit.abilities.values() if x.kind in ("feature", "item"))
            if actor
            else ()
        )
        by_word = (x.name for x in own if re.search("declared|ally-near|moved", repr(x)))
        free = (d for d in self.deeds(actor) if d.verb == "act" and d.cost == "free" and d.ready)
        return {d.name: d.text for d in free} | dict.fromkeys(by_word, "")
