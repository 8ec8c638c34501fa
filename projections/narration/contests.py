"""Objections to actions, each with its answer."""

from collections.abc import Iterable, Mapping

from ...core.history.commits import Stamp
from ..scenes import Dispute
from ..tracking.status import Contest
from ..view import View
from .changes import ruling_of
from .times import byline, time_of, user_of


class AnsweredContest(Contest, frozen=True):
    """`answer` is None while it is open. `byline` is such as `by Ann, 2 minutes later`."""

    time: str | None
    byline: str
    answer: str | None


def contests_in(view: View) -> list[AnsweredContest]:
    disputes = view.disputes()
    return answered(disputes, view.stamps()) if disputes else []


def answered(
    disputes: Iterable[Dispute], stamps: Mapping[int, Stamp | None]
) -> list[AnsweredContest]:
    return [
        AnsweredContest(
            d.number, user_of(d.stamp), d.text, time_of(d.stamp),
            byline(d.stamp, stamps.get(d.number)), _answer_to(d),
        )
        for d in disputes
    ]  # fmt: skip


def _answer_to(dispute: Dispute) -> str | None:
    if dispute.answer is None:
        return None if dispute.is_open else "The action no longer stands"
    ruling = ruling_of(dispute.answer, dispute.contested, contested=True)
    return ", ".join(filter(None, (ruling, byline(dispute.answer_stamp, dispute.stamp))))
