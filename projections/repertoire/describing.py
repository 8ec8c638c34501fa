"""An ability describes itself: what it costs, what it reaches and what it does."""

import re

from ...core.model import definitions as d
from ...core.rules.abilities.interpreter.figures import casting_of
from ...core.rules.abilities.interpreter.scope import Scope
from ...core.rules.systems.dnd5e.creature.sheet import sheet_of
from ...core.text.phrasing import counted, listed, ordinal
from .figures import Figures
from .steps import Teller

_COSTS = {"bonus": "bonus action", "attack": "one attack", "legendary": "legendary action"}
_BACK = {"long-rest": "a long rest", "short-rest": "a short rest", "turn": "a round"}
_FIGURE = re.compile(
    r"(?:is (?:at most|under) )?[-+]?\d[\w-]*(?: [-+] \w+(?: modifier)?)?"
    r"(?: (?:temporary|maximum|more))?(?: (?!(?:and|to|on|if|for)\b)\w+)?"
)


def cost_of(ability: d.Ability, use: d.Use | None = None) -> str:
    use = use or ability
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
    told = _sentences(ability, teller_for(ability, scope))
    sentences = [*told, *_stronger(ability, scope, told)]
    return " ".join(f"{text[:1].upper()}{text[1:]}." for text in sentences if text)


def _sentences(ability: d.Ability, teller: Teller) -> list[str]:
    figures = teller.figures
    told = [", ".join(filter(None, _terms(ability, teller))), *_use(ability, teller)]
    for name, variant in ability.variants.items():
        parts = (", ".join(filter(None, _reach(variant, teller))), *_use(variant, teller))
        told.append(f"as {name}: {'; '.join(filter(None, parts)) or 'nothing more'}")
    told += [
        f"choose {listed(ability.choices, 'or', 99)}" if ability.choices else "",
        "choose a creature from the bestiary" * ability.form,
        f"meanwhile, {does}"
        if ability.lasting and (does := teller.effect(ability.lasting)) != "marked"
        else "",
        teller.modifiers(ability.modifiers),
        *map(teller.trigger, ability.triggers),
        teller.aura(ability.aura) if ability.aura else "",
        _casting(ability.casting) if ability.casting else "",
    ]
    if magic := ability.enchants:
        made = ", ".join([*[f"{magic.magic:+}"] * bool(magic.magic), *magic.tags]) or "magic"
        told.append(f"its {listed(magic.weapons, 'or') or 'weapon'} is {made}")
    if ability.casts:
        level = f" at {ordinal(ability.casts_at)} level" if ability.casts_at else ""
        told.append(f"casts {listed(ability.casts, 'or', 99)}{level} with no slot")
    ways = (listed(f"{n} {part}" for part, n in way.items()) for way in ability.routines)
    told += [", or ".join(ways), f"hit die d{ability.hit_die}" if ability.hit_die else ""]
    told += [f"attacks with {w.name}, {figures.text(w.damage)}" for w in ability.weapons]
    told += [", ".join(f"{key.replace('-', ' ')} {_plain(v)}" for key, v in ability.sheet.items())]
    return told + [f"level {n}: {listed(names, most=99)}" for n, names in ability.grants.items()]


def _plain(value: object) -> str:
    return listed(map(str, value)) if isinstance(value, tuple | list) else str(value)


def _use(use: d.Use, teller: Teller) -> list[str]:
    when = teller.figures.when
    return [
        teller.use(use),
        f"it works only if {when((*use.needs, *use.only))}" if use.needs or use.only else "",
    ]


def _terms(ability: d.Ability, teller: Teller) -> list[str]:
    text, cost, terms = teller.figures.text, cost_of(ability), []
    if is_declared(ability):
        terms += [ability.takes or _COSTS.get(cost, cost), *_reach(ability, teller)]
    if ability.level and ability.kind != "spell":
        terms.append(f"a slot of {ordinal(ability.level)} level or higher")
    if ability.recharge:
        terms.append(f"recharge {ability.recharge}{'-6' * (ability.recharge < 6)}")
    elif ability.uses is not None and (uses := text(ability.uses)) != "0":
        back = f" until {_BACK[ability.back]}" if ability.back in _BACK else ""
        terms.append(f"{uses} use{'s' * (uses != '1')}{back.replace('until a round', 'a round')}")
    if (ability.spends and ability.spends != "legendary") or ability.price != 1:
        terms.append(f"costs {text(ability.price)} {ability.spends}".strip())
    lasts = teller.rounds(ability.rounds) if ability.rounds is not None else ""
    if ability.concentration and teller.figures.known["slot"] < ability.concentration_below:
        return [*terms, f"concentration up to {lasts}" if lasts else "concentration"]
    return [*terms, lasts and f"lasts {lasts}"]


def _reach(use: d.Use, teller: Teller) -> list[str]:
    text = teller.figures.text
    far = "" if use.range is None else text(use.range)
    return [
        {"": "", "0": "" if use.area else "self"}.get(far, f"{far} ft"),
        teller.area(use.area) if use.area else "",
        "" if use.targets is None else _many(text(use.targets), "target"),
        f"within {use.spread} ft of each other" if use.spread else "",
        "in sight" * use.sight,
        "" if use.rays is None else f"{_many(text(use.rays), 'shot')} to share out",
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
        f"with a {ordinal(slot)}-level slot": teller_for(ability, scope, slot)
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
    return [found for text in sentences for found in _FIGURE.findall(text)]
