"""`5e-house`: the fifth edition with every house rule switched on."""

from msgspec.structs import replace

from . import dnd5e
from .dnd5e.house import OPTIONS, RULINGS

RULES = replace(
    dnd5e.RULES,
    name="5e-house",
    title="Fifth edition with house rules",
    rulings=(*dnd5e.RULES.rulings, *RULINGS),
    chosen=tuple(OPTIONS),
)
