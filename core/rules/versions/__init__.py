"""Old fights keep their rules: each earlier version is kept as its differences from the next."""

from collections.abc import Callable
from importlib import import_module

from msgspec import Struct

from ..ruleset import Ruleset

# One number for all systems. Raise it when a change decides some recorded action differently.
VERSION = 2


class Overlay(Struct, frozen=True):
    """`restore` turns the next version's ruleset, with its options applied, into this one's."""

    restore: Callable[[Ruleset], Ruleset]
    # The options of `new` that came with the next version.
    later_options: tuple[str, ...] = ()


def _from_module(name: str) -> Callable[[Ruleset], Ruleset]:
    """That module's `restore`, which is loaded only once a fight needs it."""
    return lambda rules: import_module(f".{name}", __name__).restore(rules)


# By the version that each restores.
OVERLAYS: dict[int, Overlay] = {1: Overlay(_from_module("version_1"))}
