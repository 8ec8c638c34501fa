"""What happened, in words that read well aloud."""

from collections.abc import Callable
from typing import Any

from ...core.history.entry import AutoPass, Entry
from ...core.language.printer import declaration, option_words, quoted
from ...core.model import actions as a
from ...core.model import outcomes as o
from ...core.model.state import State
from ...core.model.values import Weapon
from ...core.rules import ruleset
from ...core.text.phrasing import listed
from .outcomes.layout import Sentence
from .outcomes.narrator import OutcomeNarrator
from .phrases import typed_damage


def sentence(entry: Entry, state: State, totals: bool = True) -> str:
    """`state` is the one that it left. Without `totals`, nobody's hit points are quoted."""
    return " ".join(_rows(entry, state, totals))


def _rows(entry: Entry, state: State, totals: bool) -> list[str]:
    if conflict := entry.void:
        return [f"Conflict: `{declaration(entry.action)}` has no effect: {conflict.reason}."]
    if entry.idle:
        return [f"Idle: `{declaration(entry.action)}`, as {entry.idle}."]
    narrator = OutcomeNarrator(entry.outcomes, state, totals, entry.action, entry.turn.round)
    opening = _OPENINGS.get(type(entry.action))
    if opening and (text := opening(entry.action, narrator)):
        narrator.said.append(Sentence(text))
    return [row for row in narrator.rows() if row] or ["Nothing changes."]


def _auto_pass_sentence(auto_pass: AutoPass, state: State, totals: bool = True) -> str:
    opening = "The turn passes." if auto_pass.kind == "turn" else ""
    narrator = OutcomeNarrator(auto_pass.outcomes, state, totals, a.Next(), state.round)
    return f"{opening} {narrator.tell()}".strip()


def whole_rows(entry: Entry, settled: State, after: State, totals: bool = True) -> list[str]:
    """With whatever followed it by itself."""
    rows = _rows(entry, settled, totals)
    passes = [_auto_pass_sentence(auto_pass, after, totals) for auto_pass in entry.auto_passes]
    return [*rows, *filter(None, passes)] if len(rows) > 1 else [" ".join((*rows, *passes))]


def _new(action: a.New, narrator: OutcomeNarrator) -> str:
    opened = next(iter(narrator.of_kind(o.Opened)), narrator.state.opened)
    options = f" with {listed(action.options)}" if action.options else ""
    seed = f", seed {opened.seed}" if opened.seed is not None else ""
    return f"The fight {action.name} opens under {opened.rules}{options}{seed}."


def _add(action: a.Add, narrator: OutcomeNarrator) -> str:
    joined = narrator.of_kind(o.Profiled)
    if not joined:
        return ""
    figures = []
    if points := narrator.of_kind(o.HpSet):
        hp = {p.who: str(p.hp) if p.hp == p.max_hp else f"{p.hp}/{p.max_hp}" for p in points}
        figures.append(
            f"{listed(hp.values() if len(set(hp.values())) > 1 else set(hp.values()))} HP"
        )
    if armour := narrator.of_kind(o.ArmourSet):
        figures.append(f"AC {armour[0].total}")
    figures += dict.fromkeys(armed.weapon.name for armed in narrator.of_kind(o.Armed))
    names, verb = listed(p.who for p in joined), "joins" if len(joined) == 1 else "join"
    text = f"{names} {verb} the {joined[0].side}{', in secret' if joined[0].secret else ''}"
    text += f": {', '.join(figures)}." if figures else "."
    if action.block and action.block.unapplied and not action.block.abilities:
        text += f" Left to the referee: {'; '.join(action.block.unapplied)}."
        if action.monster and not action.traits and _has_abilities(narrator.state.opened.rules):
            text += " `spawn` adds a monster with its traits applied."
    if "feature" in action.sheet and _has_abilities(narrator.state.opened.rules):
        text += " `--feature` gives no ability; `--has` does."
    return text


def _has_abilities(rules: str) -> bool:
    return any(option.name == "has" for option in ruleset(rules).sheet)


def _set(action: a.Set, narrator: OutcomeNarrator) -> str:
    options = {name: w for name, w in option_words(action).items() if name not in ("why", "label")}
    if action.at and options.keys() == {"at"}:
        return f"{action.name} is placed at {action.at[0]},{action.at[1]}."
    words = " ".join(quoted(word) for words in options.values() for word in words)
    return f"{action.name} is set: {words}." if words else ""


def _arm(action: a.Arm, narrator: OutcomeNarrator) -> str:
    weapon = next((armed.weapon for armed in narrator.of_kind(o.Armed)), Weapon(action.weapon))
    damage = typed_damage(weapon)
    to_hit = f"{weapon.to_hit:+} to hit, " if weapon.to_hit is not None else ""
    damage += " damage" * damage.isdigit()
    name = f"{weapon.name} {weapon.magic:+}" if weapon.magic else weapon.name
    return f"{action.name} is armed with {name}: {to_hit}{damage}."


def _wield(action: a.Wield, narrator: OutcomeNarrator) -> str:
    held = next(iter(narrator.of_kind(o.Wielded)), action)
    return f"{action.name} wields {listed(filter(None, (held.main, held.off))) or 'nothing'}."


def _act(action: a.Act, narrator: OutcomeNarrator) -> str:
    if action.what in ("shield", "don", "doff") or any(
        isinstance(x, o.Contested | o.Offered | o.Used | o.Responded) for x in narrator.outcomes
    ):
        return ""
    verb = {"break-off": "breaks off", "parry": "parries", "stand": "stands up"}.get(action.what)
    verb = verb or action.what + ("es" if action.what.endswith(("sh", "s")) else "s")
    if action.what == "stabilize" and narrator.of_kind(o.Tested):
        verb = "tends"
    if action.what == "help" and any(
        added.effect.name == "distracted" for added in narrator.of_kind(o.EffectAdded)
    ):
        verb = "helps against"
    return f"{action.actor} {verb}{f' {action.target}' if action.target else ''}."


def _authored(action: a.Damage | a.Heal | a.Effect, narrator: OutcomeNarrator) -> str:
    if not action.by:
        return ""
    cost = {"bonus": "bonus action", "free": None}.get(action.cost or "free", action.cost)
    if isinstance(action, a.Effect):
        if all(added.effect.known for added in narrator.of_kind(o.EffectAdded)):
            return f"{action.by} spends {'a' if cost[0] != 'a' else 'an'} {cost}." if cost else ""
        deed = f"uses {action.name}"
    elif isinstance(action, a.Damage):
        deed = f"deals {action.dice}"
    elif action.temp:
        deed = f"gives {action.dice or 'some'} temporary HP"
    else:
        whom = "" if action.targets == (action.by,) else f" {listed(action.targets)}"
        deed = f"heals{whom}{f' for {action.dice}' if action.dice else ''}"
    return f"{action.by} {deed}{f' ({cost})' if cost else ''}."


def _special(action: a.Special, narrator: OutcomeNarrator) -> str:
    if action.command == "rest":
        length = "short" if action.details.get("short") else "long"
        return f"{listed(action.names)} take{'s' * (len(action.names) == 1)} a {length} rest."
    return f"{action.command.title()}: {' against '.join(action.names)}."


def _note(action: a.Note, narrator: OutcomeNarrator) -> str:
    if action.secret:
        return (
            f"{action.by}, in secret: {action.text}" if action.by else f"Secret note: {action.text}"
        )
    return f"{action.by or 'Note'}: {action.text}" if action.text else ""


_OPENINGS: dict[type[a.Action], Callable[[Any, OutcomeNarrator], str]] = {
    a.New: _new,
    a.Add: _add,
    a.Set: _set,
    a.Arm: _arm,
    a.Wield: _wield,
    a.Act: _act,
    a.Damage: _authored,
    a.Heal: _authored,
    a.Effect: _authored,
    a.Special: _special,
    a.Note: _note,
}
