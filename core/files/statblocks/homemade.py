"""Attacks as people write them for themselves, put into the wording of the books."""

import re

from msgspec.structs import replace

from ...dice.notation import DAMAGE_TYPES
from .wording import Entry

_KIND = r"(?:Melee(?: or Ranged|/Ranged)?|Ranged)(?: Weapon| Spell)?"
# `Melee Weapon Attack: +4`, `Melee Attack, +4 to hit`, or only `+4 to hit`.
OPENING = re.compile(
    rf"(?:(?P<kind>{_KIND})(?: Attack)?(?: Roll)?[:,.]? ?|(?=[+-] ?\d+ to hit))"
    r"(?P<bonus>[+-] ?\d{1,2}|\d{1,2}(?= to hit))\b(?: to hit)?",
    re.I,
)
_DICE = r"\d{1,3}d\d{1,3}(?: ?[+-] ?\d{1,3})?"
_TYPE = f"(?:{'|'.join(DAMAGE_TYPES)})"
_AMOUNT = rf"(?:\d{{1,4}} ?\( ?{_DICE} ?\)|{_DICE})"
_HIT = re.compile(rf"[,.;]? ?(?:\b(?:Hit|Damage):|\bHit(?= [\d(])|(?<= )(?=\(?{_AMOUNT})) ?", re.I)
_DISTANCES = (
    (r"(?<=\d) ?(?:'|feet\b|foot\b)", " ft."),
    (r"\b(reach|range): ?", r"\1 "),
    (r"(\d+ ft\.) (reach|range)\b(?! \d)", r"\2 \1"),
    (r"\b(?:reach|range) \(?(\d+)(?: ft\.)? ?[/J] ?(\d+)\)?(?: ft\.)?\)?", r"range \1/\2 ft."),
    (r"^,? (\d+/\d+)(?: ft\.)?", r", range \1 ft."),
    (r"^,? (\d+ ft\.)", r", reach \1"),
    (r"\b((?:reach|range) \d+)(?=,|$)", r"\1 ft."),
)
_DAMAGE = (
    (rf"(?<!\d)(?<!\d )\(({_DICE})\)", r"\1"),
    (rf"({_AMOUNT}) (?:points of )?({_TYPE})\b(?! damage|,? (?:or|and) {_TYPE}|, {_TYPE})",
     r"\1 \2 damage"),
    (rf"({_AMOUNT}) points of ", r"\1 "),
    (rf"(?<=damage),? (?:\+|and) (?={_AMOUNT} {_TYPE} damage)", " plus "),
)  # fmt: skip


def _respelled(text: str, spellings: tuple[tuple[str, str], ...]) -> str:
    for pattern, replacement in spellings:
        text = re.sub(pattern, replacement, text, flags=re.I)
    return text


def in_usual_words(entry: Entry) -> Entry:
    """A melee attack that gives no reach has the usual 5 feet. No other figure is added."""
    name, text = entry.name, entry.text
    if found := re.fullmatch(rf"(.+) \(({_KIND})(?: Attack)?\)", name, re.I):
        name, text = found[1], f"{found[2]} Attack: {text}"
    opening = OPENING.match(text)
    if not opening or not (hit := _HIT.search(text, opening.end(), 400)):
        return entry
    where = _respelled(text[opening.end() : hit.start()].rstrip(",; "), _DISTANCES)
    is_shot = "range" in where.lower() or re.search(r"(?i)bow\b|sling|dart", name)
    kind = opening["kind"] or ("Ranged" if is_shot else "Melee")
    if kind.lower().startswith("melee") and not re.search("(?i)reach|range|[(]", where):
        where = f", reach 5 ft.{where}"
    if kind.lower().startswith("ranged") and "range" not in where.lower():
        where = re.sub("(?i)reach", "range", where)
    head = f"{kind.replace('/', ' or ')} Attack: {int(opening['bonus'].replace(' ', '')):+} to hit"
    # Only the first sentence is the attack's damage.
    first, *rest = re.split(r"(?<=\.)(?=\s)", text[hit.end() :], maxsplit=1)
    first, is_magical = re.subn(rf"(?i)(?<=[\d)]) magical(?= {_TYPE})", "", first)
    damage = _respelled(first, _DAMAGE) + "".join(rest)
    if is_magical:
        damage = f"{damage.rstrip('.')}. The damage is magical."
    return replace(entry, name=name, text=f"{head}{where.rstrip('. ')}. Hit: {damage}")
