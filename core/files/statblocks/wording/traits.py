"""Phrases for what holds or happens unasked."""

import re

from ....rules.common.stats import SKILLS
from .draft import Draft, Table, Unread, no_change, phrase
from .effects import ROLL, on_rolls
from .targets import COLOUR
from .text import (
    CONDITION,
    DAMAGE,
    DICE,
    IT,
    KIND,
    SCORE,
    N,
    damage,
    dice,
    found_in,
    one_of,
    several,
)  # fmt: skip

_ATTACK = "(?:an? ([a-z ]{1,30}?) attack|its ([a-z]+))"
_THREAT = f"(?:being )?(?:knocked )?(?:{CONDITION}|poison|disease)"
_SKILL = f"{SCORE} \\(({one_of(SKILLS)})\\) checks"
_BURNED = "regeneration stopped"

# The SRD's abilities of these names, each with words that its text must have.
_BY_NAME = {
    "aggressive": "bonus action.*up to its speed",
    "ambusher": "advantage.*surprised",
    "assassinate": "advantage.*taken a turn.*critical hit",
    "blood-frenzy": "advantage.*all its hit points",
    "cunning-action": "dash, disengage,? or hide",
    "devils-sight": "magical darkness doesn't impede",
    "duergar-resilience": "poison, spells.*charmed or paralyzed",
    "evasion": "dexterity saving throw.*no damage",
    "flyby": "provoke (?:an )?opportunity attack",
    "gnome-cunning": "intelligence, wisdom,? and charisma saving throws",
    "immutable-form": "alter its form|can't shape-shift",
    "incorporeal-movement": r"\[1d10\] force damage",
    "legendary-resistance": "fails a saving throw.*succeed instead",
    "light-sensitivity": "bright light.*disadvantage on attack rolls.*perception",
    "magic-resistance": "advantage on saving throws against spells",
    "nimble-escape": "disengage or hide",
    "pack-tactics": "advantage on (?:an attack roll|attack rolls).*all(?:y|ies)",
    "rampage": "0 hit points.*bonus action.*bite attack",
    "reactive": "1 reaction on every turn",
    "reckless": "advantage on (?:all )?melee.*against it have advantage",
    "shadow-stealth": "hide action",
    "siege-monster": "double damage to objects",
    "steadfast": "frightened.*allied creature within 30 ft",
    "sunlight-sensitivity": "disadvantage on attack rolls.*perception",
    "sunlight-weakness": "disadvantage on (?:attack rolls, ability checks, and saving|d20 tests)",
    "sure-footed": "advantage on strength and dexterity saving throws.*prone",
    "swarm": "can't regain hit points",
    "turn-resistance": "advantage on saving throws.*turns? undead",
    "uncanny-dodge": "halves? the (?:attack's )?damage",
    "undead-fortitude": r"constitution saving throw.*\b5 ?(?:\+|plus).*radiant",
    "web-walker": "ignores movement restrictions caused by web",
}
# They change no roll, hit points or condition.
_HARMLESS = (
    "air-form", "amorphous", "amphibious", "beast-of-burden", "divine-awareness",
    "earth-glide", "elemental-demise", "ephemeral", "ethereal-sight", "false-appearance",
    "faultless-tracker", "hold-breath", "ice-walk", "ignited-illumination",
    "illumination", "iron-scent", "labyrinthine-recall", "limited-amphibiousness",
    "limited-telepathy", "mimicry", "probing-telepathy", "running-leap",
    "sense-magic", "shark-telepathy", "shielded-mind", "speak-with-beasts-and-plants",
    "spider-climb", "standing-leap", "telepathic-bond", "treasure-sense", "tunneler",
    "unusual-nature", "variable-illumination", "wakeful", "water-breathing", "water-form",
    "web-sense",
)  # fmt: skip
_OF_A_FIGHT = re.compile(f"damage|advantage|saving throw|attack|hit points|{CONDITION}")


def is_the_usual(name: str, said: list[str]) -> bool:
    """Whether it is the SRD's ability of that name. One with other figures or more to it is not."""
    if name not in _BY_NAME or len(said) > 2:
        return False
    text = " ".join(said)
    figures = re.search(r"\dd\d|dc (?!(?:of )?5\b)", text.replace("[1d10] force", ""))
    return not text or bool(re.search(_BY_NAME[name], text) and not figures)


def is_harmless(name: str, said: list[str]) -> bool:
    reborn = name.endswith(("rejuvenation", "restoration")) or name == "spirit-jar"
    out_of_the_fight = reborn and re.search("days|hours|dies outside", " ".join(said))
    return bool(out_of_the_fight) or (name in _HARMLESS and not _OF_A_FIGHT.search(" ".join(said)))


@phrase(
    f"if @ moves at least ({N}) ft straight toward a (?:target|creature) and then hits it with "
    f"{_ATTACK} on the same turn"
)
def _charge(draft: Draft, far: str, *names: str) -> None:
    draft.set_off_by("hits", f"with {draft.weapon(''.join(names))}", f"moved {far}")


@phrase(
    "if the target is prone, @ can make (?:1|another) (?:([a-z]+) attack|attack with its ([a-z]+)) "
    "against it as a bonus action"
)
def _follow_up(draft: Draft, *names: str) -> None:
    mark = f"run down by {draft.name}"
    attack = {"do": "attack", "weapon": draft.weapon("".join(names))}
    needs = ["target is prone", f"target marked {mark}"]
    again = {"cost": "bonus", "needs": needs, "steps": [attack]}
    draft.add("effect", name=mark, quiet=True, lasts="turn")
    draft.add("effect", who="self", quiet=True, lasts="turn", again=again)


@phrase(
    f"(?:when|if) @ dies, it explodes(?: in a {COLOUR}[a-z]+(?: and [a-z]+)?$)?",
    "@ explodes when it dies",
)
def _bursts(draft: Draft) -> None:
    draft.set_off_by("dies")


@phrase(
    "a creature that touches @ or (?:that )?hits it with a melee attack while "
    f"within ({N}) ft of it"
    f" takes ({DAMAGE})"
)
def _hurts_to_touch(draft: Draft, reach: str, amount: str) -> None:
    steps = [{"do": "damage", "dice": damage(amount)}]
    draft.listed("triggers").append(
        {"on": ["was-hit"], "when": ["melee", f"target within {reach}"], "steps": steps}
    )


@phrase(f"a creature that hits @ with a melee attack roll takes ({DAMAGE})")
def _hurts_to_hit(draft: Draft, amount: str) -> None:
    draft.set_off_by("was-hit", "melee")
    draft.add("damage", dice=damage(amount))


@phrase(f"if @ takes ({KIND}) damage(?=, (?:it has disadvantage|its speed))")
def _when_hurt_by(draft: Draft, kind: str) -> None:
    draft.set_off_by("takes-damage", f"damage {kind}")
    draft.new_effect(who="self")


@phrase("@ doesn't provoke an opportunity attack when it moves out of an enemy's reach")
def _agile(draft: Draft) -> None:
    draft.own("no-provoking")


@phrase("at the (start|end) of each of (?:@'s|its) turns(?=, each )")
def _each_turn(draft: Draft, edge: str) -> None:
    draft.set_off_by(f"turn-{edge}")


@phrase(
    f"@ regains ({N}) hit points at the start of (?:its turn|each of its turns)"
    "( if it has at least 1 hit point)?( and isn't in sunlight or running water)?"
)
def _regenerates(draft: Draft, amount: str, alive: str, sheltered: str) -> None:
    draft.set_off_by("turn-start")
    when = ["hurt", *["{hp > 0}"] * bool(alive)]
    when += ["not has sunlight,running-water"] * bool(sheltered)
    draft.add("heal", who="self", dice=int(amount), when=when)


def _regeneration(draft: Draft) -> Table:
    if not draft.trigger or not draft.steps or draft.steps[0]["do"] != "heal":
        raise Unread
    return draft.steps[0]


@phrase(
    f"if @ takes ({several(KIND)}) damage(?: or damage from holy water)?, this "
    "trait doesn't function "
    "(?:at the start of|on) (?:@'s|its) next turn"
)
def _unless_burned(draft: Draft, kinds: str) -> None:
    _regeneration(draft)["when"].append(f"not has {_BURNED}")
    draft.add("end", who="self", names=[_BURNED])
    mark = {"do": "effect", "who": "self", "name": _BURNED, "quiet": True, "lasts": "always"}
    when = [f"damage {','.join(found_in(kinds, KIND))}", f"not has {_BURNED}"]
    draft.listed("triggers").append({"on": ["takes-damage"], "when": when, "steps": [mark]})


@phrase("@ dies only if it starts its turn with 0 hit points and doesn't regenerate")
def _hard_to_kill(draft: Draft) -> None:
    _regeneration(draft)
    draft.own("stays-stable")
    draft.add("state", who="self", to="dead", when=["{hp == 0}", f"has {_BURNED}"])


@phrase(
    f"if @ takes ({N}) damage or less that would reduce it to 0 hit points, "
    "it is reduced to 1 hit point instead"
)
def _relentless(draft: Draft, most: str) -> None:
    draft.set_off_by(
        "would-drop", f"{{event <= {most}}}: the damage is {most} or less", spends=True
    )
    draft.add("adjust", what="survive")


@phrase(
    f"whenever @ is subjected to ({KIND}) damage, it (?:takes no damage and )?(?:instead )?regains "
    f"a number of hit points equal to the {KIND} damage dealt"
)
def _absorbs(draft: Draft, kind: str) -> None:
    draft.own("absorbs", on=[kind])


@phrase(
    f"once per turn, @ can deal an extra ({DICE}) damage to a creature it hits "
    "with a weapon attack "
    "if that creature is within 5 ft of an ally of @ that isn't incapacitated"
)
def _martial_advantage(draft: Draft, amount: str) -> None:
    draft.set_off_by("hits", "weapon", "target ally-near", once=True)
    draft.add("damage", dice=dice(amount))


@phrase(
    f"(?:once per turn, )?@ deals an extra ({DICE}) damage when it hits a target with a weapon "
    "attack and has advantage on the attack roll,? or when the target is within "
    "5 ft of an ally of @ "
    "that isn't incapacitated and @ doesn't have disadvantage on the attack roll"
)
def _sneak_attack(draft: Draft, amount: str) -> None:
    when = ("weapon", "advantage or target ally-near", "not disadvantage")
    draft.set_off_by("hits", *when, once=True)
    draft.add("damage", dice=dice(amount))


@phrase("if @ surprises a creature and hits it with an attack during the first round of combat")
def _surprise_attack(draft: Draft) -> None:
    draft.set_off_by("hits", "target is surprised")


@phrase(f"(?:@ has advantage )?on saving throws (?:against|to avoid) ({several(_THREAT)})")
def _steady(draft: Draft, threats: str) -> None:
    names = found_in(threats, f"(?:{CONDITION}|poison|disease)")
    names += ["poisoned"] * ("poison" in names) + ["diseased"] * ("disease" in names)
    draft.own("advantage", on=["saves"], when=[f"against {','.join(names)}"])


@phrase(f"while (bloodied|in sunlight), @ has ((?:dis)?advantage) on ({several(ROLL)})")
def _for_as_long(draft: Draft, state: str, edge: str, rolls: str) -> None:
    clause = "bloodied" if state == "bloodied" else "has sunlight or declared"
    for modifier in on_rolls(edge, rolls):
        draft.own(edge, on=modifier["on"], when=[*modifier["when"], clause])


@phrase("magic can't put (?:@|it) to sleep")
def _sleepless(draft: Draft) -> None:
    draft.own("immune", on=["sleep"])


@phrase(
    f"@ has advantage on {_SKILL}( that rely on {several('(?:sight|hearing|smell)')}"
    "| made to hide in [a-z ]{1,20}? terrain| made while underwater)?"
)
def _skilled(draft: Draft, skill: str, proviso: str) -> None:
    """Only the referee knows which sense a check relies on, and says so with --use."""
    always = not proviso or len(re.findall("sight|hearing|smell", proviso)) == 3
    when = [] if always else ["is underwater" if "underwater" in proviso else "declared"]
    draft.own("advantage", on=["checks"], when=[f"skill {skill}", *when])


@phrase("@'s weapon attacks are magical")
def _magic_weapons(draft: Draft) -> None:
    draft.own("weapon-tags", on=["magic"])


_INCLUDED = r"\((?:already )?included in (?:the|its) attacks?\)"
no_change(
    f"(?:when @ hits with|any metal|a melee weapon deals|deal an extra) [^()]{{1,120}} {_INCLUDED}",
    f"@ can move through a space as narrow as {N} inch without expending extra movement to do so$",
    "@'s jump distance is determined using its dexterity rather than its strength",
    f"{IT} can breathe (?:air and water|only underwater)",
    f"@ can hold its breath for {N} (?:minute|hour)s?",
    f"@ sheds bright light in a {N}-ft radius and dim light (?:for|in) an additional {N} ft",
)


def as_a_trigger(draft: Draft, trigger: Table) -> Table:
    """With no grid to say whom its area catches, they are named in a response."""
    table, steps = draft.table, draft.steps
    if area := table.get("area"):
        near = [{**step, "who": "near", "within": area["size"]} for step in steps]
        for step in near:
            step["when"] = [
                *step["when"],
                *table["only"],
                *["target enemy"] * (area["picks"] == "enemies"),
            ]
        answer = {**trigger, "when": [*trigger["when"], "not placed"]}
        table |= {"answers": [answer], "steps": steps}
        steps = near
    draft.listed("triggers").insert(0, {**trigger, "steps": steps})
    return table
