"""The sums behind a result, term by term."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from ...core.model import outcomes as o
from ...core.model.values import Modifier
from .phrases import amounts, faces_of, in_brackets


class Term(Struct, frozen=True):
    """One line of a calculation. `source` is its rule, and `ignored` why it did not apply."""

    value: int | None
    label: str
    source: str = ""
    ignored: str = ""


class Calculation(Struct, frozen=True):
    title: str
    terms: tuple[Term, ...] = ()


def _terms(modifiers: Iterable[Modifier]) -> tuple[Term, ...]:
    return tuple(Term(m.value, m.label, m.source, m.ignored) for m in modifiers)


def _d20(event: o.Attacked | o.Tested, name: str, verdict: str) -> Calculation:
    roll, verdict = event.roll, verdict + in_brackets(event.remark)
    if roll is None:
        return Calculation(f"{event.who}'s {name.strip()}: no roll{verdict}")
    label = "d20"
    if faces := faces_of(roll):
        label += ", " + faces.replace("disadvantage:", "the worse of").replace(
            "advantage:", "the better of"
        )
    edges = (
        Term(None, f"{'' if e.value > 0 else 'dis'}advantage: {e.label}", e.source, e.ignored)
        for e in roll.edges
    )
    terms = (*edges, Term(roll.face, label), *_terms(roll.modifiers))
    return Calculation(f"{event.who}'s {name.strip()}: {roll.total}{verdict}", terms)


def workings_in(outcomes: Sequence[o.Outcome]) -> Iterator[Calculation]:
    """An armour class that changed for an attack is worked out with that attack."""
    met = {(x.target, x.ac) for x in outcomes if isinstance(x, o.Attacked) and x.armour}
    for event in outcomes:
        if not (isinstance(event, o.ArmourSet) and (event.who, event.total) in met):
            yield from workings_of(event)


def workings_of(event: o.Outcome) -> Iterator[Calculation]:
    match event:
        case o.Attacked():
            needs = "" if event.needs is None else f", needs {event.needs} against AC {event.ac}"
            kind = f"{event.how} {event.range} {event.kind} attack"
            yield _d20(event, kind, f"{needs}, a {event.verdict}")
            if event.armour:
                yield Calculation(f"{event.target}'s AC: {event.ac}", _terms(event.armour))
        case o.Tested():
            dc = f" against DC {event.dc}" if event.dc is not None else ""
            cause = f" against {event.cause}" if event.cause else ""
            verdict = {None: "", True: ", made", False: ", failed"}[event.passed]
            what = event.what.title() if event.cause and len(event.what) == 3 else event.what
            yield _d20(event, f"{what} {event.kind}{cause}", dc + verdict)
        case o.Damaged():
            terms = _terms((*event.pieces, *event.steps))
            if event.absorbed:
                terms += (Term(None, f"{event.absorbed} of it comes off temporary HP"),)
            if beyond := event.amount - event.absorbed - event.lost:
                terms += (Term(None, f"{beyond} of it is left over at 0 HP"),)
            yield Calculation(f"Damage to {event.who}: {amounts(event, notes=False)}", terms)
        case o.Healed() if event.pieces:
            terms = _terms(event.pieces)
            if event.gained < event.amount:
                terms += (Term(event.gained - event.amount, "no more than the maximum"),)
            yield Calculation(f"Healing for {event.who}: {event.gained}", terms)
        case o.TempHpSet():
            title = f"Temporary HP for {event.who}: {event.offered}"
            yield Calculation(title, _terms(event.pieces))
        case o.Offered() if event.window.kind == "shot":
            yield Calculation("The shot is rolled by the `react` or `pass` that answers last.")
        case o.Responded():
            yield Calculation(f"Action {event.to} is decided again, with {event.ability} in it.")
        case o.ArmourSet():
            yield Calculation(f"{event.who}'s AC: {event.total}", _terms(event.parts))
