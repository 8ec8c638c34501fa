"""The commands that record an action, and the options that all rule systems share."""

from functools import cache
from typing import Any

import msgspec

from ..errors import Misuse
from ..model import actions as a
from . import kinds as k
from .option import Option, Verb, argument, flag

COMMON = (
    Option(
        "cost",
        k.choice("cost", "action", "bonus", "reaction", "attack", "free"),
        "What it costs in place of the usual: action, bonus, reaction, attack or free.",
    ),
    Option(
        "if", k.IF, "Only while REF is a hit, miss or crit, or a save failed or saved.",
        stored_as="only_if",
    ),
    flag("force", "Override a refusal by the rules. The audit lists it."),
    flag("reroll", "After an undo, roll new dice. The audit lists it."),
    Option("why", k.TEXT, "A reason, kept in the log."),
    flag("secret", "Keep the reason, or a note's text, from the players."),
    Option("label", k.LABEL, "A name to refer to this action by."),
)  # fmt: skip
D20 = (
    flag("adv", "Advantage on the actor's roll, or else the targets'."),
    flag("dis", "Disadvantage, likewise."),
    Option("bonus", k.DICE, "Added to that roll.", "repeats", short="b"),
    Option("adv-for", k.NAME, "Advantage for this creature.", "commas"),
    Option("dis-for", k.NAME, "Disadvantage for this creature.", "commas"),
)

_NAME = argument("NAME", k.NAME)
_ACTOR = argument("ACTOR", k.NAME)
_TARGET = argument("TARGET", k.NAME)
_TARGETS = argument("TARGETS", k.NAME, many=True)
_BY = Option("by", k.NAME, "Who does it.")
_SAVE = Option("save", k.KEYWORD, "The save that avoids it.")
_DC = Option("dc", k.INTEGER, "The total needed.")
_COVER = Option("cover", k.COVER, "none, half, three-quarters or total.", "commas")
SHEET = (
    Option("hp", k.HP, "Hit points: a number, current/maximum, or dice."),
    Option("ac", k.INTEGER, "Armour class."),
    flag("pc", "A player character."),
    Option("side", k.WORD, "Its side: by default party with --pc, else foes."),
    Option("weapon", k.WORD, "A weapon from the system's table.", "commas", "weapons"),
    Option("at", k.CELL, "Its cell; a big creature's lowest corner."),
    flag("secret", "Keep it from the players' view until it acts openly."),
    Option("at-zero", k.choice("state", "dead", "dying", "stable"), "What 0 HP makes it."),
)
_ATTACK = (
    Option("with", k.WORD, "The weapon; by default the one in hand.", stored_as="weapon"),
    flag("offhand", "Attack with the second weapon."),
    _COVER,
    Option("distance", k.AMOUNT, "How far away the target is: with no grid, or if it flies."),
    Option("extra", k.DAMAGE, "More damage on a hit.", "repeats", short="d"),
    Option("rule", k.choice("ruling", "hit", "miss", "crit"), "Declare a hit, miss or crit."),
)
_ABILITY = (
    Option("slot", k.number(1, 9), "The level of the slot; by default the lowest left."),
    Option("choose", k.KEYWORD, "A variant: a damage type, a breath, a form."),
    Option("center", k.CELL, "The middle of its area, or where it teleports to."),
    Option("toward", k.CELL, "A cell that its cone, line or cube points at."),
    Option("on", k.REF, "The action that a response answers; by default the latest."),
    Option("amount", k.COUNT, "How much of a pool, such as lay-on-hands."),
    Option("use", k.KEYWORD, "An ability to go with it, such as a metamagic.", "commas"),
    Option("dc", k.INTEGER, "In place of its DC."),
    Option("damage", k.DAMAGE, "In place of its damage."),
    *(option for option in _ATTACK if option.name in ("cover", "distance", "extra")),
)
_AIMED_AT = argument("TARGETS", k.NAME_AGAIN, many=True, optional=True)
_NEWCOMER = (
    *SHEET,
    Option("count", k.COUNT, "Add this many, numbered on from any of that name."),
    Option("first", k.COUNT, "With --count, the first number."),
    Option("init", k.INTEGER, "Its initiative, in place of a roll."),
    flag("roll-hp", "Roll the monster's hit dice."),
)
_EFFECT = (
    _BY,
    Option("rounds", k.COUNT, "Ends after this many rounds."),
    Option("until", k.UNTIL, "Ends at start:NAME or end:NAME of a turn, or this turn's end."),
    Option("uses", k.COUNT, "Ends once it has applied this often."),
    flag("concentration", "Ends when --by loses concentration."),
    Option("part-of", k.REF, "Ends with the effect of that action."),
    Option("attack-bonus", k.DICE, "Added to the bearer's attack rolls."),
    Option("damage-bonus", k.DAMAGE, "Added to the damage of the bearer's hits."),
    Option("save-bonus", k.DICE, "Added to the bearer's saves."),
    Option("ac-bonus", k.INTEGER, "Improves the bearer's armour class."),
    Option("each-turn", k.DAMAGE, "Damage as the bearer's turn starts."),
    Option("each-turn-heal", k.DICE, "Healing as the bearer's turn starts."),
    Option("resist", k.defence(), "Halves damage of these types, or all.", "commas"),
    Option(
        "immune", k.defence(participles=True), "Stops these damage types or conditions.", "commas"
    ),
    Option("vulnerable", k.defence(), "Doubles damage of these types, or all.", "commas"),
    Option("speed", k.SPEED, "A new speed, a change such as +10, half or double."),
    Option("adv-on", k.KEYWORD, "Advantage on attacks, attacks-against, dex-saves, ...", "commas"),
    Option("dis-on", k.KEYWORD, "Disadvantage on those.", "commas"),
    _SAVE,
    _DC,
    flag("save-ends", "The save is repeated as each of the bearer's turns ends."),
)

_VERBS = (
    Verb(
        "new", a.New, "Open a fight.", "new bridge --rules 5e --seed 7",
        (argument("NAME", k.WORD),),
        (
            Option("rules", k.WORD, "5e (the default), 5e-house, adnd1e, metric or lite."),
            Option("option", k.KEYWORD, "An option; `rules` lists them.", "commas", "options"),
            Option("seed", k.SEED, "Make the engine's dice repeatable."),
        ),
    ),
    Verb(
        "add", a.Add, "Bring a creature into the fight.",
        "add Mira --pc --hp 24 --ac 16 --str 16 --weapon longsword",
        (argument("NAME", k.NEW_NAME, optional=True),),
        (
            *_NEWCOMER,
            Option("monster", k.WORD, "Take the sheet from the bestiary."),
            flag("traits", "Apply the monster's traits, or a roster's classes and spells."),
        ),
        d20=True, system_options="sheet",
    ),
    Verb(
        "arm", a.Arm, "Give a creature a weapon or an attack.",
        'arm Orc axe --to-hit 5 --damage "1d12+3 slashing"',
        (_NAME, argument("WEAPON", k.WORD)),
        (
            Option("damage", k.DAMAGE_OR_NONE, "Its damage, or none."),
            Option("to-hit", k.INTEGER, "Makes it a stat-block attack, with final numbers."),
            Option("tags", k.KEYWORD, "Properties to add, such as finesse or silvered.", "commas"),
            Option("range", k.RANGE, "Its normal and long range."),
            Option("reach", k.COUNT, "Its reach."),
            Option("magic", k.INTEGER, "Its bonus to hit and damage."),
            Option("other-damage", k.DAMAGE, "Two-handed if versatile; in adnd1e, on the large."),
            flag("afresh", "Take nothing from the table's weapon of that name."),
        ),
    ),
    Verb(
        "wield", a.Wield, "Say what a creature's hands hold.", "wield Mira longsword",
        (_NAME, argument("MAIN", k.WORD, optional=True), argument("OFF", k.WORD, optional=True)),
    ),
    Verb(
        "set", a.Set, "Change a creature's sheet, hit points or state.", "set Orc --ac 14",
        (_NAME,),
        (
            *SHEET,
            Option(
                "state", k.choice("state", "up", "dying", "stable", "subdued", "dead"),
                "up, dying, stable, subdued or dead.",
            ),
            Option("temp-hp", k.AMOUNT, "Its temporary hit points."),
            Option("unset", k.KEYWORD, "Remove this option from the sheet.", "commas"),
        ),
        system_options="sheet",
    ),
    Verb("remove", a.Remove, "Take a creature out of the fight.", "remove Orc", (_NAME,)),
    Verb(
        "init", a.Init, "Set a creature's initiative, or roll it.", "init Mira 17",
        (_NAME, argument("TOTAL", k.INTEGER, optional=True)), d20=True,
    ),
    Verb(
        "start", a.Start, "Roll what initiative is missing and begin round 1.",
        "start --order Mira,Orc", (),
        (
            Option("order", k.NAME, "Fix the order, without dice.", "commas"),
            Option("surprised", k.NAME, "Who is surprised.", "commas"),
        ),
        d20=True,
    ),
    Verb("next", a.Next, "End the turn.", "next", d20=True),
    Verb("end", a.End, "End the fight and print its seal.", "end"),
    Verb(
        "attack", a.Attack, "Make an attack.", "attack Mira Orc --d20 14 --d8 6",
        (_ACTOR, argument("TARGET", k.NAME, optional=True)), _ATTACK, d20=True,
    ),
    Verb(
        "grapple", a.Grapple, "Seize a creature.", "grapple Mira Orc", (_ACTOR, _TARGET), d20=True
    ),
    Verb("escape", a.Escape, "Try to break a grapple.", "escape Mira", (_ACTOR,), d20=True),
    Verb(
        "release", a.Release, "Let go of a grappled creature.", "release Mira",
        (_ACTOR, argument("TARGET", k.NAME, optional=True)),
    ),
    Verb(
        "shove", a.Shove, "Knock a creature prone, or push it.", "shove Mira Orc --push",
        (_ACTOR, _TARGET), (flag("push", "Push it one cell away instead."),), d20=True,
    ),
    Verb(
        "move", a.Move, "Move, on a grid or without one.", "move Mira --distance 20 --leaving Orc",
        (_ACTOR,),
        (
            Option("to", k.CELL, "The cell to reach; repeat it for waypoints.", "repeats"),
            Option("distance", k.AMOUNT, "How far, without a grid."),
            Option("leaving", k.NAME, "Whose reach it leaves, without a grid.", "commas"),
            flag("forced", "The referee moves it: no cost and no reactions."),
            flag("teleport", "It teleports: no cost and no reactions."),
        ),
        d20=True,
    ),
    Verb(
        "react", a.React, "Take an offered reaction.", "react Orc",
        (argument("NAME", k.NAME, "actor"),),
        (Option("target", k.NAME, "The mount or its rider."), *_ATTACK), d20=True,
    ),
    Verb(
        "pass", a.Pass, "Decline an offered reaction; with no name, all of them.", "pass",
        (argument("NAME", k.NAME, optional=True),),
    ),
    Verb(
        "act", a.Act, "Take a simple action such as dodge, or use an ability.", "act Mira dodge",
        (_ACTOR, argument("WHAT", k.KEYWORD), _AIMED_AT),
        (Option("target", k.NAME, "Whom it is done to."), *_ABILITY), d20=True,
    ),
    Verb(
        "cast", a.Cast, "Cast a spell.", "cast Osk fireball goblins --slot 4",
        (_ACTOR, argument("SPELL", k.KEYWORD), _AIMED_AT), _ABILITY, d20=True,
    ),
    Verb(
        "define", a.Define, "Record a file's spells, features and monsters in the fight.",
        "define examples/homebrew.toml", (argument("FILE", k.FILE),),
    ),
    Verb(
        "damage", a.Damage, "Deal damage, rolled once for all targets.",
        'damage Orc "8d6 fire" --save dex --dc 15 --half',
        (_TARGETS, argument("DICE", k.DAMAGE)),
        (
            _BY,
            _SAVE,
            _DC,
            flag("half", "A successful save takes half."),
            _COVER,
        ),
        d20=True,
    ),
    Verb(
        "heal", a.Heal, "Restore hit points.", "heal Mira 1d8+3",
        (_TARGETS, argument("DICE", k.DICE)), (_BY, flag("temp", "Give temporary hit points.")),
    ),
    Verb(
        "effect", a.Effect, "Put a condition or a named effect on creatures.",
        "effect Mira bless --attack-bonus 1d4 --rounds 10",
        (_TARGETS, argument("NAME", k.NEW_NAME)), _EFFECT, d20=True,
    ),
    Verb(
        "clear", a.Clear, "End a condition or effect.", "clear Orc prone",
        (_TARGETS, argument("NAME", k.WORD)),
        (_BY, Option("from", k.REF, "Only the one from that action.", stored_as="source")),
    ),
    Verb(
        "save", a.Save, "Roll saving throws.", "save Orc wis --dc 13",
        (_TARGETS, argument("ABILITY", k.KEYWORD, optional=True)), (_BY, _DC, _COVER), d20=True,
    ),
    Verb(
        "check", a.Check, "Roll ability or skill checks.", "check Mira athletics --dc 15",
        (_TARGETS, argument("SKILL", k.KEYWORD)), (_BY, _DC), d20=True,
    ),
    Verb(
        "roll", a.Roll, "Roll dice for the record.", "roll 4d6kh3",
        (argument("DICE", k.DAMAGE),), (_BY,), d20=True,
    ),
    Verb(
        "note", a.Note, "Write a line in the log.", 'note "The bridge creaks"',
        (argument("TEXT", k.TEXT),), (_BY,),
    ),
)  # fmt: skip

_SPAWN = Verb(
    "spawn", a.Add, "Bring in a monster whose whole stat block works.", "spawn goblin --count 4",
    (argument("MONSTER", k.WORD),),
    (Option("name", k.NEW_NAME, "What to call it."), *_NEWCOMER),
    d20=True, system_options="sheet", preset={"traits": True},
)  # fmt: skip
VERBS = {verb.name: verb for verb in (*_VERBS, _SPAWN)}
SPECIAL = Verb(
    "special", a.Special, "", "",
    (argument("COMMAND", k.KEYWORD), argument("NAMES", k.NAME, many=True, optional=True)),
)  # fmt: skip
BY_TYPE = {verb.action: verb for verb in (*_VERBS, SPECIAL)}


def command_name(action: a.Action) -> str:
    return action.command if isinstance(action, a.Special) else BY_TYPE[type(action)].name


def options_of(verb: Verb) -> tuple[Option, ...]:
    """All that the command takes in every rule system, but for faces."""
    own = {option.name for option in verb.options}
    return (*verb.options, *(D20 if verb.d20 else ()), *(o for o in COMMON if o.name not in own))


@cache
def fields_of(kind: type[a.Action]) -> dict[str, Option]:
    verb = BY_TYPE[kind]
    return {option.field: option for option in (*verb.arguments, *options_of(verb))}


@cache
def flags_of(kind: type[a.Action]) -> dict[str, str]:
    """The field behind each `--option`."""
    return {f"--{option.name}": field for field, option in fields_of(kind).items()}


@cache
def dice_fields(kind: type[a.Action]) -> tuple[str, ...]:
    """The fields that may hold dice expressions."""
    dice = (k.DICE, k.DAMAGE, k.DAMAGE_OR_NONE, k.HP)
    return tuple(field for field, option in fields_of(kind).items() if option.kind in dice)


def given(action: a.Action) -> dict[str, Any]:
    """The fields that are not at their defaults."""
    try:
        fields: dict[str, Any] = msgspec.to_builtins(action)
    except (TypeError, ValueError) as error:
        raise Misuse(
            f"The action holds a value that cannot be stored: {error}.", TYPES_HINT
        ) from None
    del fields["type"]
    return fields


TYPES_HINT = "Give text, whole numbers, True or False, or tuples of those."
