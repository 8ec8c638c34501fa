"""`5e-house`: the fifth edition with every house rule switched on."""

from msgspec.structs import replace

from .. import fifth
from ..fifth.house import OPTIONS, RULINGS

RULES = replace(
    fifth.RULES,
    name="5e-house",
    title="Fifth edition with house rules",
    rulings=(*fifth.RULES.rulings, *RULINGS),
    chosen=tuple(OPTIONS),
)
