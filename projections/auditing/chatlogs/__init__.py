"""Rolls from other tools: Foundry VTT, Roll20, Fantasy Grounds, Avrae and spreadsheets."""

from .counter import RollLog
from .recognise import read_folder, read_rolls

__all__ = ["RollLog", "read_folder", "read_rolls"]
