"""Settled facts. The fold applies them without consulting any rule.

Amounts are changes, not totals, so that an amendment rewrites only the results that it alters.
"""

from typing import Literal

from .conditions import Condition
from .definitions import Ability, StatBlock
from .kit import Pool
from .values import D20, Cell, Detail, Event, Life, Modifier, Slot, Weapon, Window

Verdict = Literal["hit", "miss", "crit"]


class Outcome(Event, frozen=True):
    pass


class About(Outcome, frozen=True):
    """An outcome for one creature."""

    who: str


# The fight and its turns


class Opened(Outcome, frozen=True):
    rules: str
    options: tuple[str, ...]
    unit: str
    seed: int | None = None
    gauges: tuple[str, ...] = ()
    hexes: bool = False


class OrderFixed(Outcome, frozen=True):
    order: tuple[str, ...]


class SideRolled(Outcome, frozen=True):
    """A side's initiative: its die, then any that broke ties."""

    side: str
    faces: tuple[int, ...]


class RoundStarted(Outcome, frozen=True):
    round: int


class Scheduled(Outcome, frozen=True):
    """The round's slots, until they change. `current` is the place of the turn in progress."""

    slots: tuple[Slot, ...]
    current: int = -1


class TurnStarted(About, frozen=True):
    nth: int = 0


class TurnSkipped(About, frozen=True):
    nth: int = 0


class TurnLost(About, frozen=True):
    """The creature could not go on with the turn that had started."""


class Ended(Outcome, frozen=True):
    pass


# Creatures


class Profiled(About, frozen=True):
    """A creature joins the fight, or its sheet changes."""

    side: str
    pc: bool = False
    secret: bool = False
    at_zero: str = ""
    span: int = 1
    sheet: dict[str, Detail] = {}
    # Its name in the bestiary.
    monster: str = ""


class Left(About, frozen=True):
    pass


class Revealed(About, frozen=True):
    pass


class Benched(About, frozen=True):
    """The creature gives up its slots, or takes them back."""

    benched: bool


class Armed(About, frozen=True):
    weapon: Weapon


class Unarmed(About, frozen=True):
    """The creature has no weapons any more."""


class Wielded(About, frozen=True):
    main: str | None = None
    off: str | None = None


class ArmourSet(About, frozen=True):
    parts: tuple[Modifier, ...]

    @property
    def total(self) -> int:
        return sum([part.value for part in self.parts if not part.ignored])


class InitiativeSet(About, frozen=True):
    total: int


class Moved(About, frozen=True):
    how: Literal["walked", "placed", "carried", "forced", "teleported"]
    to: Cell | None = None
    distance: int = 0


class Spent(About, frozen=True):
    resource: str
    amount: int = 1


class Restored(About, frozen=True):
    """These resources come back in full."""

    resources: tuple[str, ...]


class Noted(About, frozen=True):
    """Something that the rules must remember about a creature; None forgets it."""

    key: str
    value: Detail | None = None


class Gauged(About, frozen=True):
    """A system's own figure that `status` shows, such as exhaustion."""

    gauge: str
    value: int


# Rolls


class Attacked(About, frozen=True):
    """`how` is empty for a plain attack, else such as `opportunity` or `cleave`."""

    target: str | None
    weapon: str
    range: Literal["melee", "ranged"]
    kind: Literal["weapon", "spell"]
    verdict: Verdict
    roll: D20 | None = None
    ac: int | None = None
    armour: tuple[Modifier, ...] = ()
    # The total needed, where that is not the armour class itself.
    needs: int | None = None
    how: str = ""
    remark: str = ""


class Tested(About, frozen=True):
    """A saving throw or check. Without `roll`, it was decided with no die."""

    kind: Literal["save", "check", "contest", "concentration", "death-save", "initiative"]
    what: str
    roll: D20 | None = None
    dc: int | None = None
    passed: bool | None = None
    remark: str = ""
    # The ability that called for it.
    cause: str = ""


class Contested(About, frozen=True):
    target: str
    kind: str
    won: bool


class Rolled(About, frozen=True):
    dice: str
    working: str
    total: int


# Hit points


class Damaged(About, frozen=True):
    """`pieces` were rolled, `steps` changed them, and `parts` are what was left, by type."""

    amount: int
    lost: int
    parts: tuple[tuple[str, int], ...]
    pieces: tuple[Modifier, ...] = ()
    steps: tuple[Modifier, ...] = ()
    absorbed: int = 0
    by: str = ""
    cause: str = ""


class Healed(About, frozen=True):
    amount: int
    gained: int
    pieces: tuple[Modifier, ...] = ()
    by: str = ""
    cause: str = ""


class TempHpSet(About, frozen=True):
    total: int
    offered: int
    pieces: tuple[Modifier, ...] = ()


class HpSet(About, frozen=True):
    hp: int
    max_hp: int


# The cause when a summoned creature goes with its spell. It counts as dead, but did not die.
VANISHED = "vanished"


class StateChanged(About, frozen=True):
    state: Life
    cause: str = ""


class DeathSavesSet(About, frozen=True):
    successes: int
    failures: int


# Effects and reactions


class EffectAdded(About, frozen=True):
    effect: Condition


class EffectUsed(About, frozen=True):
    name: str
    source: int


class EffectEnded(About, frozen=True):
    name: str
    source: int
    cause: str = ""
    quiet: bool = False


class Offered(Outcome, frozen=True):
    window: Window


class Answered(About, frozen=True):
    how: Literal["taken", "declined", "lapsed"]


class WindowClosed(Outcome, frozen=True):
    """All have answered, and the action numbered `source` goes on."""

    source: int


class Overridden(Outcome, frozen=True):
    """`--force` set aside this objection of the rules."""

    objection: str


class Remarked(About, frozen=True):
    """A result that changes no figure. A `private` one is kept from the players."""

    text: str
    private: bool = False


# Abilities


class Defined(Outcome, frozen=True):
    """Definitions join the fight. The table's own, its `homebrew`, win over the SRD's."""

    abilities: tuple[Ability, ...] = ()
    monsters: tuple[StatBlock, ...] = ()
    homebrew: bool = False


class Granted(About, frozen=True):
    """All its abilities from now on: those defined under `keys`, and its stat block's `own`."""

    keys: tuple[str, ...] = ()
    own: tuple[Ability, ...] = ()
    pools: tuple[Pool, ...] = ()
    dormant: bool = False


class Drawn(About, frozen=True):
    """Slots or uses are spent, or with a negative amount come back."""

    pool: str
    amount: int


class Used(About, frozen=True):
    """It uses an ability. If its targets were `caught`, the grid chose them."""

    ability: str
    spell: bool = False
    slot: int = 0
    targets: tuple[str, ...] = ()
    choice: str = ""
    caught: bool = False
    how: Literal["", "again", "response", "unasked", "holds"] = ""
    # What is left to the referee.
    left: tuple[str, ...] = ()


class Responded(About, frozen=True):
    """What came of the response is among the outcomes of the action that it is a response `to`."""

    ability: str
    to: int
    spell: bool = False


AnyOutcome = (
    Opened | OrderFixed | SideRolled | RoundStarted | Scheduled | TurnStarted | TurnSkipped
    | TurnLost | Ended | Profiled | Left | Revealed | Benched | Armed | Unarmed | Wielded
    | ArmourSet | InitiativeSet | Moved | Spent | Restored | Noted | Gauged | Attacked | Tested
    | Contested | Rolled | Damaged | Healed | TempHpSet | HpSet | StateChanged | DeathSavesSet
    | EffectAdded | EffectUsed | EffectEnded | Offered | Answered | WindowClosed | Overridden
    | Remarked | Defined | Granted | Drawn | Used | Responded
)  # fmt: skip
