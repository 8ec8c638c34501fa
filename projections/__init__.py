"""Read models over a fight's events.

None of them records anything in it, and only `audit`, `odds`, `simulate`, `sheet` and `offers`
run rules.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .analysis.odds import Odds, odds
    from .analysis.simulation.runs import Situation
    from .analysis.simulation.simulate import Comparison, Simulation, simulate, simulate_ruling
    from .auditing.audit import audit
    from .auditing.findings import Audit
    from .exports.formats import export
    from .exports.report.rendering import report
    from .narration.changes import Difference, difference
    from .narration.explanation import Explanation, explain
    from .narration.hp_history import HitPoints, hit_points
    from .narration.transcript import Frame, Line, replay, result, transcript
    from .reference import monsters, rule_systems
    from .repertoire.library import abilities, spells
    from .repertoire.offers import Offer, offers
    from .repertoire.sheets import Sheet, sheet
    from .tracking.status import Combatant, Status, conditions, initiative, status

# Each is imported when it is first used, so that one command does not pay for them all.
_HOMES = {
    "analysis.odds": ("Odds", "odds"),
    "analysis.simulation.runs": ("Situation",),
    "analysis.simulation.simulate": ("Comparison", "Simulation", "simulate", "simulate_ruling"),
    "auditing.audit": ("audit",),
    "auditing.findings": ("Audit",),
    "narration.changes": ("Difference", "difference"),
    "narration.explanation": ("Explanation", "explain"),
    "exports.formats": ("export",),
    "narration.hp_history": ("HitPoints", "hit_points"),
    "narration.transcript": ("Frame", "Line", "replay", "result", "transcript"),
    "exports.report.rendering": ("report",),
    "reference": ("monsters", "rule_systems"),
    "repertoire.library": ("abilities", "spells"),
    "repertoire.offers": ("Offer", "offers"),
    "repertoire.sheets": ("Sheet", "sheet"),
    "tracking.status": ("Combatant", "Status", "conditions", "initiative", "status"),
}

__all__ = [
    "Audit", "Combatant", "Comparison", "Difference", "Explanation", "Frame", "HitPoints", "Line",
    "Odds", "Offer", "Sheet", "Simulation", "Situation", "Status", "abilities", "audit",
    "conditions", "difference", "explain", "export", "hit_points", "initiative", "monsters", "odds",
    "offers", "replay", "report", "result", "rule_systems", "sheet", "simulate", "simulate_ruling",
    "spells", "status", "transcript",
]  # fmt: skip

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = found = getattr(import_module(f".{module}", __name__), name)
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
