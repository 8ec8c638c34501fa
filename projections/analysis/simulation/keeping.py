"""Storing one run as a fight of its own: the real fight so far, then the run."""

from ....core.app.fight import Fight
from ....core.app.log import Log, open_log
from ....core.model import actions as a
from ...exports.formats import export
from .runs import Arena, Run, Setting, Tactics
from .simulate import party_of


def kept(
    fight: Fight,
    commits: int,
    place: int,
    setting: Setting,
    played: list[Run],
    which: str,
    tactics: Tactics | None,
) -> str:
    """The run's faces are entered, so it uses none of the fight's dice. Gives the new name."""
    ranked = sorted(range(len(played)), key=lambda nth: _fortune(setting, played[nth]))
    nth = ranked[{"worst": 0, "median": len(ranked) // 2, "best": -1}[which]]
    actions: list[a.Action] = [
        a.Note(f"Simulated from here on: the {which} of {len(played):,} runs.")
    ]
    Arena(setting).play(nth, tactics, actions)
    with open_log(":memory:") as scratch:
        copy = scratch._create("copy", [row.line for row in fight._rows()[:commits]], choose=False)
        assert copy
        _cut_short(copy, place)
        copy.apply_all([*actions, a.End()])
        whole = export(copy).encode()
    return Log(fight._journal._store)._import(whole, fight.name, f"{fight.name[:80]}-{which}").name


def _fortune(setting: Setting, run: Run) -> tuple[int, int, int]:
    """For the party: the result, then its dead, then its hit points against the others'."""
    state, party = setting.state, party_of(setting.state)
    ours = {name: state[name].side == party for name in run.tallies}
    return (
        0 if run.winner is None else 1 if run.winner == party else -1,
        -sum(tally.dead for name, tally in run.tallies.items() if ours[name]),
        sum(tally.hp if ours[name] else -tally.hp for name, tally in run.tallies.items()),
    )


def _cut_short(copy: Fight, place: int) -> None:
    """Dropped, not undone: an undo would also take back later rulings on earlier actions."""
    with copy._reading() as timeline:
        later = [entry.number for entry in timeline.entries[place:]]
    for number in reversed(later):
        copy.drop(number, why="the simulation starts earlier")
