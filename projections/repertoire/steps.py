"""Steps, modifiers and triggers in words. What has no wording of its own goes by its name."""

import re
from collections.abc import Iterable

from msgspec import Struct

from ...core.model import definitions as d
from ...core.rules.abilities.interpreter.modifiers import GIVES
from ...core.rules.abilities.interpreter.triggers import EVENTS
from ...core.text.phrasing import counted, listed
from ..narration.phrases import in_brackets
from .figures import Figures

_ROLLS = {
    "attacks": "its attacks", "attacks-against": "attacks against it", "saves": "its saves",
    "saves-against": "saves against it", "death-saves": "death saves", "checks": "its checks",
    "all": "all damage",
}  # fmt: skip
_SIGNED = ("bonus", "ac", "save-dc")
_LASTS = {
    "action": "for this action", "turn": "until this turn ends",
    "owner-start": "until its user's next turn", "owner-end": "until its user's next turn ends",
    "target-start": "until its next turn", "target-end": "until its next turn ends",
    "target-turn": "until its turn ends", "long-rest": "until a long rest", "always": "for good",
}  # fmt: skip
_WHO = {
    "self": "itself", "owner": "its source", "other": "the other", "affected": "those it affects",
}  # fmt: skip
_WATCHED = {
    "owner": "its source", "ally": "an ally", "enemy": "an enemy", "other": "another",
    "anyone": "anyone",
}  # fmt: skip
_GRANTS = {
    "action": "one more action", "bonus": "one more bonus action", "no-reaction": "no reaction",
    "attack": "{} more attack", "movement": "{} ft more movement",
}  # fmt: skip
_STATES = {
    "dead": "it dies", "prone": "it falls prone",
    "zero": "it drops to 0 HP", "stable": "it is stable",
    "up": "it is back up with {} HP", "exhausted": "{} level of exhaustion",
}  # fmt: skip
_ADJUSTS = {
    "roll": "{} to that roll", "ac": "{} AC against that attack", "face": "the d20 counts as {}",
    "reroll": "it is rolled again", "advantage": "advantage on that roll",
    "disadvantage": "disadvantage on that roll", "succeed": "it succeeds", "fail": "it fails",
    "critical": "the hit is critical", "damage": "{} to that damage", "halve": "half the damage",
    "survive": "it stays up at 1 HP", "cancel": "that is stopped",
}  # fmt: skip
_NAMED = {"$self": "it", "$target": "the target", "$owner": "its user"}
_PICKS = {"others": "others", "enemies": "enemies", "allies": "allies"}


def duration(rounds: int) -> str:
    for size, unit in ((14_400, "day"), (600, "hour"), (10, "minute")):
        if rounds and rounds % size == 0:
            return counted(rounds // size, unit)
    return counted(rounds, "round")


def _signed(text: str) -> str:
    return text if text.startswith(("-", "+")) else f"+{text}"


def _joined(parts: Iterable[str], between: str = ", ") -> str:
    return between.join(filter(None, parts))


class Teller(Struct, frozen=True):
    """`dc` and `to_hit` are its user's, where there is one."""

    figures: Figures
    dc: str = ""
    to_hit: str = ""

    def rounds(self, formula: d.Formula) -> str:
        count = self.figures.number(formula)
        return f"{self.figures.text(formula)} rounds" if count is None else duration(count)

    def area(self, area: d.Area) -> str:
        size = self.figures.text(area.size)
        shape = f"{size}-ft {area.shape}" if size.isdecimal() else f"{area.shape} of {size} ft"
        shape += f", {area.width} ft wide" * (area.width != 5)
        return shape + (f" ({_PICKS[area.picks]})" if area.picks in _PICKS else "")

    def only_if(self, text: str, when: d.When) -> str:
        return f"{text} if {self.figures.when(when)}" if when and text else text

    def modifiers(self, passives: Iterable[d.Passive]) -> str:
        return _joined(map(self._modifier, passives), "; ")

    def _modifier(self, passive: d.Passive) -> str:
        value = self.figures.text(passive.value)
        on = [_ROLLS.get(word, self.figures.text(word)) for word in passive.on]
        text = GIVES.get(passive.gives, f"{passive.gives.replace('-', ' ')} {{value}} {{on}}")
        text = text.replace("{value}", _signed(value) if passive.gives in _SIGNED else value)
        text = text.replace(
            "{on}",
            listed(
                on,
                "or" if (" to {on}" in text and "action" in text) or "may" in text else "and",
                99,
            ),
        )
        when = [clause for clause in passive.when if clause != "first-class"]
        # `its saves if it uses Dex` is `its Dex saves`.
        scores = next((c for c in when if re.fullmatch(r"uses [a-z,]+", c)), "")
        if scores and passive.on and set(passive.on) <= {"saves", "checks"}:
            named = listed(scores[5:].title().split(","))
            text = text.replace("its ", f"{named} ", 1).replace("and its ", "and ")
            when.remove(scores)
        return self.only_if(text.strip(), tuple(when))

    def event(self, trigger: d.Trigger) -> str:
        """`when an ally within 30 ft is hit`."""
        near = f" within {trigger.within} ft" if trigger.within is not None else ""
        events = listed((EVENTS.get(name, name.replace("-", " ")) for name in trigger.on), "or")
        if who := _WATCHED.get(trigger.of):
            events = re.sub(r"\bits\b", f"{who}'s", re.sub(r"\bit\b", who + near, events))
        elif near:
            events += f", from{near}"
        events += ", once a turn" * trigger.once
        return self.only_if(f"when {events}" + "," * bool(trigger.when), trigger.when)

    def trigger(self, trigger: d.Trigger) -> str:
        steps = self.steps(trigger.steps)
        return f"{self.event(trigger)}: {steps}" if steps else ""

    def aura(self, aura: d.Aura) -> str:
        inside = self.only_if(self.effect(aura.inside), aura.only)
        return f"in a {self.area(aura.area)}" + (f": {inside}" if inside else "")

    def use(self, use: d.Use) -> str:
        return _joined(
            (
                listed(map(self.event, use.answers), "or") + ":" * bool(use.answers),
                self.steps(use.steps),
            ),
            " ",
        )

    def effect(self, step: d.EffectStep) -> str:
        text = self.figures.text
        dc = self.dc if step.dc is None else f"DC {text(step.dc)} "
        most = self.figures.text(step.max_hp)
        does = [
            listed(step.conditions),
            self.modifiers(step.modifiers),
            f"{_signed(most)} maximum HP" if step.max_hp else "",
            *map(self.trigger, step.triggers),
            self.aura(step.aura) if step.aura else "",
        ]
        if again := step.again:
            cost = {
                "bonus": "as a bonus action",
                "action": "as an action",
                "reaction": "as a reaction",
            }
            does.append(f"{cost.get(again.cost, 'later')}, {self.use(again) or 'it can be moved'}")
        if step.amount is not None:
            does = [part.replace("the amount", text(step.amount)) for part in does]
        ends = [
            f"for {self.rounds(step.rounds)}"
            if step.rounds is not None
            else _LASTS.get(step.lasts, ""),
            "" if step.uses is None else "once" if step.uses == 1 else f"{step.uses} times",
            f"a {dc}{step.repeat.title()} save at the end of its turn ends it" * bool(step.repeat),
            "another can free it" * bool(step.rescue),
            f"escape {dc.strip() or 'by a check'}" * bool(step.escape),
            f"ends when {listed((EVENTS.get(e, e) for e in step.until), 'or')}" * bool(step.until),
            f"afterwards {after}" if (after := self.steps(step.ended)) else "",
        ]
        body = _joined(does, "; ") or (f"marked as {step.name}" if step.name else "marked")
        return f"{body} ({aside})" if (aside := _joined(ends, "; ")) else body

    def steps(self, steps: d.Steps) -> str:
        return _joined(map(self._placed, steps), "; " if len(steps) > 2 else ", and ")

    def _placed(self, step: d.Step) -> str:
        text = self._step(step)
        if step.who == "near":
            text = f"for all within {step.within} ft, {text}"
        elif step.who in ("owner", "other", "affected") or (
            step.who == "self" and isinstance(step, d.DamageStep | d.HealStep | d.SaveStep)
        ):
            text = f"for {_WHO[step.who]}, {text}"
        return self.only_if(text, step.when)

    def _branches(self, head: str, *branches: tuple[str, d.Steps]) -> str:
        told = [f"{words} {text}" for words, steps in branches if (text := self.steps(steps))]
        return f"{head}: {'; '.join(told)}" if told else head

    def _edges(self, step: d.SaveStep) -> str:
        edges = (("advantage", step.advantage), ("disadvantage", step.disadvantage))
        notes = [self.only_if(edge, when) for edge, when in edges if when]
        notes += [
            *["none for the willing"] * step.willing,
            *["cover is no help"] * (not step.cover),
        ]
        return in_brackets("; ".join(notes))

    def _step(self, step: d.Step) -> str:
        text = self.figures.text
        match step:
            case d.AttackStep():
                bonus = self.to_hit if step.bonus is None else _signed(text(step.bonus))
                head = (
                    f"attack with {step.weapon}" if step.weapon else f"{step.range} attack {bonus}"
                )
                return self._branches(
                    head.strip(), ("on a hit", step.hit), ("on a miss", step.miss)
                )
            case d.SaveStep():
                dc = self.dc if step.dc is None else f"DC {text(step.dc)} "
                told = self._branches(
                    f"{dc}{step.ability.title()} save{self._edges(step)}",
                    ("on a failure", step.fail),
                    ("on a success", step.success),
                )
                told += "; half damage on a success" * step.half
                return told + "; whoever saves is then immune" * step.immunity
            case d.CheckStep():
                dc = self.dc.strip() if step.dc is None else f"DC {text(step.dc)}"
                against = f"its user's {step.against.title()}" if step.against else dc or "its DC"
                head = f"{listed(map(str.title, step.skills), 'or')} check against {against}"
                return self._branches(
                    head, ("on a failure", step.fail), ("on a success", step.success)
                )
            case d.DamageStep():
                return f"{text(step.dice)} damage"
            case d.HealStep():
                return (
                    f"{text(step.dice)} temporary HP" if step.temp else f"heals {text(step.dice)}"
                )
            case d.EffectStep():
                return self.effect(step)
            case d.EndStep():
                names = listed(map(text, step.names), "or" if step.one else "and")
                return f"ends {names}" if names else "it ends"
            case d.MoveStep():
                verb = {"push": "pushed", "pull": "pulled", "teleport": "teleports"}[step.how]
                return f"{verb} {text(step.distance)} ft"
            case d.SpendStep():
                amount, pool = text(step.amount), text(step.pool) or "of its uses"
                verb = "regains" if amount.startswith("-") else "spends"
                return f"{verb} {amount.lstrip('-')} {pool}"
            case d.GrantStep():
                told = _GRANTS.get(step.what, f"takes the {step.what} action")
                amount = text(step.amount)
                return told.format(amount) + "s" * (step.what == "attack" and amount != "1")
            case d.StateStep():
                return _STATES.get(step.to, step.to).format(text(step.hp))
            case d.AdjustStep():
                by = text(step.by) if step.what == "face" else _signed(text(step.by))
                return _ADJUSTS.get(step.what, step.what).format(by)
            case d.IfStep():
                roll = f"{text(step.roll)} is rolled" if step.roll is not None else ""
                then, otherwise = self.steps(step.then), self.steps(step.otherwise)
                test = f"if {self.figures.when(step.test)}, " if step.test else ""
                ways = (test + (then or "nothing"), otherwise and f"otherwise {otherwise}")
                return _joined((roll, *ways), "; ")
            case d.NoteStep():
                return re.sub(r"\$\w+", lambda m: _NAMED.get(m[0], m[0]), text(step.text)).rstrip(
                    "."
                )
            case d.OddStep():
                values = _joined(
                    f"{key.replace('-', ' ')} {text(v)}" for key, v in step.values.items()
                )
                head = step.name.replace("-", " ") + (f" ({values})" if values else "")
                return _joined((head, self.steps(step.steps)), ": ")
        return str(step.__struct_config__.tag)
