"""The players' audit: the referee's verdict, and otherwise only what their own log holds."""

from collections import Counter

from ...core.model.outcomes import Overridden
from ..view import View
from .audit import of_dice
from .fairness import dice_rows
from .findings import Audit, Deeds
from .inspection import count_deeds
from .rulings import forced, ruled

_WHOLE = "The record is whole: every commit is sealed, and was decided again."
_BROKEN = "The record is broken. The referee's audit names the place."


def players_audit(whole: Audit, view: View) -> Audit:
    entries = [scene.entry for scene in view.scenes()]
    rolled = (die for entry in entries for die in entry.all_dice)
    dice = dice_rows(Counter((die.who, die.source, die.sides, die.face) for die in rolled))
    deeds = {name: Deeds(name) for name in view.state.creatures}
    count_deeds(entries, deeds)
    overrides = []
    for entry in entries:
        overrides += [
            forced(entry, x.objection) for x in entry.outcomes if isinstance(x, Overridden)
        ]
        if rule := getattr(entry.action, "rule", None):
            overrides.append(ruled(entry, rule))
    return Audit(
        whole.ok, f"{_WHOLE} {of_dice(dice)}" if whole.ok else _BROKEN, view.name, 0, 0,
        tuple(overrides), dice, tuple(deeds.values()), whole.seal,
    )  # fmt: skip
