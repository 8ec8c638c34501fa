"""An attack's opening: its bonus, reach, target and damage. What follows is its rider."""

import re

from ....model.values import Weapon
from .draft import Draft, Table, Unread
from .targets import limits
from .text import CONDITION, DAMAGE, KIND, ONE_DAMAGE, SIZE, N, damage

_HEAD = re.compile(
    r"(?P<kind>melee|ranged|melee or ranged)(?: (?P<source>weapon|spell))? attack(?: roll)?: ?"
    rf"(?P<bonus>[+-]{N})(?: to hit)?(?: \((?P<aside>[^()]*)\))?,? (?:reach (?P<reach>{N}) ft)?"
    rf"(?:,? or |,? and )?(?:ranged? (?P<range>{N}(?: ft)?(?:/{N})?) ft)?(?:,? (?P<target>.*))?"
)
_PLAIN_TARGET = rf"1 (?:(?:{SIZE} or smaller|{CONDITION}) )?(?:target|creature)(?: in @'s space)?"
# Each with the clause under which the attack cannot be made.
_TARGETS = {
    "1 target not grappled by @": ["target marked grappled"],
    "1 willing creature, or a creature that is grappled by @, incapacitated, or restrained": [
        "not target marked grappled,charmed", "not target incapacitated",
        "not target is restrained", "not target ally",
    ],
}  # fmt: skip
_EDGES = {
    "with advantage if the target is grappled by @": "target marked grappled",
    "with advantage if the target doesn't have all its hit points": "target hurt",
}
_SITUATIONS = {
    "at range": "ranged",
    "while enlarged": "under enlarge",
    "with shillelagh": "under shillelagh",
    "in small or medium form": "under smaller-shape",
    "if @ has half of its hit points or fewer": "bloodied",
    "if @ is bloodied": "bloodied",
    "if the target is bloodied": "target bloodied",
    "if the attack roll had advantage": "advantage",
    "if @ had advantage on the attack roll": "advantage",
}
_SITUATION = "|".join(_SITUATIONS)
_HIT = re.compile(
    rf"(?P<first>{ONE_DAMAGE})(?: in melee)?"
    rf"(?:,? (?:or )?(?P<both>{ONE_DAMAGE}) (?:if|when) (?:used|wielded) with 2 hands"
    r"(?: to make a melee attack| in melee)?)?"
    rf"(?:(?:,? |--)or (?P<other>{ONE_DAMAGE}) (?P<when>{_SITUATION}))?"
    rf"(?:(?:,? |--)plus (?P<more>{DAMAGE})(?: (?P<more_when>{_SITUATION}))?)?"
    r"(?P<choice> \([a-z]+'s choice\))?"
)
_EITHER = re.compile(f"({KIND}) or ({KIND}) damage(?= \\()")
_MANUFACTURED = re.compile(
    "axe|bow|chain|club|dagger|dart|fork|glaive|hammer|harpoon|javelin|mace|maul|morningstar|pick"
    "|^pike|rapier|rock|scimitar|shield|sling|spear|staff|sword|whip"
)


def is_attack(sentences: list[str]) -> bool:
    return bool(sentences and re.match(r"(?:melee|ranged)[a-z ]* attack(?: roll)?:", sentences[0]))


def read_attack(draft: Draft, sentences: list[str]) -> tuple[Weapon, list[str]]:
    """The weapon, and the sentences of its rider. The first of those may be what is left of one."""
    opening, _, joined = sentences[0].partition(" hit: ")
    if not (head := _HEAD.fullmatch(opening.rstrip(",; "))):
        raise Unread
    hit, *rider = [joined, *sentences[1:]] if joined else sentences[1:] or [""]
    hit = hit.removeprefix("hit:").strip()
    either = _EITHER.search(hit)
    hit = _EITHER.sub(r"\1 damage", hit)
    dice = other = ""
    if found := _HIT.match(hit):
        dice, other = _damage(draft, found)
        hit = re.sub(r"^[,;]? ?(?:and )?", "", hit[found.end() :])
        if either:
            _other_type(draft, dice.replace(either[1], either[2]), either[2])
    spell = head["source"] == "spell"
    tags = {
        "ranged": head["kind"] == "ranged",
        "thrown": head["kind"] == "melee or ranged",
        "spell": spell,
        "natural": not spell and not _MANUFACTURED.search(draft.name),
        "versatile": bool(other),
    }
    weapon = Weapon(
        draft.name, dice, dice.split()[1] if dice else "",
        tuple(tag for tag, holds in tags.items() if holds),
        range=tuple(map(int, re.findall(N, head["range"] or ""))),
        # Creatures do not share a cell, so a swarm's reach of 0 is the next one.
        reach=max(int(head["reach"]), 5) if head["reach"] else None,
        to_hit=int(head["bonus"]), other_damage=other,
    )  # fmt: skip
    strange = [*_whom(draft, head["target"] or ""), *_aside(draft, head["aside"] or "", weapon)]
    return weapon, [*filter(None, [hit]), *rider, *strange]


def _damage(draft: Draft, hit: re.Match[str]) -> tuple[str, str]:
    """With one hand and with two."""
    mine, more = f"with {draft.name}", f" + {damage(hit['more'])}" if hit["more"] else ""
    if hit["more_when"]:
        more = ""
        draft.add("damage", dice=damage(hit["more"]), when=[_SITUATIONS[hit["more_when"]]])
    if hit["other"]:
        when = [mine, _SITUATIONS[hit["when"]]]
        draft.own("weapon-damage", value=damage(hit["other"]) + more, when=when)
    return damage(hit["first"]) + more, damage(hit["both"]) + more if hit["both"] else ""


def _other_type(draft: Draft, dice: str, kind: str) -> None:
    """`--use thunder` chooses it."""
    when = [f"with {draft.name}", "declared"]
    draft.options[kind] = {"modifiers": [{"gives": "weapon-damage", "value": dice, "when": when}]}


def _whom(draft: Draft, words: str) -> list[str]:
    """What it cannot read is handed back."""
    if words in _TARGETS:
        draft.own("no-attacks", when=[f"with {draft.name}", *_TARGETS[words]])
    elif re.fullmatch(_PLAIN_TARGET, words):
        for clause in limits(words):
            draft.own("no-attacks", when=[f"with {draft.name}", f"not {clause}"])
    elif words:
        return [f"only {words}"]
    return []


def _aside(draft: Draft, words: str, weapon: Weapon) -> list[str]:
    mine = f"with {draft.name}"
    if words in _EDGES:
        draft.own("advantage", on=["attacks"], when=[mine, _EDGES[words]])
    elif found := re.fullmatch(rf"\+({N}) to hit with shillelagh", words):
        more = int(found[1]) - (weapon.to_hit or 0)
        draft.own("bonus", value=more, on=["attacks"], when=[mine, "under shillelagh"])
    elif words:
        return [f"({words})"]
    return []


def as_a_rider(draft: Draft) -> Table:
    table, mine = draft.table, f"with {draft.name}"
    if (cost := table.pop("cost", None)) in ("bonus", "reaction"):
        draft.own("attack-cost", value=cost, when=[mine])
    if draft.measured:
        draft.steps.insert(
            0, {"do": "odd", "name": "counts-only", "values": {"damage": draft.measured}}
        )
    if draft.steps:
        when = [mine, *table.pop("only", ())]
        draft.listed("triggers").insert(0, {"on": ["hits"], "when": when, "steps": draft.steps})
    if table.keys() & {"recharge", "uses"}:
        draft.own("no-attacks", when=[mine, f"{{left('{draft.name}') == 0}}: it is spent"])
        spend = {"do": "spend", "who": "self"}
        draft.listed("triggers").append({"on": ["attacks"], "when": [mine], "steps": [spend]})
    return table
