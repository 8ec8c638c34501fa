"""All that one creature can do now, and why it cannot do the rest."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ...core.app.fight import Fight
from ...core.app.trials import trial_of
from ...core.errors import Refusal
from ...core.model import actions as a
from ...core.model.state import Creature
from ...core.model.viewer import THE_REFEREE, Viewer
from ...core.rules.abilities.hooks.granting import wake
from ...core.rules.abilities.interpreter.figures import left_in
from ...core.rules.abilities.interpreter.modifiers import trait_scope
from ...core.rules.abilities.library.known import unused_traits
from ...core.rules.common.stats import ABILITIES
from ...core.rules.context import RuleContext
from ...core.schema.kinds import word
from ...core.text.matching import match_name
from ..tracking.status import combatant
from ..view import View
from .declarable import abilities_of
from .deeds import Deed, attacks_of, simple_actions
from .describer.describing import describe
from .spellbook import knows_any_spell


class Trait(Struct, frozen=True):
    """It holds by itself, but for what is `left` to the referee."""

    name: str
    text: str
    left: tuple[str, ...] = ()


class Slots(Struct, frozen=True):
    level: int
    left: int
    most: int
    pact: bool


class Uses(Struct, frozen=True):
    name: str
    left: int
    most: int
    back: str


class Sheet(Struct, frozen=True):
    """With `any_spell` it has no list of spells, and those of its classes are shown."""

    name: str
    summary: str
    hp: int
    max_hp: int
    temp_hp: int
    ac: int
    speed: int
    state: str
    conditions: tuple[str, ...]
    scores: dict[str, int]
    hit_dice: int
    concentration: str | None
    any_spell: bool
    slots: tuple[Slots, ...]
    uses: tuple[Uses, ...]
    actions: tuple[Deed, ...]
    traits: tuple[Trait, ...]


def sheet(fight: Fight, name: str, *, players: bool = False, viewer: Viewer = THE_REFEREE) -> Sheet:
    """The players see only the sheets of player characters."""
    view = View(fight, None, viewer, players)
    who = match_name(word(name), view.state.creatures, "creature", "Add it first.")
    if view.hiding and not view.state[who].pc:
        raise Refusal(f"{who}'s sheet is the referee's.", "Name a player character.")
    with fight._reading() as timeline:
        found = sheet_in(trial_of(timeline), who)
    if not view.hiding:
        return found
    shown = combatant(view.state[who], view.state)
    return replace(
        found,
        conditions=shown.conditions,
        concentration=shown.concentration,
        actions=tuple(
            _screened(one, who, view) for one in found.actions if view.may_read(one.name)
        ),
    )


def _screened(ability: Deed, who: str, view: View) -> Deed:
    """A refusal may name someone hidden, and what a foe has left on it has that foe's figures."""
    why_not = ability.why_not and (
        ability.why_not if view.may_read(ability.why_not) else "That cannot be done just now."
    )
    borne = (e.origin for e in view.state[who].effects if e.origin)
    is_own = any(
        o.ability == ability.name and view.state[o.owner].pc
        for o in borne
        if o.owner in view.state.creatures
    )
    text = ability.text if ability.kind != "lasting" or is_own else ""
    return replace(ability, why_not=why_not, text=text)


def sheet_in(ctx: RuleContext, who: str, described: bool = True) -> Sheet:
    has_abilities = ctx.rules.respond is not None
    if has_abilities:
        unused = unused_traits(ctx.rules, ctx.state[who], ctx.state)
        wake(ctx, a.Act(who, "", abilities=unused))
    creature = ctx.state[who]
    values, pools, shown = (
        creature.sheet.values,
        creature.kit.pools.values(),
        combatant(creature, ctx.state),
    )
    actions = [*attacks_of(ctx, creature)]
    actions += abilities_of(ctx, creature, described) if has_abilities else ()
    declared = {one.name for one in actions if one.verb == "act"}
    return Sheet(
        who, _summary(creature), creature.hp, creature.max_hp, creature.temp_hp, creature.ac,
        ctx.rules.speed(ctx, creature), creature.state, shown.conditions,
        {key: score for key in ABILITIES if type(score := values.get(key)) is int},
        creature.gauges.get("hit_dice", 0), shown.concentration,
        has_abilities and knows_any_spell(creature),
        tuple(
            Slots(p.slot_level, left_in(creature, p.name), p.most, p.back == "short-rest")
            for p in pools if p.slot_level
        ),
        tuple(
            Uses(p.name, left_in(creature, p.name), p.most, "recharge" if p.recharge else p.back)
            for p in pools if not p.slot_level
        ),
        (*actions, *simple_actions(ctx, creature)),
        tuple(_traits(ctx, creature, declared)) if described else (),
    )  # fmt: skip


def _summary(creature: Creature) -> str:
    values = creature.sheet.values
    named = (values.get(key, ()) for key in ("race", "class", "subclass"))
    words = [str(w) for some in named for w in (some if isinstance(some, tuple) else [some])]
    return ", ".join(w.replace(":", " ") for w in words) or creature.monster


def _traits(ctx: RuleContext, creature: Creature, declared: set[str]) -> Iterator[Trait]:
    for ability in creature.kit.abilities.values():
        if ability.kind in ("feature", "item") and ability.name not in declared:
            text = describe(ability, trait_scope(ctx, creature, ability))
            if (
                creature.kit.dormant
                and ability in creature.kit.own
                and (ability.modifiers or ability.triggers)
            ):
                yield Trait(ability.name, text, ("all of it, without --traits",))
            elif ability.left or not (ability.routines or ability.name in creature.weapons):
                yield Trait(ability.name, text, ability.left)
        elif ability.name not in declared and ability.left:
            yield Trait(ability.name, "", ability.left)
