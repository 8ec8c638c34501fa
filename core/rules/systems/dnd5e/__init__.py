"""`5e`: the fifth edition, as of 2014."""

from msgspec.structs import replace

from ....model import actions as a
from ....schema.kinds import AMOUNT, KEYWORD, choice, number
from ....schema.option import Option, flag
from ....text.matching import find_keyword, keyword_key
from ...common import movement, stats, turns
from ...common.armoury import SRD_WEAPONS
from ...common.commands import table
from ...common.damage import floor_and_halve
from ...ruleset import Ruleset, TableOption
from . import bestiary, house, rounds
from .actions import acts, attacks, referee, resting
from .creature import armour, conditions, d20_tests, hands, sheet, wounds
from .position import grappling, mounts, moving
from .rulings import RULINGS

_ABILITY = Option("ability", sheet.ABILITY, "The ability that it attacks with.")
_ATTACK = (
    flag("two-handed", "Use a versatile weapon's larger die."),
    flag("knock-out", "A melee hit that drops the target leaves it stable."),
    Option("guess", choice("guess", "right", "wrong"), "Attack a place; a wrong guess misses."),
    table.THROWN,
    _ABILITY,
)
_AROUND_CORNERS = flag("around-corners", "Total cover does not block it.")
_USE = Option("use", KEYWORD, "An ability to go with it, such as divine-smite.", "commas")
WITH_ABILITIES = (_USE, Option("slot", number(1, 9), "The slot that this ability spends."))
_ABILITY_KEYS = {keyword_key(option.name) for option in sheet.ABILITY_OPTIONS}
_GO_WITH_ABILITIES = frozenset((a.Attack, a.React, a.Special, a.Check, a.Save))
_MAY_CALL = frozenset((a.Add, a.Set, a.Act, a.Cast, a.Define))


def _calls_for_abilities(rules: Ruleset, action: a.Action) -> bool:
    if type(action) not in _MAY_CALL:
        details = type(action) in _GO_WITH_ABILITIES and action.details
        return bool(details and any(key in details for key in ("use", "slot", "short", "hit-dice")))
    if isinstance(action, a.SheetAction):
        block = getattr(action, "block", None)
        keys = (
            (*action.sheet, *getattr(block, "sheet", ())) if isinstance(action.sheet, dict) else ()
        )
        named = not _ABILITY_KEYS.isdisjoint(map(keyword_key, map(str, keys)))
        return bool(named or getattr(action, "traits", False) or getattr(block, "abilities", ()))
    if isinstance(action, a.Act):
        return not find_keyword(str(action.what), rules.acts)
    return True


RULES = Ruleset(
    name="5e",
    title="Fifth edition (2014)",
    rulings=RULINGS,
    basics=table.BASICS,
    options={
        **table.OPTIONS,
        **house.OPTIONS,
        "reroll-initiative": TableOption(
            "Initiative is rolled again each round.",
            lambda rules: replace(rules, round_start=(rounds.reroll_initiative,)),
        ),
    },
    actions={
        **table.ACTIONS,
        a.Init: turns.init,
        a.React: attacks.react,
        a.Check: referee.check,
        a.Damage: referee.damage,
        a.Grapple: grappling.grapple,
        a.Escape: grappling.escape,
        a.Release: grappling.release,
        a.Shove: grappling.shove,
    },
    commands=resting.COMMANDS,
    acts=acts.ACTS,
    sheet=(*sheet.OPTIONS, *sheet.ABILITY_OPTIONS),
    calls_for_abilities=_calls_for_abilities,
    details={
        "attack": (*_ATTACK, *WITH_ABILITIES),
        "react": (*_ATTACK, *WITH_ABILITIES),
        "rest": (
            flag("short", "A short rest."),
            Option("hit-dice", AMOUNT, "How many hit dice each spends in it."),
        ),
        "check": (_USE,),
        "save": (_USE,),
        "cast": (_AROUND_CORNERS,),
        "arm": (_ABILITY,),
        "act": (Option("armor", sheet.ARMOUR_KIND, "The armour to don."),),
        "move": (flag("difficult", "The ground is difficult."),),
        "damage": (_AROUND_CORNERS,),
    },
    lacks={
        "--state subdued": "Use stable for one that is knocked out.",
        "--with shield": "It belongs to the option shield-sizes: "
        "`amend 1 --add --option shield-sizes`.",
    },
    weapons=SRD_WEAPONS,
    conditions=conditions.CONDITIONS,
    aliases=conditions.ALIASES,
    gauges=("hit_dice", "mp", "exhaustion"),
    completions={a.Add: bestiary.complete},
    span=stats.span,
    outfit=(armour.outfit, conditions.outfit, resting.fill_pools),
    armour=armour.armour,
    wield=hands.wield,
    reach=attacks.reach,
    hindrance=conditions.hindrance,
    afflict=referee.afflict,
    relieve=conditions.relieve,
    settle=(mounts.settle, conditions.end_lapsed_concentration, grappling.settle),
    initiative=rounds.initiative,
    schedule=rounds.schedule,
    takes_turn=mounts.takes_turn,
    shares_turn=mounts.shares_turn,
    turn_start=(rounds.refresh, rounds.bear_effects, wounds.death_save, armour.keep_dressing),
    turn_end=(armour.finish_dressing, rounds.shake_off_effects),
    pay=rounds.pay,
    aim=attacks.AIM,
    commit=attacks.COMMIT,
    resolve=attacks.RESOLVE,
    save=d20_tests.save,
    d20_edges=(d20_tests.condition_edges,),
    damage_stages=(floor_and_halve, wounds.defences),
    wound=wounds.wound,
    recover=wounds.recover,
    change_state=wounds.change_state,
    long_rest=(resting.not_while_dying, resting.sleep_well, resting.wake),
    speed=conditions.speed,
    set_off=(moving.set_off,),
    move_cost=moving.move_cost,
    carried=moving.carried,
    displaced=(grappling.displaced, mounts.displaced),
    provokes=moving.provokes,
    may_react=rounds.may_react,
    resumes={"move": movement.resume, "fall": mounts.land},
)
