"""A `when` in words, with names for the roll or damage and for the other party to it."""

import ast
import re

from msgspec import Struct

from ....core.model.definitions import When
from ....core.rules.abilities.interpreter.clauses import Question, questions
from ....core.rules.abilities.interpreter.facts import OF_THE_MOMENT
from ....core.rules.abilities.interpreter.formulas import BRACES
from ....core.rules.common.stats import ABILITIES
from ....core.text.phrasing import listed
from .figures import Figures

_SCORE = re.compile(rf"\b({'|'.join(ABILITIES)})\b")
_MOMENTS = {id(fact): name for name, fact in OF_THE_MOMENT.items()}
_GO_WITHOUT_SAYING = ("{1}", "first-class", "{face > 0}")
# What reads better than the words that a refusal uses, in the order applied.
_REWORDED = tuple(
    (re.compile(old), new)
    for old, new in (
        (r"is not not ", "is "),
        (r"it can see it\b", "it can see its user"),
        (r"the margin is at least (\d+)", r"it fails by \1 or more"),
        (r"(?:the \w+ )?is declared with --use", "--use names it"),
        (r"the ([\w-]+) left is (?=\d)", r"the count of \1 is "),
        (r"\b(wears?) (light|medium|heavy)\b", r"\1 \2 armor"),
        (r"is (not )?under its ", r"is \1under "),
        (r"(?<=the damage is )(not )?(?=an? [\w ]*attack)", r"\1from "),
        (r"(?<=ranged weapon attack) and is with a ranged weapon", ""),
        (r"is with unarmed$", "is unarmed"),
        (r"the one whose ability it is", "its user"),
        (r"under under ", "under "),
        (r"-weapon weapon", "-weapon"),
        (r"(is (?:not )?)under (?=(?:charmed|frightened|grappled)\b)", r"\1"),
        (r"\bhas (?=sunlight|bright-light|darkness|running-water)", "is in "),
        (r"does not have (?=sunlight|bright-light|darkness|running-water)", "is not in "),
        (r"\bhas averting-eyes", "averts its eyes"),
        (r"does not have averting-eyes", "does not avert its eyes"),
        (r"the roll is at least (\d+) and the roll is at most (\d+)", r"the roll is \1 to \2"),
        (r"round is (?:the amount|round) \+ (\d+)", r"it has lasted just \1 rounds"),
        (r"just 1 rounds", "just 1 round"),
        (
            r"is a (melee|ranged) attack(?:, and|,| and) is a (weapon|spell)(?: attack)?",
            r"is a \1 \2 attack",
        ),
        (
            r"is a weapon attack(?:, and|,| and) is a (melee|ranged) attack",
            r"is a \1 weapon attack",
        ),
        (r"the attack is (an? [\w -]*attack)", r"it is \1"),
        (r"the (spell|attack) is (an?) \1\b(?:,| and) ", r"the \1 "),
        (r"\bround is over 0", "the fight has begun"),
        (r"\bround is at least (?:the amount|round) \+ (\d+)", r"it has lasted \1 rounds"),
        (r"\bround is over (?:the amount|round)", "it is a later round"),
        (r"the damage dealt is over 0", "that deals damage"),
        (
            r"(\S+(?: \S+)? HP) is over (\d+) and \1 is at most (\d+)",
            r"\1 is over \2 and at most \3",
        ),
    )
)


class Setting(Struct, frozen=True):
    """What to call the `moment` that is under way, and the `other` party to it."""

    moment: str = "the ability"
    other: str = "the target"


def _ways(clause: str) -> list[tuple[str, Question]]:
    """Each way for it to hold, as written and as read."""
    asked = questions(clause)
    return [*zip(clause.split(" or ") if len(asked) > 1 else [clause], asked, strict=True)]


def may_hold(when: When, choice: str) -> When | None:
    """What is still open once the choice is known; None if that rules it out."""
    left = []
    for clause in when:
        pairs = _ways(clause)
        settled = [q for _, q in pairs if choice and _MOMENTS.get(id(q.fact)) == "choice"]
        if clause in _GO_WITHOUT_SAYING or any((choice in q.words) != q.negated for q in settled):
            continue
        if not (rest := [text for text, question in pairs if question not in settled]):
            return None
        left.append(" or ".join(rest))
    return tuple(left)


def in_words(when: When, figures: Figures, setting: Setting) -> str:
    """Clauses about one subject name it once."""
    told, last = [], ""
    when = tuple(c for c in when if (c, setting.moment) != ("spell", "the spell"))
    for clause in when:
        ways = []
        for text, question in _ways(clause):
            if question.told:
                ways.append(question.told)
                last = ""
            elif formula := BRACES.search(text):
                words, last = figures.words(ast.parse(formula[1].strip(), mode="eval").body), ""
                ways.append(f"it is not so that {words}" if question.negated else words)
            else:
                subject, words = _asked(question, setting)
                ways.append(words if subject == last else f"{subject} {words}")
                last = subject
        told.append(" or ".join(ways))
    has_either = any(len(questions(clause)) > 1 for clause in when)
    text = listed(told, most=99)
    if has_either and len(told) > 1:
        text = f"{', '.join(told[:-1])}, and {told[-1]}"
    text = text.replace("the target's", f"{setting.other}'s")
    for old, new in _REWORDED:
        text = old.sub(new, text)
    return text


def _asked(question: Question, setting: Setting) -> tuple[str, str]:
    words = re.sub("^(it|the target|its source) ", "", str(question))
    words = _SCORE.sub(lambda score: score[0].title(), words)
    match _MOMENTS.get(id(question.fact)):
        case None:
            subjects = {"self": "it", "target": setting.other, "owner": "its user"}
            return subjects[question.subject], words
        case "by" | "spell" | "cantrip" | "school" if setting.moment in ("the damage", "the roll"):
            return setting.moment, re.sub("^is( not)?", r"is\1 from", words)
        case "choice":
            return "the choice", words.replace(" chosen as", "")
    return setting.moment, words
