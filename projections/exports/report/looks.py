"""How creatures and blows are drawn, in the report and on the live pages alike."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from msgspec import Struct
from msgspec.structs import replace

from ....core.model import actions as a
from ....core.model import outcomes as o
from ....core.model.state import Creature, State
from ....core.model.values import Cell
from ....core.text.escaping import printable
from ...narration.outcomes.narrator import OutcomeNarrator
from ...narration.phrases import health
from ...narration.transcript import Line, round_of
from ...scenes import Scene
from ...tracking.status import combatant, remarks

# How much of a bar stands for a band.
_BAND_FILL = {"unhurt": 100, "hurt": 75, "bloodied": 25}
_ROUTINE = (o.TurnStarted, o.RoundStarted, o.Scheduled, o.Restored, o.Noted)


class Look(Struct, frozen=True, array_like=True):
    """`fill` is a percentage, `seated` says that it takes turns, and `fate` how it fell."""

    fill: int
    figure: str
    band: str
    remarks: tuple[str, ...]
    at: Cell | None
    span: int
    side: int
    ac: int | None
    initiative: int | None
    seated: bool
    veiled: bool
    facing: Cell | None
    fate: str
    # Its slots and uses.
    left: tuple[str, ...]


class Sides(dict[str, int]):
    """Numbers each side as it is met, for its colour."""

    def __init__(self) -> None:
        super().__init__(party=0, foes=1)

    def __missing__(self, side: str) -> int:
        return self.setdefault(side, len(self))


def look_of(creature: Creature, state: State, sides: Sides, fate: str) -> Look:
    c = combatant(creature, state)
    if c.hp is None or not c.max_hp:
        fill = _BAND_FILL.get(c.band, 0)
    else:
        fill = max(-(-100 * c.hp // c.max_hp), 0)
    facing = creature.notes.get("facing")
    fate = fate if c.state != "up" else ""
    c = replace(c, gauges=c.gauges | {"hit_dice": 0})
    tags = [legible(text) for text in remarks(c) if not (fate and text == "dead")]
    tags += [legible(f"concentrating on {c.concentration}")] * bool(
        c.concentration and c.slots != ()
    )
    left = [f"slots {'·'.join(map(str, c.slots or ()))}"] * bool(c.slots)
    left += [legible(f"{name.replace('-', ' ')} {n}") for name, n in (c.uses or {}).items()]
    return Look(
        fill, health(creature), c.band, tuple(tags), c.at, c.span, sides[c.side], c.ac,
        c.initiative, c.state != "dead" and not creature.benched, c.hp is None,
        (int(facing[0]), int(facing[1])) if isinstance(facing, tuple) else None, legible(fate),
        tuple(left) if c.state != "dead" else (),
    )  # fmt: skip


def fates_in(scene: Scene) -> Iterator[tuple[str, str]]:
    """Those whom the action felled, each with such as `died in round 2, by Mira (action 19)`."""
    entry, before = scene.entry, scene.before.creatures
    for name, now in scene.after.creatures.items():
        was = before.get(name)
        if was and was.state != now.state and (was.state == "up" or now.state == "dead"):
            blows = (e.by for e in entry.all_outcomes if isinstance(e, o.Damaged) and e.who == name)
            by = next((who for who in blows if who in before), None)
            when = f"in round {number}" if (number := round_of(entry)) else "before the start"
            verb = "died" if now.state == "dead" else "fell"
            yield name, f"{verb} {when}{f', by {by}' if by else ''} (action {entry.number})"


def blows_in(scene: Scene) -> Iterator[tuple[str, str, bool]]:
    """From whom, to whom, and whether it landed."""
    entry, present = scene.entry, scene.after.creatures
    for event in entry.outcomes:
        if isinstance(event, o.Attacked):
            blow = event.who, event.target or "", event.verdict != "miss"
        elif isinstance(event, o.Damaged) and not isinstance(entry.action, a.Attack | a.React):
            blow = event.by or "", event.who, True
        else:
            continue
        if blow[0] in present and blow[1] in present:
            yield blow


def labels(names: Collection[str]) -> dict[str, str]:
    """A short one for each token, no two alike: Goblin1 and Gnoll1 are Go1 and Gn1."""
    parts = {name: re.fullmatch(r"(?s)(.*?)\W*(\d{0,4})", name) for name in names}
    split = {name: (found[1], found[2]) for name, found in parts.items() if found}
    short: dict[str, str] = {}
    for stem, _ in split.values():
        if stem not in short:
            taken = {label.casefold() for label in short.values()}
            ways = _abbreviations(stem)
            short[stem] = next((way for way in ways if way.casefold() not in taken), ways[0])
    found: dict[str, str] = {}
    uses: Counter[str] = Counter()
    for name, (stem, number) in split.items():
        label = short[stem] + number
        uses[label.casefold()] += 1
        nth = uses[label.casefold()]
        found[name] = label if nth == 1 else f"{label}·{nth}"
    return found


def _abbreviations(stem: str) -> list[str]:
    """Best first: the initials of its words, then its first letter with each later one."""
    words = ["".join(filter(str.isprintable, word)) for word in re.split(r"[\s_-]+", stem)]
    first, *rest = [*"".join(words)] or ["?"]
    initials = [first + word[0].upper() for word in words[1:] if word]
    return [*initials[::-1], *(first + letter for letter in rest), first]


def only_passes(scene: Scene) -> bool:
    """A turn ends and another begins, and there is nothing else to tell."""
    if not isinstance(scene.entry.action, a.Next):
        return False
    others = [e for e in scene.entry.all_outcomes if not isinstance(e, _ROUTINE)]
    return not (others and OutcomeNarrator.consequences(others, scene.after))


def text_of(line: Line) -> str:
    """With several targets, a row for each."""
    return legible("\n".join(line.rows) or line.text)


def legible(text: str) -> str:
    """Lines stay lines; other control characters are written out."""
    return "\n".join(map(printable, text.split("\n")))
