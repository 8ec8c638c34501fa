"""A ruleset with abilities in it, for a fight that has any. House rules reach them all."""

from functools import partial

from msgspec.structs import replace

from ...model import actions as a
from ..common import attacks as common
from ..ruleset import Ruleset, swapped
from ..systems.dnd5e.actions import attacks as fifth
from . import responding, stat_blocks, using
from .hooks import (
    attacks,
    d20_tests,
    economy,
    granting,
    motion,
    standing,
    suspending,
    turns,
    wounds,
)
from .library import completing, sheets

_WITH_USES = (a.Attack, a.React, a.Check, a.Save)


def enabled(rules: Ruleset) -> Ruleset:
    resolve = swapped(rules.resolve, fifth.roll, attacks.lean, fifth.roll, attacks.review)
    resolve = swapped(resolve, common.announce, common.announce, attacks.weapon_dice)
    resolve = swapped(resolve, fifth.knock_out, fifth.knock_out, attacks.add_damage)
    rest = rules.commands["rest"]
    return replace(
        rules,
        completions={
            a.Add: sheets.add,
            a.Set: sheets.set_sheet,
            a.Cast: completing.cast,
            a.Act: completing.act,
            a.Define: completing.define,
            **dict.fromkeys(_WITH_USES, completing.uses),
        },
        actions={
            **rules.actions,
            a.Cast: using.cast,
            a.Act: using.act,
            a.Define: granting.define,
            **{kind: partial(responding.with_uses, rules.actions[kind]) for kind in _WITH_USES},
            a.Attack: partial(
                stat_blocks.attack, partial(responding.with_uses, rules.actions[a.Attack])
            ),
            a.Escape: partial(
                stat_blocks.escape, partial(standing.escape, rules.actions[a.Escape])
            ),
            a.Release: partial(stat_blocks.release, rules.actions[a.Release]),
        },
        commands={**rules.commands, "rest": replace(rest, do=partial(turns.rest, rest.do))},
        respond=responding.respond,
        outfit=(*rules.outfit, granting.outfit),
        armour=partial(standing.armour, rules.armour),
        afflict=partial(standing.afflict, rules.afflict),
        relieve=partial(standing.relieve, rules.relieve),
        effect_ended=standing.effect_ended,
        settle=(*rules.settle, turns.settle, suspending.settle),
        schedule=partial(turns.schedule, rules.schedule),
        fight_start=(*rules.fight_start, turns.fight_start),
        turn_start=(*rules.turn_start, turns.turn_start),
        turn_end=(*rules.turn_end, turns.turn_end),
        pay=partial(economy.pay, rules.pay),
        may_react=partial(economy.may_react, rules.may_react),
        aim=(*rules.aim, attacks.aim),
        commit=swapped(rules.commit, common.pay, economy.pay_for_attack),
        resolve=(attacks.declare, *resolve, attacks.follow_through),
        d20_edges=(*rules.d20_edges, d20_tests.edges),
        review_test=d20_tests.review,
        damage_stages=tuple(
            partial(wounds.defences, stage) if stage is rules.damage_stages[-1] else stage
            for stage in (wounds.evade, *rules.damage_stages)
        ),
        wound=partial(wounds.wound, rules.wound),
        change_state=partial(wounds.change_state, rules.change_state),
        heal=wounds.heal,
        speed=partial(motion.speed, rules.speed),
        move_cost=partial(motion.move_cost, rules.move_cost),
        provokes=partial(motion.provokes, rules.provokes),
        set_off=(*rules.set_off, motion.set_off),
        halts=motion.halts,
        moved=motion.moved,
    )
