"""What someone at the table declares. Each action mirrors the command of the same name."""

from typing import get_args

from .. import limits
from .definitions import Ability, StatBlock
from .values import Cell, Detail, Event


class Action(Event, frozen=True, kw_only=True):
    """The options that every action takes.

    `faces` maps a die such as `d20` or `Osk:concentration:d20` to faces rolled at the table.
    `details` holds the options that one rule system adds, under their command-line names.
    `secret` keeps its reason, or a note's text, from the players; in `add` and `set`, the creature.
    """

    faces: dict[str, tuple[int, ...]] = {}
    details: dict[str, Detail] = {}
    adv: bool = False
    dis: bool = False
    bonus: tuple[str, ...] = ()
    adv_for: tuple[str, ...] = ()
    dis_for: tuple[str, ...] = ()
    cost: str | None = None
    only_if: str | None = None
    force: bool = False
    reroll: bool = False
    why: str | None = None
    label: str | None = None
    secret: bool | None = None


class Refereed(Action, frozen=True, kw_only=True):
    """A referee's action that a creature may be the author of."""

    by: str | None = None


class New(Action, frozen=True):
    name: str
    rules: str = "5e"
    options: tuple[str, ...] = ()
    seed: int | None = None


class SheetAction(Action, frozen=True, kw_only=True):
    """`sheet` holds the rule system's own options, such as `{"str": 16}`."""

    hp: int | str | None = None
    ac: int | None = None
    pc: bool | None = None
    side: str | None = None
    weapons: tuple[str, ...] = ()
    at: Cell | None = None
    at_zero: str | None = None
    sheet: dict[str, Detail] = {}
    # The definitions that its classes, race and `has` call for. They are filled in when recorded.
    abilities: tuple[Ability, ...] = ()


class Add(SheetAction, frozen=True):
    name: str | None = None
    count: int | None = None
    monster: str | None = None
    roll_hp: bool = False
    block: StatBlock | None = None
    init: int | None = None
    first: int | None = None
    traits: bool = False


class Set(SheetAction, frozen=True):
    name: str
    state: str | None = None
    unset: tuple[str, ...] = ()
    temp_hp: int | None = None


class Arm(Action, frozen=True):
    name: str
    weapon: str
    damage: str | None = None
    to_hit: int | None = None
    tags: tuple[str, ...] = ()
    range: str | None = None
    reach: int | None = None
    magic: int | None = None
    other_damage: str | None = None
    afresh: bool = False


class Wield(Action, frozen=True):
    name: str
    main: str | None = None
    off: str | None = None


class Remove(Action, frozen=True):
    name: str


class Init(Action, frozen=True):
    name: str
    total: int | None = None


class Start(Action, frozen=True):
    order: tuple[str, ...] = ()
    surprised: tuple[str, ...] = ()


class Next(Action, frozen=True):
    pass


class End(Action, frozen=True):
    pass


class Deed(Action, frozen=True):
    """What a creature does itself, as opposed to what the referee declares."""

    actor: str


class AttackAction(Deed, frozen=True):
    target: str | None = None
    weapon: str | None = None
    offhand: bool = False
    cover: tuple[str, ...] = ()
    distance: int | None = None
    extra: tuple[str, ...] = ()
    rule: str | None = None


class Attack(AttackAction, frozen=True):
    pass


class React(AttackAction, frozen=True):
    pass


class Pass(Action, frozen=True):
    name: str | None = None


class Grapple(Deed, frozen=True):
    target: str


class Escape(Deed, frozen=True):
    pass


class Release(Deed, frozen=True):
    target: str | None = None


class Shove(Deed, frozen=True):
    target: str
    push: bool = False


class Move(Deed, frozen=True):
    to: tuple[Cell, ...] = ()
    distance: int | None = None
    leaving: tuple[str, ...] = ()
    forced: bool = False
    teleport: bool = False


class AbilityAction(Deed, frozen=True, kw_only=True):
    """`on` is the action that a response answers. The last two are filled in when recorded."""

    slot: int | None = None
    choose: str | None = None
    center: Cell | None = None
    toward: Cell | None = None
    on: int | str | None = None
    amount: int | None = None
    use: tuple[str, ...] = ()
    dc: int | None = None
    damage: str | None = None
    cover: tuple[str, ...] = ()
    distance: int | None = None
    extra: tuple[str, ...] = ()
    abilities: tuple[Ability, ...] = ()
    form: StatBlock | None = None


class Act(AbilityAction, frozen=True):
    what: str
    target: str | None = None
    targets: tuple[str, ...] = ()


class Cast(AbilityAction, frozen=True):
    spell: str
    targets: tuple[str, ...] = ()
    definition: Ability | None = None


class Define(Action, frozen=True):
    """Records a file's abilities and monsters in the fight. They are read when it is recorded."""

    file: str
    abilities: tuple[Ability, ...] = ()
    monsters: tuple[StatBlock, ...] = ()


class Targeted(Refereed, frozen=True):
    targets: tuple[str, ...]


class Damage(Targeted, frozen=True):
    dice: str
    save: str | None = None
    dc: int | None = None
    half: bool = False
    cover: tuple[str, ...] = ()


class Heal(Targeted, frozen=True):
    dice: str
    temp: bool = False


class Effect(Targeted, frozen=True):
    name: str
    rounds: int | None = None
    until: str | None = None
    uses: int | None = None
    concentration: bool = False
    part_of: int | str | None = None
    attack_bonus: str | None = None
    damage_bonus: str | None = None
    save_bonus: str | None = None
    ac_bonus: int | None = None
    each_turn: str | None = None
    each_turn_heal: str | None = None
    resist: tuple[str, ...] = ()
    immune: tuple[str, ...] = ()
    vulnerable: tuple[str, ...] = ()
    speed: int | str | None = None
    adv_on: tuple[str, ...] = ()
    dis_on: tuple[str, ...] = ()
    save: str | None = None
    dc: int | None = None
    save_ends: bool = False


class Clear(Targeted, frozen=True):
    name: str
    source: int | str | None = None


class Save(Targeted, frozen=True):
    ability: str | None = None
    dc: int | None = None
    cover: tuple[str, ...] = ()


class Check(Targeted, frozen=True):
    skill: str
    dc: int | None = None


class Roll(Refereed, frozen=True):
    dice: str


class Note(Refereed, frozen=True):
    text: str


class Special(Action, frozen=True):
    """A command that only some rule systems have: `Special("rest", ("Mira",))`."""

    command: str
    names: tuple[str, ...] = ()


AnyAction = (
    New | Add | Set | Arm | Wield | Remove | Init | Start | Next | End
    | Attack | React | Pass | Grapple | Escape | Release | Shove | Move | Act
    | Damage | Heal | Effect | Clear | Save | Check | Roll | Note | Special | Cast | Define
)  # fmt: skip


def _target_field(kind: type[Action]) -> str:
    if issubclass(kind, SheetAction | Arm | Remove | Init):
        return "name"
    return next((f for f in ("targets", "target", "names") if f in kind.__struct_fields__), "")


_TARGET_FIELDS = {kind: _target_field(kind) for kind in get_args(AnyAction)}


def author(action: Action) -> str | None:
    """The creature whose action this is, if any."""
    if isinstance(action, Deed):
        return action.actor
    if isinstance(action, Refereed):
        return action.by
    return action.name if isinstance(action, Wield | Pass) else None


def targets(action: Action) -> tuple[str, ...]:
    """The creatures that it is declared on, in the order named."""
    field = _TARGET_FIELDS[type(action)]
    if not field or not (named := getattr(action, field)):
        return (action.target,) if type(action) is Act and action.target else ()
    return (named,) if type(named) is str else tuple(named)


def newcomers(action: Action) -> tuple[str, ...]:
    """The names that an `add` brings in."""
    if not isinstance(action, Add) or not action.name:
        return ()
    if action.count is None:
        return (action.name,)
    if action.count > limits.CREATURES:
        raise limits.too_many_creatures()
    return tuple(f"{action.name}{(action.first or 1) + n}" for n in range(action.count))
