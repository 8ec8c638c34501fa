"""Phrases for saving throws, damage and being moved."""

from .draft import Draft, Table, Unread, no_change, phrase
from .text import DAMAGE, DICE, IT, KIND, SCORE, TARGET, TIME, WHO, N, damage, dice, rounds, score

_THROW = "(?:the|its) saving throw"
_EACH_TURN = "at the end of each of its turns|on each of its turns"


def _new_save(draft: Draft, dc: str, ability: str) -> Table:
    draft.last_save = draft.add("save", ability=score(ability), dc=int(dc), fail=[], success=[])
    draft.when = []
    return draft.last_save


@phrase(
    f"{WHO}(?:must (?:then )?(?:succeed on|make on|make)|makes) a dc ({N}) ({SCORE}) saving throw"
    "(?: against (?:this magic|disease|being magically petrified))?( or)?"
)
def _save(draft: Draft, dc: str, ability: str, otherwise: str) -> None:
    save = _new_save(draft, dc, ability)
    if otherwise:
        draft.branch = save["fail"]


@phrase(f"({SCORE}) saving throw:? dc ({N})")
def _save_as_a_heading(draft: Draft, ability: str, dc: str) -> None:
    _new_save(draft, dc, ability)


@phrase("on a fail(?:ed saving throw|ure)", f"if {_THROW} fails")
def _on_a_failure(draft: Draft) -> None:
    draft.branch = draft.save["fail"]


@phrase("on a success(?:ful saving throw)?", f"if {_THROW} is successful")
def _on_a_success(draft: Draft) -> None:
    draft.branch = draft.save["success"]


@phrase("(?:first )?(failure|success|failure or success):")
def _heading(draft: Draft, which: str) -> None:
    branches = {"failure": draft.save["fail"], "success": draft.save["success"]}
    draft.section = branches.get(which)


@phrase(
    f"if {_THROW} fails by ({N}) or more",
    f"if the target fails {_THROW} by ({N}) or more",
    f"failure by ({N}) or more:",
)
def _badly(draft: Draft, margin: str) -> None:
    draft.branch = draft.save["fail"]
    draft.when.append(f"{{margin >= {margin}}}: it fails by {margin} or more")


@phrase(f"if its saving throw result is ({N}) or lower")
def _very_low(draft: Draft, total: str) -> None:
    _badly(draft, str(draft.save["dc"] - int(total)))


@phrase(
    f"taking ({DAMAGE}) on a failed saving throw,? "
    "(?:or|and) half as much(?: damage)? on a success(?:ful (?:1|saving throw))?"
)
def _damage_for_half(draft: Draft, amount: str) -> None:
    draft.save["half"] = True
    draft.save["fail"].append({"do": "damage", "dice": damage(amount)})


@phrase(f"taking ({DAMAGE}) on a failed saving throw$")
def _damage_on_a_failure(draft: Draft, amount: str) -> None:
    draft.save["fail"].append({"do": "damage", "dice": damage(amount)})


@phrase(
    "half damage(?: only)?",
    f"{WHO}takes (?:only )?half (?:as much|the)(?: {KIND})? damage"
    "(?: and isn't (?:knocked prone|pushed|stunned|poisoned|blinded))?",
)
def _half(draft: Draft) -> None:
    if not any(branch is draft.save["success"] for branch in (draft.branch, draft.section)):
        raise Unread
    draft.save["half"] = True


@phrase(f"{WHO}(?:takes? )?(?:an extra )?({DAMAGE})")
def _damage(draft: Draft, amount: str) -> None:
    if draft.during:
        raise Unread
    draft.add("damage", dice=damage(amount))


@phrase(f"{WHO}takes an extra ({DICE}) damage(?: from the attack)?")
def _extra_damage(draft: Draft, amount: str) -> None:
    if not draft.trigger or draft.trigger["on"] != ["hits"]:
        raise Unread
    draft.add("damage", dice=dice(amount))


@phrase(
    f"{WHO}(?:is|be) (push|pull)ed (?:up to )?({N}) ft "
    f"(?:straight )?(?:away(?: from {IT})?|toward {IT})",
    f"@ (push|pull)e?s {TARGET} (?:up to )?({N}) ft straight (?:away from|toward) (?:it|itself)",
)
def _moved(draft: Draft, how: str, far: str) -> None:
    draft.add("move", how=how, distance=int(far))


@phrase(f"{WHO}(?:dies|die)$")
def _dies(draft: Draft) -> None:
    draft.add("state", to="dead")


@phrase(f"{WHO}drops? to 0 hit points")
def _drops(draft: Draft) -> None:
    draft.add("state", to="zero")


@phrase(f"{WHO}(?:gains?|suffers?) ({N}) (?:exhaustion levels?|levels? of exhaustion)")
def _exhausted(draft: Draft, levels: str) -> None:
    draft.add("state", to="exhausted", hp=int(levels))


@phrase(
    f"{WHO}(?:can repeat|repeats) {_THROW} (?:{_EACH_TURN})"
    "(, with disadvantage if @ is within line of sight)?, ending the (?:effect|[a-z]+ condition)"
    "(?: on itself)? (?:early )?(?:on a success|with a successful saving throw)"
)
def _repeated(draft: Draft, in_sight: str) -> None:
    draft.effect["repeat"] = draft.save["ability"]
    if in_sight:
        when = [f"by {draft.name}", "owner seen"]
        draft.effect["modifiers"].append({"gives": "disadvantage", "on": ["saves"], "when": when})


@phrase(
    f"at the end of each of its turns, {TARGET} repeats {_THROW}, "
    "ending the effect on itself on a success"
)
def _repeated_at_each_end(draft: Draft) -> None:
    _repeated(draft, "")


@phrase(f"after {TIME}, it succeeds automatically")
def _at_the_latest(draft: Draft, count: str, unit: str) -> None:
    draft.effect["rounds"] = rounds(count, unit)


@phrase(
    "(?:if (?:a|the) (?:creature|target)'s saving throw is successful"
    "(?: or the effect ends for it)?, |a target that (?:successfully saves|succeeds on the saving"
    f" throw) )?{WHO}is immune to (?:@'s|this [a-z]+'s) [a-z -]{{1,30}}? for (?:the next )?24 hours"
)
def _immune_afterwards(draft: Draft) -> None:
    draft.save["immunity"] = True


@phrase(
    "(?:the target's|its|have its) hit point maximum (?:is "
    "reduced|reduced|decreases) by an amount "
    f"equal to the (?:({KIND}) )?damage taken"
)
def _drained(draft: Draft, kind: str) -> None:
    draft.measured = kind
    draft.new_effect(**{"max-hp": "{-dealt}"}, lasts="long-rest")


@phrase(f"(?:the target's|its) hit point maximum (?:is reduced|decreases) by ({DICE})")
def _drained_by_dice(draft: Draft, amount: str) -> None:
    draft.new_effect(**{"max-hp": f"-({dice(amount)})"}, lasts="long-rest")


@phrase("@ regains hit points equal to (?:that amount|the damage the creature takes)")
def _feeds(draft: Draft) -> None:
    draft.add("heal", who="self", dice="{dealt}")


@phrase(
    f"if the ({KIND}) damage reduces the target to 0 hit points, the target is stable but poisoned "
    f"for {TIME}, even after regaining hit points, and is paralyzed while poisoned in this way",
    f"a creature reduced to 0 hit points by a swarm of [a-z]+() is stable but poisoned for {TIME}, "
    "even after regaining hit points, and paralyzed while poisoned in this way",
)
def _venom(draft: Draft, kind: str, count: str, unit: str) -> None:
    effect = {"do": "effect", "conditions": ["poisoned", "paralyzed"]}
    steps = [{**effect, "rounds": rounds(count, unit)}]
    odd = {
        "do": "odd",
        "name": "leaves-it-stable",
        "values": {"damage": kind} if kind else {},
        "steps": steps,
    }
    draft.listed("triggers").append(
        {
            "on": ["would-drop"],
            "of": "other",
            "when": [f"with {draft.weapon(draft.name)}"],
            "steps": [odd],
        }
    )


@phrase(
    "a target that succeeds on the saving throw is immune to the [a-z ]{1,30}? "
    "of all [a-z ]{1,50}?( \\(but not [a-z ]{1,30}\\))? for the next 24 hours"
)
def _immune_to_its_kind(draft: Draft, lesser: str) -> None:
    """A save against a lesser kind is no help against this one."""
    draft.save["immunity"] = True
    if lesser:
        draft.listed("only").append(f"not target under immune to {draft.name}")


no_change(
    "th(?:is|e) reduction lasts until the (?:target|creature) finishes a long rest",
    "the target dies if this (?:effect|attack) reduces its hit point maximum to 0",
    "the target dies if its hit point maximum is reduced to 0",
)
