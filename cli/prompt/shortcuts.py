"""At the prompt an ability's name is enough: `fireball kobolds`, `rage`, `shield`."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from ... import projections
from ...core.app.session import Session
from ...core.errors import Refusal
from ...core.language.catalogue import COMMANDS, names
from ...core.language.shorthand import command_place, in_full, names_its_actor
from ...core.language.tokens import split
from ...core.model.state import Creature, State
from ...core.model.viewer import THE_REFEREE, Viewer
from ...core.rules import ruleset
from ...core.text.matching import find_keyword, find_name, keyword_key, match_name
from ...core.text.phrasing import listed
from ...projections.view import View

# Fewer letters than this are more likely a slip than the start of a name.
_SHORTEST = 3


class _Way(Struct, frozen=True):
    """One thing that a word may mean: `verb who words...`, then what was typed, then `after`."""

    name: str
    verb: str
    who: str
    words: tuple[str, ...] = ()
    after: tuple[str, ...] = ()


def spelled_out(words: list[str], session: Session, viewer: Viewer = THE_REFEREE) -> list[str]:
    """The whole command that a line stands for, as far as the viewer may know."""
    place = command_place(words)
    first = words[place].lower() if place < len(words) else "expect"
    if first in ("cast", "act") or not (first in COMMANDS or first == "expect" or first in names()):
        words = [*words[:place], *_with_ability(words[place:], session, viewer)]

    def state() -> State:
        return View(session.fight, viewer=viewer).state

    return in_full([*_with_cells(words, state)], state)


def _with_cells(words: list[str], state: Callable[[], State]) -> Iterator[str]:
    """`--center Orc` is the cell where the orc stands, or the middle one of a giant's."""
    for option, word in zip(["", *words], words, strict=False):
        if option in ("--center", "--toward") and word[:1].isalpha():
            creatures = state().creatures
            who = creatures[match_name(word, creatures, "creature", "A cell is written like 3,4.")]
            if who.at is None:
                raise Refusal(f"{who.name} is not on the grid.", "Name the targets instead.")
            word = ",".join(str(corner + (who.span - 1) // 2) for corner in who.at)
        yield word


def _with_ability(words: list[str], session: Session, viewer: Viewer) -> list[str]:
    try:
        state = View(session.fight, viewer=viewer).state
    except Refusal:
        return words
    verb = words[0].lower() if words[0].lower() in ("cast", "act") else ""
    rest = words[bool(verb) :]
    if not rest or (verb and names_its_actor(rest, state)):
        return words
    # `Dragon tail Mira` names who does it.
    who = find_name(rest[0], state.creatures) if len(rest) > 1 else None
    word, *rest = rest[bool(who) :]
    simple = verb != "cast" and find_keyword(
        word, ruleset(state.opened.rules, state.opened.options).acts
    )
    tiers = [
        [way for way in tier if verb in ("", way.verb)]
        for tier in _tiers(session, state, who, word, rest, viewer, only_offered=bool(simple))
    ]
    for is_meant in (_is_exactly, _is_part_of)[: 1 if simple else 2]:
        for tier in tiers:
            if found := [way for way in tier if is_meant(word, way.name)]:
                way, rest = _the_one(word, found, rest)
                after = way.after
                for option in {"--on", "--choose"}.intersection(rest, after):
                    after = after[: after.index(option)] + after[after.index(option) + 2 :]
                # The word as typed may hold the choice: `reduce` for enlarge-reduce.
                named = (word,) if word.lower() in _choices(state, way) else way.words
                # The space keeps a name that starts with a dash from reading as an option.
                return [way.verb, f" {way.who}", *named, *rest, *after]
    return ["act", f" {who}", word, *rest] if who and simple else words


def _choices(state: State, way: _Way) -> list[str]:
    """The halves of the name of a spell that is really two."""
    from ...projections.repertoire.spellbook import spell_named

    spell = spell_named(state, way.name) if way.verb == "cast" else None
    return way.name.split("-") if spell and spell.choices else []


def _is_exactly(word: str, name: str) -> bool:
    return keyword_key(word.replace("'", "")) == keyword_key(name)


def _is_part_of(word: str, name: str) -> bool:
    key = keyword_key(word)
    return len(key) >= _SHORTEST and (keyword_key(name).startswith(key) or f"-{key}" in name)


def _the_one(word: str, found: list[_Way], rest: list[str]) -> tuple[_Way, list[str]]:
    """Where several could, the next word may say who: `counterspell Osk`."""
    if len(meanings := dict.fromkeys(way.name for way in found)) > 1:
        raise Refusal(f"'{word}' could be {listed(meanings, 'or')}.", "Type more of the name.")
    users = dict.fromkeys(way.who for way in found)
    named = find_name(rest[0], users) if rest and "--on" in found[0].after else None
    if named:
        return next(way for way in found if way.who == named), rest[1:]
    if len(users) > 1:
        way = found[0]
        raise Refusal(
            f"{listed(users, 'or')} could do that.", f"Say who: `{way.verb} {way.who} {way.name}`."
        )
    return found[0], rest


def _tiers(
    session: Session,
    state: State,
    who: str | None,
    word: str,
    rest: Sequence[str],
    viewer: Viewer,
    only_offered: bool,
) -> Iterator[list[_Way]]:
    """Responses on offer; what the actor has; legendary actions; then what anyone has."""
    mine = [
        c
        for c in state.creatures.values()
        if c.state != "dead" and who in (None, c.name)
        if viewer.referee or (c.pc and viewer.character in (None, c.name))
    ]
    if any(c.kit.abilities or c.kit.pools for c in mine):
        on = rest[rest.index("--on") + 1] if "--on" in rest[:-1] else None
        offers = projections.offers(session.fight, on, this_turn=on is None, viewer=viewer)
        for number in dict.fromkeys(offer.on for offer in offers):
            yield [
                _Way(x.ability, verb, x.who, (x.ability,), tuple(options))
                for x in offers
                for verb, _, _, *options in [split(x.command)]
                if x.on == number and who in (None, x.who)
            ]
    if only_offered:
        return
    actors = [c for c in mine if who or c.name == state.acting or not state.round]
    yield [way for c in actors for way in _own(state, c, word)]
    others = [(c, x) for c in mine if c not in actors for x in c.kit.abilities.values()]
    yield [_Way(x.name, "act", c.name, (x.name,)) for c, x in others if x.cost == "legendary"]
    yield [way for c in mine if c not in actors for way in _own(state, c, word)]


def _own(state: State, creature: Creature, word: str) -> Iterator[_Way]:
    """What lingers is gone on with, not cast again. In its own turn, `tail` is an attack."""
    who, in_turn = creature.name, creature.name == state.acting
    if in_turn:
        yield from (_Way(name, "attack", who, (), ("--with", name)) for name in creature.weapons)
        yield _Way("multiattack", "attack", who, (), ("--all",))
    if not (creature.kit.abilities or creature.kit.pools or creature.monster):
        return
    from ...core.rules.abilities.library import srd
    from ...core.rules.abilities.library.known import acts_of
    from ...projections.repertoire.spellbook import knows_any_spell, spells_for

    acts, own = acts_of(creature), creature.kit.abilities
    for name in acts:
        if not (in_turn and name in own and own[name].cost == "legendary"):
            yield _Way(name, "act", who, (name,))
    spells = spells_for(state, creature)
    if knows_any_spell(creature):
        spells += (name for name in srd.names("spell") if _is_exactly(word, name))
    for name in dict.fromkeys(spells):
        yield _Way(name, "cast", who, (name,))
