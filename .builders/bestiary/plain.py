"""A monster without its traits: its sheet, its weapons, and a summary of all that it lacks."""

import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from source import Record, titled

from fightlog.core.files.statblocks.wording import Reading
from fightlog.core.model.definitions import StatBlock
from fightlog.core.model.values import Detail
from fightlog.core.rules.systems.dnd5e.bestiary import Monster
from fightlog.core.rules.systems.dnd5e.creature.sheet import ABILITY_NAMES, OPTIONS

# Where Open5e and Foundry agree against the data: it lacks or misnames these immunities.
DEAF = (
    "Black Pudding", "Flying Sword", "Ochre Jelly", "Rug of Smothering", "Shambling Mound",
    "Shrieker", "Violet Fungus",
)  # fmt: skip
# Multiattacks that the data does not count, or counts against their description.
ATTACKS = {"Hydra": 5, "Veteran": 3, "Violet Fungus": 2}

DAMAGE = r"(\d+) (?:\(([\dd +-]+)\) )?(\w+)(?: or \w+)? damage"
TWO_HANDS = rf",? (?:or )?{DAMAGE} if (?:used|wielded) with two hands(?: to make a melee attack)?"
# What a hit may do besides its damage: a sign of it in the description, and a name for it.
EFFECTS = {
    "taking .* on a failed save|or take ": "{dice}",
    "knocked prone": "prone",
    "pulled": "pulled",
    "pushed": "pushed",
    "(be|become) poisoned": "poisoned",
    "be paralyzed": "paralyzed",
    "petrified": "petrified",
    "disease": "diseased",
    "cursed": "cursed",
    "be swallowed|is swallowed": "swallowed",
    "infernal wound": "bleeding",
    "hit point maximum (is )?reduced": "lower maximum HP",
    "Strength score is reduced": "lower Str",
    "or die": "death",
    "is grappled": "grappled",
    "can grapple the": "may grapple instead",
    "is restrained by|is restrained(,| and| until)|and restrained until": "restrained",
    "attaches": "attaches",
    "ignites|catches fire": "sets alight",
    "partly (dissolved|corroded)": "corrodes armour",
    "Adhesive": "sticks",
    "three times": "triple dice on a critical hit",
    "lightning or thunder": "may deal thunder for lightning",
}
SITUATIONS = {
    "at range": "at range",
    "while enlarged": "when enlarged",
    "with shillelagh": "with shillelagh",
    "in Small or Medium form": "when Small or Medium",
    "if the swarm has half": "at half HP or less",
}
DEFENCES = {
    "resist": "damage_resistances",
    "immune": "damage_immunities",
    "vulnerable": "damage_vulnerabilities",
}
ODD_DEFENCES = {
    "damage from spells": "Resists spell damage",
    "bludgeoning, piercing, and slashing from nonmagical attacks (from stoneskin)": (
        "Resists nonmagical weapons under stoneskin"
    ),
    "piercing from magic weapons wielded by good creatures": (
        "Vulnerable to good creatures' magic piercing weapons"
    ),
}


def feet(text: str) -> int:
    return int(text.split()[0])


def dice_of(found: re.Match[str]) -> str:
    return (found[2] or found[1]).replace(" ", "")


def is_attack(action: Record) -> bool:
    return " to hit" in action["desc"]


def is_magic_trait(trait: Record) -> bool:
    return "weapon attacks are magical" in trait["desc"]


def riders_of(action: Record) -> list[str]:
    """What an attack does besides its damage."""
    head = re.search(r"ft\., (one .*?)\. Hit: (.*)", action["desc"].strip(), re.DOTALL)
    if not head:
        raise ValueError(f"Cannot read the attack {action}")
    target, hit = head.groups()
    rest = re.sub(f"^{DAMAGE}(?:{TWO_HANDS})?(?:,? plus {DAMAGE})?", "", hit)
    riders = [*effects(hit, rest), *limits(target, rest)]
    if rest.strip(". ") and not riders:
        raise ValueError(f"Cannot name the rider of {action}")
    title = titled(action)
    if riders:
        return [f"{title}: {'; '.join(riders)}"]
    return [title] if "(" in title else []


def effects(hit: str, rest: str) -> Iterator[str]:
    """What else a hit does. `rest` is what follows the damage in its description."""
    extra = re.search(f"(?:taking|or take) {DAMAGE}", rest)
    dice = f"{dice_of(extra)} {extra[3]}" if extra else ""
    names = [name.format(dice=dice) for sign, name in EFFECTS.items() if re.search(sign, hit)]
    save = re.search(r"DC (\d+) (\w{3})\w+ saving throw", rest)
    if "swallowed" in names:
        names = ["swallowed"]
        if "is swallowed" in rest:
            names, save = ["swallows the grappled"], None
    text = ", ".join(names)
    if save and "half as much" in rest:
        yield f"{text}, DC {save[1]} {save[2]} save for half"
    elif save:
        yield f"DC {save[1]} {save[2]} save or {text}"
    elif "Strength contest" in rest:
        yield f"Str contest or {text}"
    elif text:
        yield text


def limits(target: str, rest: str) -> Iterator[str]:
    """When its damage differs, and whom it cannot be used on."""
    for sign, name in SITUATIONS.items():
        if found := re.search(f"or {DAMAGE} {sign}", rest):
            yield f"{dice_of(found)} {name}"
    if "prone" in target:
        yield "prone targets only"
    elif "willing" in target:
        yield "willing or held targets only"
    elif "not grappled" in target:
        yield "not on a target that it holds"
    elif size := re.search(r"\w+ or smaller", target):
        yield f"{size[0]} targets only"


def routines(record: Record) -> list[dict[str, int]]:
    """Each way to use its Multiattack: how many times it makes each attack."""
    multi = next((a for a in record.get("actions", ()) if a["name"] == "Multiattack"), None)
    if not multi:
        return []
    ways = [multi.get("actions")]
    if choice := multi.get("action_options"):
        ways = [option.get("items", [option]) for option in choice["from"]["options"]]
    names = [a["name"] for a in record["actions"] if is_attack(a)]
    found = []
    for way in ways:
        counts = {}
        for item in way:
            stem = item["action_name"].partition(" (")[0].removesuffix("s")
            if name := next((n for n in names if n.startswith(stem)), None):
                count = str(item["count"])
                counts[name] = int(count) if count.isdigit() else ATTACKS[record["name"]]
        found.append(counts)
    return found


def in_order(record: Record) -> list[Record]:
    """Its attacks, led by the one that it makes most often: melee, and free of conditions."""
    usual = next(iter(routines(record)), {})

    def rank(action: Record) -> tuple[bool, bool, int]:
        text = action["desc"].strip()
        limited = bool(re.search("one (prone|willing)", text)) or not re.search(r"Hit: \d", text)
        return limited, text.startswith("Ranged"), -usual.get(action["name"], 0)

    return sorted(filter(is_attack, record.get("actions", ())), key=rank)


def speeds(record: Record) -> tuple[int, int, list[str]]:
    """Its speed, its swimming speed and the others. What barely walks moves by flying."""
    paces = {way: feet(text) for way, text in record["speed"].items() if way != "hover"}
    walk = paces.get("walk", 0)
    usual = "fly" if "fly" in paces and walk <= 10 else "walk" if walk else "swim"
    others = [
        f"{way.title()} {pace} ft"
        for way, pace in paces.items()
        if pace and way not in (usual, "swim")
    ]
    if usual != "walk" and paces.get(usual):
        others.insert(0, f"Its speed is for {'flying' if usual == 'fly' else 'swimming'}")
    if record["speed"].get("hover"):
        others.append("Hover")
    return paces.get(usual, 0), paces.get("swim", 0), others


def defences(entries: list[str]) -> Iterator[str]:
    for entry in entries:
        if entry in ODD_DEFENCES:
            continue
        kinds, _, source = entry.partition(" from ")
        qualifier = {
            "": "",
            "nonmagical weapons": ":nonmagical",
            "nonmagical weapons that aren't silvered": ":nonsilvered",
            "nonmagical weapons that aren't adamantine": ":nonadamantine",
        }[source]
        yield from (kind + qualifier for kind in re.split(",? and |, ", kinds))


def bonuses(record: Record, prefix: str) -> list[str]:
    entries = ((p["proficiency"]["index"], p["value"]) for p in record["proficiencies"])
    return [f"{key.removeprefix(prefix)}={n}" for key, n in entries if key.startswith(prefix)]


def sheet(record: Record) -> dict[str, Detail]:
    speed, swim, _ = speeds(record)
    senses = record["senses"]
    count = max((sum(way.values()) for way in routines(record)), default=1)
    count = ATTACKS.get(record["name"], count)
    escape = re.search(r"escape DC (\d+)", " ".join(a["desc"] for a in record.get("actions", ())))
    optional: Record = {
        "swim": swim,
        "attacks": count if count > 1 else 0,
        "skill": bonuses(record, "skill-"),
        "save": bonuses(record, "saving-throw-"),
        **{option: list(defences(record[key])) for option, key in DEFENCES.items()},
        "blindsight": max(feet(senses.get(sense, "0")) for sense in ("blindsight", "truesight")),
        "escape-dc": escape and escape[1],
    }
    conditions = {condition["index"] for condition in record["condition_immunities"]}
    optional["immune"] += sorted(conditions | ({"deafened"} if record["name"] in DEAF else set()))
    values = {
        **{short: record[name] for name, short in ABILITY_NAMES.items()},
        "size": record["size"],
        "speed": speed,
        "prof": record["proficiency_bonus"],
        **{key: value for key, value in optional.items() if value},
    }
    options = {option.name: option for option in OPTIONS}
    return {key: options[key].clean(value) for key, value in values.items()}


def armour_class(record: Record) -> tuple[int, list[str]]:
    """Its usual AC, which includes a shield, and what a spell or a condition makes of it."""
    usual = max(ac["value"] for ac in record["armor_class"] if not {"spell", "condition"} & {*ac})
    return usual, [
        f"AC {ac['value']} {word} {ac[key]['name'].lower()}"
        for ac in record["armor_class"]
        for key, word in (("spell", "with"), ("condition", "while"))
        if key in ac
    ]


def left_to_referee(record: Record, riders: list[str]) -> Iterator[str]:
    yield from (titled(t) for t in record.get("special_abilities", ()) if not is_magic_trait(t))
    for action in record.get("actions", ()):
        if action["name"] != "Multiattack" and not is_attack(action):
            yield titled(action)
    yield from riders
    ways = routines(record)
    if record["name"] == "Hydra":
        yield "Multiattack: one bite a head"
    elif record["name"] == "Violet Fungus":
        yield "Multiattack: 1d4 attacks"
    elif record["name"] == "Veteran":
        yield "Multiattack: 2 longsword + 1 shortsword"
    elif ways and sum(map(is_attack, record["actions"])) > 1:
        mixes = (
            " + ".join(f"{n} {name.partition(' (')[0].lower()}" for name, n in way.items())
            for way in ways
            if not any(Counter(way) < Counter(other) for other in ways)
        )
        yield f"Multiattack: {', or '.join(dict.fromkeys(mixes))}"
    yield from (f"Reaction: {titled(action)}" for action in record.get("reactions", ()))
    yield from (f"Legendary: {action['name']}" for action in record.get("legendary_actions", ()))
    yield from speeds_and_senses(record)
    yield from armour_class(record)[1]
    for key in DEFENCES.values():
        yield from (ODD_DEFENCES[entry] for entry in record[key] if entry in ODD_DEFENCES)


def speeds_and_senses(record: Record) -> Iterator[str]:
    yield from speeds(record)[2]
    for sense, reach in record["senses"].items():
        if sense in ("darkvision", "tremorsense", "truesight"):
            note = " (applied as blindsight)" if sense == "truesight" else ""
            yield f"{sense.title()} {feet(reach)} ft{note}"
        elif "blind beyond" in str(reach):
            yield "Blind beyond its blindsight"


def monster(record: Record, reading: Reading) -> Monster:
    read = {weapon.name: weapon for weapon in reading.weapons}
    names = (a["name"].partition(" (")[0].lower().replace(" ", "-") for a in in_order(record))
    weapons = tuple(read[name] for name in names)
    riders = [rider for action in in_order(record) for rider in riders_of(action)]
    block = StatBlock(
        record["name"], str(record["hit_points"]), armour_class(record)[0],
        record["hit_points_roll"], sheet(record), weapons,
        tuple(dict.fromkeys(left_to_referee(record, riders))),
    )  # fmt: skip
    senses = dict(record["senses"])
    passive = f"passive Perception {senses.pop('passive_perception')}"
    kind = record["type"].lower() + (f" ({record['subtype']})" if "subtype" in record else "")
    return Monster(
        kind,
        str(Fraction(record["challenge_rating"])),
        block,
        ", ".join([*(f"{sense} {feet(reach)} ft" for sense, reach in senses.items()), passive]),
    )
