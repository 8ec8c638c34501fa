"""Every spell of the SRD, at every slot and with every choice, through all that reads a fight."""

import pytest

from fightlog.core import Act, Add, Attack, Cast, Next, Start, Viewer, open_log
from fightlog.core.rules.abilities.library import checking, srd
from fightlog.projections import audit, result, status, transcript

SPELLS = srd.every("spell")
# The foe's maximum, which no other figure of these fights comes near.
SECRET_HP = 9876
FIRST = """
    cure-wounds healing-word fly hunters-mark bless hold-person spiritual-weapon fire-bolt stoneskin
    sacred-flame invisibility dispel-magic mage-armor shield thunderwave lesser-restoration revivify
    sanctuary haste eldritch-blast greater-restoration magic-missile faerie-fire guiding-bolt
    spare-the-dying shield-of-faith bane slow hideous-laughter misty-step scorching-ray
    enlarge-reduce sleep fireball burning-hands blindness-deafness beacon-of-hope command
    vicious-mockery call-lightning death-ward inflict-wounds protection-from-evil-and-good polymorph
    blight counterspell spirit-guardians lightning-bolt heat-metal protection-from-poison blur
    shocking-grasp mirror-image chill-touch flaming-sphere shatter ray-of-frost hellish-rebuke
    moonbeam entangle web aid banishment heroism
"""
TRIGGERS = {
    "shield": Attack("Pal", "Mage", faces={"d20": (12,)}),
    "hellish-rebuke": Attack("Pal", "Mage", faces={"d20": (12,)}),
    "counterspell": Cast("Pal", "fire-bolt", ("Mage",)),
}


def arena(log, spell):
    """A foe casts, so that there is something to keep from the players."""
    fight, caster = log.new("arena", seed=5), {"slots": ("2",) * 9, "level": 20}
    fight.apply_all([
        Add("Mage", hp=SECRET_HP, weapons=("club",), sheet={**caster, "spell-dc": 19}),
        Add("Pal", hp=140, pc=True, weapons=("mace",), sheet={**caster, "level": 9}),
        Start(order=("Pal", "Mage") if spell.answers else ("Mage", "Pal")),
    ])  # fmt: skip
    if spell.answers:
        fight.apply(TRIGGERS[spell.name])
    return fight


def casting(spell, slot, choice=None):
    use = spell.variants.get(choice, spell)
    alone = spell.answers or (
        use.range == 0 and not (use.area or (spell.lasting and spell.lasting.aura))
    )
    return Cast("Mage", spell.name, () if alone else ("Pal",), slot=slot or None, choose=choice)


def test_there_are_319_and_each_passes_the_checks_of_a_file():
    assert len(SPELLS) == 319
    for spell in SPELLS:
        checking.check(spell)


def test_at_least_170_are_applied_and_the_commonest_among_them(table):
    applied = {spell["name"] for spell in table.json("spells")["spells"] if spell["applied"]}
    assert len(applied) >= 170
    assert set(FIRST.split()) <= applied
    assert all(spell.left for spell in SPELLS if spell.name not in applied)


@pytest.mark.parametrize("spell", SPELLS, ids=lambda spell: spell.name)
def test_it_is_recorded_told_screened_undone_amended_and_audited(spell):
    slots = range(spell.level, 10) if spell.level else [0]
    others = [(spell.level, choice) for choice in (*spell.choices, *spell.variants)[1:]]
    with open_log(":memory:") as log:
        fight = arena(log, spell)
        before = status(fight).combatants
        for slot, choice in [*((slot, None) for slot in slots), *others]:
            receipt = fight.apply(casting(spell, slot, choice))
            told, shown = (result(receipt, **who).text for who in ({}, {"viewer": Viewer()}))
            assert spell.name in told
            assert all(part in told for part in spell.left)
            assert spell.name in shown
            assert ("slot" in told, "slot" in shown) == (bool(slot), False)
            assert str(SECRET_HP) not in shown
            assert list(status(fight)["Mage"].slots) == [2 - (n == slot) for n in range(1, 10)]
            fight.undo()
        assert status(fight).combatants == before

        cast = fight.apply(casting(spell, slots[0]))
        fight.apply_all([Next(), Next()])
        if spell.lasting and spell.lasting.again:
            fight.apply(Act("Mage", spell.name, targets=("Pal",), force=True))
        fight.amend(cast.action, **({"slot": 9} if spell.level else {"dc": 1}))
        assert status(fight)["Mage"].slots[8] == 2 - bool(spell.level)
        assert str(SECRET_HP) not in " ".join(line.text for line in transcript(fight, players=True))
        assert audit(fight).ok
