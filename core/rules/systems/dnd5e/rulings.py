"""Choices made where the fifth edition is silent."""

RULINGS = (
    "Initiative ties go to the higher Dex, then to whoever was added first.",
    "A newcomer acts when its count next comes; after `start --order` it goes last.",
    "Until a newcomer has had a turn in its first round, `init` seats it by the new count alone.",
    "One `damage` reaches all its targets before anyone's lost concentration ends a spell.",
    "A long rest wakes the stable, ends effects of up to eight hours and leaves nobody prone.",
    "Those whom `start --order` leaves out follow in the order added.",
    "An order fixed by `start --order` stays fixed: `init` is refused, and nothing rolls it again.",
    "The slot of a dead or removed creature still passes, so that durations run out.",
    "A creature that dies as its turn starts loses that turn.",
    "A wider --crit-range is critical only if the total hits.",
    "Of two grants of temporary HP the higher stays.",
    "Damage at 0 HP is a failure even if temporary HP absorb it; only what gets past them can "
    "kill.",
    "A reach weapon does not extend a shove or a grapple.",
    "Climbing on a creature two sizes larger is the climber's better skill against its Acrobatics.",
    "`check NAME stay-mounted` is Athletics, and failure unseats.",
    "For durations and --each-turn, a controlled mount's turn is its rider's.",
    "A rider fills its mount's space, and one who saves against being knocked prone stays upright.",
    "For opportunity attacks, an enemy's reach is the longest of the weapons that it has ready.",
    "A mover that is tripped or slowed in the pause goes on as far as its movement then allows.",
    "Help on an ally aids its next attack or check; on an enemy, the next ally's attack on it.",
    "Donning and doffing take each turn's action by themselves; the AC changes when they finish.",
    "A defence such as slashing:nonmagical holds against attacks, not against `damage`.",
    "Checks that need sight or hearing, and a charmer's social checks, are left to the referee.",
    "Creatures may share or pass through a cell: the referee judges what is in the way.",
    "Ammunition, loading, heavy weapons, the lance's and net's special rules, and armour's "
    "Strength and Stealth figures are left to the referee.",
)
