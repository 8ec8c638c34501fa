"""Which ability, variant or lingering effect an `act` or a `cast` means."""

from msgspec import Struct
from msgspec.structs import replace

from ...errors import Refusal
from ...model import definitions as d
from ...model.actions import AbilityAction, Act, Cast, targets
from ...model.conditions import Condition
from ...model.state import Creature
from ...text.matching import find_keyword, keyword_key, match_keyword, suggestion
from ...text.phrasing import listed
from ..context import RuleContext
from .hooks.granting import wake
from .interpreter.modifiers import applying, effect_scope, trait_scope
from .interpreter.scope import Scope
from .interpreter.triggers import Happening, other_party
from .library import srd
from .library.known import acts_of, spells_of
from .library.naming import find_ability

_STEM = 4


class Declared(Struct):
    """With an `effect`, it is what that effect lets its bearer do."""

    action: AbilityAction
    ability: d.Ability
    use: d.Use
    effect: Condition | None = None
    choice: str = ""


def declared(ctx: RuleContext, action: AbilityAction) -> Declared:
    wake(ctx, action)
    actor = ctx.state[action.actor]
    if isinstance(action, Cast):
        ability = action.definition or ctx.state.library.get(f"spell:{action.spell}")
        if ability is None:
            raise Refusal(f"The spell {action.spell} is not defined.", "`define FILE` records it.")
    else:
        assert isinstance(action, Act)
        ability = actor.kit.abilities.get(action.what)
        effect = lingering(actor, action.what)
        if (
            effect
            and effect.spec
            and effect.spec.again
            and not (ability and effect.spec.again.answers and targets(action))
        ):
            again, before = effect.spec.again, effect.origin.choice if effect.origin else ""
            usual = before if before in again.choices or not again.choices else again.choices[0]
            choice = _choice(action, action.what, again.choices) if action.choose else usual
            return Declared(action, d.Ability(name=action.what), again, effect, choice)
        if ability is None or action.what not in acts_of(actor):
            if actor.monster and action.what in actor.weapons and targets(action):
                strike = d.AttackStep(weapon=action.what)
                ability = d.Ability(name=action.what, cost="attack", steps=(strike,))
                return Declared(action, ability, ability, choice=_choice(action, action.what, ()))
            raise _unknown(ctx, actor, action.what)
    if ability.form and action.form:
        return Declared(action, ability, ability, choice=action.form.name)
    if ability.form:
        raise Refusal(
            f"{ability.name} needs a creature.", "Name one from the bestiary with --choose."
        )
    preferred = [habit.text for habit in applying(ctx, actor, "prefers")]
    choices = sorted((*ability.choices, *ability.variants), key=lambda one: one not in preferred)
    if ability.kind == "spell" and not targets(action):
        own = [name for name, way in ability.variants.items() if way.range == 0 and not way.area]
        choices.sort(key=lambda one: one not in own)
    choice = _choice(action, ability.name, tuple(choices))
    return Declared(action, ability, ability.variants.get(choice, ability), choice=choice)


def _choice(action: AbilityAction, name: str, choices: tuple[str, ...]) -> str:
    """With none named, the first."""
    if action.choose and not choices:
        raise Refusal(f"{name} has nothing to choose.", "Leave out --choose.")
    word = action.choose or next(iter(choices), "")
    return word and (_find_choice(word, choices) or match_keyword(word, choices, "choice"))


def _find_choice(word: str, choices: tuple[str, ...]) -> str | None:
    """As an ability is found, or else by its stem: `blindness` is `blinded`, `wisdom` is `wis`."""
    kin = [one for one in choices if keyword_key(word).startswith(keyword_key(one)[:_STEM])]
    return find_ability(word, choices) or (kin[0] if len(kin) == 1 else None)


def lingering(creature: Creature, name: str) -> Condition | None:
    lasting = (e for e in creature.effects if e.spec and (e.spec.again or e.spec.aura))
    return next((e for e in reversed([*lasting]) if e.origin and e.origin.ability == name), None)


def _unknown(ctx: RuleContext, actor: Creature, what: str) -> Refusal:
    if what in actor.weapons:
        return Refusal(f"{what} is an attack.", f"`attack {actor.name} TARGET --with {what}`.")
    if what in actor.kit.abilities and (spells := actor.kit.abilities[what].casts):
        return Refusal(
            f"{what} casts {listed(spells, 'or')}.",
            f"`cast {actor.name} {spells[0]} --use {what}`.",
        )
    if what in actor.kit.abilities:
        ability, hint = actor.kit.abilities[what], "It applies by itself."
        if ability.left:
            hint = f"Left to the referee: {listed(ability.left)}."
        elif ability.routines:
            hint = f"`attack {actor.name} TARGET --all` makes its attacks."
        elif any(c.startswith("moved ") for trigger in ability.triggers for c in trigger.when):
            hint = f"It follows a `move`, or `attack {actor.name} TARGET --use {what}` says so."
        return Refusal(f"{what} is not declared.", hint)
    hint = suggestion(
        what, [*acts_of(actor), *ctx.rules.acts], f"`sheet {actor.name}` shows what it can do."
    )
    if spell := find_keyword(what, [*spells_of(actor), *srd.names("spell")]):
        return Refusal(
            f"{actor.name} has no {spell} to go on with.",
            f"It is a spell: `cast {actor.name} {spell}`.",
        )
    return Refusal(f"{ctx.rules.name} has no action '{what}'.", hint)


def scope_for(ctx: RuleContext, found: Declared, happening: Happening | None = None) -> Scope:
    actor = ctx.state[found.action.actor]
    other, moment = (
        (other_party(happening, actor.name), happening.moment) if happening else ("", None)
    )
    if found.effect:
        scope = effect_scope(ctx, actor.name, found.effect, other, moment)
        amount = found.action.amount or scope.origin.amount
        scope.origin = replace(scope.origin, choice=found.choice, amount=amount)
    else:
        scope = trait_scope(ctx, actor, found.ability, other, moment)
        scope.origin = replace(scope.origin, choice=found.choice, amount=found.action.amount or 0)
    scope.declared = True
    return scope
