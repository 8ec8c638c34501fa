"""Which of a file's creatures `--only` names."""

from collections.abc import Collection, Sequence

from ..errors import Refusal
from ..text.matching import match_name
from ..text.phrasing import listed


def chosen(file: str, names: Sequence[str], only: Collection[str]) -> list[int]:
    """The places of those that `only` names, or of all."""
    if not only:
        return [*range(len(names))]
    try:
        wanted = {match_name(word, dict.fromkeys(names), "creature", "") for word in only}
    except Refusal as refusal:
        refusal.hint = refusal.hint or f"It holds {listed(names)}."
        raise refusal.at(file) from None
    return [at for at, name in enumerate(names) if name in wanted]
