"""Old fights keep their rules: each earlier version is kept as its differences from the next."""

from collections.abc import Callable

from msgspec import Struct

from ..ruleset import Ruleset

# One number for all systems. Raise it when a change decides some recorded action differently.
VERSION = 1


class Overlay(Struct, frozen=True):
    """`restore` turns the next version's ruleset, with its options applied, into this one's."""

    restore: Callable[[Ruleset], Ruleset]
    # The options of `new` that came with the next version.
    later_options: tuple[str, ...] = ()


# By the version that each restores.
OVERLAYS: dict[int, Overlay] = {}
