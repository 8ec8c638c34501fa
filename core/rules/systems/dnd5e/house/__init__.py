"""House rules for the fifth edition. Each is an option that replaces named parts of `5e`."""

from ....ruleset import TableOption
from . import gear, hits, two_weapons, wrestling

OPTIONS = {
    "crit-ones": TableOption("On a critical hit, a 1 counts as the highest face.", hits.crit_ones),
    "injuries": TableOption("`attack --confirm` turns a critical into an injury.", hits.injuries),
    "cover-hits": TableOption("A shot stopped by cover hits the cover.", hits.cover_hits),
    "shield-sizes": TableOption("Small, medium and big shields, and bashing.", gear.shield_sizes),
    "lethal": TableOption("A lethal weapon's dice explode if both d20s hit.", hits.lethal),
    "cleave": TableOption("A cleaving weapon carries on into a second foe.", hits.cleave),
    "strong-two-weapons": TableOption("The strong may pair a larger weapon.", two_weapons.strong),
    "wrestling": TableOption("Richer grapples, which cost attacks to keep.", wrestling.wrestling),
    "standing-provokes": TableOption("Standing up provokes.", wrestling.standing_provokes),
    "saddles": TableOption("The saddle helps or hinders staying mounted.", gear.saddles),
    "armored-sleep": TableOption("Sleeping in armour restores less.", gear.armored_sleep),
}

RULINGS = (
    "injuries: the referee decides what an injury does.",
    "injuries: the second roll keeps the first one's modifiers, advantage and disadvantage.",
    "cover-hits: --behind with no --cover gives half cover.",
    "shield-sizes: a bash adds Str; a big shield bashes for 1d6 and spares other saves.",
    "lethal: a 1 raised by crit-ones adds no die, and added dice are neither doubled nor raised.",
    "cleave: the first target must be hit, and critical dice do not carry over.",
    "strong-two-weapons: the feature dual-weapon-expert lifts the need for light weapons.",
    "wrestling: a hold takes its attack as the turn starts; an immediate `release` returns it.",
    "wrestling: an unarmed strike counts as a natural weapon.",
    "standing-provokes: they strike while it is still prone; with no grid, --leaving names them.",
    "standing-provokes: one that has disengaged stands up safely.",
    "saddles: the saddle counts for the Dex save too.",
    "armored-sleep: a long rest restores all MP.",
)
