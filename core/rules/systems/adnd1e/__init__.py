"""`adnd1e`: the first-edition advanced rules."""

from functools import partial

from msgspec.structs import replace

from ....schema.kinds import choice
from ....schema.option import Option, flag
from ...common import d20, damage, stats, turns
from ...common.commands import table
from ...common.effects.bearing import add_effect
from ...common.effects.durations import repeat_saves
from ...ruleset import Ruleset, SimpleAction, TableOption, swapped
from . import acts, attacks, melee, rounds, sheet, tables, wounds

RULINGS = (
    "The tables come from second-hand sources, and the weapon damage is unconfirmed.",
    "Speed defaults to 120 feet a round, shared by all of a creature's slots.",
    "Unarmed is d2, a hit deals at least 1, and grapple and shove are left to `effect`.",
    "Initiative is the bare d6, ties roll again, and a side's members go in the order added.",
    "`start --order` fixes the ranking for the whole fight.",
    "Haste counts from the next round on.",
    "A side that joins in mid-round rolls no die and goes last until the next round.",
    "Anything but an attack, such as `--cost action`, takes a whole routine.",
    "An attack with a weapon outside the `--routine` stands in for the whole routine.",
    "Damage and healing `--each-turn`, and a repeated save, come in the bearer's first slot only.",
    "Melee reaches 5 feet, or 10 with the tag reach.",
    "A large figure fills 2 by 2 squares, but only one hex.",
    "Thrown weapons count as missiles: Dex adjusts the roll and Str adds nothing.",
    "The two-handed sword, halberd and long bow leave no hand for a second weapon.",
    "A creature may parry at any time in a round in which it has not attacked.",
    "On squares a figure has three front cells, two flank, two rear-flank and one rear.",
    "A facing is a direction: it moves with the figure, and only `set --facing` turns it.",
    "Only the largest of the rear, stunned and hindered bonuses counts, so stunned is +4.",
    "Facing, prone and motionless count in melee; against missiles only `--from` and stunned do.",
    "An invisible creature may be attacked if it attacked this round or the last.",
    "Slaying or binding needs an attacker that no enemy attacked this round or the last.",
    "Natural sleep is motionless, not helpless.",
    "The helpless and the stunned cannot act or move.",
    "A creature is subdued, and skipped, once its subdual reaches its HP; missiles cannot subdue.",
    "The disarmed drop their main weapon, take no damage, and stay so until they wield again.",
    "Foes of mixed sizes add up as fractions of the room around a figure.",
    "`--random` leaves out every enemy against whom the attack would be refused.",
    "In a mass melee the engaged are those in locked pairs, and the others aim missiles freely.",
    "A second weapon taken up in mid-routine waits for the next; one put away still costs the -2.",
    "Healing that leaves a dying character at 0 or less makes it stable.",
    "Standing up, stabilizing, slaying and binding each take a routine.",
)

_DETECTED = flag("detected", "The invisible target has been found.")


def _mass_melee(rules: Ruleset) -> Ruleset:
    break_off = SimpleAction("Leave the foe that it is locked with.", melee.break_off, cost="")
    return replace(
        rules,
        acts={**rules.acts, "break-off": break_off},
        details=rules.with_details("attack", flag("single-out", "Choose a first target.")),
        commit=(melee.engage, *rules.commit),
        settle=(*rules.settle, melee.unlock_the_fallen),
    )


def _swap_hindered(rules: Ruleset) -> Ruleset:
    return replace(rules, resolve=swapped(rules.resolve, attacks.OPENINGS, attacks.Openings(2, 4)))


_USE_EFFECT = "Judge it yourself, and record the result with `effect`."

RULES = Ruleset(
    name="adnd1e",
    title="First-edition advanced rules",
    rulings=RULINGS,
    basics=table.BASICS,
    options={
        **table.OPTIONS,
        "hex": TableOption(
            "Positions are hexes, in axial coordinates.",
            lambda rules: replace(rules, hexes=True, span=lambda sheet: 1),
        ),
        "swap-hindered": TableOption("The two hindered bonuses change places.", _swap_hindered),
        "mass-melee": TableOption("Targets are diced for, and pairs stay locked.", _mass_melee),
    },
    actions=table.ACTIONS,
    acts=acts.ACTS,
    sheet=sheet.OPTIONS,
    details={
        "attack": (
            Option(
                "from",
                choice("side", "front", "flank", "rear-flank", "rear"),
                "front, flank, rear-flank or rear.",
            ),
            _DETECTED,
            flag("subdue", "Strike to subdue."),
            flag("disarm", "Strike to disarm."),
            flag("random", "Dice for the target."),
            table.THROWN,
        ),
        "act": (_DETECTED,),
    },
    lacks={
        **table.NO_FRAME,
        **dict.fromkeys(("grapple", "shove", "escape", "release"), _USE_EFFECT),
        "init": "Each side rolls a d6 every round; `start --order` fixes the ranking instead.",
        "react": "Nothing gives a reaction here; `attack --force` strikes out of turn.",
        "act break-off": "Pairs are locked only with the option mass-melee.",
    },
    weapons=tables.WEAPONS,
    conditions=sheet.CONDITIONS,
    aliases={"paralysed": "paralyzed", "hasted": "haste"},
    purposes=("target",),
    gauges=("subdual",),
    span=stats.span,
    outfit=(sheet.outfit, wounds.past_saving),
    armour=sheet.armour,
    better_ac=-1,
    below_zero=True,
    wield=attacks.wield,
    range_bands=3,
    reach=attacks.reach,
    hindrance=sheet.hindrance,
    afflict=add_effect,
    schedule=rounds.schedule,
    takes_turn=turns.takes_turn,
    round_start=(wounds.bleed, rounds.side_initiative),
    turn_start=(rounds.refresh, rounds.once_a_round(turns.each_turn)),
    turn_end=(rounds.once_a_round(repeat_saves),),
    pay=rounds.pay,
    aim=attacks.AIM,
    commit=attacks.COMMIT,
    resolve=attacks.RESOLVE,
    save=partial(d20.plain_save, ones_fail=True),
    damage_stages=(damage.floor_and_halve, wounds.at_least_one, damage.defences),
    wound=wounds.wound,
    recover=wounds.recover,
    change_state=damage.change_state,
    speed=sheet.speed,
)
