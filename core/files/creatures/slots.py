"""How many spell slots a character's classes give it."""

from .figures import Calling

# For each spell level, the caster levels at which it gains one more slot.
_GAINED = ("1 1 2 3", "3 3 4", "5 5 6", "7 8 9", "9 10 18", "11 19", "13 20", "15", "17")


def slots_at(caster_level: int) -> list[int]:
    return [sum(caster_level >= int(least) for least in row.split()) for row in _GAINED]


def shared_slots(classes: list[Calling]) -> list[int]:
    """A lone class rounds its share up, once it casts at all."""
    casters = [c for c in classes if c.divisor > 0 and not c.pact]
    casters = [c for c in casters if c.rounds_up or c.level >= c.divisor]
    alone = len(casters) == 1
    return slots_at(
        sum(
            -(-c.level // c.divisor) if alone or c.rounds_up else c.level // c.divisor
            for c in casters
        )
    )


def pact_slots(classes: list[Calling]) -> tuple[int, int]:
    """Their level and number."""
    level = sum(calling.level for calling in classes if calling.pact)
    return min((level + 1) // 2, 5), sum(level >= least for least in (1, 2, 11, 17))


def with_left(most: list[int], left: list[int]) -> list[tuple[int, int]]:
    """Up to the highest level that has any."""
    pairs = [(max(min(n, m), 0), max(m, 0)) for n, m in zip(left, most, strict=True)]
    while pairs and not pairs[-1][1]:
        pairs.pop()
    return pairs
