"""The players' audit: the referee's verdict, and the rulings and dice that hold no secret."""

from ...core.history.commits import Commit
from ...core.history.timeline import Timeline
from ..narration.contests import contests_in
from ..view import View
from ..visibility.bands import SEEDED
from .fairness import rows_in_order
from .findings import Audit, Deeds, Finding
from .headline import luck_of, of_dice, of_rulings
from .inspection import count_deeds
from .rulings import abandoned, contested, left_over, rulings_in

_LEFT_OUT = "Any dice and rulings that would give a secret away are left out."


def players_audit(whole: Audit, view: View, commits: list[Commit], record: str) -> Audit:
    """Of a whole `record`. It counts no commits, since that would count what is hidden."""
    past = Timeline()
    findings: list[Finding] = []
    for commit in commits:
        findings += rulings_in(past, commit, view.hiding)
        past.apply(commit, "")
    findings += left_over(past, view.conflicts, view.hiding)
    findings += contested(contests_in(view))
    entries = [scene.entry for scene in view.scenes()]
    rolled = [die for entry in entries for die in entry.all_dice]
    # Without these, undoing bad rolls would make fair dice look loaded.
    rolled += (die for _, some in abandoned(past, view.hiding) for die in some)
    dice = rows_in_order(rolled)
    deeds = {name: Deeds(name) for name in view.state.creatures}
    count_deeds(entries, deeds)
    said = (record, of_rulings(findings), of_dice(dice), _LEFT_OUT, SEEDED * whole.seeded)
    return Audit(
        True, " ".join(filter(None, said)), view.name, 0, 0, tuple(findings), dice,
        tuple(deeds.values()), whole.seal, luck_of(dice), whole.seeded,
    )  # fmt: skip
