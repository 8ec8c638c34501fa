"""Read models over a fight's events. None of them records anything, and only `audit` runs rules."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .auditing.audit import audit
    from .auditing.findings import Audit
    from .changes import Difference, difference
    from .explanation import Explanation, explain
    from .exporting import export
    from .hp_history import HitPoints, hit_points
    from .narrative import Frame, Line, replay, result, transcript
    from .page import report
    from .reference import monsters, rule_systems
    from .standing import Combatant, Status, conditions, initiative, status

# Each is imported when it is first used, so that one command does not pay for them all.
_HOMES = {
    "auditing.audit": ("audit",),
    "auditing.findings": ("Audit",),
    "changes": ("Difference", "difference"),
    "explanation": ("Explanation", "explain"),
    "exporting": ("export",),
    "hp_history": ("HitPoints", "hit_points"),
    "narrative": ("Frame", "Line", "replay", "result", "transcript"),
    "page": ("report",),
    "reference": ("monsters", "rule_systems"),
    "standing": ("Combatant", "Status", "conditions", "initiative", "status"),
}

__all__ = [
    "Audit", "Combatant", "Difference", "Explanation", "Frame", "HitPoints", "Line", "Status",
    "audit", "conditions", "difference", "explain", "export", "hit_points", "initiative",
    "monsters", "replay", "report", "result", "rule_systems", "status", "transcript",
]  # fmt: skip

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = found = getattr(import_module(f".{module}", __name__), name)
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
