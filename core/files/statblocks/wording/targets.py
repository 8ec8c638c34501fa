"""Phrases that say whom an ability is for: areas, single targets, and `if the target is ...`."""

import re

from .draft import Draft, Unread, no_change, phrase
from .text import CONDITION, IT, SIZE, TARGET, TYPE, N, found_in, several

# Words of colour, such as `exhales scalding steam`. None of them is a word of the rules.
_RULES = (
    f"{CONDITION}|damage|hit|hits|saving|advantage|disadvantage|if|unless|until|while|when|can|must"
    "|attacks?|dies|kills?|teleports?|moves?|fl(?:y|ies)|casts?|uses?|summons?|becomes?|gains?"
    "|regains?|takes?|makes?|is|are|has|each|every|all|and|or|then|pulls?|pushe?s?"
)
COLOUR = rf"(?:(?!(?:{_RULES})\b)[a-z'-]+,? ){{0,8}}?"
_DOES = r"@ (?:head )?(?:magically )?(?:exhales|spits|breathes|sprays|emits|unleashes|hurls) "
_SHOWS = "(?:magically )?(?:beats|emits|utters|lets out|unleashes|sings|roars|raises|waves|slams)"
_KINDS = several(f"(?:an? )?(?:{TYPE}|elf)s?")
_ONE = f"(?:(?:{CONDITION}|willing|living|non-{TYPE}|{SIZE} or smaller|other) )*"
_ONE += f"(?:creature|target|enemy|{several(TYPE)})"
_SEEN = f"(?: (?:that )?{IT} can see)?"


def limits(words: str) -> list[str]:
    """The clauses for words such as `frightened creature` or `Large or smaller humanoid`."""
    kinds = found_in(re.sub(f"non-{TYPE}", "", words), TYPE)
    return [
        *(f"target at-most {size}" for size in found_in(words, f"({SIZE}) or smaller")),
        *(f"target is {name}" for name in found_in(words, CONDITION)),
        *(f"not target type {kind}" for kind in found_in(words, f"non-({TYPE})")),
        *["not target type undead,construct"] * ("living" in words),
        *[f"target type {','.join(kinds)}"] * bool(kinds),
    ]


def _but_not(words: str) -> list[str]:
    kinds = ",".join(found_in(words, TYPE))
    return [
        *[f"not target type {kinds}"] * bool(kinds),
        *["not target race elf"] * ("elf" in words),
    ]


def _area(draft: Draft, shape: str, size: str, words: str = "", **keys: object) -> None:
    if "area" in draft.table or "range" in draft.table:
        raise Unread
    hostile = re.search("choice|enemy|hostile|or more", words)
    picks = "enemies" if hostile else "others" if shape == "aura" else "all"
    draft.table["area"] = {"shape": shape, "size": int(size), "picks": picks, **keys}
    draft.listed("only").extend(limits(words))


@phrase(f"{_DOES}{COLOUR}an? ({N})-ft cone(?: of {COLOUR}[a-z]+$)?()")
def _cone(draft: Draft, size: str, words: str) -> None:
    _area(draft, "cone", size, words)


@phrase(
    f"{_DOES}{COLOUR}an? ({N})-ft line(?: of [a-z]+)?(?: that is ({N}) ft wide)?",
    f"{_DOES}{COLOUR}a line (?:of [a-z]+ )?that is ({N}) ft long and ({N}) ft wide",
    f"each creature in an? ({N})-ft-long, ({N})-ft-wide line",
)
def _line(draft: Draft, size: str, width: str) -> None:
    _area(draft, "line", size, width=int(width or 5))


@phrase(f"(?:each|every) ({_ONE}(?: of (?:@'s|its) choice)?){_SEEN} in an? ({N})-ft cone")
def _each_in_a_cone(draft: Draft, words: str, size: str) -> None:
    _area(draft, "cone", size, words)


@phrase(
    f"(?:each|every) ({_ONE}(?: of (?:@'s|its) choice)?)(?: that is)?{_SEEN} "
    f"(?:within ({N}) ft(?: of {IT})?|in an? ({N})-ft (?:radius|emanation originating from @))",
    f"@ targets (1 or more) creatures{_SEEN} within ({N}) ft of {IT}()",
)
def _around(draft: Draft, words: str, reach: str, radius: str) -> None:
    _area(draft, "aura", reach or radius, words)


@phrase(
    f"(?:any|each) ({_ONE}(?: hostile to @)?)(?: \\(other than (?:@|an? ([a-z]+))\\))? "
    "that starts its turn "
    f"(?:within ({N}) ft of {IT}|in an? ({N})-ft emanation originating from @)"
)
def _aura(draft: Draft, words: str, kin: str, reach: str, radius: str) -> None:
    _area(draft, "aura", reach or radius, words)
    draft.listed("only").extend([f"not target monster {kin}"] * bool(kin))
    draft.aura = True


@phrase(f"{_DOES}{COLOUR}at a point{_SEEN} within ({N}) ft of {IT}")
def _at_a_point(draft: Draft, reach: str) -> None:
    draft.table["range"] = int(reach)


@phrase(f"each creature within ({N}) ft of that point")
def _round_the_point(draft: Draft, size: str) -> None:
    draft.table["area"] = {"shape": "sphere", "size": int(size)}


@phrase(
    f"each (creature|enemy) in an? ({N})-ft-radius(?:, {N}-ft-(?:high|tall))? (sphere|cylinder) "
    f"(?:centered on|originating from) a point{_SEEN} within ({N}) ft"
)
def _sphere(draft: Draft, words: str, size: str, shape: str, reach: str) -> None:
    _area(draft, shape, size, words)
    draft.table["range"] = int(reach)


@phrase(
    f"(?:@ (?:targets|fixes its gaze on) )?1 ({_ONE})(?: of @'s choice)?({_SEEN}) "
    f"within ({N}) ft(?: of {IT})?({_SEEN})"
)
def _single(draft: Draft, words: str, seen: str, reach: str, seen_later: str) -> None:
    draft.table.update(range=int(reach), sight=bool(seen or seen_later))
    draft.listed("only").extend(limits(words))


@phrase(f"1 ({_ONE}) (grappled|charmed) by @")
def _held(draft: Draft, words: str, how: str) -> None:
    draft.listed("needs").extend([*limits(words), f"target marked {how}"])


@phrase("that is ((?:charmed or )?grappled) by @")
def _that_is_held(draft: Draft, how: str) -> None:
    draft.listed("needs").append(f"target marked {how.replace(' or ', ',')}")


@phrase(f"that is ({CONDITION})$")
def _that_is(draft: Draft, name: str) -> None:
    draft.listed("needs").append(f"target is {name}")


@phrase(f"(1|each) ({_ONE}) in @'s space")
def _in_its_space(draft: Draft, count: str, words: str) -> None:
    draft.table.update(range=5, targets=1 if count == "1" else 4)
    draft.listed("only").extend(limits(words))


@phrase(f"each creature that isn't currently affected by this breath in an? ({N})-ft cone")
def _each_unaffected(draft: Draft, size: str) -> None:
    _area(draft, "cone", size)
    draft.listed("only").append(f"not target marked {draft.name}")


@phrase("@ touches another creature(?: with its [a-z]+)?")
def _touch(draft: Draft) -> None:
    draft.table["range"] = 5
    draft.listed("needs").append("not target is-owner")


@phrase("(?:each creature|a creature) in that (?:area|line|cone)")
def _in_that_area(draft: Draft) -> None:
    if "area" not in draft.table:
        raise Unread


@phrase("that can see (?:it|@|the light)", f"if {TARGET} can see (?:@|it)")
def _seeing(draft: Draft) -> None:
    draft.listed("only").append("target sees")


@phrase("that can hear (?:it|its [a-z]+|the (?:magical )?[a-z]+)")
def _hearing(draft: Draft) -> None:
    draft.listed("only").append("not target is deafened")


@phrase(f"that isn't ({_KINDS})")
def _excepted(draft: Draft, kinds: str) -> None:
    draft.listed("only").extend(_but_not(kinds))


@phrase("aware of it")
def _aware(draft: Draft) -> None:
    draft.listed("only").append("not target is unconscious")


@phrase("unless @ is incapacitated")
def _while_able(draft: Draft) -> None:
    draft.listed("only").append("not owner incapacitated")


@phrase("provided that it has no creature grappled")
def _empty_handed(draft: Draft) -> None:
    draft.listed("needs").append("not grappling")


@phrase(
    f"if {TARGET} is (?:an? )?((?:{SIZE} or smaller ?|non-{TYPE} )?"
    f"(?:creature|{several(TYPE)})?)"
    f"(?: (?:other than|that isn't) ({_KINDS}))?( grappled by @)?"
    f"(?: that has ({N}) hit points or fewer)?(?=,| and @ moved)"
)
def _if_it_is(draft: Draft, words: str, excepted: str, held: str, most: str) -> None:
    draft.when += [*limits(words), *_but_not(excepted)] or ["not target object"]
    draft.when += ["target marked grappled"] * bool(held)
    draft.when += [f"{{target.hp <= {most}}}: the target has {most} HP or fewer"] * bool(most)


@phrase(
    f"(?:if )?@ moved (?:at least )?({N})\\+? ft straight toward {TARGET} "
    "immediately before the hit"
)
def _charging(draft: Draft, far: str) -> None:
    draft.when.append(f"moved {far}")


@phrase(f"{TARGET} (?:is subjected to the following effect|must make the following saving throw)")
def _what_follows(draft: Draft) -> None:
    draft.section = draft.add("if", then=[])["then"]


def is_colour(sentence: str) -> bool:
    """An opening such as `@ beats its wings`, which says only how it looks."""
    return bool(re.fullmatch(f"@ {_SHOWS} {COLOUR}(?!(?:{_RULES})$)[a-z-]+", sentence))


no_change(
    "if the target is a flammable object that isn't being worn or carried, "
    "it (?:also catches fire|starts burning)",
    "flammable objects (?:that aren't being worn or carried in that area are ignited"
    "|in the aura that aren't being worn or carried ignite)",
    "the [a-z]+ spreads? around corners",
)
