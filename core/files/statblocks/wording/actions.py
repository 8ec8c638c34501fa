"""Phrases for what a creature does itself: attacking, moving, healing, hiding from sight."""

from .draft import Draft, Unread, no_change, phrase
from .text import DICE, IT, SCORE, TIME, N, dice, found_in, rounds, several, slug

_NAME = "(?!1 |a |spellcasting)[a-z' -]{1,30}?"
_ATTACK = f"(?:1|an?) (?:attack with its ({_NAME})|({_NAME}) attack|(unarmed strike))"
_SIMPLE = "(?:dash|disengage|dodge|hide)"
_CURES = {
    "poison": ["poisoned", "poison"], "blindness": ["blinded"], "deafness": ["deafened"],
    "disease": ["disease"], "curse": ["curse"],
}  # fmt: skip


@phrase(f"(?:{IT} )?makes {_ATTACK}(?=$| or )")
def _attacks(draft: Draft, *names: str) -> None:
    draft.add("attack", weapon=draft.weapon("".join(names)))


@phrase(f"(?:@|or) uses (?:its )?({_NAME})$")
def _borrows(draft: Draft, name: str) -> None:
    if slug(name) in draft.weapons and not draft.steps:
        draft.add("attack", weapon=slug(name))
    else:
        draft.borrows.append(slug(name))


@phrase(f"@ makes 1 ({_NAME})(?<! attack) or ({_NAME}) attack$")
def _one_of_two(draft: Draft, *names: str) -> None:
    draft.borrows += map(draft.weapon, names)


@phrase(f"or ({_NAME}) attack$")
def _or_another(draft: Draft, name: str) -> None:
    draft.borrows.append(draft.weapon(name))


@phrase(f"@ makes an? {SCORE} \\((perception|insight|investigation)\\) check")
def _looks(draft: Draft, skill: str) -> None:
    draft.add("odd", name="makes-a-check", who="self", values={"skill": skill})


@phrase(
    "@ (?:can (?:then )?)?(?:moves?|fly|flies) up to (half )?its (fly(?:ing)? )?speed"
    "( without provoking opportunity attacks)?"
)
def _moves(draft: Draft, half: str, flying: str, safely: str) -> None:
    speed = draft.fly if flying and draft.fly else "speed"
    far = (
        f"{{{speed}{' / 2' * bool(half)}}}" if speed == "speed" else draft.fly // (2 if half else 1)
    )
    draft.add("grant", who="self", what="movement", amount=far)
    if safely:
        draft.add("grant", who="self", what="disengage")


@phrase(
    "@ (?:magically teleports|teleports|can teleport)"
    f"(?:, along with any equipment it is wearing or carrying,)? up to ({N}) ft "
    "to an unoccupied space it can see"
)
def _teleports(draft: Draft, far: str) -> None:
    draft.add("move", who="self", how="teleport", distance=int(far))


@phrase(f"(@|the target) (?:magically )?regains ({DICE}) hit points")
def _heals(draft: Draft, who: str, amount: str) -> None:
    draft.add("heal", who="self" if who == "@" else "target", dice=dice(amount))


@phrase(
    f"is freed from any ({several('(?:curse|disease|poison|blindness|deafness)')})",
    "in addition, the touch removes all (diseases and neutralizes all poisons) "
    "afflicting the target",
)
def _cures(draft: Draft, ills: str) -> None:
    draft.add("end", names=[name for ill, names in _CURES.items() if ill in ills for name in names])


@phrase(
    f"@ (?:magically )?turns invisible until (?:it attacks)(,? (?:or )?casts a spell)?"
    f"(?:,? or uses (?:its )?({_NAME}))?, or until its concentration (?:ends|is broken)"
    f"(?:, up to {TIME})? \\(as if concentrating on a spell\\)"
)
def _vanishes(draft: Draft, casting: str, ability: str, count: str, unit: str) -> None:
    draft.table.update(range=0, concentration=True)
    if count:
        draft.table["rounds"] = rounds(count, unit)
    until = ["has-attacked", *["casts"] * bool(casting)]
    effect = draft.new_effect(conditions=["invisible"], until=until)
    effect["ended"] = [{"do": "end", "names": [f"keeping up {draft.name}"]}]
    if ability:
        draft.gives_away = slug(ability)


@phrase(f"@ takes the ({several(_SIMPLE)}) action")
def _simple_action(draft: Draft, names: str) -> None:
    if draft.table.get("cost") != "bonus":
        raise Unread
    draft.own("bonus-acts", on=found_in(names, _SIMPLE))


@phrase("@ can't take this action again until the start of its next turn")
def _once_a_round(draft: Draft) -> None:
    mark = f"used {draft.name}"
    draft.listed("needs").append(f"not has {mark}")
    if draft.casts:
        raise Unread
    draft.steps.append(
        {"do": "effect", "who": "self", "name": mark, "quiet": True, "lasts": "owner-start"}
    )


@phrase("trigger: @ is hit by a melee attack roll while holding a weapon")
def _when_hit(draft: Draft) -> None:
    draft.table["answers"] = [{"on": ["is-hit"], "when": ["melee"]}]


@phrase(f"response: @ adds ({N}) to its ac against that attack, possibly causing it to miss")
def _raises_its_guard(draft: Draft, bonus: str) -> None:
    if "answers" not in draft.table:
        raise Unread
    draft.add("adjust", what="ac", by=int(bonus))


@phrase(f"@ adds ({N}) to its ac against 1 melee attack that would hit it")
def _parries(draft: Draft, bonus: str) -> None:
    _when_hit(draft)
    _raises_its_guard(draft, bonus)


@phrase("to do so, @ must see the attacker(?: and be wielding a melee weapon)?")
def _seeing_the_attacker(draft: Draft) -> None:
    if "answers" not in draft.table:
        raise Unread
    draft.table["answers"][0]["when"].append("target seen")


@phrase(
    "@ casts a (cantrip|spell)(?: from its list of prepared spells, using a "
    "spell slot as normal)?$",
    f"@ uses spellcasting to cast ({_NAME})(?: \\(level \\d version\\))?$",
)
def _casts(draft: Draft, words: str) -> None:
    draft.casts = [slug(name) for name in words.split(" or ")]


@phrase("as a bonus action")
def _as_a_bonus_action(draft: Draft) -> None:
    if draft.steps:
        raise Unread
    draft.table["cost"] = "bonus"


no_change("any equipment (?:@|it) wears or carries is invisible with it")
