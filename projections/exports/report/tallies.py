"""The players' audit: the referee's verdict, and otherwise only what their own log holds."""

from collections import Counter

from ....core.history.entry import Entry
from ....core.model.outcomes import Overridden
from ...auditing.fairness import FaceCounts, dice_rows
from ...auditing.findings import Audit, Deeds, Finding
from ...auditing.inspection import count_deeds
from ...auditing.rulings import forced, ruled
from ...view import View

_WHOLE = "The record is whole: every commit is sealed, and was decided again."
_BROKEN = "The record is broken. The referee's audit names the place."


class Tallies:
    def __init__(self) -> None:
        self._dice: FaceCounts = Counter()
        self._deeds: dict[str, Deeds] = {}
        self._overrides: list[Finding] = []

    def add(self, entry: Entry) -> None:
        self._dice.update((die.who, die.source, die.sides, die.face) for die in entry.all_dice)
        count_deeds([entry], self._deeds)
        self._overrides += (
            forced(entry, x.objection) for x in entry.outcomes if isinstance(x, Overridden)
        )
        if rule := getattr(entry.action, "rule", None):
            self._overrides.append(ruled(entry, rule))

    def players_audit(self, whole: Audit, view: View) -> Audit:
        dice = dice_rows(self._dice)
        verdicts = {row.verdict for row in dice}
        if "biased" in verdicts:
            of_dice = "Some of the dice shown here look biased."
        elif "fair" in verdicts:
            of_dice = "The dice shown here look fair."
        else:
            of_dice = "There are too few dice to test."
        deeds = {name: Deeds(name) for name in view.state.creatures} | self._deeds
        return Audit(
            whole.ok, f"{_WHOLE} {of_dice}" if whole.ok else _BROKEN, view.name, 0, 0,
            tuple(self._overrides), dice, tuple(deeds.values()), whole.seal,
        )  # fmt: skip
