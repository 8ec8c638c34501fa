"""Damage on its way to one creature, and healing."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from msgspec import Struct

from ...dice.evaluation import Evaluator
from ...model.conditions import Condition, Origin
from ...model.outcomes import Damaged, Healed, StateChanged, TempHpSet
from ...model.state import Creature
from ...model.values import Modifier
from ...schema.kinds import QUALIFIERS
from ..context import RuleContext
from .d20 import worked
from .effects.stacking import source_of

# The note of the ability that its temporary hit points will go with.
LENT_BY = "temporary HP lent by"


class PendingDamage(Struct):
    """`pieces` pairs each damage type with a term of it. `tags` are marks such as `magic`."""

    pieces: list[tuple[str, Modifier]]
    by: str = ""
    cause: str = ""
    critical: bool = False
    halved: bool = False
    tags: set[str] = set()
    # The save that halves it, and the ability or the attack that it comes of.
    half_on: str = ""
    origin: Origin | None = None
    attack: Any = None
    # What a form took of it before that fell away.
    soaked: int = 0


class DamageTotals(Struct):
    """The amount of each damage type, and every change that the stages made to it."""

    amounts: dict[str, int]
    steps: list[Modifier] = []

    def change(self, kind: str, amount: int, label: str, source: str) -> None:
        self.steps.append(Modifier(f"{label} {kind}".strip(), amount - self.amounts[kind], source))
        self.amounts[kind] = amount

    def scale(self, change: Callable[[int], int], label: str, source: str) -> None:
        for kind, amount in self.amounts.items():
            if change(amount) != amount:
                self.change(kind, change(amount), label, source)

    @property
    def total(self) -> int:
        return sum(self.amounts.values())


def pieces_of(
    ctx: RuleContext,
    dice: str,
    evaluator: Evaluator,
    label: str,
    source: str,
    default_type: str = "",
) -> list[tuple[str, Modifier]]:
    pieces = []
    for part in ctx.rules.basics.parse(dice):
        total, working = evaluator.work(part.node)
        term = Modifier(worked(label, part.text, working), total, source)
        pieces.append((part.type or default_type, term))
    return pieces


def deal(ctx: RuleContext, who: str, damage: PendingDamage) -> DamageTotals:
    amounts: dict[str, int] = {}
    for kind, piece in damage.pieces:
        if not piece.ignored:
            amounts[kind] = amounts.get(kind, 0) + piece.value
    totals = DamageTotals(amounts)
    creature = ctx.state[who]
    for stage in ctx.rules.damage_stages:
        stage(ctx, creature, damage, totals)
    ctx.rules.wound(ctx, who, damage, totals)
    return totals


def floor_and_halve(
    ctx: RuleContext, creature: Creature, damage: PendingDamage, totals: DamageTotals
) -> None:
    if any(amount < 0 for amount in totals.amounts.values()):
        totals.scale(lambda amount: max(amount, 0), "no less than 0", "damage never heals")
    if damage.halved:
        totals.scale(lambda amount: amount // 2, "halved", "successful save")


_DEFENCES: tuple[tuple[str, str, Callable[[int], int]], ...] = (
    ("immune", "immune to", lambda amount: 0),
    ("resist", "resists", lambda amount: amount // 2),
    ("vulnerable", "vulnerable to", lambda amount: amount * 2),
)


def defences(
    ctx: RuleContext,
    creature: Creature,
    damage: PendingDamage,
    totals: DamageTotals,
    granted: Mapping[str, tuple[str, ...]] | None = None,
) -> None:
    """Immunity, resistance and vulnerability, each at most once for a damage type.

    They come from its sheet, from what its conditions have `granted`, and from its effects.
    """
    sheet = creature.sheet.values
    effects = [e for e in creature.effects if e.immune or e.resist or e.vulnerable]
    if not (effects or granted) and sheet.keys().isdisjoint(("immune", "resist", "vulnerable")):
        return
    effects.sort(key=lambda effect: bool(effect.uses))
    for field, label, change in _DEFENCES:
        own = sheet.get(field, ())
        if not (own or granted or effects):
            continue
        holders: list[tuple[str, Iterable[object], Condition | None]] = [
            ("sheet", own if isinstance(own, tuple) else (), None),
            ("condition", (granted or {}).get(field, ()), None),
            *((f"{e.name}, {source_of(e)}", getattr(e, field), e) for e in effects),
        ]
        for kind in [kind for kind, amount in totals.amounts.items() if amount]:
            passed = []
            for source, entries, effect in holders:
                covering = [e for e in map(str, entries) if e.partition(":")[0] in (kind, "all")]
                excuses = [_excuse(entry, damage) for entry in covering]
                if "" in excuses:
                    totals.change(kind, change(totals.amounts[kind]), label, source)
                    if effect:
                        ctx.use(creature.name, effect)
                    break
                passed += [Modifier(f"{label} {kind}", 0, source, why) for why in excuses]
            else:
                totals.steps += passed


def _excuse(entry: str, damage: PendingDamage) -> str:
    """Why a qualified defence does not hold against this damage."""
    qualifier = entry.partition(":")[2]
    if not qualifier:
        return ""
    if "attack" not in damage.tags:
        return "it holds against attacks only"
    return next((f"the attack is {tag}" for tag in QUALIFIERS[qualifier] if tag in damage.tags), "")


def take(
    ctx: RuleContext,
    who: str,
    damage: PendingDamage,
    totals: DamageTotals,
    *,
    below_zero: bool = False,
) -> int:
    """Take the damage off temporary, then real hit points. Returns what got past the former."""
    creature, amount = ctx.state[who], totals.total
    absorbed = min(creature.temp_hp, amount)
    through = amount - absorbed
    dead = creature.state == "dead"
    lost = 0 if dead else through if below_zero else min(max(creature.hp, 0), through)
    ctx.emit(Damaged(
        who, amount, lost, tuple(totals.amounts.items()), tuple([p for _, p in damage.pieces]),
        tuple(totals.steps), absorbed, damage.by, damage.cause,
    ))  # fmt: skip
    return through


def restore(
    ctx: RuleContext,
    who: str,
    pieces: Iterable[Modifier],
    by: str = "",
    cause: str = "",
    origin: Origin | None = None,
) -> None:
    creature, pieces = ctx.state[who], tuple(pieces)
    amount = max(sum(piece.value for piece in pieces), 0)
    if creature.state == "dead":
        ctx.remark(who, f"{who} is dead, so healing changes nothing.")
        return
    gained = min(amount, creature.max_hp - creature.hp)
    healed = Healed(who, amount, gained, pieces, by, cause)
    if ctx.rules.heal:
        ctx.rules.heal(ctx, healed, origin)
        return
    ctx.emit(healed)
    if amount:
        ctx.rules.recover(ctx, who)


def give_temp_hp(ctx: RuleContext, who: str, pieces: Iterable[Modifier], lender: str = "") -> None:
    """They do not add up: it keeps the greater."""
    creature, pieces = ctx.state[who], tuple(pieces)
    amount = max(sum(piece.value for piece in pieces), 0)
    if creature.gets("no-temp-hp"):
        ctx.remark(who, f"{who} cannot gain temporary HP.")
        return
    ctx.emit(TempHpSet(who, max(creature.temp_hp, amount), amount, pieces))
    if amount > creature.temp_hp:
        ctx.note(who, LENT_BY, lender or None)


def state_at_zero(creature: Creature) -> str:
    return creature.at_zero or ("dying" if creature.pc else "dead")


def change_state(ctx: RuleContext, who: str, state: str, cause: str) -> None:
    """For systems in which a state brings no conditions with it."""
    if ctx.state[who].state != state:
        ctx.emit(StateChanged(who, state, cause))  # type: ignore[arg-type]


def recover(ctx: RuleContext, who: str) -> None:
    if ctx.state[who].hp > 0:
        ctx.rules.change_state(ctx, who, "up", "")
