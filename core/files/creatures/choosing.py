"""The creatures of a file that are wanted, as actions or as monsters to spawn."""

from collections import Counter
from collections.abc import Collection

from msgspec.structs import replace

from ... import limits
from ...errors import Misuse, Refusal
from ...model.actions import Add, Set
from ...model.definitions import StatBlock
from ...text.matching import name_key
from ..imported import Imported
from ..picking import chosen
from .enrolling import Enroller, plain_name
from .figures import Found


def _picked(file: str, found: list[Found], only: Collection[str]) -> list[Found]:
    """A second creature of one name gets a number."""
    counts = Counter[str]()
    named = []
    for one in found:
        name = plain_name(one.name)
        counts[name_key(name)] += 1
        count = counts[name_key(name)]
        named.append(one._replace(name=f"{name} {count}" if name and count > 1 else name))
    picked = [named[at] for at in chosen(file, [one.name for one in named], only)]
    if len(picked) > limits.CREATURES:
        hint = f"{file} holds {len(picked):,}: pick some with --only NAME."
        raise limits.past_limit(limits.CREATURES, "creatures at once", hint)
    return picked


def additions(
    file: str, found: list[Found], enroller: Enroller, given: Add, only: Collection[str]
) -> tuple[list[tuple[str, Add | Set]], list[Imported]]:
    """For one creature the `given` options win over its file. For several they fill gaps."""
    picked = _picked(file, found, only)
    if given.name and len(picked) > 1:
        raise Misuse(f"{file} holds several creatures, for one name.", "Pick one with --only NAME.")
    rows: list[tuple[str, Add | Set]] = []
    reports = []
    for one in picked:
        name = given.name or one.name
        place = f"{file}, {name}" if name else file
        try:
            if not name:
                raise Refusal("A creature has no name.", "Give one: `add NAME --roster FILE`.")
            figures = replace(one.read(), name=one.name or name)
            block, report = enroller.block(one, figures, given)
        except Refusal as refusal:
            if len(picked) > 1:
                refusal.hint += " Or pick the others with --only NAME."
            raise refusal.at(place) from None
        action = replace(given, name=name, block=block, traits=False)
        if len(picked) > 1:
            action = replace(
                action,
                hp=None if block.hp else given.hp,
                ac=given.ac if block.ac is None else None,
                sheet={key: value for key, value in given.sheet.items() if key not in block.sheet},
            )
        if figures.pc and given.pc is None:
            action = replace(action, pc=True)
        rows.append((place, action))
        if figures.temp_hp > 0 and not given.count:
            rows.append((place, Set(name, temp_hp=figures.temp_hp)))
        reports.append(replace(report, name=name))
    return rows, reports


def monsters(
    file: str, found: list[Found], enroller: Enroller, only: Collection[str]
) -> tuple[list[StatBlock], list[Imported], list[str]]:
    """Unhurt. Of several, one that cannot be read is left out, and a note says why."""
    blocks, reports, notes = [], [], list[str]()
    for one in (picked := _picked(file, found, only)):
        try:
            if not one.name:
                raise Refusal("A creature has no name.", "Put its name above its stat block.")
            figures = replace(one.read(), name=one.name, hp=None, temp_hp=0)
            block, report = enroller.block(one, figures, Add())
        except Refusal as refusal:
            if refusal.hint.startswith("Give --"):
                refusal.hint = f"Mend the file, or use `add --roster` with {refusal.hint[5:]}"
            if len(notes) + 1 == len(picked):
                raise refusal.at(", ".join(filter(None, (file, one.name)))) from None
            notes.append(f"Left out {one.name or 'one'}: {refusal.reason}")
        else:
            blocks.append(block)
            reports.append(report)
    return blocks, reports, notes
