"""Rolls from other tools: Foundry VTT messages, Roll20 chat archives and CSV files."""

from .counter import RollLog
from .recognise import read_rolls

__all__ = ["RollLog", "read_rolls"]
