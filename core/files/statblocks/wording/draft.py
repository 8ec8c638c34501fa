"""An ability while its sentences are being read, and the table of phrases that build it up."""

import re
from collections.abc import Callable, Collection
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from .text import slug

# A part of a definition, spelled as in a TOML file.
Table = dict[str, Any]


class Unread(Exception):
    """The words are not known, or make no sense where they stand."""


@dataclass
class Draft:
    name: str
    # The block's attacks.
    weapons: Collection[str] = ()
    fly: int = 0
    table: Table = field(default_factory=dict)
    steps: list[Table] = field(default_factory=list)
    # What sets its steps off, if they are not declared: a trigger, or starting a turn in an aura.
    trigger: Table | None = None
    aura: bool = False
    # The actions of the same block that it may use.
    borrows: list[str] = field(default_factory=list)
    # The spells that it casts: by name, or any `cantrip` or `spell`.
    casts: list[str] = field(default_factory=list)
    # The action whose use ends its effect.
    gives_away: str = ""
    # Other abilities that come with it, for `--use` to name.
    options: dict[str, Table] = field(default_factory=dict)
    # A kind of damage that the steps must know the amount of.
    measured: str = ""
    last_save: Table | None = None
    last_effect: Table | None = None
    # Where a sentence's steps go unless it says otherwise: under "Failure:", that branch.
    section: list[Table] | None = None

    # These hold for one sentence.
    branch: list[Table] | None = None
    when: list[str] = field(default_factory=list)
    # How many of those clauses some step depends on. An `if` that leads nowhere was misread.
    heeded: int = 0
    # Its words add to the last effect: "while poisoned in this way".
    during: bool = False
    open_effect: bool = False

    def add(self, do: str, **keys: Any) -> Table:
        step = {"do": do, **keys, "when": [*self.when, *keys.get("when", ())]}
        self.heeded = len(self.when)
        branch = self.section if self.branch is None else self.branch
        (self.steps if branch is None else branch).append(step)
        return step

    def listed(self, key: str) -> list[Any]:
        return self.table.setdefault(key, [])  # type: ignore[no-any-return]

    @property
    def save(self) -> Table:
        if self.last_save is None:
            raise Unread
        return self.last_save

    @property
    def effect(self) -> Table:
        if self.last_effect is None:
            raise Unread
        return self.last_effect

    def new_effect(self, **keys: Any) -> Table:
        """Two effects of one use cannot share a name."""
        if self.last_effect is not None and "name" not in keys:
            what = "-".join(keys.get("conditions", ["more"]))
            keys |= {"name": f"{what} by {self.name}", "quiet": "conditions" in keys}
        lists: Table = {key: [] for key in ("conditions", "modifiers", "triggers", "until")}
        self.last_effect, self.open_effect = self.add("effect", **{**lists, **keys}), True
        return self.last_effect

    def lasting(self) -> Table:
        """The effect that these words are part of."""
        return self.effect if self.during or self.open_effect else self.new_effect()

    def give(self, gives: str, **keys: Any) -> None:
        self.lasting()["modifiers"].append({"gives": gives, **keys})

    def own(self, gives: str, **keys: Any) -> None:
        """A modifier of the creature itself."""
        self.listed("modifiers").append({"gives": gives, **keys})

    def set_off_by(self, event: str, *when: str, **keys: Any) -> None:
        if self.trigger or self.steps:
            raise Unread
        self.trigger = {"on": [event], "when": list(when), **keys}

    def weapon(self, words: str) -> str:
        """The attack that they name, in the singular or the plural."""
        name = slug(words)
        for known in (name, f"{name}s", name.removesuffix("s")):
            if known in self.weapons:
                return known
        raise Unread


Phrase = Callable[..., None]
_PHRASES: list[tuple[re.Pattern[str], Phrase]] = []
_JOINT = re.compile(r"[,;]? ?(?:and )?(?:then )?")


def phrase(*patterns: str) -> Callable[[Phrase], Phrase]:
    """The function is called with the draft and the pattern's groups."""

    def register(function: Phrase) -> Phrase:
        _PHRASES.extend((re.compile(rf"(?:{p})(?![\w'-])"), function) for p in patterns)
        return function

    return register


def no_change(*patterns: str) -> None:
    """Words that say only what the rules do anyway, or what bears on no roll."""
    phrase(*patterns)(lambda draft, *groups: None)


def read_sentence(before: Draft, sentence: str) -> Draft:
    """The draft with all of the sentence in it, phrase by phrase, the longest first."""
    draft, at = deepcopy(before), 0
    draft.branch, draft.when, draft.during, draft.open_effect = None, [], False, False
    draft.heeded = 0
    while at < len(sentence):
        matches = ((pattern.match(sentence, at), function) for pattern, function in _PHRASES)
        fitting = [(found, function) for found, function in matches if found]
        if not fitting:
            raise Unread
        found, function = max(fitting, key=lambda pair: pair[0].end())
        function(draft, *found.groups(""))
        joint = _JOINT.match(sentence, found.end())
        assert joint
        at = joint.end()
    if len(draft.when) > draft.heeded:
        raise Unread
    return draft
