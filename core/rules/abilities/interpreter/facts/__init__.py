"""What a clause can ask: about a creature, or about the roll or damage under way."""

from .creatures import OF_A_CREATURE
from .fact import Fact, apart
from .moments import OF_THE_MOMENT

__all__ = ["OF_A_CREATURE", "OF_THE_MOMENT", "Fact", "apart"]
