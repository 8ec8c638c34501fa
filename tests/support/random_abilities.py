"""Characters and monsters with abilities, and what they might declare, for random play."""

_FIGHTERS = (
    "--class paladin:6 --class fighter:3 --subclass champion --has great-weapon-fighting",
    "--class barbarian:5 --class rogue:7 --race half-orc",
    "--class monk:7 --class ranger:2 --race halfling",
)
_MONSTERS = (
    "troll", "adult-red-dragon", "young-white-dragon", "wolf", "ghoul", "zombie", "mage", "wight",
    "giant-constrictor-snake", "knight", "magma-mephit", "giant-toad", "giant-spider", "vampire",
)  # fmt: skip
_SPELLS = (
    "fireball {you},{third}", "fireball --center {near}", "burning-hands --toward {near}",
    "bless {me},Mira", "bane {you},{third}", "hold-person {you}", "hold-monster {you}",
    "haste Mira", "slow {you},{third}", "magic-missile {you},{third}", "scorching-ray {you}",
    "fire-bolt {you}", "guiding-bolt {you}", "healing-word Mira", "aid {me},Mira",
    "spirit-guardians", "spirit-guardians {you}", "spiritual-weapon {you}", "web {you}",
    "web --center {near}", "moonbeam --center {near}", "thunderwave {you},{third}",
    "sleep {you},{third}", "mirror-image", "sanctuary Mira", "death-ward Mira", "faerie-fire {you}",
    "polymorph {you} --choose wolf", "banishment {you}", "dispel-magic {you}",
    "misty-step --center {near}", "hideous-laughter {you}", "invisibility {me}",
)  # fmt: skip
_RESPONSES = (
    "cast Wren shield", "cast Wren shield --on {ref}", "cast Wren hellish-rebuke",
    "cast Wren counterspell", "cast Orc counterspell", "act Mira divine-smite",
    "act Mira uncanny-dodge", "act Mira stunning-strike", "act Mira deflect-missiles",
    "act Orc legendary-resistance", "act Orc parry", "act Orc tail Mira", "act Wolf tail Wren",
)  # fmt: skip
_LINES = {
    "Mira": (
        *["attack Mira {you}"] * 5,
        "attack Mira {you} --use divine-smite",
        "attack Mira {you} --use reckless-attack",
        "cast Mira hunters-mark {you}",
        "act Mira rage", "act Mira second-wind", "act Mira action-surge",
        "act Mira flurry-of-blows", "act Mira lay-on-hands Wren --amount 5", "escape Mira",
    ),
    "Wren": (
        *(f"cast Wren {spell}" for spell in _SPELLS),
        "act Wren spiritual-weapon {you}", "rest Wren --short", "escape Wren",
    ),
}  # fmt: skip
_MONSTER_LINES = (
    *["attack {me} {you}"] * 4,
    "act {me} breath {you},{third}", "act {me} breath --toward {near}",
    "act {me} frightful-presence {you},{third}", "cast {me} fireball {you}",
)  # fmt: skip


def cast(rng):
    scores = "--str 16 --dex 16 --int 16 --wis 14 --cha 14"
    return (
        f"add Mira --pc --hp 70 {scores} {rng.choice(_FIGHTERS)} --weapon shortsword",
        f"add Wren --pc --hp 60 {scores} --class wizard:9 --class cleric:2",
        *(f"spawn {rng.choice(_MONSTERS)} --name {name} --hp 90" for name in ("Orc", "Wolf")),
    )


def lines(me, rng):
    return _RESPONSES if rng.random() < 0.35 else _LINES.get(me, _MONSTER_LINES)
