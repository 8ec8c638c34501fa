"""Rolling a d20 with its modifiers, advantage and disadvantage."""

from msgspec import Struct

from ...model.conditions import Origin
from ...model.outcomes import Tested
from ...model.state import Creature
from ...model.values import D20, Modifier
from ..context import RuleContext
from .effects.stacking import NO_STACKING, source_of, strongest

CANCELLED = "advantage and disadvantage cancel"


class D20Test(Struct, frozen=True):
    """A save or check. `occasion` is such as `grapple`, and `against` the other party."""

    kind: str
    ability: str
    skill: str = ""
    occasion: str = ""
    against: str = ""
    # The ability that calls for it, and the conditions and damage types that it would ward off.
    origin: Origin | None = None
    threats: tuple[str, ...] = ()
    # The advantage and disadvantage that the ability itself gives.
    edges: tuple[Modifier, ...] = ()


def advantage(label: str, source: str) -> Modifier:
    return Modifier(label, 1, source)


def disadvantage(label: str, source: str) -> Modifier:
    return Modifier(label, -1, source)


def effect_edges(ctx: RuleContext, creature: Creature, *rolls: str) -> list[Modifier]:
    """What its effects' `--adv-on` and `--dis-on` give to a roll of these kinds."""
    edges: list[Modifier] = []
    for effect in creature.effects:
        for value, kinds in ((1, effect.adv_on), (-1, effect.dis_on)):
            if kinds and any(roll in kinds for roll in rolls):
                if not any(e.label == effect.name and e.value == value for e in edges):
                    edges.append(Modifier(effect.name, value, source_of(effect)))
                    ctx.use(creature.name, effect)
    return edges


def roll_d20(
    ctx: RuleContext,
    creature: Creature,
    purpose: str,
    modifiers: list[Modifier],
    edges: list[Modifier],
    *,
    declared: bool = True,
    effect_bonus: str = "",
) -> D20:
    """`declared` says that the action's own `--adv`, `--dis` and `--bonus` are for this roll.

    `effect_bonus` names the field of the creature's effects that adds to it.
    """
    action, who, roll = ctx.action, creature.name, ctx.dice.roll
    if (declared and action.adv) or who in action.adv_for:
        edges = [*edges, advantage("declared", "referee")]
    if (declared and action.dis) or who in action.dis_for:
        edges = [*edges, disadvantage("declared", "referee")]
    face = roll(20, who, purpose)
    faces: tuple[int, ...] = (face,)
    if edges:
        leanings = {edge.value for edge in edges if not edge.ignored}
        if len(leanings) == 2:
            edges = [Modifier(e.label, e.value, e.source, e.ignored or CANCELLED) for e in edges]
        elif leanings:
            faces = (face, roll(20, who, purpose))
            face = max(faces) if 1 in leanings else min(faces)
    if declared and action.bonus:
        modifiers = [*modifiers]
        for dice in action.bonus:
            total, working = ctx.total(dice, who, "bonus")
            modifiers.append(Modifier(worked("bonus", dice, working), total, "referee"))
    if effect_bonus and creature.effects:
        modifiers = [*modifiers, *_from_effects(ctx, creature, effect_bonus)]
    total = face
    for modifier in modifiers:
        if not modifier.ignored:
            total += modifier.value
    return D20(faces, face, total, tuple(modifiers), tuple(edges))


def _from_effects(ctx: RuleContext, creature: Creature, field: str) -> list[Modifier]:
    found = []
    for effect, applies in strongest(creature, field):
        dice = getattr(effect, field)
        if applies:
            total, working = ctx.total(dice, creature.name, effect.name)
            found.append(Modifier(worked(effect.name, dice, working), total, source_of(effect)))
            ctx.use(creature.name, effect)
        else:
            found.append(Modifier(f"{effect.name} {dice}", 0, source_of(effect), NO_STACKING))
    return found


def worked(label: str, dice: str, working: str) -> str:
    """`bless 1d4 = [3]`, or just the label where no die was rolled."""
    return f"{label} {dice} = {working}".strip() if "[" in working else label


def plain_save(
    ctx: RuleContext, who: str, what: str | None, dc: int | None, ones_fail: bool = False
) -> bool | None:
    """A d20 against the DC, for systems whose saves have no ability behind them."""
    creature = ctx.state[who]
    edges = effect_edges(ctx, creature, "saves", f"{what}-saves")
    roll = roll_d20(ctx, creature, "save", [], edges, effect_bonus="save_bonus")
    fumbled = ones_fail and roll.face == 1
    passed = False if fumbled else None if dc is None else roll.total >= dc
    ctx.emit(Tested(who, "save", what or "", roll, dc, passed, "a natural 1" if fumbled else ""))
    return passed
