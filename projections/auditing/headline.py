"""What an audit says of the dice and the rulings: only what was tested, and what was not."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from ...core.text.phrasing import counted, listed
from .chances import sum_tail
from .fairness import DiceRow
from .findings import FAULTS, NOT_RULINGS, Finding, Luck

_MOST_NAMED = 6


def of_dice(rows: Sequence[DiceRow]) -> str:
    biased = [row for row in rows if row.verdict == "biased"]
    suspect = {row.sides for row in biased}
    sizes = [row for row in rows if not (row.roller or row.source) and row.sides not in suspect]
    fair = [row.sides for row in sizes if row.verdict == "fair"]
    untested = [f"d{row.sides} ({row.count})" for row in sizes if row.verdict == "too few"]
    said = []
    if biased:
        named = {row.sides for row in biased if row.roller}
        reasons: dict[str, str] = {}
        for row in biased:
            if row.roller or row.sides not in named:
                reasons.setdefault(f"{row.roller or 'the table'}'s d{row.sides}", row.reason)
        dice = (f"{whose} ({reason})" for whose, reason in reasons.items())
        said.append(f"These dice look biased: {listed(dice, most=_MOST_NAMED)}.")
    if fair:
        said.append(f"No bias shows in the {listed((f'd{n}' for n in fair), most=_MOST_NAMED)}.")
    if untested and said:
        said.append(f"Too few to judge: the {listed(untested, most=_MOST_NAMED)}.")
    elif untested:
        said.append(f"There are too few dice to test: {listed(untested, most=_MOST_NAMED)}.")
    if fair and (alone := _too_few_alone(rows, fair)):
        said.append(f"Too few to judge apart: {listed(alone, most=_MOST_NAMED)}.")
    return " ".join(said) or "There are no dice to test."


def unaccused(rows: Sequence[DiceRow]) -> tuple[str, tuple[DiceRow, ...]]:
    """What is said, and the rows, where many faces were never written down."""
    if not any(row.verdict == "biased" for row in rows):
        return of_dice(rows), tuple(rows)
    said = (
        "The dice are uneven, but many faces are missing, and the selection of those that were"
        " written down can explain that. Nobody's dice are judged."
    )
    return said, tuple(replace(row, verdict="too few", reason="") for row in rows)


def _too_few_alone(rows: Iterable[DiceRow], sizes: list[int]) -> list[str]:
    """The sources and rollers that a verdict on everyone's dice does not vouch for."""
    found: dict[tuple[str, int], bool] = {}
    for row in sorted(rows, key=lambda row: -row.sides):
        if row.sides in sizes and (row.roller or row.source):
            whose = f"{row.roller}'s" if row.roller else f"the {row.source}"
            found.setdefault((whose, row.sides), row.verdict == "too few")
    return [f"{whose} d{sides}" for (whose, sides), few in found.items() if few]


def of_rulings(findings: Sequence[Finding]) -> str:
    kinds = [finding.kind for finding in findings]
    rulings = sum(kind not in FAULTS and kind not in NOT_RULINGS for kind in kinds)
    counts = {"ruling": rulings, **{k: kinds.count(k) for k in ("response", "contest")}}
    held = listed(counted(count, what) for what, count in counts.items() if count)
    clock = " The clock ran backward." if "clock" in kinds else ""
    return (f"It holds {held}." if held else "") + clock


def luck_of(rows: Iterable[DiceRow]) -> tuple[Luck, ...]:
    """For each roller, luckiest first. A roller's first row has all of its d20s."""
    own: dict[str, DiceRow] = {}
    for row in rows:
        if row.sides == 20 and row.roller:
            own.setdefault(row.roller, row)
    found = [_luck(name, row) for name, row in own.items()]
    return tuple(sorted(found, key=lambda x: x.chance if x.mean >= 10.5 else 2 - x.chance))


def _luck(name: str, row: DiceRow) -> Luck:
    chance = sum_tail(row.count, 20, round(row.mean * row.count))
    often = "under 0.1%" if chance < 0.001 else f"{chance:.{1 if chance < 0.01 else 0}%}"
    how = "well" if row.mean >= 10.5 else "badly"
    text = f"mean {row.mean:.1f} over {row.count:,}; fair dice do as {how} {often} of the time"
    return Luck(name, row.count, row.mean, chance, text)
