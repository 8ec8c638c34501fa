"""The figures in the head of a stat block, from their words."""

import re
from collections.abc import Iterator

from ...dice.notation import DAMAGE_TYPES
from ...model.values import Detail
from ...rules.common.stats import ABILITIES, SIZES, SKILLS
from ...rules.systems.dnd5e.creature.sheet import CREATURE_TYPES, SRD_CONDITIONS

DEFENCES = {"resist": "Resists", "immune": "Immune to", "vulnerable": "Vulnerable to"}
_NOTHING = re.compile(r"(?i)[\W_]*(?:none|n/a)?[\W_]*")
_WEAPON_TYPES = ("bludgeoning", "piercing", "slashing")
_ALIASES = {"exhausted": "exhaustion", "paralysed": "paralyzed", "paralysis": "paralyzed"}
_DEFENCE = re.compile(rf"\b({'|'.join((*DAMAGE_TYPES, *SRD_CONDITIONS, *_ALIASES))})\b")
_MUNDANE = re.compile(r"non-? ?magic|(?:n't|not) magical")
_FRACTIONS = {"0.125": "1/8", "0.25": "1/4", "0.5": "1/2"}


def leading_number(text: str) -> int | None:
    """None for a figure that depends on something, as a summoned spirit's `11 + its level` does."""
    found = re.match(r"\W{0,3}(\d{1,3},\d{3}|\d{1,6})(?![\dd,]\d|\d| ?\+ ?\w)", text)
    return int(found[1].replace(",", "")) if found else None


def hit_dice(text: str) -> str:
    found = re.search(r"\b(\d{1,3}) ?d ?(\d{1,2})(?: ?([+-]) ?(\d{1,4}))?(?![\dd])", text)
    return f"{found[1]}d{found[2]}{found[3] or ''}{found[4] or ''}" if found else ""


def challenge(text: str) -> str:
    found = re.match(r"(?:1 ?/ ?[248]|0?\.(?:125|25|5)|\d{1,2})(?![\d/])", text)
    figure = found[0].replace(" ", "") if found else ""
    return _FRACTIONS.get(figure, _FRACTIONS.get(f"0{figure}", figure))


def proficiency_at(rating: str) -> int:
    return 2 + max(int(rating) - 1, 0) // 4 if rating.isdigit() else 2


def size_and_type(text: str) -> tuple[str, str]:
    """A swarm has the type of its members."""
    words = [word.removesuffix("s") for word in re.findall("[a-z]+", text.lower())]
    words = ["monstrosity" if word == "monstrositie" else word for word in words]
    size, kind = (next((w for w in words if w in known), "") for known in (SIZES, CREATURE_TYPES))
    return size, kind


def _distances(text: str) -> Iterator[tuple[str, int]]:
    """`30 ft., fly 60 ft.`, without the remarks in brackets."""
    text = re.sub(r"\([^()]*\)", "", text.lower())
    for word, figure, unit in re.findall(r"(?:\b([a-z]{3,12}):? ?)?(\d{1,4}) ?(m\b)?", text):
        yield word, round(int(figure) / 0.3) if unit else int(figure)


def movement(text: str, besides: list[str]) -> dict[str, Detail]:
    """The rules know one speed besides swimming. What barely walks has its other one as that."""
    speeds: dict[str, int] = {}
    for way, feet in _distances(text):
        way = next((w for w in ("fly", "swim", "climb", "burrow") if way.startswith(w)), "walk")
        speeds.setdefault(way, feet)
    if not speeds:
        return {}
    walk = speeds.get("walk", 0)
    usual = "fly" if walk <= 10 and speeds.get("fly", 0) > walk else "walk" if walk else "swim"
    if usual != "walk" and speeds.get(usual):
        besides.append(f"Its speed is for {'flying' if usual == 'fly' else 'swimming'}")
    besides += (f"{w.title()} {n} ft" for w, n in speeds.items() if n and w not in (usual, "swim"))
    sheet: dict[str, Detail] = {"speed": speeds.get(usual, 0)}
    return sheet | ({"swim": speeds["swim"]} if speeds.get("swim") else {})


def senses(text: str, besides: list[str]) -> dict[str, Detail]:
    reach = {sense: feet for sense, feet in _distances(text) if feet}
    for sense in ("darkvision", "tremorsense", "truesight"):
        if sense in reach:
            remark = " (applied as blindsight)" if sense == "truesight" else ""
            besides.append(f"{sense.title()} {reach[sense]} ft{remark}")
    blindsight = max(reach.get("blindsight", 0), reach.get("truesight", 0))
    return {"blindsight": blindsight} if blindsight else {}


def bonuses(text: str, of_skills: bool) -> dict[str, int]:
    """`Dex +5, Wisdom +2`, or `Sleight of Hand +4`."""
    found = {}
    pattern = r"([a-z][a-z _-]{1,30}?)[:,]? ?([+-]?) ?(\d{1,2})\b(?! ?(?:\+|plus) ?pb)"
    for words, sign, figure in re.findall(pattern, text.lower()):
        key = re.sub("[^a-z]", "", words)
        for name in SKILLS if of_skills else ABILITIES:
            if key.endswith(name.replace("-", "")) if of_skills else key.startswith(name):
                found[name] = int(sign + figure)
    return found


def defences(text: str, option: str, left: list[str]) -> list[str]:
    """Damage types and conditions. One with a proviso that the rules lack is left."""
    found = []
    for clause in text.lower().split(";"):
        # In a plain list, a proviso belongs to the weapons' three types only.
        start = min((at for kind in _WEAPON_TYPES if (at := clause.find(kind)) >= 0), default=None)
        qualified = []
        if start is not None and _MUNDANE.search(clause):
            start = min(start, next(_MUNDANE.finditer(clause)).start())
            clause, mundane = clause[:start], clause[start:]
            metal = next((m for m in ("silver", "adamantine") if m in mundane), "")
            qualifier = {"": "magical", "silver": "silvered"}.get(metal, metal)
            if re.search(r"\b(?:while|in|when|cold iron)\b|stoneskin", mundane):
                left.append(f"{DEFENCES[option]} {mundane.strip()}")
            else:
                qualified = [f"{kind}:non{qualifier}" for kind in _DEFENCE.findall(mundane)]
        found += [*_plain_defences(clause, option, left), *qualified]
    return [*dict.fromkeys(found)]


def _plain_defences(clause: str, option: str, left: list[str]) -> list[str]:
    pieces = [p.strip(" .") for p in re.split(r",(?![^()]*\))|\band\b(?![^()]*\))", clause)]
    pieces = [re.sub(r" damage$", "", p) for p in pieces if not _NOTHING.fullmatch(p)]
    found: list[str] = []
    for piece in pieces:
        if _DEFENCE.fullmatch(piece) and (option == "immune" or piece in DAMAGE_TYPES):
            found.append(_ALIASES.get(piece, piece))
            continue
        sharing: list[str] = []
        while piece.startswith(_WEAPON_TYPES) and found and found[-1] in _WEAPON_TYPES:
            sharing.insert(0, found.pop())
        left.append(f"{DEFENCES[option]} {', '.join([*sharing, piece])}")
    return found
