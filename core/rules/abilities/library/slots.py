"""The tables of spell slots."""

# The caster level at which each slot of each level comes.
_SLOTS = (
    (1, 1, 2, 3), (3, 3, 4), (5, 5, 6), (7, 8, 9), (9, 10, 18), (11, 19), (13, 20), (15,), (17,),
)  # fmt: skip
_PACT_SLOTS = (1, 2, 11, 17)


def caster_slots(level: int) -> list[int]:
    """From 1st level to 9th."""
    return [sum(level >= least for least in row) for row in _SLOTS]


def pact_magic(level: int) -> tuple[int, int]:
    """The level and number of a warlock's slots."""
    return min((level + 1) // 2, 5), sum(level >= least for least in _PACT_SLOTS)
