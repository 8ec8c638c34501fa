"""Avrae's text, with or without Discord's marks: ``2d20kh1 (~~10~~, 18) + 5 = `23` ``."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache, partial

from ..arithmetic import LABEL, Unreadable, evaluate, number, written
from ..counter import NOBODY, Gap, RollCounter, RollOrigin, compare, require_face

_DICE = re.compile(
    r"(?<![\w.])([0-9]{1,4})d([0-9]{1,9}|%)((?:[a-z]{1,3}+[<>]?[0-9]{1,9}){0,20}+)"
    r" \(([-0-9~*!>, ]*+)(\)|\.\.\.|$)"
)
_TOTAL = re.compile(r" = `?(-?[0-9]{1,15})(?![0-9])(?!\.[0-9])`?")
_TOTAL_BELOW = re.compile(r"Total: ?`?(-?[0-9]{1,15})`?")
_OMITTED = re.compile(r"\[([0-9]{1,3}) results omitted")
_MODIFIER = re.compile(r"([a-z]+)([<>]?[0-9]+)")
_TITLE = re.compile(
    r"(.{1,200}?) (?:(?:makes an?|attacks with|casts|uses|heals with|takes an?) .*!$"
    r"|was added to combat|was added to group)"
)
_MENTION = re.compile(r"@(.{1,200}?)\s{0,9}+(?:🎲|:game_die:|$)")
_BY_TARGET = re.compile(r"[^:]{0,60}\b(?:Save|Check)\b[^:]{0,30}:")
_NO_TARGETS = ("Meta", "Effect")
_ARITHMETIC = "-+*/%(),. 0123456789<>=~"
# No message on Discord is longer.
_LONGEST = 6_000


def is_in(text: str) -> bool:
    return " (" in text and _DICE.search(text) is not None


def read_lines(
    lines: Iterable[tuple[str, str]], counter: RollCounter, speaker: str = NOBODY
) -> None:
    """Each line comes with its place. A title names who acts, and a field's name a target."""
    target = NOBODY
    waiting: tuple[RollOrigin, str] | None = None  # a roll whose total may be on the next line
    for place, marked in lines:
        line = marked[:_LONGEST].replace("**", "").replace("\xa0", " ").strip()
        if not line:
            continue
        if waiting:
            total = _TOTAL_BELOW.fullmatch(line)
            _read_roll(*waiting, total[1] if total else "", counter)
            waiting = None
        if title := (line[-1] == "!" or " was added " in line) and _TITLE.match(line):
            speaker, target = counter.roller(title[1]), NOBODY
        elif mention := _MENTION.match(line):
            speaker, target = counter.roller(mention[1]), NOBODY
        elif omitted := _OMITTED.match(line):
            counter.skip(Gap.HIDDEN, int(omitted[1]))
        if is_in(line):
            roller = counter.roller(target) if _BY_TARGET.match(line) else speaker
            *rolls, rest = _TOTAL.split(line)
            for roll, shown in zip(rolls[::2], rolls[1::2], strict=True):
                if is_in(roll):
                    _read_roll(RollOrigin(place, roller, ""), roll, shown, counter)
            waiting = (RollOrigin(place, roller, ""), rest) if is_in(rest) else None
        elif line in _NO_TARGETS:
            target = speaker
        elif line.startswith("Avrae"):  # where a pasted message begins
            speaker = target = NOBODY
        elif ":" not in line and not line.endswith("!"):
            target = line
    if waiting:
        _read_roll(*waiting, "", counter)


def _read_roll(origin: RollOrigin, roll: str, total: str, counter: RollCounter) -> None:
    found = list(_DICE.finditer(roll))
    for dice in found:
        shown = _shown(dice[4])
        if dice[2] == "%":  # Avrae's percentile die shows only tens
            counter.leave_out(Gap.CHANGED)
        elif len(shown) < int(dice[1]) or dice[5] != ")":
            counter.leave_out(Gap.UNPARTNERED)
        else:
            for face, _, _ in shown:
                counter.count(origin.roller, int(dice[2]), face)
    first = found[0].start()
    origin = RollOrigin(origin.place, origin.roller, roll[first:].strip())
    counter.check(origin, partial(_verify, roll, first, total))


@lru_cache(maxsize=4096)
def _shown(dice: str) -> list[tuple[int, int, bool]]:
    """Each die's face, the value that it was raised or lowered to, and whether it is struck out."""
    steps = ((re.findall("[0-9]{1,9}", die), "~~" in die) for die in dice.split(","))
    return [(int(values[0]), int(values[-1]), struck) for values, struck in steps if values]


def _verify(roll: str, first: int, total: str) -> None:
    shown = number(total)
    words = LABEL.sub("", roll[:first])
    lead = words[len(words.rstrip(_ARITHMETIC)) :]
    expression = lead + _DICE.sub(lambda dice: written(_kept(dice)), roll[first:])
    computed = math.trunc(evaluate(expression))
    # A number before the dice may belong to the sentence. Damage is never shown below nothing.
    apart = not lead.strip(" (") or words.removesuffix(lead)[-1:] in ("", ":")
    compare(
        shown, computed, sure=apart and "%" not in expression and not computed < 0 <= shown <= 1
    )


def _kept(dice: re.Match[str]) -> int:
    shown = _shown(dice[4])
    if len(shown) < int(dice[1]) or dice[5] != ")":
        raise Unreadable
    if dice[2] != "%":
        for face, _, _ in shown:
            require_face(int(dice[2]), face)
    values = sorted(value for _, value, struck in shown if not struck)
    if "~~" in dice[4]:
        return sum(values)
    # Pasted text has lost the marks, so what was dropped has to be worked out.
    rerolled = len(shown) > int(dice[1])
    modifiers = _MODIFIER.findall(dice[3])
    for place, (name, amount) in enumerate(modifiers, 1):
        if name in ("kh", "kl", "ph", "pl") and amount.isdigit() and place == len(modifiers):
            ranked = sorted(values, reverse=name[1] == "h")
            values = ranked[: int(amount)] if name[0] == "k" else ranked[int(amount) :]
        elif name not in ("ra", "e", "mi", "ma") and (rerolled or name not in ("ro", "rr")):
            raise Unreadable
    return sum(values)
