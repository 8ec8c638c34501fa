"""Open a log, make or load a fight, and record actions in it."""

from .actions import (
    Act,
    Action,
    Add,
    Arm,
    Attack,
    Check,
    Clear,
    Damage,
    Effect,
    End,
    Escape,
    Grapple,
    Heal,
    Init,
    Move,
    Next,
    Note,
    Pass,
    React,
    Release,
    Remove,
    Roll,
    Save,
    Set,
    Shove,
    Special,
    Start,
    Wield,
)
from .errors import MissingDie, Refusal, StoreError
from .fight import Fight
from .log import Log, open_log
from .receipt import Conflict, Receipt
from .values import Event

__all__ = [
    "Act", "Action", "Add", "Arm", "Attack", "Check", "Clear", "Conflict", "Damage", "Effect",
    "End", "Escape", "Event", "Fight", "Grapple", "Heal", "Init", "Log", "MissingDie", "Move",
    "Next", "Note", "Pass", "React", "Receipt", "Refusal", "Release", "Remove", "Roll", "Save",
    "Set", "Shove", "Special", "Start", "StoreError", "Wield", "open_log",
]  # fmt: skip
