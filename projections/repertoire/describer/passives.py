"""Modifiers in words."""

import re
from collections.abc import Iterable
from itertools import groupby

from msgspec.structs import replace

from ....core.model.definitions import Passive
from ....core.rules.abilities.interpreter.modifiers import GIVES
from ....core.text.phrasing import listed
from . import wording as w
from .clauses import in_words, may_hold
from .figures import Figures

_EDGE_AGAIN = re.compile(r"\b((?:dis)?advantage on)( [^,;]+ and) \1")


def modifiers_in_words(passives: Iterable[Passive], figures: Figures) -> str:
    """Those that hold on the same terms are told together."""
    told, passives = [], [*passives]
    if any(passive.gives == "untouchable" for passive in passives):
        passives = [passive for passive in passives if passive.gives not in w.GO_WITH_ABSENCE]
    for passive in passives:
        if (when := may_hold(passive.when, figures.choice)) is not None:
            told.append(_modifier(replace(passive, when=when), figures))
    rows = []
    for terms, alike in groupby(told, lambda pair: pair[1]):
        text = _EDGE_AGAIN.sub(r"\1\2 on", w.in_a_row(text for text, _ in alike))
        rows.append(f"{text}{',' * (';' in text)} if {terms}" if terms else text)
    return w.joined(rows, "; ")


def _modifier(passive: Passive, figures: Figures) -> tuple[str, str]:
    gives, value, when = passive.gives, figures.text(passive.value), list(passive.when)
    on = [w.ROLLS.get(word, figures.text(word)) for word in passive.on]
    text = w.GIVES.get(gives) or GIVES.get(gives, gives.replace("-", " ") + " {value} {on}")
    if gives == "untouchable" and when:
        text = "cannot be affected"
    text = text.replace("{value}", w.signed(value) if gives in w.SIGNED else value)
    text = text.replace("{on}", listed(on, "or" if gives in w.EITHER else "and", 99))
    # `its saves, if the roll uses Dex` are `Dex saves`.
    scores = next((clause for clause in when if re.fullmatch(r"uses [a-z,]+", clause)), "")
    if scores and passive.on and set(passive.on) <= {"saves", "checks"}:
        named = listed(scores.removeprefix("uses ").title().split(","))
        text = text.replace("its ", f"{named} ", 1).replace("and its ", "and ")
        when.remove(scores)
    text += ", once in an action" * passive.once
    return text.strip(), in_words(tuple(when), figures, w.setting_of(passive))
