"""Where a fight stands: the order, and each creature's hit points and conditions."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from ...core.app.fight import Fight
from ...core.app.receipt import Conflict
from ...core.engine.requests import Ref
from ...core.model.conditions import Condition
from ...core.model.state import Creature, State
from ...core.model.values import Cell, Life
from ...core.model.viewer import THE_REFEREE, Viewer
from ...core.text.matching import find_name
from ...core.text.phrasing import counted, duration
from ..view import View
from ..visibility.bands import band, is_veiled, lingers


class ActiveEffect(Struct, frozen=True, gc=False):
    """`action` put it there, and `left` says what is left of it."""

    name: str
    action: int
    by: str | None
    left: str


class Combatant(Struct, frozen=True, gc=False):
    """In the players' view the figures of all but player characters are None; `band` remains."""

    name: str
    side: str
    pc: bool
    hp: int | None
    max_hp: int | None
    temp_hp: int | None
    ac: int | None
    band: str
    state: Life
    conditions: tuple[str, ...]
    effects: tuple[ActiveEffect, ...]
    at: Cell | None
    # Cells to a side of the space that it fills.
    span: int
    successes: int
    failures: int
    initiative: int | None
    secret: bool
    # The rule system's own figures, such as `exhaustion` or `subdual`.
    gauges: dict[str, int | None]
    # What is left of its slots, from 1st level up, and of each ability's uses.
    slots: tuple[int, ...] | None = ()
    uses: dict[str, int] | None = {}
    # The ability or effect that it concentrates on.
    concentration: str | None = None


class Contest(Struct, frozen=True):
    """An objection to an action."""

    action: int
    by: str | None
    text: str


class Status(Struct, frozen=True):
    fight: str
    rules: str
    options: tuple[str, ...]
    round: int
    turn: str | None
    order: tuple[str, ...]
    # The place in `order` of the turn in progress.
    slot: int | None
    waiting: tuple[str, ...]
    ended: bool
    conflicts: tuple[Conflict, ...]
    seal: str
    combatants: tuple[Combatant, ...]
    # Those that nobody has answered.
    contests: tuple[Contest, ...] = ()
    seeded: bool = False

    def __getitem__(self, name: str) -> Combatant:
        for combatant in self.combatants:
            if combatant.name == name:
                return combatant
        if found := find_name(str(name), list(self)):
            return self[found]
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (combatant.name for combatant in self.combatants)

    def __contains__(self, name: str) -> bool:
        return find_name(str(name), list(self)) is not None


def status(
    fight: Fight, *, at: Ref | None = None, players: bool = False, viewer: Viewer = THE_REFEREE
) -> Status:
    """Now, or just after the action `at`."""
    view = View(fight, at, viewer, players)
    contests: tuple[Contest, ...] = ()
    if disputes := view.disputes():
        contests = tuple(
            Contest(d.number, d.stamp.user or None if d.stamp else None, d.text)
            for d in disputes
            if d.is_open
        )
    return status_of(view.state, view.name, view.conflicts, view.seal, contests, view.seeded)


def initiative(
    fight: Fight, *, at: Ref | None = None, players: bool = False, viewer: Viewer = THE_REFEREE
) -> tuple[str, ...]:
    """This round's slots, without the dead or removed."""
    return _order(View(fight, at, viewer, players).state)[0]


def conditions(
    fight: Fight, *, at: Ref | None = None, players: bool = False, viewer: Viewer = THE_REFEREE
) -> dict[str, tuple[ActiveEffect, ...]]:
    """Each creature's conditions and effects."""
    return {
        c.name: c.effects for c in status(fight, at=at, players=players, viewer=viewer).combatants
    }


def status_of(
    state: State,
    name: str = "",
    conflicts: tuple[Conflict, ...] = (),
    seal: str = "",
    contests: tuple[Contest, ...] = (),
    seeded: bool = False,
) -> Status:
    order, slot = _order(state)
    return Status(
        name, state.opened.rules, state.opened.options, state.round, state.acting, order, slot,
        tuple(state.waiting) if state.windows else (), state.ended, conflicts, seal,
        _combatants(state.creatures.values(), state), contests, seeded,
    )  # fmt: skip


def _order(state: State) -> tuple[tuple[str, ...], int | None]:
    order: list[str] = []
    current, creatures = None, state.creatures
    for place, slot in enumerate(state.slots):
        creature = creatures.get(slot.who)
        if creature and creature.state != "dead" and not creature.benched:
            if place == state.current and slot.who == state.acting:
                current = len(order)
            order.append(slot.who)
    return tuple(order), current


def combatant(creature: Creature, state: State) -> Combatant:
    return _combatants([creature], state)[0]


def _concentrations(state: State) -> dict[str, str]:
    return {
        e.by: e.origin.ability if e.origin else e.name for _, e in state.borne if e.concentration
    }


def _left(c: Creature) -> tuple[tuple[int, ...], dict[str, int]]:
    """Pact slots count with the others of their level."""
    pools = c.kit.pools.values()
    slots, uses = [0] * max(pool.slot_level for pool in pools), {}
    for pool in pools:
        left = pool.most - c.drawn.get(pool.name, 0)
        if pool.slot_level:
            slots[pool.slot_level - 1] += left
        else:
            uses[pool.name] = left
    return tuple(slots), uses


def _combatants(creatures: Iterable[Creature], state: State) -> tuple[Combatant, ...]:
    kept_up, combatants = _concentrations(state) if state.borne else {}, []
    zeros: dict[str, int | None] = dict.fromkeys(state.opened.gauges, 0)
    for c in creatures:
        names, effects = _effects(c, state.round) if c.effects else ((), ())
        slots, uses = _left(c) if c.kit.pools else ((), {})
        shown = Combatant(
            c.name, c.side, c.pc, c.hp, c.max_hp, c.temp_hp, c.ac, band(c), c.state, names,
            effects, c.at, c.span, c.successes, c.failures, c.initiative, c.secret,
            zeros | c.gauges, slots, uses, kept_up.get(c.name),
        )  # fmt: skip
        combatants.append(_without_figures(shown) if c.notes and is_veiled(c) else shown)
    return tuple(combatants)


def _effects(c: Creature, round_now: int) -> tuple[tuple[str, ...], tuple[ActiveEffect, ...]]:
    effects = [
        ActiveEffect(e.name, e.source, e.by or None, what_is_left(e, round_now))
        for e in c.effects
        if not e.quiet or lingers(e)
    ]
    return tuple(sorted(c.conditions)), tuple(effects)


def _without_figures(c: Combatant) -> Combatant:
    gauges = dict.fromkeys(c.gauges)
    return replace(
        c, hp=None, max_hp=None, temp_hp=None, ac=None, gauges=gauges, slots=None, uses=None
    )


def what_is_left(effect: Condition, round_now: int) -> str:
    if effect.under == "an area":
        return "in its area"
    parts, expiry = [], effect.expiry
    if expiry and expiry.at == "turn":
        rounds = expiry.turn.round - max(round_now, 1)
        parts.append(_time_left(rounds, exact=effect.origin is None))
    elif expiry:
        whose = f"{expiry.who}'s turn" if expiry.who else "this turn"
        parts.append(f"until {whose} {expiry.at}s")
    if effect.uses:
        parts.append(counted(effect.uses, "use"))
    if save := effect.save_ends:
        parts.append(f"{save.ability.title()} save DC {save.dc} ends it")
    elif effect.spec and effect.spec.repeat and effect.origin:
        parts.append(f"{effect.spec.repeat.title()} save DC {effect.origin.dc} ends it")
    if effect.concentration:
        parts.append(f"{effect.by} concentrates" if effect.by else "concentration")
    if effect.part_of:
        parts.append(f"part of {effect.part_of}")
    return ", ".join(parts)


def _time_left(rounds: int, exact: bool) -> str:
    """Past ten minutes an ability's is rounded up to minutes, then hours, then days."""
    if rounds <= 0:
        return "ends this round"
    if exact or rounds < 100:
        return counted(rounds, "round")
    unit = 14_400 if rounds > 13_800 else 600 if rounds > 590 else 10
    return duration(-(-rounds // unit) * unit)


def remarks(c: Combatant, brief: bool = False) -> Iterator[str]:
    """Its state, conditions and gauges. `brief` leaves out what is left of each effect."""
    if c.state == "dying" and (c.successes or c.failures):
        made, failed = c.successes, c.failures
        yield f"dying +{made} -{failed}" if brief else f"dying ({made} made, {failed} failed)"
    elif c.state != "up" and c.state != (c.band if c.hp is None else ""):
        yield c.state
    if c.state != "dead":
        yield from dict.fromkeys(
            f"{e.name} ({e.left})" if e.left and not brief else e.name for e in c.effects
        )
    gauges = ((name, value) for name, value in c.gauges.items() if value and name != "hit_dice")
    yield from (f"{name.replace('_', ' ')} {value}" for name, value in gauges)
    if c.secret:
        yield "secret"
