"""The game master's screen: what is left of a fight once the secrets are out of it."""

from .bands import band, is_veiled
from .screen import Screen

__all__ = ["Screen", "band", "is_veiled"]
