"""Checking the words and formulas in a definition, so that none can fail in the middle of play."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from msgspec import Struct

from .... import limits
from ....dice.notation import DAMAGE_TYPES
from ....errors import Refusal
from ....model import definitions as d
from ....model.values import Weapon
from ....schema import kinds
from ....text.matching import suggestion
from ....text.phrasing import clipped
from ...common.armoury import SRD_WEAPONS
from ...common.stats import ABILITIES, SIZES, SKILLS
from ...systems.dnd5e.creature.conditions import CONDITIONS
from ..interpreter.clauses import questions
from ..interpreter.formulas import BRACES, worked
from ..interpreter.modifiers import GIVES, ROLLS
from ..interpreter.steps import odd_steps, walk
from ..interpreter.triggers import EVENTS

DEEPEST, MOST_PARTS = 16, 300
_CLAUSES = ("when", "only", "needs", "test", "advantage", "disadvantage")
# These are worked out before any die may be rolled, or too often to roll one.
_FIGURES = ("size", "range", "targets", "rays", "dc", "uses", "price", "bonus")
_THROWN = ("dice", "max_hp", "amount", "rounds", "distance", "hp", "by", "roll")
_ROLLED = ("bonus", "damage-bonus", "healing-bonus", "weapon-die", "weapon-damage")
_WORDED = {
    "weapon-ability": (*ABILITIES, "casting"),
    **dict.fromkeys(("attack-cost", "spell-cost"), ("action", "bonus", "reaction")),
}
_DEFENCES = (*DAMAGE_TYPES, "all")
ON: dict[str, Collection[str]] = {
    **dict.fromkeys(("resist", "vulnerable", "absorbs"), _DEFENCES),
    **dict.fromkeys(("extra-action", "bonus-acts"), ("dash", "disengage", "dodge", "hide", "help")),
    "immune": (*_DEFENCES, *CONDITIONS, "sleep", "disease"),
    "suspends": tuple(CONDITIONS),
    "weapon-tags": ("magic", "silvered", "adamantine"),
}
_SKILLS = (*SKILLS, *ABILITIES, "casting")
_SCHOOLS = (
    "abjuration", "conjuration", "divination", "enchantment", "evocation", "illusion", "necromancy",
    "transmutation",
)  # fmt: skip
_RANGES = {
    "level": kinds.number(0, 9), "casts_at": kinds.number(1, 9), "recharge": kinds.number(1, 6),
    "hit_die": kinds.number(1, 100), "targets": kinds.number(1, limits.CREATURES),
    "rays": kinds.number(1, 100), "concentration_below": kinds.number(1, 10),
    **dict.fromkeys(
        ("size", "width", "range", "within", "spread", "uses", "price", "rounds", "distance"),
        kinds.AMOUNT,
    ),
}  # fmt: skip
_LISTS = {
    "feature": "`abilities WORD` searches them.",
    "spell": "`spells WORD` searches them.",
    **dict.fromkeys(("modifier", "event"), "docs/writing-abilities.md lists them."),
}
_CHALLENGE = kinds.pattern("a challenge rating", "[0-9]+|1/[248]", "5 or 1/4")
# The values of the engine's functions that are words. Any other is a figure, or dice.
_ODD_WORDS = {"keeps": ("scores", "mind"), "hp": ("own",), "size": SIZES}


@contextmanager
def at(*place: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise refusal.at(", ".join(filter(None, place))) from None


def check(ability: d.Ability, functions: Collection[str] = ()) -> None:
    """What can be told from the ability alone. Raises a refusal that names the key.

    Its odd steps may be kept to certain `functions`.
    """
    if kinds.keyword(ability.name) != ability.name or not all(
        part.isalnum() for part in ability.name.split("-")
    ):
        raise Refusal("A name is words joined by hyphens.", "Leave out any other punctuation.")
    if ability.kind == "spell" and ability.level is None:
        raise Refusal("level: A spell has a level from 0 to 9.", "0 is a cantrip.")
    check_part(ability, "", (), 0)
    for path, part in _parts(ability, "") if functions else ():
        if isinstance(part, d.OddStep):
            with at(f"{path}name"):
                known_words([part.name], functions, "function for a table's file named")


def _parts(part: Struct, path: str) -> Iterator[tuple[str, Struct]]:
    yield path, part
    for field in part.__struct_fields__:
        for key, inner in _within(getattr(part, field)):
            yield from _parts(inner, f"{path}{field}{key}.")


def check_part(part: Any, path: str, choices: tuple[str, ...], depth: int) -> int:
    """Returns the number of parts in it."""
    if depth > DEEPEST:
        too_deep = limits.past_limit(DEEPEST, "parts within parts", "Split it into two abilities.")
        raise too_deep.at(clipped(path))
    own = (*getattr(part, "choices", ()), *getattr(part, "variants", ()))
    choices, count = own or choices, 1
    for field in part.__struct_fields__:
        value, place = getattr(part, field), f"{path}{field.replace('_', '-')}"
        with at(place):
            count += len(value) // 20 if isinstance(value, tuple | dict) else 0
            if count <= MOST_PARTS and value is not None:
                _check_key(part, field, value, choices)
        for key, inner in _within(value):
            if count <= MOST_PARTS:
                count += check_part(inner, f"{place}{key}.", choices, depth + 1)
        if count > MOST_PARTS:
            hint = "Split it into two abilities."
            raise limits.past_limit(MOST_PARTS, "parts in one ability", hint).at(place)
    return count


def _within(value: object) -> Iterator[tuple[str, Struct]]:
    """Lists are counted from 1."""
    if isinstance(value, Struct):
        yield "", value
    elif isinstance(value, dict):
        yield from ((f".{key}", item) for key, item in value.items() if isinstance(item, Struct))
    elif isinstance(value, tuple):
        yield from ((f"[{n}]", item) for n, item in enumerate(value, 1) if isinstance(item, Struct))


def _check_key(part: Any, field: str, value: Any, choices: tuple[str, ...]) -> None:
    if type(value) is int:
        is_a_casters_level = isinstance(part, d.Casting)
        (kinds.INTEGER if is_a_casters_level else _RANGES.get(field, kinds.INTEGER)).clean(value)
    for text in value if isinstance(value, tuple) else (value,):
        if isinstance(text, str):
            kinds.TEXT.clean(text)
    match part, field:
        case _ if field in _CLAUSES:
            for clause in value:
                questions(clause)
        case d.Passive(), _:
            _check_modifier(part, field, choices)
        case Weapon(), _:
            _check_weapon(field, value)
        case (d.Trigger(), "on") | (d.EffectStep(), "until"):
            known_words(value, EVENTS, "event", needed=field == "on")
        case d.EffectStep(), "conditions":
            known_words(value, CONDITIONS, "condition")
        case (d.SaveStep() | d.Casting(), "ability") | (d.EffectStep(), "repeat"):
            known_words([value] if value or field == "ability" else [], ABILITIES, "ability score")
        case (d.CheckStep(), "skills") | (d.EffectStep(), "escape" | "rescue"):
            if value != ("action",) or field != "rescue":
                known_words(value, _SKILLS, "skill", needed=field == "skills")
        case d.CheckStep(), "against":
            known_words(filter(None, [value]), _SKILLS, "skill")
        case d.Casting(), "slots":
            if len([*map(kinds.AMOUNT.clean, value)]) > 9:
                raise Refusal("There are nine levels of slot.", "Give one number for each.")
        case d.Ability(), "school":
            known_words(filter(None, [value]), _SCHOOLS, "school")
        case d.Enchantment(), "weapons":
            known_words(value, SRD_WEAPONS, "weapon")
        case d.OddStep(), "name":
            known_words([value], odd_steps(), "function")
        case d.OddStep(), "values":
            _check_values(part, choices)
        case (d.NoteStep(), "text") | (d.SpendStep(), "pool"):
            _samples([value], choices)
        case d.EndStep(), "names":
            _samples(value, choices)
        case d.Ability(), "routines":
            if any(not 0 < sum(map(abs, way.values())) <= 20 for way in value):
                raise Refusal("A routine holds from 1 to 20 attacks.", "Write { claw = 2 }.")
        case d.Use(answers=(), steps=steps), "steps":
            if any(isinstance(step, d.AdjustStep) for step in walk(steps)):
                raise Refusal(
                    "An adjust step changes a roll or damage that is under way, and none is.",
                    "Say what it `answers`, or put it in a trigger.",
                )
        case d.AttackStep(), "range":
            pass
        case _ if field in _FIGURES + _THROWN and type(value) is str:
            _formula(value, choices, field in _THROWN)


def _check_modifier(passive: d.Passive, field: str, choices: tuple[str, ...]) -> None:
    gives, value = passive.gives, passive.value
    if field == "gives":
        known_words([gives], GIVES, "modifier")
    elif field == "on":
        known_words(
            _samples(passive.on, choices), ON.get(gives, ROLLS), "word", "{on}" in GIVES[gives]
        )
    elif field != "value" or "{value}" not in GIVES[gives]:
        return
    elif value == "":
        raise Refusal("It is missing.", f"`{gives}` reads: {GIVES[gives]}.")
    elif gives in _WORDED:
        known_words([value], _WORDED[gives], "value")
    elif gives == "speed":
        for sample in _samples([value], choices):
            kinds.SPEED.clean(sample)
    elif gives != "prefers":
        _formula(value, choices, gives in _ROLLED)


def _check_weapon(field: str, value: Any) -> None:
    if field in ("damage", "other_damage") and value:
        kinds.DAMAGE.clean(value)
    elif field == "range" and value:
        kinds.RANGE.clean("/".join(map(str, value)))
    elif field in ("damage_type", "ability") and value:
        known_words(
            [value], ABILITIES if field == "ability" else DAMAGE_TYPES, field.replace("_", " ")
        )


def _check_values(step: d.OddStep, choices: tuple[str, ...]) -> None:
    is_a_form = step.name in ("form", "form-allowed")
    for key, value in step.values.items():
        with at(clipped(key)):
            samples = _samples([value], choices)
            if is_a_form and key in _ODD_WORDS:
                known_words([value], _ODD_WORDS[key], "value")
            elif is_a_form and key == "cr":
                _CHALLENGE.clean(1 if BRACES.fullmatch(str(value)) else value)
            elif step.name == "reshape":
                known_words([key], (*ABILITIES, "size"), "key")
                kinds.whole(samples[0])


def known_words(
    words: Iterable[Any], known: Collection[str], what: str, needed: bool = False
) -> None:
    if needed and not words:
        raise Refusal("It is missing.", suggestion("", known))
    for word in words:
        if word not in known:
            hint = suggestion(str(word), known, _LISTS.get(what, ""))
            raise Refusal(f"There is no {what} '{clipped(word)}'.", hint)


def _samples(formulas: Iterable[d.Formula], choices: tuple[str, ...]) -> list[str]:
    """Each with 1 for every figure in it, once for each choice that it may hold."""
    samples = []
    for text in map(str, formulas):
        figures = [figure.strip() for figure in BRACES.findall(text)]
        for figure in figures:
            worked(figure)
        for choice in choices if choices and "choice" in figures else ("",):
            samples.append(BRACES.sub(lambda m, c=choice: c if "choice" in m[1] else "1", text))  # type: ignore[misc]
    return samples


def _formula(formula: d.Formula, choices: tuple[str, ...], may_roll: bool) -> None:
    for text in _samples([formula], choices):
        if may_roll:
            kinds.DAMAGE.clean(text)
        else:
            kinds.whole(text)
