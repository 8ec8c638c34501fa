"""The house rule for fighting with two weapons."""

from msgspec.structs import replace

from .....model.values import Weapon
from ....common.attacks import AttackContext
from ....context import RuleContext
from ....ruleset import Ruleset, swapped
from ..actions import attacks
from ..actions.attacks import is_light, weapon_pair
from ..creature.sheet import sheet_of


def strong(rules: Ruleset) -> Ruleset:
    return replace(
        rules,
        aim=swapped(rules.aim, attacks.light_pair, _pair),
        resolve=swapped(rules.resolve, attacks.ability_damage, _ability_damage),
    )


def _one_handed(weapon: Weapon) -> bool:
    return not {"ranged", "two-handed", "heavy"}.intersection(weapon.tags)


def _pair(ctx: RuleContext, attack: AttackContext) -> None:
    pair, sheet = weapon_pair(attack), sheet_of(attack.actor)
    if attack.weapon not in pair:
        return
    main, off = pair
    usual = all(map(is_light, pair))
    expert = "dual-weapon-expert" in sheet.feature and all(map(_one_handed, pair))
    by_strength = sheet.str >= 13 and _one_handed(main) and is_light(off)
    skilled = not any("unproficient" in weapon.tags for weapon in pair)
    if by_strength and skilled and not (usual or expert or attack.window or ctx.detail("ability")):
        attack.ability = "str"
    if not attack.offhand:
        return
    if not skilled:
        ctx.refuse("Fighting with two weapons needs proficiency in both.", "`wield` another pair.")
    elif not (usual or expert or by_strength):
        ctx.refuse(
            f"{attack.actor.name} cannot fight with {main.name} and {off.name} together.",
            "The second must be light; so must the first, below Str 13.",
        )


def _ability_damage(ctx: RuleContext, attack: AttackContext) -> None:
    trained = "two-weapon-fighting" in sheet_of(attack.actor).feature
    attacks.add_ability(attack, "off-hand attack" if attack.offhand and not trained else "")
