"""Objections to actions, each with its answer."""

from ..tracking.status import Contest
from ..view import Dispute, View
from .changes import ruling_of
from .times import byline, time_of, user_of


class AnsweredContest(Contest, frozen=True):
    """`answer` is None while it is open. `byline` is such as `by Ann, 2 minutes later`."""

    time: str | None
    byline: str
    answer: str | None


def contests_in(view: View) -> list[AnsweredContest]:
    disputes = view.disputes()
    stamps = view.stamps() if disputes else {}
    return [
        AnsweredContest(
            d.number, user_of(d.stamp), d.text, time_of(d.stamp),
            byline(d.stamp, stamps.get(d.number)), answer_to(d),
        )
        for d in disputes
    ]  # fmt: skip


def answer_to(dispute: Dispute) -> str | None:
    if dispute.answer is None:
        return None if dispute.is_open else "The action no longer stands"
    ruling = ruling_of(dispute.answer, dispute.contested, contested=True)
    return ", ".join(filter(None, (ruling, byline(dispute.answer_stamp, dispute.stamp))))
