"""What a page's buttons offer: the fight's vocabulary, and what can be done now."""

from typing import Any

from ... import projections
from ...core.app.fight import Fight
from ...core.model.state import State
from ...core.model.viewer import Viewer
from ...core.rules import ruleset
from ...core.schema.verbs import BY_TYPE
from ...projections.view import View
from .permissions import may_use

_WITH_OPTIONS = ("attack", "react", "move", "grapple", "escape", "shove")


def vocabulary(fight: Fight, viewer: Viewer) -> dict[str, Any]:
    """`options` has, by command, those of the rule system's own that the viewer may give."""
    opened = View(fight).state.opened
    rules = ruleset(opened.rules, opened.options)
    return {
        "conditions": sorted(rules.conditions), "unit": rules.unit, "cell": rules.cell,
        "lacks": list(rules.lacks), "sheet": [option.name for option in rules.sheet],
        "verbs": [BY_TYPE[kind].name for kind in rules.actions],
        "options": {
            verb: [
                {"name": option.name, "help": option.help, "flag": option.is_flag}
                for option in rules.details_of(verb)
                if may_use(verb, f"--{option.name}", viewer)
            ]
            for verb in _WITH_OPTIONS
        },
    }  # fmt: skip


def controls(fight: Fight, viewer: Viewer) -> dict[str, Any]:
    """The referee has the acting creature's sheet, and beside it any legendary actions."""
    if not (viewer.referee or viewer.character):
        return {"sheet": None, "legendary": [], "reactions": [], "responses": []}
    state = View(fight, viewer=viewer).state
    actor = state.acting if viewer.referee else viewer.character
    reactions = state.windows[-1].offers if state.windows else ()
    return {
        "sheet": actor and projections.sheet(fight, actor, viewer=viewer),
        "legendary": _legendary(fight, state) if viewer.referee else [],
        "reactions": [one for one in reactions if viewer.character in (None, one.who)],
        "responses": projections.offers(fight, viewer=viewer, this_turn=True),
    }


def _legendary(fight: Fight, state: State) -> list[dict[str, Any]]:
    found = []
    for name, creature in state.creatures.items():
        if "legendary" in creature.kit.pools and name != state.acting:
            own = projections.sheet(fight, name).actions
            if ready := [one for one in own if one.cost == "legendary" and one.ready]:
                found.append({"name": name, "actions": ready})
    return found
