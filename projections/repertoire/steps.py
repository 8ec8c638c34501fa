"""Steps, modifiers and triggers in words. What has no wording of its own goes by its name."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from ...core.model import definitions as d
from ...core.rules.abilities.interpreter.modifiers import GIVES
from ...core.rules.abilities.interpreter.triggers import EVENTS
from ...core.text.phrasing import duration, listed
from ..narration.phrases import in_brackets
from ..visibility.bands import KEEPING_UP
from . import oddities
from . import wording as w
from .clauses import Setting, in_words, may_hold
from .figures import Figures, tidy_dice


def joined(parts: Iterable[str], between: str = ", ") -> str:
    return between.join(filter(None, parts))


def _signed(text: str) -> str:
    return text if text.startswith(("-", "+")) else f"+{text}"


def _maximum(change: str) -> str:
    is_a_loss = change.startswith("-")
    return f"maximum HP lowered by {change[1:]}" if is_a_loss else f"+{change} maximum HP"


def _in_a_row(parts: Iterable[str]) -> str:
    """`a and b`; with longer parts, `a; b`."""
    parts = [*filter(None, parts)]
    is_plain = not any(re.search("[,;:]| and ", re.sub(r"\(.*?\)", "", part)) for part in parts)
    return listed(parts, most=99) if is_plain else "; ".join(parts)


class Teller(Struct, frozen=True):
    """`dc` and `to_hit` are its user's, where there is one."""

    figures: Figures
    dc: str = ""
    to_hit: str = ""
    setting: Setting = Setting()

    def when(self, clauses: d.When) -> str:
        open_ = may_hold(clauses, self.figures.choice) or ()
        told = tuple(c for c in open_ if (c, self.setting.moment) != ("spell", "the spell"))
        return in_words(told, self.figures, self.setting)

    def provided(self, clauses: d.When, text: str) -> str:
        """Nothing, if the choice rules it out."""
        if not text or (left := may_hold(clauses, self.figures.choice)) is None:
            return ""
        if not self.when(left):
            return text
        is_short = not re.search("[,;:(]", text)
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
        """Those that hold on the same terms are told together."""
        told, passives = [], [*passives]
        if any(passive.gives == "untouchable" for passive in passives):
            passives = [passive for passive in passives if passive.gives not in w.GO_WITH_ABSENCE]
        for passive in passives:
            if (when := may_hold(passive.when, self.figures.choice)) is not None:
                told.append(self._modifier(replace(passive, when=when)))
        rows = []
        for terms, alike in groupby(told, lambda pair: pair[1]):
            text = _in_a_row(dict.fromkeys(text for text, _ in alike))
            rows.append(f"{text}{',' * (';' in text)} if {terms}" if terms else text)
        return joined(rows, "; ")

    def _modifier(self, passive: d.Passive) -> tuple[str, str]:
        gives, value, when = passive.gives, self.figures.text(passive.value), list(passive.when)
        on = [w.ROLLS.get(word, self.figures.text(word)) for word in passive.on]
        text = w.GIVES.get(gives) or GIVES.get(gives, gives.replace("-", " ") + " {value} {on}")
        text = text.replace("{value}", _signed(value) if gives in w.SIGNED else value)
        text = text.replace("{on}", listed(on, "or" if gives in w.EITHER else "and", 99))
        # `its saves, if the roll uses Dex` are `Dex saves`.
        scores = next((clause for clause in when if re.fullmatch(r"uses [a-z,]+", clause)), "")
        if scores and passive.on and set(passive.on) <= {"saves", "checks"}:
            named = listed(scores.removeprefix("uses ").title().split(","))
            text = text.replace("its ", f"{named} ", 1).replace("and its ", "and ")
            when.remove(scores)
        text += ", once in an action" * passive.once
        return text.strip(), replace(self, setting=w.setting_of(passive)).when(tuple(when))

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
        return [
            f"{', or '.join(event for event, _ in alike)}: {steps}"
            for steps, alike in groupby(told, lambda pair: pair[1])
            if steps
        ]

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

    def effect(self, step: d.EffectStep, first: d.Steps = ()) -> str:
        """Nothing for one that only keeps books. `first` are the steps that it may repeat."""
        text, dc = self.figures.text, self._dc(step.dc)
        does = [
            listed(step.conditions),
            self.modifiers(step.modifiers),
            _maximum(text(step.max_hp)) if step.max_hp else "",
            *self.triggers(step.triggers),
            self.aura(step.aura) if step.aura else "",
        ]
        if again := step.again:
            repeated = "the same again" if again.steps and again.steps == first else self.use(again)
            does.append(f"{w.LATER.get(again.cost, 'later')}, {repeated or 'it can be moved'}")
        if step.amount is not None:
            does = [tidy_dice(part.replace("the amount", text(step.amount))) for part in does]
        until = listed((w.EVENTS.get(name) or EVENTS.get(name, name) for name in step.until), "or")
        can_end = step.escape or step.rescue or step.repeat or step.until or step.triggers
        lasts = "" if step.lasts == "always" and can_end else w.LASTS.get(step.lasts, "")
        after = self.steps(step.ended).removesuffix("it ends").rstrip(";, ")
        ends = (
            lasts if step.rounds is None else f"for {self.rounds(step.rounds)}",
            "" if step.uses is None else "once" if step.uses == 1 else f"{step.uses} times",
            until and f"until {until}",
            f"a {dc}{step.repeat.title()} save as its turn ends throws it off" * bool(step.repeat),
            f"escape {dc.strip() or 'with a check'}" * bool(step.escape),
            "another can end it with an action" * bool(step.rescue),
            after and f"afterwards {after}",
        )
        if not (body := joined(does, "; ")):
            named = step.name if step.name and not step.quiet else ""
            return (
                named + in_brackets(joined(ends, "; "))
                if named
                else after and f"when it ends, {after}"
            )
        return body + in_brackets(joined(ends, "; "))

    def steps(self, steps: d.Steps, whom: str = "") -> str:
        return _in_a_row(self.provided(step.when, self._placed(step, whom)) for step in steps)

    def _placed(self, step: d.Step, whom: str) -> str:
        if not (text := self._step(step)) or isinstance(step, d.EndStep | d.AdjustStep):
            return text
        whom = {"target": whom, "near": f"all within {step.within} ft", **w.WHO}.get(step.who, "")
        if isinstance(step, d.DamageStep) and whom:
            return f"{text} to {whom}"
        if step.who == "self":
            return text.replace("heals ", "heals itself ", isinstance(step, d.HealStep))
        return f"for {whom}, {text}" if whom else text

    def _dc(self, own: d.Formula | None) -> str:
        return self.dc if own is None else f"DC {self.figures.text(own)} "

    def _tested(self, head: str, fail: d.Steps, success: d.Steps, half: bool = False) -> str:
        failed, made = self.steps(fail), self.steps(success)
        made = _in_a_row(("half damage" * half, made))
        if (
            failed
            and made == "half damage"
            and failed.endswith(" damage")
            and " and " not in failed
        ):
            return f"{head}: {failed}, or half on a success"
        if failed and made == failed:
            return f"{head}; either way, {failed}"
        if failed and not made:
            return f"{head}, or else {failed}"
        return joined(
            (
                head,
                joined(
                    (failed and f"on a failure, {failed}", made and f"on a success, {made}"), "; "
                ),
            ),
            ": ",
        )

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
        with suppress(KeyError):
            words = oddities.WORDS[step.name]
            told = words.format(**values, steps=steps).rstrip(":, ")
            return told if "{steps}" in words else joined((told, steps), "; ")
        told = joined(f"{key.replace('_', ' ')} {value}" for key, value in values.items())
        return joined((step.name.replace("-", " ") + in_brackets(told), steps), ": ")

    def _step(self, step: d.Step) -> str:
        text = self.figures.text
        match step:
            case d.AttackStep():
                bonus = self.to_hit if step.bonus is None else _signed(text(step.bonus))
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
                    return "it leaves its last target"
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
                by = text(step.by) if step.what == "face" else _signed(text(step.by))
                return w.ADJUSTS.get(step.what, step.what).format(by, moment=self.setting.moment)
            case d.IfStep():
                return self._branch(step)
            case d.NoteStep():
                return re.sub(
                    r"\$self's|\$\w+", lambda m: w.NAMED.get(m[0], m[0]), text(step.text)
                ).rstrip(".")
            case d.OddStep():
                return self._odd(step)
        return str(step.__struct_config__.tag)
