"""`lite`: rules-light, with damage reduction."""

from ....model import actions as a
from ....schema.kinds import choice
from ....schema.option import Option, flag
from ...common import budget, d20, damage, movement, stats, turns
from ...common.commands import table
from ...common.effects.bearing import add_effect
from ...common.effects.durations import repeat_saves
from ...ruleset import Ruleset, SimpleAction
from . import attacks, sheet, wrestling

RULINGS = (
    "Speed is 30 feet, and weapon dice are those of 5e, with three more bows.",
    "A natural 20 always hits, at range too.",
    "Spears, polearms and weapons tagged reach strike at 10 feet.",
    "Any weapon that 5e throws adds the Str bonus when thrown.",
    "DR comes off all damage, once for each hit, after any resistance.",
    "Moving after the miss gives up the off-hand attack.",
    "A 20 with the off-hand attack is not doubled, but still ignores DR.",
    "Shooting in melee means an enemy within 5 feet of the shooter, or --in-melee.",
    "An unarmed natural 20 gives --on-crit in place of the doubling, and DR still applies.",
    "A wrestler who wins with a natural 20 gets --on-crit as well as the outcome.",
    "The grappled cannot move, the restrained cannot attack either, and standing takes the move.",
    "A tie in wrestling does nothing, and `escape` is the same contest.",
    "A hold ends on `release`, when the holder falls, or when the two are parted.",
)
_ON_CRIT = Option(
    "on-crit",
    choice("effect", "knock-down", "stagger", "push"),
    "What an unarmed natural 20 does: knock-down, stagger or push.",
)
_OUTCOME = Option(
    "outcome",
    choice("outcome", *wrestling.OUTCOMES),
    "For the loser: hold, restrain or knock-down.",
)

RULES = Ruleset(
    name="lite",
    title="Rules-light, with damage reduction",
    rulings=RULINGS,
    basics=table.BASICS,
    options=table.OPTIONS,
    actions={
        **table.ACTIONS,
        a.Grapple: wrestling.grapple,
        a.Escape: wrestling.escape,
        a.Release: wrestling.release,
    },
    acts={
        "dash": SimpleAction("Move again.", movement.marks("dash")),
        "cast": SimpleAction("Cast a spell; the referee says what it does.", lambda ctx, act: None),
        "stand": SimpleAction("Get up, which takes the move.", sheet.stand, cost=""),
    },
    sheet=sheet.OPTIONS,
    details={
        "attack": (_ON_CRIT, flag("in-melee", "The shooter is in melee."), table.THROWN),
        "grapple": (_OUTCOME, _ON_CRIT),
        "escape": (_ON_CRIT,),
    },
    lacks={
        **table.NO_FRAME,
        "shove": "Use `grapple --outcome knock-down`.",
        "react": "Nothing gives a reaction here; `attack --force` strikes out of turn.",
        "act stabilize": "The dying get no worse; `heal` brings them back.",
        "--str": "Give the bonus itself, as --str-bonus N.",
        "--other-damage": "A weapon has one set of dice; change it with --damage.",
        "--range": "Every shot uses the same three range bands; use --tags ranged or thrown.",
        "--state subdued": "Use stable.",
    },
    weapons=sheet.WEAPONS,
    conditions=("grappled", "prone", "restrained", "staggered"),
    span=stats.span,
    armour=sheet.armour,
    wield=sheet.wield,
    reach=attacks.reach,
    hindrance=budget.is_down,
    afflict=add_effect,
    settle=(wrestling.settle,),
    schedule=sheet.schedule,
    takes_turn=turns.takes_turn,
    turn_start=(sheet.refresh, turns.each_turn),
    turn_end=(sheet.shake_off_stagger, repeat_saves),
    pay=sheet.pay,
    aim=attacks.AIM,
    commit=attacks.COMMIT,
    resolve=attacks.RESOLVE,
    save=d20.plain_save,
    damage_stages=(damage.floor_and_halve, attacks.double, damage.defences, attacks.reduce),
    wound=attacks.wound,
    recover=damage.recover,
    change_state=damage.change_state,
    speed=sheet.speed,
    set_off=(sheet.close_opening,),
    displaced=(wrestling.displaced,),
)
