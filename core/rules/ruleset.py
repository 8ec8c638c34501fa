"""A rule system as a value: tables, and small functions at each seam."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import Struct

from ..dice.notation import Part
from ..errors import Refusal
from ..model.actions import Action
from ..model.conditions import Condition, Origin
from ..model.definitions import StatBlock
from ..model.outcomes import Healed
from ..model.state import Creature, State
from ..model.values import D20, Cell, Modifier, Slot, Weapon, Window
from ..schema.option import Option
from ..text.matching import find_keyword, suggestion

if TYPE_CHECKING:
    from ..model.actions import Act, Move
    from .common.attacks import AttackContext
    from .common.d20 import D20Test
    from .common.damage import DamageTotals, PendingDamage
    from .context import Response, RuleContext

S = TypeVar("S")
AttackSteps = tuple[Callable[["RuleContext", "AttackContext"], None], ...]


class TableOption(Struct, frozen=True):
    """A switch for `new --option`, which gives the ruleset with some parts replaced."""

    help: str
    apply: Callable[[Ruleset], Ruleset] | None = None


class SimpleAction(Struct, frozen=True):
    """An entry for `act`. With no `cost`, `do` sees to that itself."""

    help: str
    do: Callable[[RuleContext, Act], None]
    cost: str = "action"
    needs_target: bool = False
    needs_turn: bool = True
    # It is movement, which a creature that cannot act may still have.
    is_movement: bool = False
    # The system's own options that it takes.
    details: tuple[str, ...] = ()


class SystemCommand(Struct, frozen=True):
    """A command of this system alone. Its arguments are all creatures.

    Where the one argument is `TARGETS`, `do` is called for each of them.
    """

    help: str
    example: str
    arguments: tuple[str, ...]
    do: Callable[..., None]


class Basics(Struct, frozen=True, kw_only=True):
    """The parts that are the same in every system. Only an older version replaces them."""

    parse: Callable[[str], tuple[Part, ...]]
    # Refuses, before any die is rolled, an action whose dice could fail.
    vet: Callable[[RuleContext], None]
    most_dice: int
    # Faces took a roll past a limit: the objection, and what is done instead.
    overrun: Callable[[RuleContext, Refusal, str], None]
    # Carries out an action that has an `--if`, by the function given.
    linked: Callable[[RuleContext, Callable[[RuleContext], None]], None]
    # The number that `add NAME --count` starts from.
    first_number: Callable[[State, str], int]
    # Why a replay refuses a command's option that was recorded under another system.
    misread: Callable[[Ruleset, str, str], str] = lambda rules, command, name: (
        f"--{name} means something else in {rules.name}."
    )


class Ruleset(Struct, frozen=True, kw_only=True):
    name: str
    title: str
    # Raise it when a change decides some recorded action differently.
    version: int = 1
    rulings: tuple[str, ...] = ()
    options: Mapping[str, TableOption] = {}
    chosen: tuple[str, ...] = ()
    basics: Basics

    # Whether an action brings abilities into a fight. None in a system that has none.
    calls_for_abilities: Callable[[Ruleset, Action], bool] | None = None
    # Offers a declared response something that has happened.
    respond: Callable[[RuleContext, Response, Any], None] | None = None

    # Vocabulary
    actions: Mapping[type[Action], Callable[[RuleContext, Any], None]]
    commands: Mapping[str, SystemCommand] = {}
    acts: Mapping[str, SimpleAction]
    sheet: tuple[Option, ...]
    # Its own options for each command; and common commands and options that it lacks, with hints.
    details: Mapping[str, tuple[Option, ...]] = {}
    lacks: Mapping[str, str] = {}
    weapons: Mapping[str, Weapon]
    conditions: tuple[str, ...]
    aliases: Mapping[str, str] = {}
    purposes: tuple[str, ...] = ()
    gauges: tuple[str, ...] = ()
    # Fills in what an action leaves to a table, such as a monster's sheet, when it is recorded.
    completions: Mapping[type[Action], Callable[[Ruleset, Any, State], Any]] = {}
    # Puts a stat block from the bestiary into this system's terms.
    adapt_block: Callable[[StatBlock], StatBlock] = lambda block: block

    # Space
    unit: str = "ft"
    cell: int = 5
    hexes: bool = False
    span: Callable[[Mapping[str, Any]], int]

    # Creatures
    outfit: tuple[Callable[[RuleContext, str, Mapping[str, Any]], None], ...] = ()
    armour: Callable[[RuleContext, Creature], list[Modifier]]
    # 1 where a higher armour class is better, -1 where it descends.
    better_ac: int = 1
    below_zero: bool = False
    wield: Callable[[RuleContext, str, str | None, str | None], None]
    # What it can attack with although it was never given as a weapon.
    improvised: Callable[[Creature], Weapon | None] | None = None
    reach: Callable[[RuleContext, Creature, Weapon], int]
    # Why it cannot act, if it cannot.
    hindrance: Callable[[Creature], str | None]
    afflict: Callable[[RuleContext, str, Condition], None]
    # Ends a condition that is not kept as an effect; says whether there was one.
    relieve: Callable[[RuleContext, str, str], bool] | None = None
    effect_ended: Callable[[RuleContext, str, Condition, str], None] | None = None
    # Draws the consequences of whatever has just happened, once there is any effect or note.
    settle: tuple[Callable[[RuleContext], None], ...] = ()

    # Schedule and budget
    # Rolls for these creatures, where each has an initiative of its own.
    initiative: Callable[[RuleContext, list[str]], None] = lambda ctx, names: None
    schedule: Callable[[RuleContext], list[Slot]]
    takes_turn: Callable[[RuleContext, Creature], bool]
    # Whether it acts in the turn of the second creature.
    shares_turn: Callable[[Creature, str], bool] | None = None
    fight_start: tuple[Callable[[RuleContext], None], ...] = ()
    round_start: tuple[Callable[[RuleContext], None], ...] = ()
    turn_start: tuple[Callable[[RuleContext, str], None], ...]
    turn_end: tuple[Callable[[RuleContext, str], None], ...] = ()
    pay: Callable[[RuleContext, str, str], None]

    # Attacks: `aim` only checks, `commit` pays and may pause, `resolve` rolls.
    aim: AttackSteps
    commit: AttackSteps
    resolve: AttackSteps

    # Saves and damage. `save` takes the creature, the ability and the DC.
    save: Callable[[RuleContext, str, str | None, int | None], bool | None]
    d20_edges: tuple[Callable[[RuleContext, Creature, D20Test], list[Modifier]], ...] = ()
    # The roll as it ends up, whether it passes the DC, and what decided that outright.
    review_test: (
        Callable[
            [RuleContext, Creature, D20Test, D20 | None, int | None],
            tuple[D20 | None, bool | None, str],
        ]
        | None
    ) = None
    damage_stages: tuple[Callable[[RuleContext, Creature, PendingDamage, DamageTotals], None], ...]
    wound: Callable[[RuleContext, str, PendingDamage, DamageTotals], None]
    # Brings its state into line with hit points that were healed or set.
    recover: Callable[[RuleContext, str], None]
    change_state: Callable[[RuleContext, str, str, str], None]
    # Takes healing that has been worked out, where that may be stopped or set something off.
    heal: Callable[[RuleContext, Healed, Origin | None], None] | None = None
    long_rest: tuple[Callable[[RuleContext, str], None], ...] = ()

    # Movement and reactions
    usual_speed: int = 30
    speed: Callable[[RuleContext, Creature], int]
    set_off: tuple[Callable[[RuleContext, Move], None], ...] = ()
    # What a distance costs; the flag says that it starts with the move's first step.
    move_cost: Callable[[RuleContext, Move, int, bool], int] = lambda ctx, move, far, first: far
    carried: Callable[[RuleContext, str], list[str]] | None = None
    # Tells the cells on entering which something may befall it.
    halts: Callable[[RuleContext, Creature], Callable[[Cell], bool]] | None = None
    # It has gone through these cells, and so far.
    moved: Callable[[RuleContext, str, Sequence[Cell], int], None] | None = None
    displaced: tuple[Callable[[RuleContext, str], None], ...] = ()
    # Whether this enemy may react to the step that takes the gap between them, in cells, from
    # the first number to the second (None: out of all reach). The third counts earlier steps.
    provokes: Callable[[RuleContext, Move, Creature, int, int | None, int], bool] | None = None
    # Whether an enemy gets one chance in a whole move, and not one at each such step.
    provokes_once: bool = False
    may_react: Callable[[RuleContext, Creature], bool] | None = None
    # The most parts that a weapon's range may have.
    range_bands: int = 2
    resumes: Mapping[str, Callable[[RuleContext, Window], None]] = {}

    def details_of(self, command: str) -> tuple[Option, ...]:
        return self.sheet if command in ("add", "set", "spawn") else self.details.get(command, ())

    def detail(self, command: str, name: str) -> Option:
        """This system's option of that name, or a refusal."""
        options = self.details_of(command)
        for option in options:
            if option.name == name:
                return option
        by_name = {option.name: option for option in options}
        if found := find_keyword(name, by_name):
            return by_name[found]
        hint = self.lacks.get(f"--{name}") or self._switch_for(command, name)
        otherwise = f"`rules {self.name}` lists what it has."
        raise Refusal(
            f"{self.name} has no --{name} for {command}.",
            hint or suggestion(name, [f"--{known}" for known in by_name], otherwise),
        )

    def _switch_for(self, command: str, name: str) -> str:
        for switch, option in self.options.items():
            if option.apply and switch not in self.chosen:
                if name in (o.name for o in option.apply(self).details_of(command)):
                    return f"It belongs to the option {switch}: `amend 1 --add --option {switch}`."
        return ""

    def with_details(self, command: str, *options: Option) -> dict[str, tuple[Option, ...]]:
        """Its `details` with more options for a command; those of `attack` serve `react` too."""
        commands = ("attack", "react") if command == "attack" else (command,)
        return {**self.details, **{c: self.details.get(c, ()) + options for c in commands}}


def swapped(steps: tuple[S, ...], old: S, *new: S) -> tuple[S, ...]:
    """The steps with one of them replaced by any number of others."""
    place = steps.index(old)
    return (*steps[:place], *new, *steps[place + 1 :])


def after(steps: tuple[S, ...], old: S, new: S) -> tuple[S, ...]:
    return swapped(steps, old, old, new)
