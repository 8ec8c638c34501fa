"""The one list of commands. Those that declare an action are described in `schema.verbs`."""

from typing import Literal

from msgspec import Struct

from .. import limits
from ..errors import Misuse
from ..schema import kinds
from ..schema.kinds import Kind
from ..schema.option import Option, Verb, argument, flag
from ..schema.verbs import VERBS
from ..text.matching import suggestion
from ..text.phrasing import clipped
from .vocabulary import system_verbs


class Signature(Struct, frozen=True):
    """A command that declares no action. `home` is the module in which a front end shows it.

    It `does` one thing: it records in a fight, reads, manages the log, or runs further commands.
    """

    name: str
    does: Literal["records", "reads", "manages", "runs"]
    home: str
    help: str
    example: str
    arguments: tuple[Option, ...] = ()
    options: tuple[Option, ...] = ()


FILE = kinds.FILE
_NAME, _REF, _N = Kind("NAME", str), Kind("REF", str), Kind("N", kinds.whole)
JSON = flag("json", "Print JSON.")
HELP = Option("help", kinds.FLAG, "List the options.", short="h")
DRY_RUN = flag("dry-run", "Show what would change, and record nothing.")
REACTION = flag("reaction", "Short for --cost reaction.")
PLACING = (
    Option("before", kinds.REF, "Put it into the past, before that action."),
    Option("after", kinds.REF, "Put it into the past, after that action."),
    DRY_RUN,
)
ONLY = Option("only", kinds.WORD, "Of the file's creatures, just these.", "commas")
BULK = (
    Option("roster", FILE, "Add a file's creatures: a roster, a character or stat blocks."),
    ONLY,
    Option("from", kinds.WORD, "Carry the party over from that fight."),
)
ALL = flag("all", "Make all its remaining attacks, until the target drops.")
TO = Option("to", kinds.NAME, "Pass every turn up to that creature's.")
# Of every command that records.
TERMS = (
    Option("user", _NAME, "Who gives the command, kept under the seal."),
    Option("key", Kind("KEY", str), "Sent again with this key, the command records nothing more."),
    Option("if-seal", Kind("HASH", str), "Refuse if this is no longer the fight's seal."),
)
SECRET = flag("secret", "Keep the reason from the players.")
_REASON = (
    Option("why", kinds.TEXT, "A reason, kept in the log."),
    SECRET,
    Option("secret-why", kinds.TEXT, "The same as --why TEXT --secret."),
)
_ACTION, _FILE = (argument("REF", _REF),), (argument("FILE", FILE),)
_STEPS = Option("steps", _N, "How many actions or amendments.")
_PLAYERS = flag("players", "Show only what the players may know.")
_RUNS = Option(
    "runs", kinds.number(1, limits.RUNS), "How many fights to simulate; 1,000 by default."
)
_JOBS = Option(
    "jobs", kinds.number(1, limits.JOBS), "How many processes; one for each core by default."
)

AMEND = Signature(
    "amend", "records", "",
    "Change a past action, keep its dice, and see what follows.\n\nIt takes the options of that "
    "action; those named replace the old ones, and each flag has a --no- form. Faces correct its "
    "dice. A creature's name as REF means its `add`.",
    'amend 7 --cover half --why "behind the cart"', _ACTION,
    (
        flag("add", "Add bonuses, damage and faces to those that it has."),
        Option("as", kinds.TEXT, "Replace the whole declaration."),
        Option("unset", kinds.WORD, "Remove this option.", "commas"),
        *_REASON, *PLACING,
        flag("simulate", "With --dry-run: each side's chance to win, before and after."),
        _RUNS, _JOBS,
    ),
)  # fmt: skip
ODDS = Signature(
    "odds", "reads", "commands.analysis",
    "Give the exact chances of a past action, or of one not yet taken.\n\nIt takes a REF, or any "
    "action with its options. It records nothing, and uses none of the fight's dice.",
    "odds attack Mira Orc --adv", (argument("REF|ACTION", _REF, optional=True),), (_PLAYERS,),
)  # fmt: skip
_LISTED: dict[str, tuple[str | Signature, ...]] = {
    "Set up a fight": (
        "new", "add", "spawn", "define", "arm", "wield", "set", "remove", "init", "start",
    ),
    "Play": (
        Signature("play", "runs", "prompt.play",
                  "Play at a prompt, with completion and the tracker in view.", "play"),
        Signature("serve", "runs", "web.serving",
                  "Serve the referee's screen, the players' phones and an API for bots.",
                  "serve --lan", (),
                  (Option("port", _N, "8020 by default; 0 takes any that is free."),
                   flag("lan", "Let phones on this network join, over plain HTTP."))),
        "attack", "cast", "move", "act", "grapple", "escape", "release", "shove", "react", "pass",
        "next", "end",
    ),
    "Referee": ("damage", "heal", "effect", "clear", "save", "check", "roll", "note"),
    "Settle a ruling": (
        Signature("undo", "records", "", "Take back the last action or amendment.",
                  "undo --steps 2", (),
                  (_STEPS, Option("to", _REF, "Leave this action as the latest."), *_REASON,
                   DRY_RUN)),
        Signature("redo", "records", "", "Bring back what was undone.", "redo", (),
                  (_STEPS, *_REASON, DRY_RUN)),
        AMEND,
        Signature("drop", "records", "", "Strike actions out, and see what follows.", "drop 9,12",
                  _ACTION, (*_REASON, DRY_RUN)),
        Signature("accept", "records", "",
                  "Close a conflict or a contest, and leave things as they are.",
                  "accept 9", _ACTION, (*_REASON, DRY_RUN)),
        Signature("contest", "records", "", "Object to an action, for the referee to answer.",
                  'contest 7 "I was behind the cart"', (*_ACTION, argument("TEXT", kinds.TEXT))),
    ),
    "Look": (
        Signature("status", "reads", "commands.reading",
                  "Show the order, hit points, conditions, reactions and conflicts.",
                  "status --map", (),
                  (Option("at", _REF, "As it stood just after that action."),
                   flag("map", "Draw the grid too."),
                   flag("watch", "Follow the log, for a second screen."), _PLAYERS)),
        Signature("sheet", "reads", "commands.sheets",
                  "Show all that a creature can do now: costs, slots, uses, and why not.",
                  "sheet Osk", (argument("NAME", _NAME),),
                  (flag("full", "Describe every spell, even in a long list."), _PLAYERS)),
        Signature("log", "reads", "commands.reading", "Tell the fight in sentences.",
                  "log --round 2 --who Mira", (),
                  (Option("all", kinds.FLAG, "Add undone and superseded versions.",
                          stored_as="everything"),
                   Option("round", _N, "Only that round."),
                   Option("who", _NAME, "Only what involves that creature."),
                   flag("times", "Say when each action was recorded, and by whom."), _PLAYERS)),
        Signature("explain", "reads", "commands.reading",
                  "Show every die, modifier and rule behind one result, and its revisions.",
                  "explain 7", _ACTION, (_PLAYERS,)),
        ODDS,
        Signature("simulate", "reads", "commands.simulating",
                  "Play the fight on to its end many times, and say who wins.",
                  "simulate --runs 500", (),
                  (_RUNS, Option("at", _REF, "From just after that action."),
                   Option("seed", _N, "Another seed gives other runs."), _JOBS,
                   Option("rounds", _N, "Undecided after so many rounds; 50 by default."),
                   Option("keep", kinds.choice("run", "median", "worst", "best"),
                          "Store the median, worst or best run as a new fight."))),
        Signature("replay", "reads", "commands.reading",
                  "Rebuild the fight from its events, action by action.", "replay --step", (),
                  (flag("step", "Show the status and wait for Enter after each action."),
                   _PLAYERS)),
        Signature("audit", "reads", "commands.auditing",
                  "Check the record, list the rulings and test the dice.\n\nFILE is an export, "
                  "a Foundry world or chat export, a Roll20 archive, Fantasy Grounds' "
                  "chatlog.html, Avrae's rolls or a CSV.",
                  "audit --seal 9f2c41d07a3b", (argument("FILE", FILE, optional=True),),
                  (Option("all", kinds.FLAG, "Every fight in the log.", stored_as="whole_log"),
                   Option("seal", Kind("HASH", str),
                          "Check that a seal shared earlier is in the chain."),
                   Option("die", Kind("dN", str), "The die of a file that holds only faces."),
                   Option("column", _NAME, "The heading of a spreadsheet's faces."),
                   flag("full", "List everything, even past one screen."), _PLAYERS)),
        Signature("report", "reads", "commands.auditing",
                  "Write one page that steps through the fight, for any browser.",
                  "report -o fight.html", (),
                  (Option("output", FILE, "The page to write.", short="o", required=True),
                   _PLAYERS)),
        Signature("rules", "reads", "commands.reference",
                  "List the rule systems, or one system's actions, sheet, options and rulings.",
                  "rules adnd1e", (argument("SYSTEM", _NAME, optional=True),)),
        Signature("spells", "reads", "commands.reference",
                  "Search the spells by name, school, class or level, and show one.",
                  "spells wizard 3", (argument("WORDS", _NAME, optional=True),)),
        Signature("abilities", "reads", "commands.reference",
                  "Search the features, traits and items by name, class or race, and show one.",
                  "abilities rogue", (argument("WORDS", _NAME, optional=True),)),
        Signature("monsters", "reads", "commands.reference",
                  "Search the SRD 5.1 bestiary by name or type, and show a monster.",
                  "monsters goblin", (argument("WORDS", _NAME, optional=True),)),
    ),
    "Scripts and files": (
        Signature("run", "runs", "commands.scripts",
                  "Run a script of commands, one a line; - is standard input.",
                  "run examples/bridge.fight", _FILE,
                  (Option("quiet", kinds.FLAG, "Print no results.", short="q"),)),
        Signature("fights", "reads", "commands.files", "List the fights in the log.", "fights"),
        Signature("use", "manages", "", "Make a fight the current one.", "use bridge",
                  (argument("NAME", _NAME),)),
        Signature("export", "reads", "commands.files",
                  "Write the fight out. Only jsonl keeps everything.", "export -o bridge.jsonl", (),
                  (Option("format", Kind("jsonl|script|csv|markdown", str),
                          "jsonl by default, or markdown for --players."),
                   Option("output", FILE, "Write to this file.", short="o"), _PLAYERS)),
        Signature("import", "manages", "",
                  "Bring in a fight from a jsonl export, whole or not at all.",
                  "import bridge.jsonl", _FILE,
                  (Option("name", _NAME, "Its name here; --fight does the same."),)),
        Signature("backup", "manages", "",
                  "Copy the whole log to one new file, even while others write.",
                  "backup thursday.db", _FILE),
    ),
}  # fmt: skip

COMMANDS: dict[str, Verb | Signature] = {**VERBS} | {
    item.name: item for items in _LISTED.values() for item in items if isinstance(item, Signature)
}


def steering(verb: Verb) -> tuple[Option, ...]:
    """The verb's own options that are no part of its action."""
    return {"add": BULK, "define": (ONLY,), "next": (TO,), "attack": (ALL,)}.get(verb.name, ())


def general(form: Verb | Signature) -> tuple[Option, ...]:
    """The options that it has because of the kind of command that it is."""
    records = isinstance(form, Verb) or form.does == "records"
    return (*(PLACING if isinstance(form, Verb) else ()), *(TERMS if records else ()), JSON)


def sections() -> dict[str, list[str]]:
    """The names by task, but for those of one rule system. A verb not placed above is play."""
    found = {
        task: [item if isinstance(item, str) else item.name for item in items]
        for task, items in _LISTED.items()
    }
    found["Play"] += [verb for verb in VERBS if not any(verb in some for some in found.values())]
    return found


def names() -> list[str]:
    return [*(name for some in sections().values() for name in some), *system_verbs()]


def find_command(name: str) -> Verb | Signature:
    name = name.lower()
    if found := COMMANDS.get(name) or system_verbs().get(name):
        return found
    hint = suggestion(name, names(), "`--help` lists the commands.")
    if name in ("dash", "dodge", "disengage", "hide", "stand", "parry", "mount", "dismount"):
        hint = f"It is a simple action: `act NAME {name}`."
    raise Misuse(f"There is no command '{clipped(name)}'.", hint)
