"""The few named functions for what fits no other step. Each takes all its targets at once."""

from . import spells

ODD = {**spells.ODD}
