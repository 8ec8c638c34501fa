"""Bringing a declared action into its one stored form: full names, numbers for references."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from .. import limits
from ..dice.faces import PURPOSES
from ..errors import Misuse, Refusal
from ..model import actions as a
from ..model.definitions import Ability, StatBlock
from ..model.state import State
from ..rules.ruleset import Ruleset
from ..schema import kinds
from ..schema.option import Option
from ..schema.verbs import BY_TYPE, TYPES_HINT, command_name, fields_of, given
from ..text.matching import find_keyword, find_name, match_name, suggestion
from ..text.phrasing import clipped
from .groups import group

A = TypeVar("A", bound=a.Action)
Faces = dict[str, tuple[int, ...]]
# The fields that no option gives.
_DEFINITIONS: dict[str, Any] = {
    "abilities": tuple[Ability, ...],
    "definition": Ability,
    "form": StatBlock,
    "monsters": tuple[StatBlock, ...],
}


class Resolver(msgspec.Struct, eq=False, gc=False):
    """Resolves against one moment of a fight. `number_of` looks up a reference to an action."""

    rules: Ruleset
    state: State
    number_of: Callable[[int | str], int]

    def action(self, action: A) -> A:
        """The action as it is stored, which is without its faces."""
        verb = BY_TYPE.get(type(action))
        if verb is None:
            raise Misuse(f"{clipped(action)} is not an action.", "Give one such as Attack(...).")
        options, creatures = fields_of(type(action)), self.state.creatures
        changes: dict[str, Any] = {}
        for field, value in given(action).items():
            if option := options.get(field):
                full_name = option.kind is kinds.NAME and type(value) is str and value in creatures
                if field == "targets" and isinstance(action, a.Cast | a.Act):
                    changes[field] = self._aimed_at(action, option)
                elif not full_name or option.many:
                    changes[field] = self.value(option, value)
            elif field == "faces":
                changes[field] = {}
            elif field == verb.system_options:
                changes[field] = self.details(command_name(action), value)
            elif field == "block":
                block = _checked(value, StatBlock)
                changes[field] = replace(block, sheet=self.details("add", block.sheet))
            elif field in _DEFINITIONS:
                changes[field] = _checked(value, _DEFINITIONS[field])
            else:
                raise Refusal(f"{verb.name} takes no {field}.", f"See `{verb.name} --help`.")
        if changes:
            action = replace(action, **changes)
        complete = self.rules.completions.get(type(action))
        if complete:
            action = complete(self.rules, action, self.state)
        if isinstance(action, a.Add) and action.name and action.count and not action.first:
            if (first := self.rules.basics.first_number(self.state, action.name)) > 1:
                return replace(action, first=first)
        return action

    def _aimed_at(self, action: a.Cast | a.Act, option: Option) -> Any:
        """A word that is nobody's name may be meant for --choose."""
        words = option.clean(action.targets)
        try:
            return self.value(option, words)
        except Refusal as refusal:
            if len(words) > 1 or action.choose or not self._has_choices(action):
                raise
            hint = f"If that is not a target, write --choose '{clipped(words[0])}'. {refusal.hint}"
            raise Refusal(refusal.reason, hint) from None

    def _has_choices(self, action: a.Cast | a.Act) -> bool:
        done = self.action(replace(action, targets=()))
        if isinstance(done, a.Cast):
            ability = done.definition or self.state.library.get(f"spell:{done.spell}")
        else:
            ability = self.state[done.actor].kit.abilities.get(done.what)
        return bool(ability and (ability.form or ability.choices or ability.variants))

    def details(self, command: str, values: Any) -> dict[str, Any]:
        if not isinstance(values, dict):
            raise Misuse("The system's own options are not a dict.", 'Write {"str": 16}.')
        options = [(self.rules.detail(command, str(key)), value) for key, value in values.items()]
        return {
            option.name: self.value(option, _as_meant(option, value)) for option, value in options
        }

    def value(self, option: Option, value: Any) -> Any:
        refers = option.kind.refers
        value = option.clean(value)
        if not refers:
            return value
        if refers == "name" and not option.many:
            return self.name(value)
        if option.kind is kinds.NAME_AGAIN:
            return tuple(name for word in value for name in self.names([word]))
        if refers == "name":
            return self.names(value)
        if refers == "ref":
            return self.number_of(value)
        if refers == "until":
            edge, _, name = value.partition(":")
            return f"{edge}:{self.name(name)}" if name else edge
        ref, _, result = value.rpartition(":")
        return f"{self.number_of(ref)}:{result}"

    def names(self, words: Iterable[str]) -> tuple[str, ...]:
        """The creatures that these names and groups stand for. Groups may overlap."""
        found: list[str] = []
        named: set[str] = set()
        for word in words:
            if members := self.group(word):
                found += members
            elif (name := self.name(word)) in named:
                raise Refusal(f"{name} is named twice.", "Name each creature once.")
            else:
                named.add(name)
                found.append(name)
        return tuple(dict.fromkeys(found))

    def group(self, word: str) -> tuple[str, ...] | None:
        return group(self.state, word)

    def name(self, name: str, also: Collection[str] = ()) -> str:
        known = [*self.state.creatures, *also] if also else self.state.creatures
        if find_name(name, known) is None and (left := find_name(name, self.state.gone)):
            raise Refusal(f"{left} has left the fight.", f"Undo that, or add {left} again.")
        return match_name(name, known, "creature", "Add it first, with `add NAME --hp N`.")

    def faces(self, faces: Mapping[Any, Any], action: a.Action) -> Faces:
        """Under keys that are `dN`, or `WHO:PURPOSE:dN` with either part empty."""
        if not isinstance(faces, Mapping):
            raise Misuse("The faces are not a dict.", 'Write {"d20": (14, 3)}.')
        resolved: Faces = {}
        for key, values in faces.items():
            qualifiers, _, die = str(key).rpartition(":")
            sides = kinds.die_size(f"d{key}" if type(key) is int else die)
            checked = kinds.face_list(sides, values)
            who, purpose = self._roller(qualifiers, action)
            key = f"d{sides}"
            key = f"{who}:{purpose}:{key}" if who or purpose else key
            resolved[key] = resolved.get(key, ()) + checked
        if sum(map(len, resolved.values())) > limits.ACTION_DICE:
            raise limits.past_limit(limits.ACTION_DICE, "faces in an action", "Enter fewer.")
        return resolved

    def _roller(self, qualifiers: str, action: a.Action) -> tuple[str, str]:
        if not qualifiers:
            return "", ""
        creatures = self.state.creatures.values()
        others = [*a.newcomers(action), *(c.side for c in creatures), "referee"]
        effects = (name for c in creatures for name in (*sorted(c.conditions), *c.kit.abilities))
        purposes = [*PURPOSES, *self.rules.purposes, *effects]
        if exact := find_name(qualifiers, [*self.state.creatures, *others]):
            return exact, ""
        who, colon, purpose = qualifiers.rpartition(":")
        known = find_keyword(purpose, purposes) if purpose else ""
        if not colon and known is None:
            return self.name(qualifiers, dict.fromkeys(others)), ""
        if known is None:
            raise Refusal(f"No die is rolled for '{purpose}'.", suggestion(purpose, purposes))
        return who and self.name(who, dict.fromkeys(others)), known


def _checked(value: Any, kind: Any) -> Any:
    try:
        return msgspec.convert(value, kind, str_keys=True)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Misuse(f"The stat block or definition is malformed: {error}.", TYPES_HINT) from None


def _as_meant(option: Option, value: Any) -> Any:
    """Another system's option of this name may repeat, and was read so. Here the last counts."""
    typed = type(value) is tuple and value and type(value[-1]) is str
    return value[-1] if typed and not option.many and option.kind is not kinds.CELL else value
