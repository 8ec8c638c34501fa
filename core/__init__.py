"""Open a log, make or load a fight, and record actions in it."""

from .app.fight import Fight
from .app.log import Log, open_log
from .app.receipt import Conflict, Enrolment, Receipt
from .dice.die import Die
from .errors import MissingDie, Refusal, SealMoved, StoreError
from .files.imported import Imported
from .model.actions import (
    Act,
    Action,
    Add,
    Arm,
    Attack,
    Cast,
    Check,
    Clear,
    Damage,
    Define,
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
from .model.outcomes import Attacked, Damaged, Healed, StateChanged, Tested
from .model.values import Event
from .model.viewer import Viewer

__all__ = [
    "Act", "Action", "Add", "Arm", "Attack", "Attacked", "Cast", "Check", "Clear", "Conflict",
    "Damage", "Damaged", "Define", "Die", "Effect", "End", "Enrolment", "Escape", "Event", "Fight",
    "Grapple", "Heal", "Healed", "Imported", "Init", "Log", "MissingDie", "Move", "Next", "Note",
    "Pass", "React", "Receipt", "Refusal", "Release", "Remove", "Roll", "Save", "SealMoved", "Set",
    "Shove", "Special", "Start", "StateChanged", "StoreError", "Tested", "Viewer", "Wield",
    "open_log",
]  # fmt: skip
