"""Choices made where the fifth edition is silent."""

RULINGS = (
    "Initiative ties go to the higher Dex, then to whoever was added first.",
    "A newcomer acts when its count next comes; after `start --order` it goes last.",
    "Those whom `start --order` leaves out follow in the order added.",
    "An order fixed by `start --order` stays fixed: `init` is refused, and nothing rolls it again.",
    "The slot of a dead or removed creature still passes, so that durations run out.",
    "A creature that dies as its turn starts loses that turn.",
    "A wider --crit-range is critical only if the total hits.",
    "Of two grants of temporary HP the higher stays.",
    "Damage that temporary HP absorb in full is no death save failure.",
    "A reach weapon does not extend a shove or a grapple.",
    "Climbing on a creature two sizes larger is the climber's better skill against its Acrobatics.",
    "`check NAME stay-mounted` is Athletics, and failure unseats.",
    "A rider fills its mount's space, and one who saves against being knocked prone stays upright.",
    "One move offers each enemy at most one opportunity attack, at the reach of its melee weapon.",
    "Help on an ally aids its next attack or check; on an enemy, the next ally's attack on it.",
    "Donning and doffing take each turn's action by themselves; the AC changes when they finish.",
    "A defence such as slashing:nonmagical holds against attacks, not against `damage`.",
    "Checks that need sight or hearing, and a charmer's social checks, are left to the referee.",
    "Creatures may share or pass through a cell: the referee judges what is in the way.",
    "Ammunition, loading, heavy weapons, the lance's and net's special rules, and armour's "
    "Strength and Stealth figures are left to the referee.",
)
