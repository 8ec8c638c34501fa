"""Every attack and action of every monster of the SRD, through all that reads a fight."""

import pytest

from fightlog.core import Act, Add, Attack, Cast, Next, Start, Viewer, open_log
from fightlog.core.rules.abilities.library import checking, srd
from fightlog.core.rules.systems.dnd5e import bestiary
from fightlog.projections import audit, monsters, result, status, transcript

BLOCKS = [bestiary.with_traits(monster) for monster in bestiary.monsters().values()]
# The monster's maximum, which no other figure of these fights comes near.
SECRET_HP = 98765
FORMS = {"change-shape": "wolf", "create-specter": "specter"}


def declarations(block):
    """Each with a word that its sentence must have. Responses have tests of their own."""
    for weapon in block.weapons:
        yield weapon.name, Attack("Foe", "Pal", weapon=weapon.name, rule="hit", force=True)
    for ability in block.abilities:
        if ability.casting:
            spells = (srd.definition(f"spell:{name}") for name in ability.casting.spells)
            spell = next(s for s in spells if not s.answers and not s.form)
            yield spell.name, Cast("Foe", spell.name, ("Pal",), force=True)
        if ability.answers or not (ability.steps or ability.variants or ability.lasting):
            continue
        for choice in ability.variants or [ability.form and FORMS.get(ability.name, block.name)]:
            use = ability.variants.get(choice, ability)
            alone = use.range == 0 or (use.steps and all(s.who == "self" for s in use.steps))
            targets = () if alone and not ability.lasting else ("Pal",)
            act = Act("Foe", ability.name, targets=targets, choose=choice or None, force=True)
            yield ability.name, act


def test_every_definition_passes_the_checks_of_a_file():
    for ability in {repr(a): a for block in BLOCKS for a in block.abilities}.values():
        checking.check(ability)


def test_at_least_300_leave_nothing_to_the_referee_and_the_rest_say_what():
    listed = {monster["name"]: monster["applied"] for monster in monsters()}
    assert listed == {block.name: not block.unapplied for block in BLOCKS}
    assert sum(listed.values()) >= 300


def test_every_spell_on_a_list_can_be_cast():
    lists = [a.casting.spells for block in BLOCKS for a in block.abilities if a.casting]
    assert len(lists) == 36
    assert {spell for spells in lists for spell in spells} <= {*srd.names("spell")}


@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: block.name)
def test_it_is_recorded_told_screened_undone_amended_and_audited(block):
    with open_log(":memory:") as log:
        fight = log.new("arena", seed=7)
        fight.apply_all([
            Add("Foe", monster=block.name, traits=True, hp=SECRET_HP),
            Add("Pal", hp=5000, pc=True, sheet={"size": "small"}),
            Start(order=("Foe", "Pal")),
        ])  # fmt: skip
        before, actions = status(fight).combatants, [*declarations(block)]
        for word, action in actions:
            receipt = fight.apply(action)
            told, shown = (result(receipt, **who).text for who in ({}, {"viewer": Viewer()}))
            assert word in told
            assert word in shown
            assert str(SECRET_HP) not in shown
            fight.undo()
        assert status(fight).combatants == before

        # All at once, so that riders and effects meet each other and the turns that follow.
        lasting = [
            a for _, a in actions if getattr(a, "choose", None) not in (*FORMS.values(), block.name)
        ]
        fight.apply_all([*lasting, Next(), Next()])
        fight.amend(3, ac=2)
        assert str(SECRET_HP) not in " ".join(line.text for line in transcript(fight, players=True))
        assert audit(fight).ok
