"""House rules that change what a hit does."""

from msgspec.structs import replace

from ....dice.notation import parse
from ....dice.throw import Throw
from ....errors import Refusal
from ....outcomes import Attacked
from ....state import Creature
from ....syntax.kinds import NAME
from ....syntax.option import Option, flag
from ....values import Condition, Modifier
from ...play import Play
from ...ruleset import Ruleset, swapped
from ...shared import grid
from ...shared import strike as shared
from ...shared.blow import Blow, deal
from ...shared.d20 import roll_d20
from ...shared.strike import Strike
from .. import attack
from ..attack import verdict_of
from ..conditions import spare_the_charmer


def crit_ones(rules: Ruleset) -> Ruleset:
    steps = swapped(rules.resolve, shared.announce, shared.announce, _raise_ones)
    return replace(rules, resolve=steps)


def _raise_ones(play: Play, strike: Strike) -> None:
    if strike.verdict == "crit":
        strike.worth = lambda sides, face: sides if face == 1 else face


def injuries(rules: Ruleset) -> Ruleset:
    confirm = flag("confirm", "After a critical hit, roll again for an injury.")
    return replace(
        rules,
        details=rules.with_details("attack", confirm),
        purposes=(*rules.purposes, "confirm"),
        resolve=swapped(rules.resolve, shared.land, _confirm_and_land),
    )


def _confirm_and_land(play: Play, strike: Strike) -> None:
    """The attacker's second roll comes before any that the damage asks of the target."""
    confirmed = False
    if strike.verdict == "crit" and strike.roll and play.detail("confirm"):
        first = strike.roll
        edges = [Modifier(edge.label, edge.value, edge.source) for edge in first.edges]
        again = roll_d20(
            play, strike.actor, "confirm", list(first.modifiers), edges, declared=False
        )
        confirmed = verdict_of(again.face, again.total, strike.ac) != "miss"
        report = _report(strike, strike.target, confirmed, "confirm")
        play.emit(replace(report, roll=again, ac=strike.ac, armour=tuple(strike.armour)))
    shared.land(play, strike)
    if confirmed and strike.tally and strike.tally.total:
        worst = max(strike.tally.amounts, key=strike.tally.amounts.__getitem__)
        injury = Condition(f"injury-{worst or 'untyped'}", play.number, strike.actor.name)
        play.rules.afflict(play, strike.target.name, injury)


def _report(strike: Strike, target: Creature, hit: bool, how: str) -> Attacked:
    """The same roll, against another creature."""
    return Attacked(
        strike.actor.name, target.name, strike.weapon.name,
        "ranged" if strike.ranged else "melee",
        "spell" if "spell" in strike.weapon.tags else "weapon",
        "hit" if hit else "miss", strike.roll, target.ac, target.armour, how=how,
    )  # fmt: skip


def _bystander(play: Play, strike: Strike, option: str) -> Creature | None:
    name = play.detail(option)
    if name is None:
        return None
    if name in (strike.actor.name, strike.target.name):
        raise Refusal(f"--{option} names a third creature.", "Name another.")
    if play.state[name].state == "dead":
        play.refuse(f"{name} is dead.", f"Leave out --{option}.")
    return play.state[name]


def cover_hits(rules: Ruleset) -> Ruleset:
    behind = Option("behind", NAME, "The creature that gives the cover.")
    return replace(
        rules,
        details=rules.with_details("attack", behind),
        resolve=swapped(
            swapped(rules.resolve, attack.bonuses, attack.bonuses, _living_cover),
            shared.announce,
            shared.announce,
            _hit_the_cover,
        ),
    )


def _living_cover(play: Play, strike: Strike) -> None:
    if _bystander(play, strike, "behind") and not strike.action.cover:
        strike.armour.append(Modifier("cover", 2, "half cover"))


def _hit_the_cover(play: Play, strike: Strike) -> None:
    bonus = sum(part.value for part in strike.armour if part.label == "cover" and not part.ignored)
    roll = strike.roll
    if strike.verdict != "miss" or strike.remark or not roll or roll.total < strike.ac - bonus:
        return
    shield = _bystander(play, strike, "behind")
    if shield is None:
        play.remark(strike.actor.name, "It hits the cover.")
        return
    hit = roll.total >= shield.ac
    play.emit(_report(strike, shield, hit, "cover"))
    if hit:
        strike.target = shield
        strike.blow = shared.blow_of(strike)


def lethal(rules: Ruleset) -> Ruleset:
    steps = swapped(rules.resolve, attack.DICE.weapon_dice, attack.DICE.weapon_dice, _add_lethal)
    return replace(rules, resolve=steps, purposes=(*rules.purposes, "lethal"))


def _add_lethal(play: Play, strike: Strike) -> None:
    roll, throw = strike.roll, strike.weapon_throw
    if not (roll and throw and strike.blow) or "lethal" not in strike.weapon.tags:
        return
    if len(roll.faces) < 2 or not any(edge.value > 0 for edge in roll.edges):
        return
    worse = min(roll.faces)
    if verdict_of(worse, roll.total - roll.face + worse, strike.ac) == "miss":
        return
    pending = [sides for sides, face in (*throw.kept, *throw.kept_again) if face == sides > 1]
    added = []
    for sides in pending:
        added.append(play.tray.roll(sides, strike.actor.name, "lethal"))
        if added[-1] == sides:
            pending.append(sides)
    if added:
        term = Modifier(f"lethal dice = {added}", sum(added), "house rule")
        strike.blow.pieces.append((strike.weapon.damage_type, term))


def cleave(rules: Ruleset) -> Ruleset:
    option = Option("cleave", NAME, "A second creature, next to the first.")
    return replace(
        rules,
        details=rules.with_details("attack", option),
        aim=(*rules.aim, _may_cleave),
        resolve=(*rules.resolve, _cleave),
    )


def _may_cleave(play: Play, strike: Strike) -> None:
    if second := _bystander(play, strike, "cleave"):
        spare_the_charmer(play, strike.actor, second.name)
        if "cleave" not in strike.weapon.tags:
            play.refuse(
                f"{strike.actor.name} cannot cleave with {strike.weapon.name}.",
                "Tag it: `arm --tags cleave`.",
            )
        if not grid.within(play, strike.target, second, play.rules.cell):
            play.refuse(f"{second.name} is not next to {strike.target.name}.", "Name another.")


def _cleave(play: Play, strike: Strike) -> None:
    name, roll, throw = play.detail("cleave"), strike.roll, strike.weapon_throw
    if not (name and roll and throw and strike.blow) or strike.verdict == "miss":
        return
    second = play.state[name]
    hit = roll.total >= second.ac
    play.emit(_report(strike, second, hit, "cleave"))
    if hit:
        deal(play, name, Blow(_bare_dice(play, strike), strike.actor.name, tags=strike.blow.tags))


def _bare_dice(play: Play, strike: Strike) -> list[tuple[str, Modifier]]:
    """The faces that the weapon's own dice showed, each under its damage type."""
    weapon = strike.weapon
    shown = (die.face for die in play.tray.used if die.purpose == "damage")
    pieces = []
    for part in parse(strike.dice or weapon.damage):
        throw = Throw(lambda sides: next(shown))
        throw.work(part.node)
        faces = [face for _, face in throw.kept]
        term = Modifier(f"{weapon.name} dice = {faces}", sum(faces), "cleave")
        pieces.append((part.type or weapon.damage_type, term))
    return pieces
