"""Chances in words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...core.text.phrasing import listed

if TYPE_CHECKING:
    from .chances import Result
    from .odds import Odds, TargetOdds


def percent(chance: float) -> str:
    """Only what is impossible is 0%, and only what is certain 100%."""
    if 0 < chance < 0.001 or 0.999 < chance < 1:
        return "under 0.1%" if chance < 0.5 else "over 99.9%"
    return f"{chance:.1%}" if 0 < chance < 0.01 or 0.99 < chance < 1 else f"{chance:.0%}"


def points(margin: float) -> str:
    return f"{margin * 100:.1f} points"


def summary(odds: "Odds", past: bool) -> str:
    sentences = []
    if odds.hit is not None:
        chances = f"{percent(odds.hit)} to hit" + f", {percent(odds.crit or 0)} critical" * bool(
            odds.crit
        )
        sentences.append(f"{odds.actor}{_needs(odds, past)}: {chances}.")
    if odds.won is not None:
        sentences.append(f"{odds.actor}: {percent(odds.won)} to win the contest.")
    if odds.total and not odds.targets:
        mean = sum(total * chance for total, chance in odds.total.items())
        sentences.append(f"Mean {mean:.1f}.")
    alone = len(odds.targets) == 1 and bool(sentences)
    alike: dict[str, list[str]] = {}
    for target in odds.targets:
        if told := "; ".join(_prospects(target, f" {target.name}" * alone)):
            alike.setdefault(told, []).append(target.name)
    for told, names in alike.items():
        sentences.append(
            f"{told[0].upper()}{told[1:]}." if alone else f"{listed(names, most=100)}: {told}."
        )
    if not odds.exact:
        margin = points(odds.margin)
        sentences.append(f"Sampled from {odds.samples:,} tries: each chance is within {margin}.")
    return " ".join(sentences) or "It makes no attack, save or check, and changes no hit points."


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
    for condition, chance in target.conditions.items():
        yield f"{percent(chance)} {condition}"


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
    if result.total and not odds.targets:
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
        if told:
            sentences.append(f"{target.name} {listed(told)}.")
    return " ".join(sentences)


def _beside(amount: int, chances: dict[int, float]) -> str:
    chance = round(sum(share for value, share in chances.items() if value >= amount), 9)
    return f"{amount} ({percent(chance)} for that or more)" if 0 < chance < 1 else str(amount)
