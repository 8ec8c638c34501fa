"""How the DC of a save was arrived at."""

import ast

from ...core.model import actions as a
from ...core.model import outcomes as o
from ...core.model.definitions import Ability, Formula
from ...core.model.state import Creature, State
from ...core.rules.abilities.interpreter.figures import casting_of, casting_score
from ...core.rules.abilities.interpreter.formulas import BRACES
from ...core.rules.common.stats import ABILITIES
from ...core.rules.systems.dnd5e.creature.sheet import sheet_of
from .parts import parts_of
from .workings import Term


def dc_terms(event: o.Tested, setter: Creature, action: a.Action, state: State) -> tuple[Term, ...]:
    """Of the ways in which the ability sets a DC, the one that gives this one; or else none."""
    spell = state.library.get(f"spell:{event.cause}")
    ability = setter.kit.abilities.get(event.cause) or spell
    formulas = (getattr(part, "dc", None) for part in parts_of(ability))
    ways = [_added_up(formula, setter) for formula in formulas if formula is not None]
    ways.append(_usual(setter, ability))
    if isinstance(action, a.AbilityAction) and action.actor == setter.name and action.dc:
        ways.insert(0, (Term(action.dc, "--dc", "declared"),))
    return next((way for way in ways if sum(term.value or 0 for term in way) == event.dc), ())


def _usual(setter: Creature, ability: Ability | None) -> tuple[Term, ...]:
    casting = (ability and ability.casting) or casting_of(setter, ability)
    if given := sheet_of(setter).spell_dc or (casting and casting.dc):
        return (Term(given, "spell save DC", "sheet"),)
    return _added_up(f"{{8 + prof + {casting_score(setter, casting)}}}", setter)


def _added_up(formula: Formula, setter: Creature) -> tuple[Term, ...]:
    """Only a sum of numbers, its proficiency and its modifiers; anything else gives no terms."""
    if str(formula).isdecimal():
        return (Term(int(formula), "as the ability has it", "definition"),)
    sheet, terms = sheet_of(setter), []
    whole = BRACES.fullmatch(str(formula))
    for word in ast.unparse(ast.parse(whole[1].strip())).split(" + ") if whole else ():
        if word.isdecimal():
            terms.append(Term(int(word), "base", "rule"))
        elif word == "prof":
            terms.append(Term(sheet.proficiency, "proficiency", "sheet"))
        elif word in ABILITIES:
            terms.append(Term(sheet.modifier(word), word.title(), "ability"))
        else:
            return ()
    return tuple(terms)
