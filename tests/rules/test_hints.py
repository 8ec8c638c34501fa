"""A refusal speaks of what was typed."""


def test_a_reaction_with_another_cost_is_not_told_to_add_reaction(duel):
    told = duel.refused("attack Orc Mira --reaction --cost free")
    assert "--reaction in place of --cost free" in told


def test_spawn_is_named_where_there_is_none(table):
    table("new cave --rules lite")
    assert "lite has no `spawn`" in table.refused("spawn goblin")
