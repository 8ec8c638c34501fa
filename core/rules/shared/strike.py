"""One attack as it passes through a system's steps, and the steps that systems share."""

from collections.abc import Callable

from msgspec import Struct

from ...actions import Attack, AttackAction, React
from ...dice.throw import Throw
from ...errors import Refusal
from ...outcomes import Answered, Attacked, Overridden, Verdict
from ...state import Creature
from ...values import D20, Modifier, Weapon, Window
from ..play import Play
from . import grid
from .blow import Blow, Tally, deal, pieces_of
from .budget import may_act
from .d20 import effect_edges, roll_d20
from .effects import NO_STACKING, source_of, strongest
from .reactions import offered_to
from .weapons import carried, melee_weapon, needs_hand, usual_weapon


class Strike(Struct):
    """`actor` and `target` are the creatures as they stood when the attack was aimed."""

    action: AttackAction
    actor: Creature
    target: Creature
    weapon: Weapon
    # The reaction window that it answers.
    window: Window | None = None
    cost: str = "attack"
    distance: int | None = None
    any_distance: bool = False
    ranged: bool = False
    offhand: bool = False
    ability: str = ""
    paused: bool = False

    modifiers: list[Modifier] = []
    edges: list[Modifier] = []
    armour: list[Modifier] = []
    needs: int | None = None
    roll: D20 | None = None
    verdict: Verdict = "miss"
    remark: str = ""

    blow: Blow | None = None
    dice: str = ""
    # Every damage die counts as its highest face, and none is rolled.
    maximum: bool = False
    # What a damage face counts as, where a rule changes that.
    worth: Callable[[int, int], int] | None = None
    weapon_throw: Throw | None = None
    tally: Tally | None = None

    @property
    def ac(self) -> int:
        total = 0
        for part in self.armour:
            if not part.ignored:
                total += part.value
        return total

    def ignore_armour(self, label: str, why: str) -> None:
        self.armour = [
            Modifier(part.label, part.value, part.source, why) if part.label == label else part
            for part in self.armour
        ]


def attack(play: Play, action: Attack) -> None:
    actor = may_act(play, action.actor, action.cost or "")
    # Steps that choose a target themselves see the attacker in its place.
    target = play.state[action.target] if action.target else actor
    strike = Strike(action, actor, target, _weapon(play, action, actor), offhand=action.offhand)
    _run(play, strike, play.rules.aim, play.rules.commit, play.rules.resolve)


def react(play: Play, action: React) -> None:
    window, offer = offered_to(play, action.actor)
    actor, target = play.state[action.actor], play.state[action.target or offer.target]
    if target.name != offer.target and target.notes.get("riding") != offer.target:
        raise Refusal(f"The reaction is against {offer.target}.", "Leave out --target.")
    if action.weapon or action.offhand:
        weapon = _weapon(play, action, actor)
    else:
        distance = action.distance or grid.distance(play, actor, target) or 0
        weapon = melee_weapon(play, actor, distance)
    strike = Strike(action, actor, target, weapon, window, "reaction")
    _run(play, strike, play.rules.aim, play.rules.commit, play.rules.resolve)


def resume(play: Play, window: Window) -> None:
    """Loose a shot that reactions held up, unless the shooter or its target has fallen."""
    action = play.action
    assert isinstance(action, Attack)
    actor, target = (
        play.state[action.actor],
        play.state.creatures.get(action.target or action.actor),
    )
    try:
        if target is None or play.rules.hindrance(actor):
            raise Refusal("", "")
        strike = Strike(action, actor, target, _weapon(play, action, actor), offhand=action.offhand)
        _run(play, strike, play.rules.aim)
    except Refusal:
        play.remark(actor.name, f"{actor.name}'s shot is lost.")
    else:
        _run(play, strike, play.rules.resolve)


def _run(play: Play, strike: Strike, *stages: tuple[Callable[[Play, Strike], None], ...]) -> None:
    for steps in stages:
        if strike.paused:
            return
        for step in steps:
            step(play, strike)


def _weapon(play: Play, action: AttackAction, actor: Creature) -> Weapon:
    if action.weapon:
        return carried(play, actor, action.weapon)
    if not action.offhand:
        return usual_weapon(play, actor)
    if not actor.off:
        raise Refusal(
            f"{actor.name} holds no second weapon.", f"Use `wield {actor.name} MAIN OFF` first."
        )
    return actor.weapons[actor.off]


def a_living_target(play: Play, strike: Strike) -> None:
    if strike.target is strike.actor:
        if strike.action.target:
            play.refuse(f"{strike.actor.name} cannot attack itself.", "Name another target.")
        else:
            raise Refusal("The attack has no target.", "Write `attack ACTOR TARGET`.")
    if strike.target.state == "dead":
        play.refuse(f"{strike.target.name} is dead.", "Choose a living target.")


def measure(play: Play, strike: Strike, reach: int) -> None:
    """Find the distance and whether the attack is ranged; melee must be within `reach`."""
    weapon, unit = strike.weapon, play.rules.unit
    distance, declared = grid.distance(play, strike.actor, strike.target), strike.action.distance
    if declared is not None:
        if distance is not None and declared < distance:
            objection = f"On the grid {strike.target.name} is {distance} {unit} away."
            if "no-overrides" in play.rules.chosen:
                raise Refusal(objection, "Leave out --distance, or move closer.")
            play.emit(Overridden(objection))
        distance = declared
    far = distance is not None and distance > reach
    thrown = play.detail("thrown")
    if thrown and "thrown" not in weapon.tags:
        play.refuse(
            f"The {weapon.name} is not made for throwing.", "`arm --tags thrown` makes it so."
        )
    strike.ranged = bool("ranged" in weapon.tags or thrown or (far and "thrown" in weapon.tags))
    strike.distance = play.rules.cell if distance is None and not strike.ranged else distance
    if far and not strike.ranged and not strike.any_distance:
        name = "an unarmed strike" if weapon.name == "unarmed" else weapon.name
        play.refuse(
            f"{strike.target.name} is {distance} {unit} away, and {name} reaches {reach} {unit}.",
            "Move closer, or attack --with another weapon.",
        )


def within_range(play: Play, strike: Strike, most: int) -> None:
    if strike.ranged and (strike.distance or 0) > most and not strike.any_distance:
        unit = play.rules.unit
        play.refuse(
            f"{strike.target.name} is {strike.distance} {unit} away, "
            f"and {strike.weapon.name} carries {most} {unit}.",
            "Move closer.",
        )


def enemies_near(play: Play, strike: Strike) -> list[tuple[Creature, int]]:
    """Each enemy of the attacker whose distance is known, with that distance."""
    near = []
    for enemy in grid.enemies(play, strike.actor):
        is_target = enemy.name == strike.target.name
        distance = strike.distance if is_target else grid.distance(play, strike.actor, enemy)
        if distance is not None:
            near.append((enemy, distance))
    return near


def pay(play: Play, strike: Strike) -> None:
    cost = strike.action.cost or strike.cost
    if cost != "free":
        play.rules.pay(play, strike.actor.name, cost)


def answer(play: Play, strike: Strike) -> None:
    """One reaction answers the offer."""
    if strike.window:
        play.emit(Answered(strike.actor.name, "taken"))


def draw(play: Play, strike: Strike) -> None:
    """A weapon that is not in hand is drawn in place of the main one."""
    actor, name = strike.actor, strike.weapon.name
    if name != actor.main and name != actor.off and needs_hand(strike.weapon):
        play.rules.wield(play, actor.name, name, actor.off)


def target_armour(play: Play, strike: Strike) -> None:
    target = strike.target
    strike.armour = list(target.armour)
    if target.effects and target is not strike.actor:
        for effect, applies in strongest(target, "ac_bonus"):
            if applies:
                play.use(target.name, effect)


def roll_to_hit(play: Play, strike: Strike) -> D20:
    actor, target = strike.actor, strike.target
    if actor.effects:
        kind = "ranged-attacks" if strike.ranged else "melee-attacks"
        strike.edges += effect_edges(play, actor, "attacks", kind)
    if target.effects and target is not actor:
        strike.edges += effect_edges(play, target, "attacks-against")
    strike.roll = roll_d20(
        play, actor, "attack", strike.modifiers, strike.edges, effect_bonus="attack_bonus"
    )
    return strike.roll


def weapon_bonus(strike: Strike) -> None:
    """A stat block's bonus to hit, or else the weapon's magic."""
    weapon = strike.weapon
    if weapon.to_hit is not None:
        strike.modifiers.append(Modifier("to hit", weapon.to_hit, "stat block"))
    elif weapon.magic:
        strike.modifiers.append(Modifier("magic", weapon.magic, weapon.name))


def announce(play: Play, strike: Strike) -> None:
    """Record the result, after any `--rule`, and ready a blow if it hit."""
    action, weapon = strike.action, strike.weapon
    if action.rule:
        strike.verdict, strike.remark = action.rule, "by the referee's ruling"  # type: ignore[assignment]
    placed = strike.target is strike.actor and not action.target
    play.emit(Attacked(
        strike.actor.name, None if placed else strike.target.name, weapon.name,
        "ranged" if strike.ranged else "melee", "spell" if "spell" in weapon.tags else "weapon",
        strike.verdict, strike.roll, None if placed else strike.ac,
        () if placed else tuple(strike.armour), strike.needs,
        "reaction" if strike.window else "off-hand" if strike.offhand else "", strike.remark,
    ))  # fmt: skip
    if strike.verdict != "miss" and not placed:
        strike.blow = blow_of(strike)


def blow_of(strike: Strike) -> Blow:
    """A blow with no damage in it yet."""
    tags = {"attack", *strike.weapon.tags}
    if strike.weapon.magic or "spell" in tags or "magical" in tags:
        tags.add("magic")
    return Blow([], strike.actor.name, critical=strike.verdict == "crit", tags=tags)


class Thrower(Struct, frozen=True):
    """The steps that roll damage. `twice` says whether a critical hit rolls each die again."""

    twice: bool = False

    def throw(self, play: Play, strike: Strike, purpose: str) -> Throw:
        who = strike.actor.name
        if strike.maximum:
            return Throw(lambda sides: 0, worth=lambda sides, face: sides)
        again = None
        if self.twice and strike.verdict == "crit":
            again = play.roller(who, "critical", f"actor/{purpose}")
        return Throw(play.roller(who, purpose), again, strike.worth)

    def weapon_dice(self, play: Play, strike: Strike) -> None:
        weapon = strike.weapon
        dice = strike.dice or weapon.damage
        if strike.blow and dice:
            strike.weapon_throw = throw = self.throw(play, strike, "damage")
            strike.blow.pieces += pieces_of(dice, throw, weapon.name, "weapon", weapon.damage_type)

    def extra_dice(self, play: Play, strike: Strike) -> None:
        blow, actor, kind = strike.blow, strike.actor, strike.weapon.damage_type
        if not blow:
            return
        for dice in strike.action.extra:
            blow.pieces += pieces_of(
                dice, self.throw(play, strike, "extra"), "extra", "referee", kind
            )
        for effect, applies in strongest(actor, "damage_bonus") if actor.effects else ():
            name, source = effect.name, source_of(effect)
            if applies:
                throw = self.throw(play, strike, name)
                blow.pieces += pieces_of(effect.damage_bonus, throw, name, source, kind)
                play.use(actor.name, effect)
            else:
                blow.pieces.append((kind, Modifier(name, 0, source, NO_STACKING)))


def add_damage(strike: Strike, label: str, value: int, source: str, ignored: str = "") -> None:
    """A number added to the weapon's own damage. A stat block's damage is final."""
    if strike.blow and value and strike.weapon.to_hit is None:
        term = Modifier(label, value, source, ignored)
        strike.blow.pieces.append((strike.weapon.damage_type, term))


def land(play: Play, strike: Strike) -> None:
    if strike.blow and strike.blow.pieces:
        strike.tally = deal(play, strike.target.name, strike.blow)
