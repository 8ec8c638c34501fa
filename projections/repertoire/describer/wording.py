"""The phrases that an ability's description is made of."""

import re
from collections.abc import Iterable

from ....core.model.definitions import Passive, Trigger
from ....core.text.phrasing import listed
from ...visibility.bands import KEEPING_UP
from .clauses import Setting

BOOKKEEPING = (KEEPING_UP, "caught by ")
COSTS = {"bonus": "bonus action", "attack": "attack", "legendary": "legendary action"}
LATER = {"bonus": "as a bonus action", "action": "as an action", "reaction": "as a reaction"}
ROLLS = {
    "attacks": "its attacks", "attacks-against": "attacks against it", "saves": "its saves",
    "saves-against": "saves against it", "death-saves": "death saves", "checks": "its checks",
    "all": "all damage",
}  # fmt: skip
SIGNED = ("bonus", "ac", "save-dc", "damage-bonus")
GO_WITH_ABSENCE = ("no-actions", "no-reactions", "speed")
EITHER = ("extra-action", "bonus-acts")
# These stand in for the interpreter's own words.
GIVES = {
    "damage-bonus": "{value} damage", "difficult-ground": "difficult ground",
    "untouchable": "out of the fight",
}  # fmt: skip
EVENTS = {
    "was-hit": "it is hit", "was-attacked": "it is attacked", "has-attacked": "it attacks",
    "is-attacked": "it is attacked", "attacks": "it attacks", "rolls-attack": "it rolls to hit",
    "faces-attack": "it is attacked", "rolls-save": "it rolls a save",
    "rolls-check": "it rolls a check",
}  # fmt: skip
LASTS = {
    "turn": "until this turn ends", "owner-start": "until its user's next turn",
    "owner-end": "until its user's next turn ends", "target-start": "until its next turn",
    "target-end": "until its next turn ends", "target-turn": "until its turn ends",
    "long-rest": "until a long rest", "always": "for good",
}  # fmt: skip
WHO = {"self": "itself", "owner": "its user", "other": "the other", "affected": "those under it"}
WATCHED = {
    "owner": "its user", "ally": "an ally", "enemy": "an enemy", "other": "another",
    "anyone": "anyone",
}  # fmt: skip
NAMED = {"$self": "it", "$self's": "its", "$target": "the target", "$owner": "its user"}
WEAPONS = {"usual": "a weapon attack", "melee": "a melee attack", "ranged": "a ranged attack"}
MOVES = {"push": "pushed", "pull": "pulled", "teleport": "teleports up to"}
GRANTS = {
    "action": "one more action", "bonus": "one more bonus action", "no-reaction": "no reaction",
    "attack": "{} more attack", "movement": "{} ft more movement",
}  # fmt: skip
STATES = {
    "dead": "it dies", "zero": "it drops to 0 HP", "stable": "it is stable", "prone": "prone",
    "up": "it is back up with {} HP", "exhausted": "{} level of exhaustion",
    "vanished": "it vanishes",
}  # fmt: skip
ADJUSTS = {
    "roll": "{} to the roll", "ac": "{} AC against that attack", "face": "the d20 counts as {}",
    "reroll": "it is rolled again", "advantage": "advantage on the roll",
    "disadvantage": "disadvantage on the roll", "succeed": "{moment} succeeds",
    "fail": "{moment} fails", "critical": "the hit is critical", "damage": "{} to the damage",
    "halve": "the damage is halved", "survive": "it stays up at 1 HP",
    "cancel": "{moment} is stopped",
}  # fmt: skip
_INCOMING = ("is-attacked", "faces-attack", "is-hit", "was-hit", "was-attacked")
_OUTGOING = ("attacks", "rolls-attack", "hits", "has-attacked")
_WOUNDS = ("would-take-damage", "takes-damage", "would-drop", "drops", "would-die", "dies")


# What reads better than the phrases do when they meet, in the order applied.
SMOOTHED = tuple(
    (re.compile(old), new)
    for old, new in (
        (r"or else (?=if |when |until |for |once a turn)", "or else, "),
        (r"reaction action", "reaction"),
        (r"it ends, if it has lasted", "it ends after"),
        (r"when it ends, it vanishes", "they vanish when it ends"),
        (r"\ba (?=[aei]|o(?!ne)|unarmed)", "an "),
        (r"an attack with its unarmed(?:-strike)?", "an unarmed strike"),
        (r"DC (\d+ \+ [^;:]*?) ([A-Z][a-z]{2} save)", r"\2 (DC \1)"),
        (r"speed (half|double)\b", r"\1 speed"),
        (r"half speed ft more movement", "half its speed in more movement"),
        (r"\bspeed ft more movement", "its speed in more movement"),
        (r"until its next turn ends, when its turn (\w+): ", r"as its next turn \1: "),
        (r"(as its next turn \w+: [^;]*) and it ends", r"\1"),
        (r"spends the [\w-]+ left of its uses", "loses what is left of its uses"),
        (r"(?<=while it lasts: )it takes hold; ", ""),
        (r"CR the target's CR", "the target's CR"),
        (r"\b1 more (target|weapon dice)s?", lambda m: f"1 more {m[1].replace('dice', 'die')}"),
        (r"\b0 from ((?:\w+ level )?\d+)\) uses", r"no limit from \1) uses"),
        (r"regains 99 ", "regains all its "),
        (r"its (attacks|checks|saves) \((?:([^()]*); )?once\)", lambda m: (
            f"its next {m[1][:-1]}{f' ({m[2]})' if m[2] else ''}"
        )),
        (r"its checks if the roll is ([a-z]+)(?:,? and|(?=[;.]|$))(?<!magical)", lambda m: (
            f"{m[1].title()} checks{' if' * m[0].endswith(' and')}"
        )),
        (r"for whoever is in a 0-ft aura, (.*) if the target is its user", r"\1"),
        (r"\b([\w-]+): \1: ", r"\1: "),
        (r"[;:,] *$", ""),
    )
)  # fmt: skip


def setting_at(trigger: Trigger) -> Setting:
    event, own = trigger.on[0] if trigger.on else "", trigger.of == "self"
    if len({name for name in trigger.on if name.startswith("rolls")}) > 1:
        return Setting("the roll")
    if event in _INCOMING:
        return Setting("the attack", "the attacker" if own else "that creature")
    if event in _OUTGOING:
        return Setting("the attack", "the target" if own else "that creature")
    if event in _WOUNDS:
        return Setting("the damage", "whoever dealt it" if own else "that creature")
    moments = {"casts": "the spell", "deals-damage": "the damage", "fells": "the blow"}
    moment = "the roll" if event.startswith("rolls") else moments.get(event, "the ability")
    if not own:
        return Setting(moment, "that creature")
    return Setting(moment, "its source" if event == "is-targeted" else "the target")


def setting_of(passive: Passive) -> Setting:
    if passive.gives == "immune" and {"charmed", "paralyzed", "restrained"} & {*passive.on}:
        return Setting("the cause", "its source")
    if passive.gives in ("resist", "immune", "vulnerable", "absorbs"):
        return Setting("the damage", "its source")
    if "attacks-against" in passive.on:
        return Setting("the attack", "the attacker")
    if passive.gives.startswith(
        (
            "spell",
            "least-range",
            "reroll-low",
            "no-spells",
            "no-slot",
            "spares",
            "save-dc",
            "half-on",
        )
    ):
        return Setting("the spell")
    if {"saves", "checks", "death-saves"} & {*passive.on}:
        return Setting("the roll", "its source")
    return Setting("the healing" if "heal" in passive.gives else "the attack")


def joined(parts: Iterable[str], between: str = ", ") -> str:
    return between.join(filter(None, parts))


def signed(text: str) -> str:
    return text if text.startswith(("-", "+")) else f"+{text}"


def in_a_row(parts: Iterable[str]) -> str:
    """`a and b`; with longer parts, `a; b`."""
    parts = [*dict.fromkeys(filter(None, parts))]
    bare = (re.sub(r"\(.*?\)", "", part) for part in parts)
    is_plain = not any(re.search("[,;:]| and | if ", part) for part in bare)
    return listed(parts, most=99) if is_plain else "; ".join(parts)


def with_article(words: str) -> str:
    return f"{'an' if re.match('[aeiou8]|1[18](?![0-9])', words) else 'a'} {words}"


def skill(name: str) -> str:
    return "spellcasting" if name == "casting" else name.title()


def maximum(change: str) -> str:
    is_a_loss = change.startswith("-")
    return f"maximum HP lowered by {change[1:]}" if is_a_loss else f"+{change} maximum HP"


def reshaped(key: str, value: str) -> str:
    if key == "size":
        return f"it is one size {'smaller' if value.startswith('-') else 'larger'}"
    return f"its {key.title()} is {value}"


def by_result(head: str, failed: str, made: str) -> str:
    """A save or check, with what follows a failure and a success."""
    if made == "half damage" and failed.endswith(" damage") and " and " not in failed:
        return f"{head}: {failed}, or half on a success"
    if failed and made == failed:
        return f"{head}; either way, {failed}"
    if failed and not made:
        return f"{head}, or else {failed}"
    results = (failed and f"on a failure, {failed}", made and f"on a success, {made}")
    return joined((head, joined(results, "; ")), ": ")
