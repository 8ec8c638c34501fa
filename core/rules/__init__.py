"""The rule systems. Each is a package that exports a `RULES` value and is named here."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module

from msgspec.structs import replace

from ..errors import Refusal
from ..text.matching import find_keyword, match_keyword, suggestion
from .ruleset import Ruleset
from .versions import OVERLAYS, VERSION

SYSTEMS = {
    "5e": "dnd5e",
    "5e-house": "dnd5e_house",
    "adnd1e": "adnd1e",
    "metric": "metric",
    "lite": "lite",
}


def system(name: str) -> Ruleset:
    """A system with only the options that it always has."""
    package = SYSTEMS[match_keyword(name, SYSTEMS, "rule system")]
    rules: Ruleset = import_module(f".systems.{package}", __name__).RULES
    return rules


def all_systems() -> Iterator[Ruleset]:
    """Each system in turn, loaded only when it is reached."""
    return map(system, SYSTEMS)


@cache
def ruleset(name: str, options: tuple[str, ...] = (), version: int = VERSION) -> Ruleset:
    """A version of a system with its options applied, always in the order that it lists them."""
    if not 1 <= version <= VERSION:
        raise Refusal(
            f"This fight is under version {version} of the rules, which is not known here.",
            "Upgrade fightlog to play on; it can still be read.",
        )
    overlays = [OVERLAYS[old] for old in range(VERSION - 1, version - 1, -1)]
    later = {option for overlay in overlays for option in overlay.later_options}
    rules = system(name)
    rules = replace(rules, options={k: v for k, v in rules.options.items() if k not in later})
    wanted = set(rules.chosen)
    for option in options:
        known = find_keyword(option, rules.options)
        if known is None:
            raise Refusal(
                f"{rules.name} has no option '{option}'.", suggestion(option, rules.options)
            )
        wanted.add(known)
    chosen = tuple(option for option in rules.options if option in wanted)
    for option in chosen:
        if apply := rules.options[option].apply:
            rules = apply(rules)
    for overlay in overlays:
        rules = overlay.restore(rules)
    return replace(rules, chosen=chosen, version=version)


def with_every_option(rules: Ruleset) -> Ruleset:
    """For listing all that a system can understand."""
    return ruleset(rules.name, tuple(rules.options))


@cache
def with_abilities(name: str, options: tuple[str, ...], version: int) -> Ruleset:
    """For a fight that has any. One that has none pays nothing for them."""
    from .abilities.enabling import enabled

    return enabled(ruleset(name, options, version))
