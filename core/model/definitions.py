"""What a spell, feature, trait or item does, as data. A TOML file and the log spell it alike.

A `Formula` is a number, or text whose `{...}` parts are worked out first: `"{slot + 5}d6 fire"`.
A `When` is a list of clauses that must all hold: `["melee", "target is prone or advantage"]`.
"""

from typing import Literal

from .values import Detail, Value, Weapon

Formula = int | str
When = tuple[str, ...]


class Part(Value, frozen=True, rename="kebab"):
    pass


class Area(Part, frozen=True):
    """`size` is a radius, a side or a length. An `aura` reaches as far as reach would, and a
    `wall` runs from one cell toward another.

    On a grid it `picks` among those in it; whoever is named is the referee's word.
    """

    shape: Literal["sphere", "cylinder", "cube", "cone", "line", "wall", "aura"]
    size: Formula
    width: int = 5
    picks: Literal["all", "others", "enemies", "allies"] = "all"


class Passive(Part, frozen=True):
    """A modifier that holds by itself. `on` names the rolls, damage types or conditions.

    A damage bonus may count only `once` in an action.
    """

    gives: str
    value: Formula = ""
    on: tuple[str, ...] = ()
    when: When = ()
    once: bool = False


class Trigger(Part, frozen=True):
    """Steps that run unasked when something happens to the bearer, or to the one that `of` names.

    It may fire only `once` in a turn, and it may be that it `spends` one of the ability's uses.
    """

    on: tuple[str, ...]
    steps: "Steps" = ()
    when: When = ()
    of: Literal["self", "owner", "ally", "enemy", "other", "anyone"] = "self"
    within: int | None = None
    once: bool = False
    spends: bool = False


class Step(Part, frozen=True, kw_only=True, tag_field="do"):
    """It is done to each of `who` for whom `when` holds. `near` is all others `within` reach."""

    who: Literal["target", "self", "owner", "other", "near", "affected"] = "target"
    within: int = 5
    when: When = ()


class AttackStep(Step, frozen=True, tag="attack"):
    """A spell attack, or one with its own `weapon`: by name, or `usual`, `melee` or `ranged`."""

    range: Literal["melee", "ranged"] = "ranged"
    weapon: str = ""
    bonus: Formula | None = None
    advantage: When = ()
    hit: "Steps" = ()
    miss: "Steps" = ()


class SaveStep(Step, frozen=True, tag="save"):
    """With `half` a success still takes half the damage. With `immunity` it lasts.

    If it is for the `willing`, the owner's side fails with no die. It is also a save `against`
    those words, besides the conditions and damage types of its failure.
    """

    ability: str
    dc: Formula | None = None
    half: bool = False
    immunity: bool = False
    advantage: When = ()
    disadvantage: When = ()
    cover: bool = True
    willing: bool = False
    against: tuple[str, ...] = ()
    fail: "Steps" = ()
    success: "Steps" = ()


class CheckStep(Step, frozen=True, tag="check"):
    """The target checks its best of `skills`: against a DC, or the owner's check of `against`."""

    skills: tuple[str, ...]
    dc: Formula | None = None
    against: str = ""
    fail: "Steps" = ()
    success: "Steps" = ()


class DamageStep(Step, frozen=True, tag="damage"):
    """In a hit it joins that hit's damage. It is rolled once for all, unless for `each`."""

    dice: Formula
    each: bool = False


class HealStep(Step, frozen=True, tag="heal"):
    """Temporary hit points that are `lent` go when the ability's effect on the creature ends."""

    dice: Formula
    temp: bool = False
    lent: bool = False


class Use(Part, frozen=True):
    """What is declared. A `range` of 0 is oneself. One that `answers` a trigger is a response.

    It affects `only` those for whom that holds, and is refused unless it has what it `needs`.
    With `rays` its steps run that often, each time on the next target named. Its targets may have
    to be in `sight`, and within `spread` of each other. One that acts from a `point` is put or
    moved there, within its range, and needs no target but has to be beside any.
    """

    cost: Literal["", "action", "bonus", "reaction", "attack", "legendary", "free"] = ""
    range: Formula | None = None
    targets: Formula | None = None
    rays: Formula | None = None
    area: Area | None = None
    # Although it rolls nothing against its targets.
    harmful: bool = False
    sight: bool = False
    spread: int | None = None
    point: bool = False
    only: When = ()
    needs: When = ()
    choices: tuple[str, ...] = ()
    answers: tuple[Trigger, ...] = ()
    steps: "Steps" = ()


class EffectStep(Step, frozen=True, tag="effect"):
    """It takes the ability's name and duration unless it has its own. A `quiet` one is not listed.

    The first of its `conditions` is the effect itself: they end, or fail, together. `repeat` is a
    save at the end of each of the bearer's turns, and `until` lists the events that end it.
    """

    name: str = ""
    quiet: bool = False
    conditions: tuple[str, ...] = ()
    # Other names that an `end` step or an immunity knows it by.
    tags: tuple[Literal["curse", "disease", "poison"], ...] = ()
    modifiers: tuple[Passive, ...] = ()
    triggers: tuple[Trigger, ...] = ()
    aura: "Aura | None" = None
    # What its bearer may declare while it lasts.
    again: Use | None = None
    max_hp: Formula = 0
    # A figure that its formulas know as `amount`.
    amount: Formula | None = None
    rounds: Formula | None = None
    lasts: Literal[
        "", "action", "turn", "owner-start", "owner-end", "target-start", "target-end",
        "target-turn", "long-rest", "always",
    ] = ""  # fmt: skip
    uses: int | None = None
    repeat: str = ""
    # The checks that `escape` may make against its DC.
    escape: tuple[str, ...] = ()
    # Likewise for `act ANYONE rescue BEARER`; `action` says that it takes no check.
    rescue: tuple[str, ...] = ()
    dc: Formula | None = None
    until: tuple[str, ...] = ()
    ended: "Steps" = ()


class EndStep(Step, frozen=True, tag="end"):
    """Ends those effects and conditions, or with no names the effect that this is a step of.

    With `one` only the first that is found ends, and with `own` only what the owner put there.
    """

    names: tuple[str, ...] = ()
    one: bool = False
    own: bool = False


class MoveStep(Step, frozen=True, tag="move"):
    how: Literal["push", "pull", "teleport"]
    distance: Formula


class SpendStep(Step, frozen=True, tag="spend"):
    """A negative amount gives uses back. `pool` is by default the ability's own."""

    pool: str = ""
    amount: Formula = 1


class GrantStep(Step, frozen=True, tag="grant"):
    """More for this turn, or a simple action at no cost."""

    what: Literal[
        "action", "bonus", "attack", "no-reaction", "movement", "dash", "disengage", "dodge", "hide"
    ]
    amount: Formula = 1


class StateStep(Step, frozen=True, tag="state"):
    """`zero` drops it to 0 HP; `up` brings it back with `hp`; `exhausted` adds `hp` levels."""

    to: Literal["dead", "vanished", "zero", "stable", "up", "exhausted", "prone"]
    hp: Formula = 1


class AdjustStep(Step, frozen=True, tag="adjust"):
    """Changes the roll, the damage or the casting that set its trigger off."""

    what: Literal[
        "roll", "ac", "face", "reroll", "advantage", "disadvantage", "succeed", "fail", "critical",
        "damage", "halve", "survive", "cancel",
    ]  # fmt: skip
    by: Formula = 0


class IfStep(Step, frozen=True, tag="if"):
    """With `after` it waits for the steps before it to take effect. `roll` is thrown first."""

    test: When = ()
    then: "Steps" = ()
    otherwise: "Steps" = ()
    after: bool = False
    roll: Formula | None = None


class NoteStep(Step, frozen=True, tag="note"):
    """`$self`, `$target` and `$owner` stand for their names."""

    text: str


class OddStep(Step, frozen=True, tag="odd"):
    """One of the engine's own named functions, for what fits no other step."""

    name: str
    values: dict[str, Formula] = {}
    steps: "Steps" = ()


Steps = tuple[
    AttackStep | SaveStep | CheckStep | DamageStep | HealStep | EffectStep | EndStep | MoveStep
    | SpendStep | GrantStep | StateStep | AdjustStep | IfStep | NoteStep | OddStep,
    ...,
]  # fmt: skip


class Aura(Part, frozen=True):
    """Whoever is in the area bears `inside`. It is round its bearer, unless it is `placed`."""

    area: Area
    inside: EffectStep
    placed: bool = False
    only: When = ()


class Casting(Part, frozen=True):
    """How a class or a monster casts. `slots` are a monster's; a class has a `progression`."""

    ability: str
    progression: Literal["", "full", "half", "third", "pact"] = ""
    slots: tuple[int, ...] = ()
    spells: tuple[str, ...] = ()
    level: int | None = None
    dc: int | None = None
    attack: int | None = None


class Enchantment(Part, frozen=True):
    """Makes the item of one of its bearer's `weapons`, or of any if none is listed."""

    weapons: tuple[str, ...] = ()
    magic: int = 0
    tags: tuple[str, ...] = ()


Kind = Literal["feature", "spell", "item", "class", "subclass", "race"]
Back = Literal["long-rest", "short-rest", "turn", "never"]


class Ability(Use, frozen=True, kw_only=True):
    name: str
    kind: Kind = "feature"
    # A spell's level; for anything else, the lowest slot that it spends.
    level: int | None = None
    school: str = ""
    classes: tuple[str, ...] = ()
    magical: bool = False
    concentration: bool = False
    # From a slot of this level on, it needs none.
    concentration_below: int = 10
    rounds: Formula | None = None
    # How long it takes to cast, where that is more than a turn.
    takes: str = ""
    dc: Formula | None = None
    variants: dict[str, Use] = {}
    # `--choose` names a monster, whose stat block comes with the action; `choices` are hints.
    form: bool = False

    uses: Formula | None = None
    back: Back = "long-rest"
    recharge: int | None = None
    # The pool that it draws on, where that is another's, and how much.
    spends: str = ""
    price: Formula = 1
    # Spells that it pays for in place of a slot, and the level that they are cast at.
    casts: tuple[str, ...] = ()
    casts_at: int | None = None

    modifiers: tuple[Passive, ...] = ()
    triggers: tuple[Trigger, ...] = ()
    aura: Aura | None = None
    # What its user bears, unlisted, for as long as it lasts.
    lasting: EffectStep | None = None

    casting: Casting | None = None
    # Each way to make a Multiattack: how often it holds each attack or action.
    routines: tuple[dict[str, int], ...] = ()
    hit_die: int | None = None
    # By class level, the features that come with it.
    grants: dict[int, tuple[str, ...]] = {}
    # By class level, the spells that are added to its list, if it has one.
    prepares: dict[int, tuple[str, ...]] = {}
    weapons: tuple[Weapon, ...] = ()
    enchants: Enchantment | None = None
    # Options that it gives a sheet which lacks them, or raises them to.
    sheet: dict[str, Detail] = {}
    # The abilities that ask whether their user has this one.
    changes: tuple[str, ...] = ()
    # What bears on a fight and is left to the referee.
    left: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        """Spells, classes and races have names of their own; features and items share theirs."""
        return self.name if self.kind in ("feature", "item") else f"{self.kind}:{self.name}"


class StatBlock(Value, frozen=True):
    """A whole sheet from the bestiary or an earlier fight, kept in the `add` that used it."""

    name: str
    hp: str
    ac: int | None = None
    hit_dice: str = ""
    sheet: dict[str, Detail] = {}
    weapons: tuple[Weapon, ...] = ()
    # Traits and actions that the engine leaves to the referee.
    unapplied: tuple[str, ...] = ()
    # Those that change no roll, hit points or condition, such as its senses.
    besides: tuple[str, ...] = ()
    type: str = ""
    challenge: str = ""
    abilities: tuple[Ability, ...] = ()
