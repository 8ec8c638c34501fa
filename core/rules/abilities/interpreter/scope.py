"""What a step, a formula or a clause can see."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec import Struct
from msgspec.structs import replace

from ....model.conditions import Condition, Origin
from ....model.definitions import Ability, SaveStep
from ....model.state import Creature
from ....model.values import D20, Modifier
from ...common.attacks import AttackContext
from ...common.d20 import D20Test
from ...common.damage import DamageTotals, PendingDamage
from ...context import RuleContext


class Moment(Struct):
    """The roll, damage or casting that is under way. Triggers read it, and may change it."""

    attack: AttackContext | None = None
    test: D20Test | None = None
    roll: D20 | None = None
    dc: int | None = None
    passed: bool | None = None
    damage: PendingDamage | None = None
    totals: DamageTotals | None = None
    # The ability that brought it about.
    cause: Origin | None = None
    # Damage taken, hit points healed or feet moved.
    amount: int = 0
    # The ability that decided its result outright, kept its victim up, or stopped it.
    decided_by: str = ""
    # Of an ability that is being aimed.
    harmful: bool = False
    area: bool = False
    # Of a death that leaves no body, so that the creature's own traits do nothing.
    vanished: bool = False


class Run(Struct):
    """What the steps of one use or trigger share.

    Rolls are made at once, and all else is put off until `finish`, so that every target saves
    against the state before the ability.
    """

    ctx: RuleContext
    later: list[Callable[[], None]] = []
    rolled: dict[tuple[int, str], list[tuple[str, Modifier]]] = {}
    dealt: dict[str, int] = {}
    # For each step that rolls, what sets its dice apart from those of others of its kind.
    step_keys: dict[int, str] = {}

    def finish(self) -> None:
        with self.ctx.all_at_once():
            while self.later:
                self.later.pop(0)()


class Scope(Struct):
    """`bearer` has the trait or effect, or uses the ability. `target` is whom a step is done to."""

    ctx: RuleContext
    origin: Origin
    bearer: str
    target: str
    moment: Moment | None = None
    ability: Ability | None = None
    effect: Condition | None = None
    # The other party to the moment, whoever the target has become since.
    other: str = ""
    run: Run | None = None
    # The steps are those of the action itself, so its --adv, --cover and --damage are for them.
    declared: bool = False
    # The hit whose damage a damage step joins.
    hit: AttackContext | None = None
    # The save that the steps stand behind, and how it went.
    save: SaveStep | None = None
    saved: bool = False
    margin: int = 0
    roll: int = 0

    def creature(self, which: str) -> Creature:
        """The `self`, `target` or `owner`. The last may have left the fight."""
        name = self.target if which == "target" else self.bearer
        if which == "owner":
            name = self.origin.owner
        state = self.ctx.state
        return state.creatures.get(name) or state.gone.get(name) or state[self.bearer]

    def on(self, target: str) -> "Scope":
        return self if target == self.target else replace(self, target=target)

    @property
    def attack(self) -> AttackContext | None:
        return self.hit or (self.moment.attack if self.moment else None)

    def later(self, step: Callable[[], None]) -> None:
        """Put a consequence off. It keeps the action and the dice that it came from."""
        ctx = self.ctx
        mine, key = (ctx.action, ctx.number, ctx.dice), ctx.dice.step

        def in_its_place() -> None:
            with ctx.acting_as(*mine), dice_of(ctx, key, afresh=True):
                if self.target in ctx.state.creatures:
                    step()

        assert self.run
        self.run.later.append(in_its_place)


@contextmanager
def dice_of(ctx: RuleContext, key: str, afresh: bool = False) -> Iterator[None]:
    """Dice rolled within have this in their keys, so that they pass to no other step."""
    dice, before = ctx.dice, ctx.dice.step
    dice.step = key if afresh else f"{before}{key}/" if key else before
    try:
        yield
    finally:
        dice.step = before


class Cancelled(Exception):
    """A trigger has stopped the attack before its roll."""
