"""A character's spells, slots and limited uses."""

from ...nodes import Node
from ..figures import Calling, Figures, Uses, pact_slots, shared_slots, with_left
from ..known import slug
from .modifiers import STATS, Character

_SHORT_REST, _ROUNDS_UP, _TIMES = (1, "Short Rest"), 2, 2


def calling(row: Node) -> Calling:
    """A fighter's or a rogue's table of slots counts only if its subclass casts."""
    kind, subclass = row["definition"], row["subclassDefinition"]
    plain = Calling(kind["name"].text, row["level"].whole, subclass["name"].text)
    if not (kind["canCastSpells"] or subclass["canCastSpells"]):
        return plain
    rules = kind["spellRules"] or subclass["spellRules"]
    stat = kind["spellCastingAbilityId"] or subclass["spellCastingAbilityId"]
    return plain._replace(
        casting=STATS.get(stat.whole, ""),
        divisor=rules["multiClassSpellSlotDivisor"].whole,
        rounds_up=rules["multiClassSpellSlotRounding"].whole == _ROUNDS_UP,
        pact=plain.name == "Warlock" or "Profane Soul" in plain.subclass,
    )  # fmt: skip


def _table_row(row: Node) -> list[int]:
    table = [
        *(row["definition.spellRules"] or row["subclassDefinition.spellRules"])["levelSpellSlots"]
    ]
    level = row["level"].whole
    return [*(n.whole for n in table[level]), *[0] * 9][:9] if 0 < level < len(table) else []


def slots(pc: Character, figures: Figures) -> None:
    casters = [(c, row) for c, row in zip(figures.classes, pc.classes, strict=True) if c.casting]
    shared = [row for c, row in casters if not c.pact]
    most = (_table_row(shared[0]) if len(shared) == 1 else []) or shared_slots(figures.classes)
    used = {row["level"].whole: row["used"].whole for row in pc.data["spellSlots"]}
    figures.slots = with_left(most, [n - used.get(level, 0) for level, n in enumerate(most, 1)])
    level, count = pact_slots(figures.classes)
    pacts = [_table_row(row) for c, row in casters if c.pact and c.name != "Warlock"]
    if pacts and any(table := pacts[0]):
        level, count = table.index(max(table)) + 1, max(table)
    if count > 0:
        spent = sum(
            row["used"].whole for row in pc.data["pactMagic"] if row["level"].whole == level
        )
        figures.pact = level, min(max(count - spent, 0), count), count


def uses_of(pc: Character, name: str, limit: Node) -> Uses:
    most = limit["maxUses"].whole
    if ability := STATS.get(limit["statModifierUsesId"].whole):
        more = pc.modifier(ability)
        most = max(most * more if limit["operator"].whole == _TIMES else most + more, 1)
    if limit["useProficiencyBonus"]:
        times = limit["proficiencyBonusOperator"].whole == _TIMES
        most = most * pc.prof if times else most + pc.prof
    uses = Uses(name, most - limit["numberUsed"].whole, most)
    return uses._replace(back="short-rest") if limit["resetType"].value in _SHORT_REST else uses


def spells(pc: Character, figures: Figures) -> None:
    prepares = {str(r["id"].value): r["definition.spellPrepareType"] for r in pc.classes}
    for book in pc.data["classSpells"]:
        levelled = [spell for spell in book["spells"] if spell["definition.level"].whole]
        chooses = prepares.get(str(book["characterClassId"].value))
        chooses = chooses if any(spell["prepared"] for spell in levelled) else None
        for spell in book["spells"]:
            ready = spell["prepared"] or spell["alwaysPrepared"] or not spell["definition.level"]
            if ready or not chooses:
                figures.spells.append(spell["definition.name"].text)
    for group in ("race", "class", "background", "feat"):
        for spell in filter(pc.has, pc.data["spells"][group]):
            name = spell["definition.name"].text
            if spell["limitedUse"]:
                figures.innate.append(uses_of(pc, name, spell["limitedUse"]))
            if spell["usesSpellSlot"] or not spell["definition.level"]:
                figures.spells.append(name)
            elif not (
                spell["limitedUse"] or spell["castOnlyAsRitual"] or spell["definition.ritual"]
            ):
                figures.innate.append(Uses(name, 0, 0))
    for c in figures.classes:
        if c.subclass and c.name in ("Cleric", "Paladin") and not figures.revised:
            figures.left.append(f"Any spells of {c.subclass} that the file leaves out")
    names = [slug(c.name) for c in figures.classes if c.casting][:1]
    for option, what in (("spell-dc", "spell-save-dc"), ("spell-attack", "spell-attacks")):
        figures.bonuses[option] = pc.bonuses("bonus", what, *(f"{n}-{what}" for n in names))
