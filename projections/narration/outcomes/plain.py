"""Sentences for the outcomes that read the same whatever stands around them."""

from ....core.model import outcomes as o
from ....core.text.phrasing import counted, listed


def on_SideRolled(event: o.SideRolled) -> str:
    return f"Initiative for {event.side}: {', then '.join(map(str, event.faces))}."


def on_TurnStarted(event: o.TurnStarted) -> str:
    return f"{event.who}'s turn{f' (routine {event.nth + 1})' if event.nth else ''}."


def on_Ended(event: o.Ended) -> str:
    return "The fight ends."


def on_Left(event: o.Left) -> str:
    return f"{event.who} leaves the fight."


def on_Revealed(event: o.Revealed) -> str:
    return f"{event.who} is revealed."


def on_TempHpSet(event: o.TempHpSet) -> str:
    if not event.total:
        return f"{event.who}'s temporary HP end."
    if event.total > event.offered:
        return f"{event.who} keeps {event.total} temporary HP rather than {event.offered}."
    return f"{event.who} has {event.total} temporary HP."


def on_DeathSavesSet(event: o.DeathSavesSet) -> str:
    if not event.successes and not event.failures:
        return ""
    successes = counted(event.successes, "success", "successes")
    return f"{event.who} has {successes} and {counted(event.failures, 'failure')}."


def on_Responded(event: o.Responded) -> str:
    return f"{event.who} answers {event.to} with {event.ability}."


def on_Defined(event: o.Defined) -> str:
    names = [*(x.name for x in event.abilities), *(x.name for x in event.monsters)]
    return f"The table defines {listed(names, most=20)}." if event.homebrew else ""


def on_Offered(event: o.Offered) -> str:
    window = event.window
    who = listed(offer.who for offer in window.offers)
    cause = {
        "move": f" as {window.subject} moves away",
        "shot": f" before {window.subject} shoots",
        "stand": f" as {window.subject} gets up",
        "escape": f" with an attack on {window.subject}",
        "fall": " to land standing",
    }
    return f"{who} may react{cause.get(window.kind, '')}."


def on_Answered(event: o.Answered) -> str:
    return f"{event.who} does not react." if event.how == "declined" else ""


SENTENCES = {
    function.__annotations__["event"]: function
    for name, function in [*globals().items()]
    if name.startswith("on_")
}
