"""What a page's buttons offer: the fight's vocabulary, and what a creature can do now."""

from typing import Any

from msgspec import Struct

from ...core.app.session import Session
from ...core.model import actions as a
from ...core.model.state import Creature
from ...core.model.viewer import Viewer
from ...core.rules import ruleset
from ...core.rules.ruleset import Ruleset
from ...projections.narration.phrases import typed_damage
from ...projections.view import View


class Move(Struct, frozen=True, omit_defaults=True):
    """A button. Its line is `words`, then up to `targets` names, then `options`."""

    name: str
    group: str
    words: tuple[str, ...]
    note: str = ""
    targets: int = 0
    options: tuple[str, ...] = ()
    # The option that names the target, where that is no argument.
    target_option: str = ""
    # What the button says beside its name, and the dice that it may roll.
    brief: str = ""
    dice: str = ""
    # Its targets are more likely friends.
    helps: bool = False


def controls(session: Session, view: View, viewer: Viewer) -> dict[str, Any]:
    state = view.state
    rules = ruleset(state.opened.rules, state.opened.options)
    actor = state.acting if viewer.referee else viewer.character
    offers = state.windows[-1].offers if state.windows else ()
    return {
        "referee": viewer.referee,
        "character": viewer.character,
        "system": {
            "conditions": sorted(rules.conditions), "unit": rules.unit, "cell": rules.cell,
            "lacks": list(rules.lacks), "sheet": [option.name for option in rules.sheet],
        },
        "panel": panel(session, view, viewer, actor) if actor else None,
        "offers": [offer for offer in offers if viewer.referee or offer.who == viewer.character],
    }  # fmt: skip


def panel(session: Session, view: View, viewer: Viewer, name: str) -> dict[str, Any]:
    state = view.state
    rules, creature = ruleset(state.opened.rules, state.opened.options), state[name]
    return {
        "name": name,
        "sheet": creature.sheet.values,
        "moves": [*_attacks(creature), *_simple(creature, rules)],
    }


def _attacks(creature: Creature) -> list[Move]:
    notes = {name: typed_damage(weapon) for name, weapon in creature.weapons.items()}
    return [
        Move(
            name,
            "Attacks",
            ("attack", creature.name),
            note,
            1,
            (f"--with={name}",),
            brief=note,
            dice=note,
        )
        for name, note in (notes or {"unarmed": ""}).items()
    ]


def _simple(creature: Creature, rules: Ruleset) -> list[Move]:
    name, held = creature.name, "grappled" in creature.conditions
    holds = {"grapple": a.Grapple, "shove": a.Shove, **({"escape": a.Escape} if held else {})}
    return [
        Move("move", "Other", ("move", name)),
        *(
            Move(
                what,
                "Other",
                ("act", name, what),
                act.help,
                int(act.needs_target),
                (),
                "target",
                helps=what != "slay",
            )
            for what, act in rules.acts.items()
        ),
        *(
            Move(verb, "Other", (verb, name), "", int(verb != "escape"))
            for verb, kind in holds.items()
            if kind in rules.actions
        ),
    ]
