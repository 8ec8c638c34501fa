"""Phrases for conditions and other lasting effects, and for how they end."""

import re

from .draft import Draft, Table, Unread, no_change, phrase
from .text import (
    CONDITION,
    DAMAGE,
    SCORE,
    TARGET,
    TIME,
    WHO,
    N,
    damage,
    found_in,
    rounds,
    score,
    several,
    slug,
)  # fmt: skip

ROLL = f"(?:all )?(?:{SCORE}(?:-based)? )?(?:attack rolls|(?:ability )?checks|saving throws)"
_ROLLS = {"attack": "attacks", "checks": "checks", "saving": "saves"}
_CURE = (
    "(?:removed|freed|it is removed|it is lifted) by (?:the|a) [a-z ]{1,30}? spell or \\w+ magic"
)


@phrase(f"{WHO}(?:(?:is|be|falls?) )?(?:also )?(?:knocked )?prone")
def _prone(draft: Draft) -> None:
    draft.add("state", to="prone")


@phrase(
    f"{WHO}(?:(?:is|be|becomes?|falls?) )?(?:also )?(?:magically )?"
    f"((?!prone|grappled){CONDITION}(?:(?:,? and |, )(?!prone){CONDITION})*)(?: by @)?"
)
def _condition(draft: Draft, names: str) -> None:
    if draft.during or draft.open_effect:
        draft.effect["conditions"] += found_in(names, CONDITION)
    else:
        draft.new_effect(conditions=found_in(names, CONDITION))


@phrase(
    f"while (?:{CONDITION}|cursed)(?: in this way)?(?=, (?!or ))",
    "until (?:this|the) (?:poison|grapple|curse) ends",
    "in addition",
)
def _during(draft: Draft) -> None:
    draft.during = bool(draft.effect)


def _last(draft: Draft, **keys: object) -> None:
    if draft.effect.keys() & {"rounds", "lasts"}:
        raise Unread
    draft.effect.update(keys)
    draft.open_effect = False


@phrase(f"(?:these effects last |the effect lasts )?for {TIME}")
def _for_a_time(draft: Draft, count: str, unit: str) -> None:
    _last(draft, rounds=rounds(count, unit))


@phrase(
    "(this effect lasts |these effects last )?"
    "until the (start|end) of (@'s|its|the target's|the creature's) next turn"
)
def _until_a_turn(draft: Draft, earlier: str, edge: str, whose: str) -> None:
    if not (draft.open_effect or earlier):
        draft.new_effect()
    _last(draft, lasts=f"{'owner' if '@' in whose else 'target'}-{edge}")
    draft.during = not draft.effect["conditions"] and not draft.effect["modifiers"]


@phrase(
    f"(?:the (?:poison|curse|reduction) lasts )?until {_CURE}",
    "until magic such as the [a-z ]{1,30}? spell removes the [a-z]+",
)
def _until_cured(draft: Draft) -> None:
    draft.effect["lasts"] = "always"


@phrase("until the disease is cured$")
def _a_disease(draft: Draft) -> None:
    _last(draft, lasts="always", tags=["disease"])


@phrase("(?:for the same duration|while poisoned in this way)(?=$|, or until)")
def _as_long(draft: Draft) -> None:
    first = next((step for step in draft.save["fail"] if step["do"] == "effect"), draft.effect)
    if first is draft.effect:
        raise Unread
    _last(draft, **{key: first[key] for key in ("rounds", "lasts") if key in first})
    ending = {"do": "end", "names": [draft.effect["name"]], "own": True}
    first.setdefault("ended", []).append(ending)


_WAKING = "(?:someone|another creature|a creature within 5 ft of it) (?:uses|takes|can use) an "
_WAKING += "action to (?:wake it|shake (?:it|the target) awake)"


@phrase(
    "(?:this effect ends for (?:a creature|the target) if|the target wakes up if|or until) "
    f"{TARGET} takes damage or (?:if )?{_WAKING}"
)
def _until_woken(draft: Draft) -> None:
    draft.effect["until"].append("takes-damage")
    draft.effect["rescue"] = ["action"]


@phrase(f"{WHO}can't regain hit points")
def _no_healing(draft: Draft) -> None:
    draft.give("no-healing")


@phrase("the cursed target(?= can't)")
def _the_cursed(draft: Draft) -> None:
    draft.during = "curse" in draft.effect.get("tags", ())


@phrase(f"{WHO}can't (?:take|use) reactions")
def _no_reactions(draft: Draft) -> None:
    draft.give("no-reactions")


@phrase(
    "(?:its|the target's) speed (?:is (halved)|is 0|(?:is reduced|decreases) by "
    f"({N}) ft)|ha(?:s|ve) its speed reduced to 0"
)
def _slowed(draft: Draft, halved: str, less: str) -> None:
    draft.give("speed", value="half" if halved else f"-{less}" if less else "0")


@phrase(f"{WHO}can't make more than 1 attack on its turn")
def _one_attack(draft: Draft) -> None:
    draft.give("one-attack")


@phrase(f"{WHO}can (?:use|take) either an action or a bonus action on its turn, (?:but )?not both")
def _action_or_bonus(draft: Draft) -> None:
    draft.give("action-or-bonus")


@phrase(f"{WHO}(?:takes|gains) a ([+-]{N}) (?:penalty|bonus) to (?:its )?ac")
def _armour(draft: Draft, change: str) -> None:
    draft.give("ac", value=int(change))


def on_rolls(gives: str, words: str) -> list[Table]:
    return [
        {"gives": gives, "on": [_ROLLS[kind]], "when": [f"uses {score(name)}"] if name else []}
        for name, kind in re.findall(f"(?:({SCORE})(?:-based)? )?(attack|checks|saving)", words)
    ]


@phrase(f"{WHO}ha(?:s|ve) disadvantage on ({several(ROLL)})")
def _disadvantage(draft: Draft, rolls: str) -> None:
    draft.lasting()["modifiers"] += on_rolls("disadvantage", rolls)


def each_turn(draft: Draft, amount: str, edge: str, whose: str) -> None:
    of = "owner" if whose.startswith("@") else "self"
    step = {"do": "damage", "who": "self", "dice": damage(amount)}
    draft.lasting()["triggers"].append({"on": [f"turn-{edge}"], "of": of, "steps": [step]})


_TURNS = "at the (start|end) of each of (its|@'s|the target's) turns"
phrase(f"{WHO}takes ({DAMAGE}) {_TURNS}")(each_turn)


@phrase(f"{_TURNS}, {TARGET} takes ({DAMAGE})")
def _each_turn_it_takes(draft: Draft, edge: str, whose: str, amount: str) -> None:
    each_turn(draft, amount, edge, whose)


_FLAMMABLE = "if the target is a creature or a flammable object"


@phrase(f"{_FLAMMABLE}, it ignites")
def _ignites(draft: Draft) -> None:
    draft.new_effect(
        name="burning", lasts="always", rescue=["action"], when=["not target has burning"]
    )


@phrase(f"{_FLAMMABLE}(?: that isn't being worn or carried)?, it starts burning")
def _starts_burning(draft: Draft) -> None:
    """The 2024 rules' hazard."""
    _ignites(draft)
    each_turn(draft, "1d4 fire damage", "start", "its")


@phrase(
    f"{WHO}has disadvantage on the next attack roll it makes before the end of its next turn",
)
def _next_attack(draft: Draft) -> None:
    draft.new_effect(uses=1, lasts="target-end")
    draft.give("disadvantage", on=["attacks"])


@phrase(
    "the next attack roll made against the target before the start of @'s next turn has advantage"
)
def _next_attack_on_it(draft: Draft) -> None:
    draft.new_effect(uses=1, lasts="owner-start")
    draft.give("advantage", on=["attacks-against"])


@phrase(f"{WHO}gains no benefit from finishing a short or long rest")
def _no_rest(draft: Draft) -> None:
    draft.give("no-rest")


@phrase("until a (?:creature|target) takes an action to douse the fire")
def _until_doused(draft: Draft) -> None:
    draft.during = draft.effect.get("name") == "burning"


@phrase(f"{WHO}(?:is|be) cursed with ([a-z ]{{1,30}})$")
def _curse(draft: Draft, name: str) -> None:
    draft.new_effect(
        name=slug(name), tags=["curse"], lasts="always", when=[f"not target has {slug(name)}"]
    )


@phrase(f"{WHO}(?:is|be) (?:magically )?cursed")
def _nameless_curse(draft: Draft) -> None:
    draft.new_effect(tags=["curse"])


@phrase(f"{WHO}(?:magically )?begins to turn to stone and is restrained")
def _turning_to_stone(draft: Draft) -> None:
    """Its next turn is not the one in progress."""
    draft.add("note", text="$target begins to turn to stone.", when=["not target immune petrified"])
    draft.add("effect", name="newly stiff", quiet=True, lasts="turn", when=["target acting"])
    draft.new_effect(name="turning to stone", quiet=True, conditions=["restrained"], lasts="always")


@phrase(
    f"{WHO}(?:must repeat|repeats) the saving throw at the end of its next turn"
    "(?: if it is still [a-z]+)?(?:, ending the effect on itself on a success)?",
    "until the end of its next turn, (?:at which point|when) it repeats the saving throw",
)
def _second_save(draft: Draft) -> None:
    """From here on, a failure or a success is that of the second save."""
    again = {**draft.save, "when": [], "fail": [], "success": [], "who": "self"}
    steps = [again, {"do": "end"}]
    draft.effect["triggers"].append(
        {"on": ["turn-end"], "when": ["not has newly stiff"], "steps": steps}
    )
    draft.last_save = again


@phrase("second failure:")
def _second_failure(draft: Draft) -> None:
    if draft.save.get("who") != "self":
        raise Unread
    draft.section = draft.save["fail"]


no_change(
    "on a success, the effect ends(?: on the target)?",
    f"instead of the {CONDITION} condition",
    "unable to breathe",
    "at risk of suffocating",
)
