"""An ability describes itself: what it costs, what it reaches and what it does."""

import re

from msgspec.structs import replace

from ....core.model import definitions as d
from ....core.rules.abilities.interpreter.figures import casting_of
from ....core.rules.abilities.interpreter.scope import Scope
from ....core.rules.systems.dnd5e.creature.sheet import sheet_of
from ....core.text.phrasing import counted, listed, ordinal
from .choices import by_choice, in_general
from .figures import Figures
from .pruning import Pruner
from .steps import Teller
from .wording import COSTS, SMOOTHED, joined, with_article

_MOST_CHOICES_TOLD = 12
_BACK = {"long-rest": "a long rest", "short-rest": "a short rest", "turn": "a round"}
_FIGURE = re.compile(
    r"(?:(?:level is at most|CR|heals) )?[-+]?\d(?:,?[\w-])*(?: [-+] \w+(?: modifier)?)?"
    r"(?: (?:temporary|maximum|more))?(?: (?!(?:and|to|on|if|for)\b)\w+)?"
)


def cost_of(ability: d.Ability, use: d.Use | None = None) -> str:
    use = use or ability
    if use is ability and ability.variants and not (ability.steps or ability.choices):
        use = next(iter(ability.variants.values()))
    return use.cost or ability.cost or ("free" if use.answers else "action")


def is_declared(ability: d.Ability) -> bool:
    """Whether someone has to use it, as against its holding by itself."""
    return bool(
        ability.kind == "spell"
        or ability.steps
        or ability.variants
        or ability.lasting
        or ability.cost
    )


def teller_for(
    ability: d.Ability,
    scope: Scope | None = None,
    slot: int | None = None,
    spell: int | None = None,
) -> Teller:
    """At that slot, or the lowest; `spell` is the level of the spell that an effect came of.

    A cantrip with no caster is told as at level 1.
    """
    least = ability.level or 0
    slot = least if slot is None else slot
    known = {"slot": slot, "up": slot - (spell or least * (ability.kind == "spell"))}
    if ability.level is None and not slot:
        known = {}
    if scope is None:
        figures = Figures(known | {"tier": 1})
        return Teller(figures, "" if ability.dc is None else f"DC {figures.text(ability.dc)} ")
    creature = scope.creature("owner")
    sheet, casting = sheet_of(creature), casting_of(creature, ability)
    usual = sheet.proficiency + sheet.modifier(scope.origin.casting or "cha")
    to_hit = sheet.spell_attack or (casting and casting.attack) or usual
    return Teller(Figures(known, scope), f"DC {scope.origin.dc} ", f"{to_hit:+}")


def describe(ability: d.Ability, scope: Scope | None = None) -> str:
    """With a scope, in the numbers of its creature."""
    ability = Pruner(ability)(ability)
    told = _sentences(ability, teller_for(ability, scope))
    told += _stronger(ability, scope, told)
    return " ".join(sentence(_as_a_rider(text, ability.name)) for text in told if text)


def describe_use(use: d.Use, teller: Teller) -> str:
    """One that a lasting ability lets its bearer repeat. Empty if it does nothing by itself."""
    text = teller.use(Pruner(use)(use))
    return text and sentence(text)


def _as_a_rider(text: str, name: str) -> str:
    """What goes by the name of an attack need not say that it is about that attack."""
    own = rf"the attack is with {re.escape(name)}"
    text = re.sub(rf"cannot attack(?= if {own})", "not usable", text)
    text = re.sub(rf"when it hits, if {own}(?=:)", "on a hit", text)
    text = re.sub(rf"{own}(?:, and|,| and) (?=is )", "the attack ", text)
    return re.sub(rf"{own}(?:, and|,| and) ", "", text).replace("when it hits,", "on a hit,")


def sentence(text: str) -> str:
    for old, new in SMOOTHED:
        text = old.sub(new, text)
    text = in_general(text, "(as chosen)")
    return f"{text[:1].upper()}{text[1:]}."


def _doings(ability: d.Ability, teller: Teller) -> list[str]:
    first = teller.use(ability)
    kept = teller.effect(ability.lasting, first) if ability.lasting else ""
    if kept and first:
        kept = f"while it lasts: {kept}"
    return [first, kept, _limits(ability, teller)]


def _by_choice(ability: d.Ability, teller: Teller) -> list[str]:
    """Where the choice changes more than a word, each is told by itself."""
    choices = ability.choices
    if ability.form:
        usual = f", by default {choices[0]}" if choices else ""
        return [*_doings(ability, teller), f"choose a creature from the bestiary{usual}"]
    if len(choices) == 1 and ability.variants:
        return [f"as {choices[0]}: {joined(_doings(ability, teller), '; ')}"]
    if not (0 < len(choices) <= _MOST_CHOICES_TOLD and re.search("choice [a-z]", repr(ability))):
        return [*_doings(ability, teller), f"choose {listed(choices, 'or', 99)}" * bool(choices)]
    each = {
        choice: _doings(ability, replace(teller, figures=replace(teller.figures, choice=choice)))
        for choice in choices
    }
    shared = [text for text in each[choices[0]] if all(text in told for told in each.values())]
    own = {c: joined((t for t in told if t not in shared), "; ") for c, told in each.items()}
    return [*by_choice(own), *shared] if any(own.values()) else [*shared, *by_choice(own)]


def _variants(ability: d.Ability, teller: Teller) -> list[str]:
    """Terms that they all have are told once."""
    variants = ability.variants.values()
    needs = [c for c in next(iter(variants)).needs if all(c in one.needs for one in variants)]
    only = [c for c in next(iter(variants)).only if all(c in one.only for one in variants)]
    if ability.choices:
        needs = only = []
    texts: dict[str, list[str]] = {}
    for name, variant in ability.variants.items():
        cost = COSTS.get(variant.cost, variant.cost) * (variant.cost != cost_of(ability))
        own = d.Use(
            needs=tuple(c for c in variant.needs if c not in needs),
            only=tuple(c for c in variant.only if c not in only),
        )
        reach = joined((cost, *(term for term in _reach(variant, teller) if term != "self")))
        text = joined((reach, teller.use(variant), _limits(own, teller)), "; ")
        texts.setdefault(text or "nothing more", []).append(name)
    return [
        *(f"as {listed(names, 'or')}: {text}" for text, names in texts.items()),
        _limits(d.Use(needs=tuple(needs), only=tuple(only)), teller),
    ]


def _sentences(ability: d.Ability, teller: Teller) -> list[str]:
    figures = teller.figures
    told = [joined(_terms(ability, teller)), *_by_choice(ability, teller)]
    told += _variants(ability, teller) if ability.variants else ()
    told += [
        teller.modifiers(ability.modifiers),
        *teller.triggers(ability.triggers),
        teller.aura(ability.aura) if ability.aura else "",
        _casting(ability.casting) if ability.casting else "",
        f"it changes {listed(ability.changes)}" * bool(ability.changes),
    ]
    if magic := ability.enchants:
        made = ", ".join([*[f"{magic.magic:+}"] * bool(magic.magic), *magic.tags]) or "magic"
        told.append(f"its {listed(magic.weapons, 'or') or 'weapon'} is {made}")
    if ability.casts:
        level = f" at {ordinal(ability.casts_at)} level" if ability.casts_at else ""
        is_free = not ability.level and ability.cost != "legendary"
        told.append(f"casts {listed(ability.casts, 'or', 99)}{level}{' with no slot' * is_free}")
    ways = (
        listed(f"{n} ({part})" if " or " in part else f"{n} {part}" for part, n in way.items())
        for way in ability.routines
    )
    told += [", or ".join(ways), f"hit die d{ability.hit_die}" if ability.hit_die else ""]
    told += [f"attacks with {w.name}, {figures.text(w.damage)}" for w in ability.weapons]
    told += [
        joined(f"{key.replace('-', ' ')} {_plain(v)}".strip() for key, v in ability.sheet.items())
    ]
    return told + [f"level {n}: {listed(names, most=99)}" for n, names in ability.grants.items()]


def _plain(value: object) -> str:
    if value is True:
        return ""
    return listed(map(str, value)) if isinstance(value, tuple | list) else str(value)


def _limits(use: d.Use, teller: Teller) -> str:
    terms = teller.when((*use.needs, *use.only))
    return terms and f"only if {terms}".replace("if the target is its user", "on itself")


def _terms(ability: d.Ability, teller: Teller) -> list[str]:
    text, cost, terms = teller.figures.text, cost_of(ability), []
    if is_declared(ability):
        terms += [
            (ability.takes and f"takes {ability.takes}") or COSTS.get(cost, cost),
            *_reach(ability, teller),
        ]
    if ability.level and ability.kind != "spell":
        terms.append(f"a slot of {ordinal(ability.level)} level or higher")
    if ability.recharge:
        terms.append(f"recharge {ability.recharge}{'-6' * (ability.recharge < 6)}")
    elif ability.uses is not None and (uses := text(ability.uses)) != "0":
        back = f" until {_BACK[ability.back]}" if ability.back in _BACK else ""
        terms.append(f"{uses} use{'s' * (uses != '1')}{back.replace('until a round', 'a round')}")
    if (ability.spends and ability.spends != "legendary") or ability.price != 1:
        price = text(ability.price).replace("the amount", "--amount")
        terms.append(f"costs {price} {ability.spends}".strip())
    lasts = teller.rounds(ability.rounds) if ability.rounds is not None else ""
    if ability.concentration and teller.figures.known.get("slot", 0) < ability.concentration_below:
        return [*terms, f"concentration up to {lasts}" if lasts[:1].isdigit() else "concentration"]
    return [*terms, f"lasts {lasts}" if lasts not in ("", "1 round") else ""]


def _reach(use: d.Use, teller: Teller) -> list[str]:
    text = teller.figures.text
    far = "" if use.range is None else text(use.range)
    return [
        {"": "", "0": "" if use.area else "self"}.get(far, f"{far} ft"),
        teller.area(use.area) if use.area else "",
        ""
        if use.targets is None or text(use.targets) == "1"
        else _many(text(use.targets), "target"),
        f"within {use.spread} ft of each other"
        if use.spread and text(use.targets or 1) != "1"
        else "",
        "in sight" * use.sight,
        "" if use.rays is None else f"{_many(text(use.rays), 'strike')} to share out",
    ]


def _many(count: str, noun: str) -> str:
    return counted(int(count), noun) if count.isdecimal() else f"{count} {noun}s"


def _casting(casting: d.Casting) -> str:
    parts = [
        f"casts with {casting.ability.title()}",
        f"{casting.progression} caster" if casting.progression else "",
        f"DC {casting.dc}" if casting.dc else "",
        f"{casting.attack:+} to hit" if casting.attack else "",
        f"slots {'/'.join(map(str, casting.slots))}" if casting.slots else "",
    ]
    spells = f": {listed(casting.spells, most=99)}" if casting.spells else ""
    return ", ".join(filter(None, parts)) + spells


def _stronger(ability: d.Ability, scope: Scope | None, usual: list[str]) -> list[str]:
    """What is different at the next slot that changes anything, or for a cantrip at level 5."""
    least = ability.level
    if least is None or (not least and scope):
        return []
    higher = {
        f"with {with_article(ordinal(slot))}-level slot": teller_for(ability, scope, slot)
        for slot in range(least + 1, min(least + 3, 10))
        if least
    } or {"more at levels 5, 11 and 17; at 5": Teller(Figures({"slot": 0, "up": 0, "tier": 2}))}
    before = {*_figures(usual)}
    for words, teller in higher.items() if least < 9 else ():
        if changed := [f for f in _figures(_sentences(ability, teller)) if f not in before]:
            return [f"{words}, {listed(dict.fromkeys(changed))}"]
    return []


def _figures(sentences: list[str]) -> list[str]:
    """Each number, with the word or two that say what it is."""
    return [
        found
        for text in sentences
        for found in _FIGURE.findall(re.sub(r"\d+ ft of each", "", text))
    ]
