"""The `sheet` command."""

from collections.abc import Iterator
from itertools import groupby

from ... import projections
from ...core.text.phrasing import ordinal
from ...projections.repertoire.deeds import Deed
from ...projections.repertoire.sheets import Sheet
from ..render.output import described, say_all, styled, wrapped
from ..session import TerminalSession

# A caster with more spells than this has them named, and not described.
_MOST_DESCRIBED = 16
_HEADINGS = {
    "multiattack": "Attacks", "weapon": "Attacks", "spell": "Spells", "simple": "Simple actions",
}  # fmt: skip


def sheet(session: TerminalSession, name: str, full: bool, players: bool) -> None:
    say_all(_lines(projections.sheet(session.fight, name, players=players), full))


def _lines(own: Sheet, full: bool) -> Iterator[str]:
    yield styled(
        own.name + (f": {own.summary}" if own.summary not in ("", own.name) else ""), bold=True
    )
    facts = [
        f"{own.hp}/{own.max_hp}{f'+{own.temp_hp}' if own.temp_hp else ''} HP",
        f"AC {own.ac}",
        f"speed {own.speed}",
        *[f"hit dice {own.hit_dice}"] * bool(own.hit_dice),
        *[own.state] * (own.state != "up"),
        *own.conditions,
        *([f"concentrating on {own.concentration}"] if own.concentration else []),
    ]
    yield from wrapped("", ", ".join(facts))
    if own.scores:
        yield "  ".join(f"{name.title()} {score}" for name, score in own.scores.items())
    if own.slots:
        slots = (f"{ordinal(s.level)}{' pact' * s.pact} {s.left}/{s.most}" for s in own.slots)
        yield from wrapped("Slots: ", ", ".join(slots))
    if own.uses:
        yield from wrapped("Uses: ", ", ".join(f"{u.name} {u.left}/{u.most}" for u in own.uses))
    # What holds up all that needs its turn is said once.
    common = next((one.why_not for one in own.actions if one.name in ("dash", "unarmed")), None)
    if common:
        yield styled(common, fg="yellow")
    for heading, group in groupby(own.actions, lambda one: _HEADINGS.get(one.kind, "Abilities")):
        yield styled(heading, bold=True)
        some = list(group)
        if heading == "Simple actions":
            yield from wrapped(
                "  ", ", ".join(one.name for one in some if one.why_not in (None, common))
            )
        elif heading == "Spells" and len(some) > _MOST_DESCRIBED and not full:
            yield from _spell_list(own, some, common)
        else:
            # One that has made its attacks is not told so for each weapon.
            spent = heading == "Attacks" and common and not any(one.ready for one in some)
            for one in some:
                yield from _ability(one, one.why_not if spent else common)
    if own.traits:
        yield styled("By itself", bold=True)
    for trait in own.traits:
        yield from described(f"  {trait.name}: ", (trait.text + _left(trait.left)).strip())


def _left(parts: tuple[str, ...]) -> str:
    return f" Left to the referee: {'; '.join(parts)}." if parts else ""


def _ability(one: Deed, common: str | None) -> Iterator[str]:
    level = f" ({ordinal(one.level)})" if one.kind == "spell" and one.level else ""
    why_not = "" if one.why_not in (None, common) else f" Not now: {one.why_not}"
    if why_not and one.text.endswith(f"Only {why_not.partition(' works only ')[2]}"):
        why_not = " Not now."
    yield from described(
        f"  {one.name}{level}: ", one.text + _left(one.left) + why_not, dim=bool(why_not)
    )


def _spell_list(own: Sheet, spells: list[Deed], common: str | None) -> Iterator[str]:
    for level, group in groupby(spells, lambda one: one.level):
        some = list(group)
        reasons = [one.why_not for one in some if one.why_not != common]
        why_not = f". Not now: {reasons[0]}" if reasons and all(reasons) else ""
        names = ", ".join(one.name for one in some)
        yield from described(f"  {ordinal(level) if level else 'cantrips'}: ", names + why_not)
    more = "With no --spells list, it may cast any other too. " * own.any_spell
    yield from wrapped("  ", f"{more}`spells NAME` or `sheet {own.name} --full` describes them.")
