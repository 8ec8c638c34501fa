"""Chances in words."""

from collections.abc import Iterator
from math import ceil, sqrt
from typing import TYPE_CHECKING

from ...core.text.phrasing import listed

if TYPE_CHECKING:
    from .chances import Spread
    from .odds import Odds, TargetOdds
    from .results import Result


def percent(chance: float) -> str:
    """Only what is impossible is 0%, and only what is certain 100%."""
    if 0 < chance < 0.001 or 0.999 < chance < 1:
        return "under 0.1%" if chance < 0.5 else "over 99.9%"
    return f"{chance:.1%}" if 0 < chance < 0.01 or 0.99 < chance < 1 else f"{chance:.0%}"


def points(margin: float) -> str:
    return f"{margin * 100:.1f} points"


def summary(odds: "Odds", spread: "Spread", past: bool) -> str:
    """One line, and one more for each set of targets with like chances, if there are several."""
    sentences = []
    if odds.hit is not None:
        once = " at least once" * any(one.verdicts[1:] for _, one in spread.results)
        critical = f", {percent(odds.crit)} critical" if odds.crit else ""
        sentences.append(
            f"{odds.actor}{_needs(odds, past)}: {percent(odds.hit)} to hit{once}{critical}."
        )
    if odds.won is not None:
        sentences.append(f"{odds.actor}: {percent(odds.won)} to win the contest.")
    if len(odds.total) > 1 and not odds.targets:
        span = f", from {min(odds.total):,} to {max(odds.total):,}" * odds.exact
        sentences.append(f"Mean {_mean(odds.total):.1f}{span}.")
    alone = len(odds.targets) == 1 and odds.hit is not None
    alike: dict[str, list[str]] = {}
    for target in odds.targets:
        if told := "; ".join(_prospects(target, f" {target.name}" * alone)):
            alike.setdefault(told, []).append(target.name)
    if alone:
        sentences += (f"{told[0].upper()}{told[1:]}." for told in alike)
    lines = [" ".join(sentences)] * bool(sentences)
    lines += (f"{listed(names, most=100)}: {told}." for told, names in alike.items() if not alone)
    if lines and not odds.exact:
        lines.append(_margins(odds))
    if not lines and spread.rolls:
        return "Its dice decide no hit, no save or check against a DC, and no hit points."
    return "\n".join(lines) or "No die is rolled for it."


def _margins(odds: "Odds") -> str:
    figures = [odds.total, *(x for one in odds.targets for x in (one.damage, one.healing))]
    variance = max(sum(p * (n - _mean(x)) ** 2 for n, p in x.items()) for x in figures)
    margin = ceil(19.6 * sqrt(variance / odds.samples)) / 10
    means = f" and each mean within {margin:.1f}" if margin else ""
    return (
        f"Sampled from {odds.samples:,} tries: each chance is within {points(odds.margin)}{means}, "
        "19 times in 20."
    )


def _mean(chances: dict[int, float]) -> float:
    return sum(value * chance for value, chance in chances.items())


def _needs(odds: "Odds", past: bool) -> str:
    if not odds.needs or odds.needs == (1, 1):
        return ""
    may, must = odds.needs
    faces = f"{may} or more" if may < 20 else "a 20"
    sure = f" ({must} to be sure)" if may < must <= 20 else ""
    return f" {'needed' if past else 'needs'} {faces}{sure}"


def _prospects(target: "TargetOdds", name: str) -> Iterator[str]:
    if target.saved is not None:
        yield f"{percent(target.saved)}{name and f' for{name}'} to save"
    if target.passed is not None:
        yield f"{percent(target.passed)}{name and f' for{name}'} to pass"
    if target.mean_damage:
        yield f"mean damage {target.mean_damage:.1f}"
    if target.mean_healing:
        yield f"mean healing {target.mean_healing:.1f}"
    if target.drops or (target.mean_damage and not target.dies):
        yield f"{percent(target.drops)} to drop{name}"
    if target.dies and target.dies != target.drops:
        yield f"{percent(target.dies)}{name and f' for{name}'} to die"
    if target.loses_concentration:
        yield f"{percent(target.loses_concentration)} to lose concentration"
    conditions: dict[str, list[str]] = {}
    for condition, chance in target.conditions.items():
        conditions.setdefault(percent(chance), []).append(condition)
    for shown, names in conditions.items():
        yield f"{shown} {listed(names)}"


def happened(odds: "Odds", result: "Result") -> str:
    sentences = []
    if result.verdicts:
        words = {"miss": "a miss", "hit": "a hit", "crit": "a critical hit"}
        verdicts = listed([words[verdict] for verdict in result.verdicts], most=100)
        rolled = (
            f" rolled {min(result.faces)}" if result.faces and len(result.verdicts) == 1 else ""
        )
        sentences.append(f"{odds.actor}{rolled}: {verdicts}.")
    if result.won is not None:
        sentences.append(f"{odds.actor} {'won' if result.won else 'lost'}.")
    if result.total and odds.total and not odds.targets:
        sentences.append(f"It came to {_beside(min(result.total), odds.total)}.")
    for target in odds.targets:
        if not (fate := result.fates.get(target.name)):
            continue
        events, told = fate.events, []
        if events & {"saves", "checks"}:
            told.append(next((word for word in ("saved", "passed") if word in events), "failed"))
        if fate.damage:
            told.append(f"took {_beside(min(fate.damage), target.damage)}")
        if fate.healing:
            told.append(f"regained {_beside(min(fate.healing), target.healing)}")
        if events & {"dies", "drops"}:
            told.append("died" if "dies" in events else "dropped")
        elif "loses-concentration" in events:
            told.append("lost concentration")
        if told:
            sentences.append(f"{target.name} {listed(told)}.")
    return " ".join(sentences)


def _beside(amount: int, chances: dict[int, float]) -> str:
    chance = round(sum(share for value, share in chances.items() if value >= amount), 9)
    return f"{amount} ({percent(chance)} for that or more)" if 0 < chance < 1 else str(amount)
