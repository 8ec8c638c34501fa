"""Phrases for grappling, webs and swallowing."""

from .draft import Draft, Table, Unread, no_change, phrase
from .targets import limits
from .text import CONDITION, SCORE, SIZE, TARGET, WHO, N, found_in, score

_LIMBS = "[a-z]+"


def _room(effect: str, most: str) -> str:
    words = "it holds no other" if most == "1" else f"it holds fewer than {most}"
    return f"{{held('{effect}') < {most}}}: {words}"


def _hold(draft: Draft) -> Table:
    if draft.effect["conditions"][:1] != ["grappled"]:
        raise Unread
    return draft.effect


@phrase(f"{WHO}(?:is|be) (?:also )?grappled \\(escape dc ({N})\\)")
def _grappled(draft: Draft, dc: str) -> None:
    draft.new_effect(
        name=draft.name, quiet=True, conditions=["grappled"], lasts="always", dc=int(dc),
        escape=["athletics", "acrobatics"], when=[f"not target marked {draft.name}"],
    )  # fmt: skip
    # Whatever follows "until this grapple ends" in the same sentence is part of it too.
    draft.during = True


@phrase(
    f"@ has ({N}) {_LIMBS}, each of which can grapple (?:only )?1 (?:target|creature)",
    f"from 1 of ({N}) {_LIMBS}",
    f"@ doesn't have ({N}) other creatures grappled",
)
def _at_most(draft: Draft, count: str) -> None:
    _hold(draft)["when"].append(_room(draft.name, count))


@phrase(
    "if @ isn't already (?:grappling|constricting) a creature",
    f"from (?:all {N}|both(?: of @'s)?(?: front)?) {_LIMBS}",
)
def _just_one(draft: Draft) -> None:
    _at_most(draft, "1")


@phrase(f"if it is a ({SIZE} or smaller) creature(?= and @ doesn't|$)")
def _if_small_enough(draft: Draft, words: str) -> None:
    _hold(draft)["when"] += limits(words)


@phrase(
    "@ can't (?:[a-z]+|use its [a-z]+ on) another target",
    "@ can't make [a-z]+ attacks against other targets",
    "@ can [a-z]+ only the grappled creature",
)
def _only_its_captive(draft: Draft) -> None:
    name = _hold(draft)["name"]
    busy = f"{{held('{name}') > 0}}: it holds a creature"
    when = [f"with {draft.weapon(name)}", busy, f"not target marked {name}"]
    draft.own("no-attacks", when=when)


@phrase("has advantage on attack rolls to do so")
def _easier(draft: Draft) -> None:
    name = _hold(draft)["name"]
    draft.own("advantage", on=["attacks"], when=[f"with {name}", f"target marked {name}"])


@phrase("@ can automatically hit the target with its ([a-z]+)")
def _sure_hit(draft: Draft, weapon: str) -> None:
    when = [f"with {draft.weapon(weapon)}", f"target marked {_hold(draft)['name']}"]
    steps = [{"do": "adjust", "what": "succeed"}]
    draft.listed("triggers").append({"on": ["rolls-attack"], "when": when, "steps": steps})


@phrase(f"{WHO}is restrained by webbing")
def _webbed(draft: Draft) -> None:
    draft.new_effect(conditions=["restrained"], lasts="always")


@phrase(
    f"as an action, {TARGET} can make a dc ({N}) ({SCORE}) check, "
    "(?:bursting|escaping from) the webbing on a success"
)
def _breaking_out(draft: Draft, dc: str, ability: str) -> None:
    draft.effect.update(dc=int(dc), escape=[score(ability)])


@phrase(
    f"@ makes 1 ([a-z]+) attack against an? ({SIZE} or smaller) (?:target|creature) it is grappling"
)
def _bite_the_held(draft: Draft, weapon: str, size: str) -> None:
    draft.listed("needs").extend([*limits(size), "target marked grappled"])
    draft.section = draft.add("attack", weapon=draft.weapon(weapon), hit=[])["hit"]


@phrase("if the attack hits(?:, (?:the target|that creature) takes the bite's damage)?")
def _if_it_hits(draft: Draft) -> None:
    if not draft.steps or draft.section is not draft.steps[-1].get("hit", ()):
        raise Unread


@phrase(f"{WHO}(?:is|be) (?:also )?swallowed(?: by @)?(?:, and the grapple ends)?")
def _swallowed(draft: Draft) -> None:
    draft.add("end", names=["grappled"], own=True)
    draft.add("note", text="$target is swallowed.")
    along = {"on": ["moves"], "of": "owner", "steps": [{"do": "odd", "name": "is-carried-along"}]}
    draft.new_effect(name="swallowed", quiet=True, lasts="always", triggers=[along])


def _gullet(draft: Draft) -> Table:
    if draft.effect.get("name") != "swallowed":
        raise Unread
    return draft.effect


@phrase(
    f"(?:while swallowed, {TARGET}|(?:a|the) swallowed (?:creature|target)) is "
    "blinded and restrained"
)
def _inside(draft: Draft) -> None:
    _gullet(draft)["conditions"] += ["restrained", "blinded"]
    draft.during = True


@phrase("(?:it )?has total cover against attacks and other effects outside @")
def _sheltered(draft: Draft) -> None:
    _gullet(draft)["modifiers"] += [
        {"gives": gives, "when": ["not target is-owner"]} for gives in ("untouchable", "no-attacks")
    ]


@phrase(f"(?:@|an? [a-z]+) can have only ({N}) (?:creature|target)s? swallowed at a time")
def _room_for(draft: Draft, count: str) -> None:
    draft.listed("needs").append(_room(_gullet(draft)["name"], count))


@phrase(
    f"if @ takes ({N}) damage or more on a single turn from (?:a creature inside it|the swallowed "
    f"creature), @ must succeed on a dc ({N}) constitution saving throw at the end of that turn or "
    "regurgitate (?:the creature|all swallowed creatures), (?:each of )?which "
    "falls? (?:prone )?in a "
    f"space within {N} ft of @(?: and is prone)?"
)
def _regurgitates(draft: Draft, least: str, dc: str) -> None:
    out = {"do": "end", "who": "affected", "names": [_gullet(draft)["name"]], "own": True}
    save = {"do": "save", "who": "self", "ability": "con", "dc": int(dc), "fail": [out]}
    tally = {"do": "odd", "name": "counts-the-damage", "who": "self"}
    tallied = {**tally, "name": "if-it-counted", "values": {"least": int(least)}, "steps": [save]}
    draft.listed("triggers").extend((
        {"on": ["takes-damage"], "when": ["target marked swallowed"], "steps": [tally]},
        {"on": ["turn-end"], "of": "anyone", "steps": [tallied]},
    ))  # fmt: skip


@phrase(
    "if @ dies, a swallowed (?:creature|target) is no longer restrained(?: by it)? and can escape "
    f"from the corpse (?:by )?using {N} ft of movement, exiting prone"
)
def _cut_out(draft: Draft) -> None:
    _gullet(draft)["triggers"].append({"on": ["dies"], "of": "owner", "steps": [{"do": "end"}]})
    draft.effect["ended"] = [{"do": "state", "to": "prone"}]


@phrase(f"{WHO}(?:is )?({CONDITION}) until th(?:e|is) grapple ends")
def _held_fast(draft: Draft, name: str) -> None:
    _hold(draft)["conditions"] += found_in(name, CONDITION)


@phrase(f"instead of dealing damage, @ can grapple the target \\(escape dc ({N})\\)")
def _may_grab(draft: Draft, dc: str) -> None:
    """`--use grab` chooses to."""
    grab, when = Draft("grab"), [f"with {draft.weapon(draft.name)}", "declared"]
    _grappled(grab, dc)
    grab.own("weapon-damage", value="0", when=when)
    triggers = [{"on": ["hits"], "when": when, "steps": grab.steps}]
    draft.options["grab"] = {**grab.table, "triggers": triggers}


no_change("@ can't use the same [a-z]+ on another target")
