"""The house rule for fighting with two weapons."""

from msgspec.structs import replace

from ....values import Weapon
from ...play import Play
from ...ruleset import Ruleset, swapped
from ...shared.strike import Strike
from .. import attack
from ..attack import is_light, weapon_pair
from ..sheet import sheet_of


def strong(rules: Ruleset) -> Ruleset:
    return replace(
        rules,
        aim=swapped(rules.aim, attack.light_pair, _pair),
        resolve=swapped(rules.resolve, attack.ability_damage, _ability_damage),
    )


def _one_handed(weapon: Weapon) -> bool:
    return not {"ranged", "two-handed", "heavy"}.intersection(weapon.tags)


def _pair(play: Play, strike: Strike) -> None:
    pair, sheet = weapon_pair(strike), sheet_of(strike.actor)
    if strike.weapon not in pair:
        return
    main, off = pair
    usual = all(map(is_light, pair))
    expert = "dual-weapon-expert" in sheet.feature and all(map(_one_handed, pair))
    by_strength = sheet.str >= 13 and _one_handed(main) and is_light(off)
    skilled = not any("unproficient" in weapon.tags for weapon in pair)
    if by_strength and skilled and not (usual or expert or strike.window or play.detail("ability")):
        strike.ability = "str"
    if not strike.offhand:
        return
    if not skilled:
        play.refuse("Fighting with two weapons needs proficiency in both.", "`wield` another pair.")
    elif not (usual or expert or by_strength):
        play.refuse(
            f"{strike.actor.name} cannot fight with {main.name} and {off.name} together.",
            "The second must be light; so must the first, below Str 13.",
        )


def _ability_damage(play: Play, strike: Strike) -> None:
    trained = "two-weapon-fighting" in sheet_of(strike.actor).feature
    attack.add_ability(strike, "off-hand attack" if strike.offhand and not trained else "")
