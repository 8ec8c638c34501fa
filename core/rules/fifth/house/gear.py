"""House rules for shields, saddles and sleeping in armour."""

from msgspec.structs import replace

from ....state import Creature
from ....syntax.kinds import choice
from ....syntax.option import Option
from ....values import Modifier, Weapon
from ...play import Play
from ...ruleset import Ruleset
from ...shared.d20 import Trial, advantage, disadvantage
from .. import acts, armour, mounts
from ..sheet import ARMOUR, armour_worn, has_shield, sheet_of


def shield_sizes(rules: Ruleset) -> Ruleset:
    size = Option("shield-size", choice("shield size", "small", "medium", "big"), "Its shield.")
    return replace(
        rules,
        sheet=(*rules.sheet, size),
        armour=_armour,
        improvised=_bash,
        lacks={what: hint for what, hint in rules.lacks.items() if what != "--with shield"},
        trial_edges=(*rules.trial_edges, _big_shield),
    )


def _size(creature: Creature) -> str:
    return str(creature.sheet.values.get("shield-size", "medium"))


def _armour(play: Play, creature: Creature) -> list[Modifier]:
    small = 2 if sheet_of(creature).dex >= 16 else 1
    bonus = {"small": small, "medium": 2, "big": 3}[_size(creature)]
    return armour.with_shield(creature, armour.body(creature), bonus)


def _bash(creature: Creature) -> Weapon | None:
    dice = "1d4" if _size(creature) == "small" else "1d6"
    return Weapon("shield", dice, "bludgeoning", ("shield",)) if has_shield(creature) else None


def _big_shield(play: Play, creature: Creature, trial: Trial) -> list[Modifier]:
    hampered = trial.ability == "dex" and _size(creature) == "big" and has_shield(creature)
    return [disadvantage("big shield", "house rule")] if hampered else []


def saddles(rules: Ruleset) -> Ruleset:
    saddle = Option("saddle", choice("saddle", "riding", "military", "none"), "A mount's saddle.")
    return replace(rules, sheet=(*rules.sheet, saddle), trial_edges=(*rules.trial_edges, _saddle))


def _saddle(play: Play, rider: Creature, trial: Trial) -> list[Modifier]:
    mount = mounts.mount_of(play, rider) if trial.occasion == mounts.STAY_MOUNTED else None
    saddle = mount.sheet.values.get("saddle") if mount else None
    if saddle == "military":
        return [advantage("military saddle", "house rule")]
    return [disadvantage("no saddle", "house rule")] if saddle == "none" else []


def armored_sleep(rules: Ruleset) -> Ruleset:
    rest = replace(rules.commands["rest"], do=_rest)
    return replace(rules, commands={**rules.commands, "rest": rest})


def _rest(play: Play, who: str) -> None:
    worn = armour_worn(play.state[who])
    if not worn or ARMOUR[worn][1] == "light":
        acts.rest(play, who)
    else:
        hit_dice, mp = (acts.spent_of(play, who, pool)[0] // 4 for pool in ("hit_dice", "mp"))
        play.remark(who, f"{who} sleeps badly in {worn}.")
        acts.sleep(play, who, hit_dice, mp, levels=0)
