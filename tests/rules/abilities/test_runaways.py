"""Abilities that set themselves off."""

from pathlib import Path


def test_triggers_that_multiply_are_cut_short_and_that_is_said(table):
    steps = '{ do = "spend" }, ' * 20 + '{ do = "heal", dice = 1 }, ' * 6
    Path("echo.toml").write_text(
        '[feature.echo]\nsteps = [{ do = "heal", dice = 1 }]\n'
        f'triggers = [{{ on = ["is-healed"], steps = [{steps}] }}]'
    )
    table.run("new a\ndefine echo.toml\nadd Mira --hp 9 --has echo")
    assert "Past 20,000 steps in one action" in " ".join(table("act Mira echo").split())
