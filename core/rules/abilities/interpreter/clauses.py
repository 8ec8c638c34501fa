"""Reading and judging a `when`: `not target type undead,fiend or {target.hp <= 100}`."""

from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from ....errors import Refusal
from ....model.definitions import When
from ....text.matching import match_keyword
from ....text.phrasing import clipped, listed
from .facts import OF_A_CREATURE, OF_THE_MOMENT, Fact
from .formulas import worked
from .scope import Scope

_SUBJECTS = {"self": "it", "target": "the target", "owner": "its source"}
_FACTS = {**OF_A_CREATURE, **OF_THE_MOMENT}
_NEGATIONS = {"is": "is not", "has": "does not have", "can": "cannot"}


class Question(Struct, frozen=True):
    fact: Fact
    words: tuple[str, ...] = ()
    subject: str = "self"
    negated: bool = False
    told: str = ""

    def holds(self, scope: Scope) -> bool:
        return (
            bool(self.fact.holds(scope, scope.creature(self.subject), self.words)) != self.negated
        )

    def __str__(self) -> str:
        if self.told:
            return self.told
        phrase = self.fact.phrase.replace("{}", listed(self.words, "or"))
        verb, _, rest = phrase.partition(" ")
        if self.negated and verb == "has" and rest.split()[0] in ("moved", "taken", "not"):
            phrase = f"has {rest[4:]}" if rest.startswith("not") else f"has not {rest}"
        elif self.negated:
            phrase = f"{_NEGATIONS.get(verb) or 'does not ' + verb.removesuffix('s')} {rest}"
        return f"{_SUBJECTS[self.subject]} {phrase}".strip()


@lru_cache(maxsize=2048)
def questions(clause: str) -> tuple[Question, ...]:
    """The clause holds if any of them does. A lone formula may bring its words, after a colon."""
    formula, has_words, words = clause.partition("}: ")
    if has_words:
        return (replace(_question(formula.strip() + "}"), told=words),)
    return tuple(_question(text.strip()) for text in clause.split(" or "))


def _question(text: str) -> Question:
    negated, text = text.startswith("not "), text.removeprefix("not ")
    if text.startswith("{") and text.endswith("}"):
        formula = worked(text[1:-1])
        return Question(
            Fact(f"is so that {text[1:-1]}", lambda s, c, w: formula(s)), negated=negated
        )
    subject, _, rest = text.partition(" ")
    named = subject in _SUBJECTS
    name, _, given = (rest if named else text).partition(" ")
    fact = _FACTS[match_keyword(name, OF_A_CREATURE if named else _FACTS, "fact")]
    words = tuple(word.strip() for word in given.split(",") if word.strip())
    if bool(words) != ("{}" in fact.phrase) or (" ft" in fact.phrase and not words[0].isdecimal()):
        hint = (
            f"It reads: {fact.phrase.replace('{}', 'N' if ' ft' in fact.phrase else 'WORD,...')}."
        )
        raise Refusal(f"'{clipped(text)}' has the wrong words after {name}.", hint)
    if fact.known:
        words = tuple(match_keyword(word, fact.known, f"word for `{name}`") for word in words)
    return Question(fact, words, subject if named else "self", negated)


def holds(scope: Scope, when: When) -> bool:
    return not when or all(_holds(scope, clause) for clause in when)


def _holds(scope: Scope, clause: str) -> bool:
    for question in questions(clause):  # noqa: SIM110, it is asked very often
        if question.holds(scope):
            return True
    return False


def unmet(scope: Scope, when: When) -> list[str]:
    return [clause for clause in when if not _holds(scope, clause)]


def near_miss(failed: list[str]) -> str:
    """Why something that very nearly applied did not; nothing if it was far from it."""
    if len(failed) != 1 or all(question.fact.kind for question in questions(failed[0])):
        return ""
    return f"only if {in_words(failed)}"


def in_words(when: When | list[str]) -> str:
    first, *others = [", or ".join(map(str, questions(clause))) for clause in when] or [""]
    subject = f"{_SUBJECTS['target']} "
    if all(clause.startswith(subject) for clause in (first, *others)):
        return ", and ".join([first, *(clause.removeprefix(subject) for clause in others)])
    return " and ".join([first, *others])
