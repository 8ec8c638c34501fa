"""`--if`: an action that applies only while an earlier one has a certain result."""

from collections.abc import Callable

from msgspec.structs import replace

from ....errors import Refusal
from ....model import actions as a
from ....model.outcomes import Attacked, Contested, Outcome, Tested
from ....schema.verbs import command_name
from ...context import Idle, NothingToDo, RuleContext

_SCHEDULE = (a.New, a.Start, a.Next, a.End)
_ATTACKS = {"miss": "missed", "hit": "hit", "crit": "was a critical hit"}


def linked(ctx: RuleContext, carry_out: Callable[[RuleContext], None]) -> None:
    number, wanted = condition(ctx.action)
    if number not in ctx.past:
        if ctx.replaying and not ctx.amended:
            raise Idle(f"action {number} no longer comes before it")
        raise Refusal(
            f"It depends on action {number}, which does not come before it.",
            f"Put it --after {number}, or leave out --if.",
        )
    if not narrow(ctx):
        raise Idle(_what_happened(ctx, number, wanted))
    try:
        carry_out(ctx)
    except NothingToDo as nothing:
        reason = nothing.reason.removesuffix(".")
        named = any(reason.startswith(name) for name in ctx.state.creatures)
        raise Idle(reason if named else reason[0].lower() + reason[1:]) from None


def condition(action: a.Action) -> tuple[int, str]:
    """The action that it depends on, and the result that it wants."""
    if isinstance(action, _SCHEDULE):
        raise Refusal(f"{command_name(action)} cannot depend on a result.", "Leave out --if.")
    number, _, wanted = str(action.only_if).partition(":")
    return int(number), wanted


def narrow(ctx: RuleContext) -> bool:
    """Leave the action those of its targets that `--if` holds for. Says whether it applies."""
    action = ctx.action
    number, wanted = condition(action)
    results = _results(ctx.past.outcomes(number))
    # Where no target rolled, the result is another's: a caster gains from a victim's failure.
    each = wanted in ("failed", "saved") and any(who in results for who in a.targets(action))

    def holds(who: str | None) -> bool:
        if each:
            return wanted in results.get(who, ())
        return any(wanted in found for found in results.values())

    if not isinstance(action, a.Targeted):
        return holds(next(iter(a.targets(action)), None))
    if left := tuple(filter(holds, action.targets)):
        ctx.action = replace(action, targets=left)
    return bool(left)


def _results(outcomes: list[Outcome]) -> dict[str | None, tuple[str, ...]]:
    """Each creature's first save or check, and under None how the attack or contest went."""
    results: dict[str | None, tuple[str, ...]] = {}
    for outcome in outcomes:
        if isinstance(outcome, Attacked):
            verdict = outcome.verdict
            results.setdefault(None, ("crit", "hit") if verdict == "crit" else (verdict,))
        elif isinstance(outcome, Contested):
            results.setdefault(None, ("hit",) if outcome.won else ("miss",))
            results[outcome.target] = ("failed",) if outcome.won else ("saved",)
        elif isinstance(outcome, Tested) and outcome.passed is not None:
            results.setdefault(outcome.who, ("saved",) if outcome.passed else ("failed",))
    return results


def _what_happened(ctx: RuleContext, number: int, wanted: str) -> str:
    """The result that came in place of the one wanted."""
    of_save, where = wanted in ("failed", "saved"), f"in action {number}"
    for outcome in ctx.past.outcomes(number):
        if isinstance(outcome, Contested):
            return f"the {outcome.kind} {'succeeded' if outcome.won else 'failed'} {where}"
        if isinstance(outcome, Attacked) and not of_save:
            if (outcome.verdict, wanted) == ("hit", "crit"):
                return f"the hit was not critical {where}"
            return f"the attack {_ATTACKS[outcome.verdict]} {where}"
        if isinstance(outcome, Tested) and outcome.passed is not None and of_save:
            test = "check" if outcome.kind == "check" else "save"
            return f"the {test} {'succeeded' if wanted == 'failed' else 'failed'} {where}"
    return f"no {'save was rolled against a DC' if of_save else 'attack was rolled'} {where}"
