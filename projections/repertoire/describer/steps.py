"""Steps, effects and triggers in words. What has no wording of its own goes by its name."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from ....core.model import definitions as d
from ....core.rules.abilities.interpreter.triggers import EVENTS
from ....core.text.phrasing import duration, listed
from ...narration.phrases import in_brackets
from ...visibility.bands import KEEPING_UP
from . import oddities
from . import wording as w
from .clauses import Setting, in_words, may_hold
from .figures import Figures, tidy_dice
from .passives import modifiers_in_words
from .wording import in_a_row, joined, signed


class Teller(Struct, frozen=True):
    """`dc` and `to_hit` are its user's, where there is one."""

    figures: Figures
    dc: str = ""
    to_hit: str = ""
    setting: Setting = Setting()

    def when(self, clauses: d.When) -> str:
        return in_words(may_hold(clauses, self.figures.choice) or (), self.figures, self.setting)

    def provided(self, clauses: d.When, text: str) -> str:
        """Nothing, if the choice rules it out."""
        if not text or (left := may_hold(clauses, self.figures.choice)) is None:
            return ""
        if not self.when(left):
            return text
        is_short = not re.search("[,;:(]| and ", text)
        return f"{text} if {self.when(left)}" if is_short else f"if {self.when(left)}, {text}"

    def rounds(self, formula: d.Formula) -> str:
        count = self.figures.number(formula)
        return f"{self.figures.text(formula)} rounds" if count is None else duration(count)

    def area(self, area: d.Area) -> str:
        size = self.figures.text(area.size)
        shape = f"{size}-ft {area.shape}" if size.isdecimal() else f"{area.shape} of {size} ft"
        shape += f" {area.width} ft wide" * (area.width != 5)
        return shape + in_brackets(area.picks if area.picks in ("allies", "enemies") else "")

    def modifiers(self, passives: Iterable[d.Passive]) -> str:
        return modifiers_in_words(passives, self.figures)

    def event(self, trigger: d.Trigger) -> str:
        """`when an ally within 30 ft is hit`."""
        near = f" within {trigger.within} ft" if trigger.within is not None else ""
        events = listed((w.EVENTS.get(name) or EVENTS.get(name, name) for name in trigger.on), "or")
        if who := w.WATCHED.get(trigger.of):
            events = re.sub(r"\bit(s?)\b", lambda it: f"{who}'s" if it[1] else who + near, events)
        elif near:
            events += f" from{near}"
        terms = self._at(trigger).when(trigger.when)
        return f"{'once a turn, ' * trigger.once}when {events}" + (terms and f", if {terms}")

    def _at(self, trigger: d.Trigger) -> "Teller":
        return replace(self, setting=w.setting_at(trigger))

    def triggers(self, triggers: Iterable[d.Trigger]) -> list[str]:
        live = (t for t in triggers if may_hold(t.when, self.figures.choice) is not None)
        told = ((self.event(t), self._at(t).steps(t.steps, self._whom(t))) for t in live)
        rows = []
        for steps, alike in groupby(told, lambda pair: pair[1]):
            events = ", or ".join(event for event, _ in alike)
            rows.append(
                f"it ends {events}" if steps == "it ends" else steps and f"{events}: {steps}"
            )
        return rows

    def _whom(self, trigger: d.Trigger) -> str:
        """Whom its steps are done to, where that is not plain."""
        other = w.setting_at(trigger).other
        return other if other in ("the attacker", "whoever dealt it") else ""

    def aura(self, aura: d.Aura) -> str:
        inside = self.provided(aura.only, self.effect(aura.inside))
        shape = w.with_article(self.area(aura.area))
        return f"for whoever is in {shape}, {inside}" if inside else shape

    def use(self, use: d.Use) -> str:
        if not use.answers:
            return self.steps(use.steps)
        steps = self._at(use.answers[0]).steps(use.steps)
        return joined((", or ".join(map(self.event, use.answers)), steps), ": ")

    def effect(self, step: d.EffectStep, first: str = "") -> str:
        """What holds and for how long, then what happens meanwhile, then what comes after.

        Nothing for one that only keeps books. `first` is what was done as it was first used.
        """
        text = self.figures.text
        holds = (
            listed(step.conditions),
            self.modifiers(step.modifiers),
            w.maximum(text(step.max_hp)) if step.max_hp else "",
        )
        happens = joined((*self.triggers(step.triggers), self._again(step.again, first)), "; ")
        body, ends, after = joined(holds, "; "), self._ends(step), self.steps(step.ended)
        around = self.aura(step.aura) if step.aura else ""
        if not body and happens.startswith("it ends"):
            body = (not step.quiet and step.name) or "it takes hold"
        elif not (body or happens or around or step.quiet):
            body = step.name
        if body:
            told = joined((body + in_brackets(joined(ends, "; ")), happens, around), "; ")
        elif happens or around:
            lasts = [term for term in ends if term.startswith(("until", "for "))]
            rest = in_brackets(joined((term for term in ends if term not in lasts), "; "))
            told = joined((listed(lasts, "or"), joined((happens, around), "; "))) + rest
        else:
            then = "after that" if step.lasts == "action" else "when it ends"
            return after and f"{then}, {after}"
        if after not in ("", "it ends"):
            told += f" (afterwards, {after})" if after[:3] == "if " else f"; afterwards {after}"
        if step.amount is not None:
            told = tidy_dice(told.replace("the amount", text(step.amount)))
        return told

    def _again(self, again: d.Use | None, first: str) -> str:
        if again is None:
            return ""
        told = self.use(again)
        if first and first in told:
            told = "the same again"
        elif told == "it ends on its last target":
            told = "it goes to a new target"
        if (again.point or not told) and (far := self.figures.number(again.range)):
            told = joined((f"it moves up to {far} ft", told), ", and ")
        told = self.provided(again.needs, told or "it can be moved")
        return told if again.answers else f"{w.LATER.get(again.cost, 'later')}, {told}"

    def _ends(self, step: d.EffectStep) -> tuple[str, ...]:
        dc = self._dc(step.dc)
        until = listed((w.EVENTS.get(name) or EVENTS.get(name, name) for name in step.until), "or")
        can_end = step.escape or step.rescue or step.repeat or step.until or step.triggers
        lasts = "" if step.lasts == "always" and can_end else w.LASTS.get(step.lasts, "")
        return (
            lasts if step.rounds is None else f"for {self.rounds(step.rounds)}",
            "" if step.uses is None else "once" if step.uses == 1 else f"{step.uses} times",
            until and f"until {until}",
            f"a {dc}{step.repeat.title()} save as its turn ends throws it off" * bool(step.repeat),
            f"escape {dc.strip() or 'with a check'}" * bool(step.escape),
            "another can end it with an action" * bool(step.rescue),
        )

    def steps(self, steps: d.Steps, whom: str = "") -> str:
        """Those on the same terms are told together."""
        live = (step for step in steps if may_hold(step.when, self.figures.choice) is not None)
        told, first = [], ""
        for when, alike in groupby(live, lambda step: step.when):
            text = in_a_row(self._placed(step, whom) for step in alike)
            told.append(self.provided(when, "again" if text and text == first else text))
            first = first if when else text
        return in_a_row(told)

    def _placed(self, step: d.Step, whom: str) -> str:
        if not (text := self._step(step)) or isinstance(step, d.EndStep | d.AdjustStep):
            return text + " on itself" * (step.who == "self" and text.startswith("ends "))
        whom = {"target": whom, "near": f"all within {step.within} ft", **w.WHO}.get(step.who, "")
        if isinstance(step, d.DamageStep) and whom:
            return f"it takes {text}" if step.who == "self" else f"{text} to {whom}"
        if step.who == "self":
            return text.replace("heals ", "heals itself ", isinstance(step, d.HealStep))
        return f"for {whom}, {text}" if whom else text

    def _dc(self, own: d.Formula | None) -> str:
        return self.dc if own is None else f"DC {self.figures.text(own)} "

    def _tested(self, head: str, fail: d.Steps, success: d.Steps, half: bool = False) -> str:
        failed, made = self.steps(fail), self.steps(success)
        return w.by_result(head, failed, in_a_row(("half damage" * half, made)))

    def _save(self, step: d.SaveStep) -> str:
        edges = (("advantage", step.advantage), ("disadvantage", step.disadvantage))
        notes = [self.provided(when, f"with {edge}") for edge, when in edges if when]
        notes += ["none for the willing" * step.willing, "cover is no help" * (not step.cover)]
        head = f"{self._dc(step.dc)}{step.ability.title()} save{in_brackets(joined(notes, '; '))}"
        told = replace(self, dc=self._dc(step.dc))._tested(head, step.fail, step.success, step.half)
        return told + "; whoever saves is immune from then on" * step.immunity

    def _branch(self, step: d.IfStep) -> str:
        then, otherwise = self.steps(step.then), self.steps(step.otherwise)
        test = may_hold(step.test, self.figures.choice)
        if not test:
            told = otherwise if test is None else then
        elif then:
            told = f"if {self.when(test)}, {then}" + (otherwise and f"; otherwise {otherwise}")
        else:
            told = otherwise and f"unless {self.when(test)}, {otherwise}"
        return told if step.roll is None else f"{self.figures.text(step.roll)} is rolled: {told}"

    def _odd(self, step: d.OddStep) -> str:
        values = {key.replace("-", "_"): self.figures.text(v) for key, v in step.values.items()}
        steps = self.steps(step.steps)
        if step.name == "first-that-helps" and sum(bool(self.steps((x,))) for x in step.steps) < 2:
            return steps
        with suppress(KeyError):
            words = oddities.WORDS[step.name]
            reshaped = listed(w.reshaped(*pair) for pair in values.items())
            told = words.format_map(values | {"steps": steps, "values": reshaped}).rstrip(":;, ")
            return told if "{steps}" in words else joined((told, steps), "; ")
        told = joined(f"{key.replace('_', ' ')} {value}" for key, value in values.items())
        return joined((step.name.replace("-", " ") + in_brackets(told), steps), ": ")

    def _step(self, step: d.Step) -> str:
        text = self.figures.text
        match step:
            case d.AttackStep():
                bonus = self.to_hit if step.bonus is None else signed(text(step.bonus))
                head = w.WEAPONS.get(step.weapon, f"an attack with its {step.weapon}")
                head = head if step.weapon else f"{step.range} attack {bonus}".strip()
                head += in_brackets(
                    (step.advantage and self.provided(step.advantage, "with advantage")) or ""
                )
                hit, miss = self.steps(step.hit), self.steps(step.miss)
                return joined((head, hit), ": ") + (miss and f"; on a miss, {miss}")
            case d.SaveStep():
                return self._save(step)
            case d.CheckStep():
                against = f"its user's {w.skill(step.against)}" if step.against else ""
                head = f"{listed(map(w.skill, step.skills), 'or')} check"
                head += f" against {against or self._dc(step.dc).strip() or 'its DC'}"
                return self._tested(head, step.fail, step.success)
            case d.DamageStep():
                return f"{text(step.dice)} damage"
            case d.HealStep():
                return (
                    f"{text(step.dice)} temporary HP" if step.temp else f"heals {text(step.dice)}"
                )
            case d.EffectStep():
                return self.effect(step)
            case d.EndStep():
                own = [text(name) for name in step.names if not name.startswith(w.BOOKKEEPING)]
                if own:
                    return f"ends {listed(own, 'or' if step.one else 'and')}"
                if step.who == "affected":
                    return "it ends on its last target"
                return "it ends" if not step.names or step.names[0].startswith(KEEPING_UP) else ""
            case d.MoveStep():
                return f"{w.MOVES.get(step.how, step.how)} {text(step.distance)} ft"
            case d.SpendStep():
                amount, pool = text(step.amount), text(step.pool) or "of its uses"
                verb = "regains" if amount.startswith("-") else "spends"
                return f"{verb} {amount.lstrip('-')} {pool}"
            case d.GrantStep():
                amount = text(step.amount)
                if amount.startswith("-"):
                    return f"it loses its {w.COSTS.get(step.what, step.what)}"
                told = w.GRANTS.get(step.what, f"takes the {step.what.title()} action")
                return told.format(amount) + "s" * (step.what == "attack" and amount != "1")
            case d.StateStep():
                hp = text(step.hp)
                if step.to == "exhausted" and hp.startswith("-"):
                    return f"{hp[1:]} level of exhaustion less"
                return w.STATES.get(step.to, step.to).format(hp).replace("HP HP", "HP")
            case d.AdjustStep():
                by = text(step.by) if step.what == "face" else signed(text(step.by))
                return w.ADJUSTS.get(step.what, step.what).format(by, moment=self.setting.moment)
            case d.IfStep():
                return self._branch(step)
            case d.NoteStep():
                note = re.sub(r"\$self's|\$\w+", lambda m: w.NAMED.get(m[0], m[0]), text(step.text))
                return note[:1].lower() + note[1:].rstrip(".")
            case d.OddStep():
                return self._odd(step)
        return str(step.__struct_config__.tag)
