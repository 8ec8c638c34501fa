"""How often fair dice give a result, or one further out."""

import math
from functools import lru_cache

# Past so many dice, a sum is judged by the normal curve, whose tails are a little heavier.
MOST_EXACT = 200


def chi_square_tail(chi2: float, freedom: int) -> float:
    """The chance of this chi-square or more. With whole degrees of freedom it is a finite sum."""
    if chi2 <= 0:
        return 1.0
    x, odd = chi2 / 2, freedom % 2
    powers = (k + odd / 2 for k in range(freedom // 2))
    terms = (math.exp(a * math.log(x) - x - math.lgamma(a + 1)) for a in powers)
    return min(1.0, odd * math.erfc(math.sqrt(x)) + math.fsum(terms))


@lru_cache(maxsize=4096)
def sum_tail(count: int, sides: int, total: int) -> float:
    """The chance that so many dice come to this total, or to one further out on its side."""
    low = min(total, count * (sides + 1) - total)
    if count > MOST_EXACT:
        spread = math.sqrt(count * (sides * sides - 1) / 6)
        return math.erfc((count * (sides + 1) / 2 - low - 0.5) / spread) / 2
    # By inclusion and exclusion over the k dice that would need more than their sides.
    ways = sum(
        (-1 if k % 2 else 1) * math.comb(count, k) * math.comb(low - k * sides, count)
        for k in range((low - count) // sides + 1)
    )
    return ways / int(sides**count)


@lru_cache(maxsize=4096)
def face_tail(count: int, sides: int, times: int) -> float:
    """The chance that one face comes up so many times, or a number further out on its side."""
    log_hit, log_miss = -math.log(sides), math.log1p(-1 / sides)
    chance = 0.0
    for k in range(times, count + 1) if times * sides >= count else range(times, -1, -1):
        ways = math.lgamma(count + 1) - math.lgamma(k + 1) - math.lgamma(count - k + 1)
        chance += (term := math.exp(ways + k * log_hit + (count - k) * log_miss))
        if term <= chance * 1e-17:
            break
    return min(chance, 1.0)


def run_bound(count: int, sides: int, run: int) -> float:
    """At least the chance that one face comes up so many times in a row."""
    return min(1.0, (count - run + 1) * math.pow(sides, -run))
