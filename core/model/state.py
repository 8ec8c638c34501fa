"""The books that the fold keeps: who is in the fight, how they fare and whose turn it is."""

from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..errors import Refusal
from .conditions import Condition
from .definitions import Ability, StatBlock
from .kit import NO_KIT, Kit
from .outcomes import Opened
from .values import Cell, Detail, Life, Modifier, Slot, Turn, Weapon, Window

T = TypeVar("T")


class Sheet(Struct, gc=False):
    """A creature's options as declared. Each rule system reads them through a type of its own."""

    values: dict[str, Detail] = {}
    typed: Any = None

    def view(self, kind: type[T]) -> T:
        if type(self.typed) is not kind:
            self.typed = msgspec.convert(self.values, kind)
        view: T = self.typed
        return view

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sheet) and self.values == other.values


class Creature(Struct, frozen=True, gc=False):
    name: str
    # Its place in the order added.
    index: int
    sheet: Sheet
    side: str = ""
    pc: bool = False
    secret: bool = False
    at_zero: str = ""
    span: int = 1
    hp: int = 0
    max_hp: int = 0
    temp_hp: int = 0
    state: Life = "up"
    successes: int = 0
    failures: int = 0
    ac: int = 0
    armour: tuple[Modifier, ...] = ()
    at: Cell | None = None
    weapons: dict[str, Weapon] = {}
    main: str | None = None
    off: str | None = None
    initiative: int | None = None
    benched: bool = False
    effects: tuple[Condition, ...] = ()
    conditions: frozenset[str] = frozenset()
    # All that its effects give and every event that they heed, so that few need be looked through.
    hooks: frozenset[str] = frozenset()
    spent: dict[str, int] = {}
    notes: dict[str, Detail] = {}
    gauges: dict[str, int] = {}
    monster: str = ""
    kit: Kit = NO_KIT
    # How much of each of its pools is spent.
    drawn: dict[str, int] = {}

    def gets(self, gives: str) -> bool:
        """Whether a trait or an effect has such a modifier, whatever its `when`."""
        if gives in self.kit.passives:
            return True
        return gives in self.hooks and any(
            p.gives == gives
            for effect in self.effects
            if effect.spec
            for p in effect.spec.modifiers
        )

    def bears(self, name: str, by: str) -> bool:
        """Whether that creature has put this condition on it."""
        return name in self.conditions and any(e.name == name and e.by == by for e in self.effects)


class State(Struct, gc=False):
    """One moment of a fight. All that it holds is frozen or replaced whole, but `creatures`."""

    opened: Opened = Opened("", (), "")
    creatures: dict[str, Creature] = {}
    # The removed, whose slots still pass.
    gone: dict[str, Creature] = {}
    fixed_order: tuple[str, ...] = ()
    side_rolls: dict[str, tuple[int, ...]] = {}
    round: int = 0
    slots: tuple[Slot, ...] = ()
    current: int = -1
    # Those who joined in this round, until a slot of theirs comes.
    latecomers: frozenset[str] = frozenset()
    turn: Turn = Turn()
    acting: str | None = None
    windows: tuple[Window, ...] = ()
    ended: bool = False
    # Every creature's effects, each with its bearer.
    borne: tuple[tuple[str, Condition], ...] = ()
    # Whether any creature has ever had a note. Until then no rule need look for one.
    has_notes: bool = False
    # Likewise for abilities. The definitions so far, by key, and which are the table's own.
    has_abilities: bool = False
    library: dict[str, Ability] = {}
    homebrew: frozenset[str] = frozenset()
    monsters: dict[str, StatBlock] = {}
    # The events for which some trigger has ever watched another creature than its bearer.
    watched: frozenset[str] = frozenset()

    def fork(self) -> "State":
        """A copy that can be folded further without touching this one."""
        return replace(self, creatures=self.creatures.copy())

    def __getitem__(self, name: str) -> Creature:
        try:
            return self.creatures[name]
        except KeyError:
            raise Refusal(f"{name} is not in the fight.", f"Add {name} first.") from None

    @property
    def waiting(self) -> list[str]:
        """Who may react, in the order added."""
        if not self.windows:
            return []
        offered = {offer.who for offer in self.windows[-1].offers}
        return [name for name in self.creatures if name in offered]
