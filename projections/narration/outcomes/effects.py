"""Effects and conditions in words, as they begin and end."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from ....core.model import actions as a
from ....core.model import outcomes as o
from ....core.model.conditions import Condition
from ....core.model.state import State
from ....core.text.phrasing import listed
from ...tracking.status import what_is_left
from ...visibility.bands import KEEPING_UP
from ..phrases import in_brackets

# The conditions whose names follow "is".
_ADJECTIVES = frozenset((
    "blinded", "charmed", "climbing", "deafened", "distracted", "dodging", "frightened", "grappled",
    "helped", "hidden", "incapacitated", "invisible", "paralyzed", "petrified", "poisoned", "prone",
    "restrained", "stunned", "surprised", "unconscious", "underwater",
))  # fmt: skip


class EffectNarrator:
    """For the outcomes of one action, which left this `state`."""

    def __init__(self, outcomes: Sequence[o.Outcome], state: State, action: a.Action) -> None:
        self.outcomes, self.state, self.action = outcomes, state, action
        self.fallen = {x.who for x in outcomes if isinstance(x, o.StateChanged)}
        self.gained: defaultdict[str, list[Condition]] = defaultdict(list)
        for event in outcomes:
            if isinstance(event, o.EffectAdded):
                self.gained[event.who].append(event.effect)

    def added(self, event: o.EffectAdded, round: int) -> str:
        effect = event.effect
        fellows = self.gained[event.who]
        parent = next((x for x in fellows if x.name == effect.under), None)
        if effect.quiet or (parent and not parent.quiet):
            return ""
        if event.who in self.fallen and effect.name in ("unconscious", "prone"):
            return ""
        if effect.name in ("donning", "doffing") and isinstance(self.action, a.Act):
            return ""
        if effect.under == "an area":
            if any(isinstance(x, o.Used) and x.how == "holds" for x in self.outcomes):
                return ""
            inside = self.together(event)
            verb = "are" if len(inside) > 1 else "is"
            text = f"{listed((x.who for x in inside), most=20)} {verb} in {effect.name}."
            return text * (event is inside[0])
        left = what_is_left(parent or effect, round)
        declared = isinstance(self.action, a.Effect)
        kind = "gains the condition" if declared else "is now"
        kind = kind if effect.known else "gains the effect"
        if effect.name.startswith("injury"):
            kind = "gains"
        by = (
            f" from {effect.by}"
            if declared and effect.known and effect.by not in ("", event.who)
            else ""
        )
        if under := listed(x.name for x in fellows if x.under == effect.name):
            if effect.name.endswith("ed"):
                return f"{event.who} is now {effect.name}, and so {under}{in_brackets(left)}."
            return f"{event.who} is now {under} by {effect.name}{in_brackets(left)}."
        if len(alike := self.together(event)) > 1:
            names = listed((x.who for x in alike), most=20)
            return f"{names} gain the effect {effect.name}{in_brackets(left)}." * (
                event is alike[0]
            )
        return f"{event.who} {kind} {effect.name}{by}{in_brackets(left)}."

    def together(self, event: o.EffectAdded) -> list[o.EffectAdded]:
        """An ability that does nothing but put one effect on several is told in one sentence."""
        effect, added = event.effect, []
        if effect.under == "an area":
            alike = (x for x in self.outcomes if isinstance(x, o.EffectAdded))
            return [
                x for x in alike if (x.effect.name, x.effect.under) == (effect.name, effect.under)
            ]
        for other in self.outcomes if effect.origin and not effect.known else ():
            if isinstance(other, o.Tested | o.Attacked | o.Damaged | o.Healed | o.TempHpSet):
                return []
            if isinstance(other, o.EffectAdded) and not other.effect.quiet:
                added.append(other)
        return added if all(other.effect == effect for other in added) else []

    def ended(self, event: o.EffectEnded) -> str:
        if event.quiet:
            return self.ends_quietly(event)
        if event.cause in ("awake", "removed", "dead", "stood up", "escaped", "finished"):
            rose = event.cause == "stood up" and not isinstance(self.action, a.Act)
            return f"{event.who} stands up." if rose else ""
        if self.is_renewed(event):
            return ""
        cause = (
            f" ({event.cause})" if event.cause not in ("", "cleared", "expired", event.name) else ""
        )
        alike = self.endings.get((event.name, event.cause), {})
        if self.outlives(event):
            text = f"One {event.name} effect ends on {event.who}{cause}; another remains."
        elif event is not [*alike.values()][-1]:
            return ""
        elif event.name in _ADJECTIVES:
            verb = "is" if len(alike) == 1 else "are"
            text = f"{listed(alike)} {verb} no longer {event.name}{cause}."
        else:
            text = f"{event.name[:1].upper()}{event.name[1:]} ends on {listed(alike)}{cause}."
        return text

    def is_renewed(self, event: o.EffectEnded) -> bool:
        """An ability puts the same condition back on, as when the grappled is swallowed."""
        creature = self.state.creatures.get(event.who)
        return creature is not None and any(
            x.name == event.name and x.known and x.origin and x in creature.effects
            for x in self.gained[event.who]
        )

    def ends_quietly(self, event: o.EffectEnded) -> str:
        """An ability that lasted is said to end, unless it only moves or its effects say so."""
        name = event.name.removeprefix(KEEPING_UP)
        moves = any(
            (x.name, x.source) == (event.name, event.source) for x in self.gained[event.who]
        )
        if name == event.name or moves or any(told == name for told, _ in self.endings):
            return ""
        cause = "" if event.cause in ("cleared", "expired") else event.cause
        return f"{event.who}'s {name} ends{in_brackets(cause)}."

    @cached_property
    def endings(self) -> dict[tuple[str, str], dict[str, o.EffectEnded]]:
        """Those of one name and cause are told in one sentence."""
        alike: dict[tuple[str, str], dict[str, o.EffectEnded]] = {}
        for event in self.outcomes:
            if isinstance(event, o.EffectEnded) and not (
                event.quiet or self.outlives(event) or self.is_renewed(event)
            ):
                alike.setdefault((event.name, event.cause), {})[event.who] = event
        return alike

    def outlives(self, event: o.EffectEnded) -> bool:
        """Whether an earlier effect of that name is still on the creature."""
        creature = self.state.creatures.get(event.who)
        return creature is not None and any(
            effect.name == event.name
            and effect.source != event.source
            and effect not in self.gained[event.who]
            for effect in creature.effects
        )
