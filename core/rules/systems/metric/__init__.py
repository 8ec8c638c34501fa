"""`metric`: reactions, threat and reach in metres, on a frame borrowed from `5e`."""

from msgspec.structs import replace

from ....schema import kinds as k
from ....schema.option import Option, flag
from ...common import attacks as common
from ...common.commands import table
from ...ruleset import SystemCommand, swapped
from .. import dnd5e
from ..dnd5e.actions import attacks
from ..dnd5e.creature.sheet import ABILITY_OPTIONS, ARMOUR_OPTIONS
from . import measures, threat

_FIFTH = dnd5e.RULES
_ATTACK = [o for o in _FIFTH.details["attack"] if o not in dnd5e.WITH_ABILITIES]
_NO_ARMOUR_TABLE = "Give the worn protection as --armor-bonus N."

RULINGS = (
    "The sheet, turns, initiative, attack roll, criticals, weapons, damage, conditions and dying "
    "are those of 5e; its opportunity attacks, Disengage and close-range penalty are not.",
    "AC is 10 + Dex + --armor-bonus + 2 for a shield.",
    "A bestiary monster's AC is a total, so a touch ignores none of it until --armor-bonus is "
    "given.",
    "Reach classes 1, 2 and 3 add 1, 3 and 5 m.",
    "The tag reach adds nothing: a longer weapon needs `arm --reach`.",
    "A melee weapon in either hand threatens; with empty hands, a stat block's first melee attack.",
    "A creature with point-blank reacts with the ranged weapon that it holds.",
    "Reactions return at the start of the creature's own turn.",
    "Moving away triggers once per enemy per move, and the attack comes before the step.",
    "Reactions to a shot come first, and the shot is lost if the shooter drops.",
    "Throwing a melee weapon triggers nothing, and neither does a shot made with `react`.",
    "A creature has one standoff, the last declared, and it holds however the order is decided.",
    "The 3 m of disengaging include the step; later steps are as usual.",
    "Sprinting costs the action and doubles the turn's movement.",
    "Without a grid, those named by --leaving start 1 m away.",
)

RULES = replace(
    _FIFTH,
    name="metric",
    title="Reactions, threat and reach in metres",
    rulings=RULINGS,
    calls_for_abilities=None,
    options={**table.OPTIONS, "reroll-initiative": _FIFTH.options["reroll-initiative"]},
    commands={
        **_FIFTH.commands,
        "standoff": SystemCommand(
            "Before `start`: A may react against B as the fight opens.",
            "standoff Guard Mira",
            ("A", "B"),
            threat.standoff,
        ),
    },
    acts={
        name: act for name, act in _FIFTH.acts.items() if name not in ("disengage", "don", "doff")
    },
    sheet=(
        *(option for option in _FIFTH.sheet if option not in (*ARMOUR_OPTIONS, *ABILITY_OPTIONS)),
        Option("armor-bonus", k.AMOUNT, "How much of its AC is armour and other worn protection."),
        Option("reach-class", k.number(0, 3), "Extends its melee range by 1, 3 or 5 m."),
        Option("reactions", k.AMOUNT, "Reactions a round (1)."),
    ),
    details={
        **{name: own for name, own in _FIFTH.details.items() if name not in ("check", "save")},
        **dict.fromkeys(("attack", "react"), (*_ATTACK, flag("touch", "Ignore the armour bonus."))),
        "rest": (),
        "cast": (),
        "act": (),
        "move": (
            *_FIFTH.details["move"],
            flag("disengage", "The first step costs 3 m and triggers nothing."),
            flag("sprint", "Spend the action to move twice as far."),
        ),
    },
    lacks={
        **_FIFTH.lacks,
        **table.NO_ABILITIES,
        "act disengage": "Use `move --disengage`.",
        **dict.fromkeys(("act don", "act doff"), "Use `set NAME --armor-bonus N`."),
        **{f"--{option.name}": _NO_ARMOUR_TABLE for option in ARMOUR_OPTIONS},
    },
    weapons={name: measures.in_metres(weapon) for name, weapon in _FIFTH.weapons.items()},
    conditions=(*_FIFTH.conditions, "peaceful"),
    adapt_block=measures.block_in_metres,
    unit="m",
    cell=1,
    usual_speed=9,
    armour=measures.armour,
    reach=measures.reach,
    fight_start=(threat.open_standoffs,),
    aim=(
        threat.reaction_weapon,
        *swapped(_FIFTH.aim, attacks.melee_reaction, threat.ranged_reaction, measures.touch_range),
    ),
    commit=(*swapped(_FIFTH.commit, common.answer), threat.provoke_by_firing),
    resolve=swapped(_FIFTH.resolve, attacks.close_quarters, measures.touch, threat.fleeing_target),
    set_off=(*_FIFTH.set_off, threat.sprint),
    move_cost=threat.move_cost,
    provokes=threat.provokes,
    provokes_once=True,
    resumes={**_FIFTH.resumes, "shot": common.resume},
)
