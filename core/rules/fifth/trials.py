"""Saving throws, ability checks and initiative."""

from ...errors import Refusal
from ...outcomes import InitiativeSet, Tested
from ...state import Creature
from ...values import D20, Modifier, Slot
from ..play import Play
from ..shared.budget import first_of
from ..shared.d20 import Trial, advantage, disadvantage, effect_edges, roll_d20
from ..shared.effects import SKILLS, end_named
from ..shared.referee import in_force
from ..shared.turns import ranked, takes_turn
from .conditions import HELPLESS, exhaustion, fears, is_dodging
from .sheet import ABILITY, listed_bonus, sheet_of

_COVER = {"half": 2, "three-quarters": 5, "total": 5}


def cover_bonus(cover: tuple[str, ...], ignored: str = "") -> list[Modifier]:
    """Of several, only the best counts."""
    kinds = sorted(set(in_force(cover)), key=list(_COVER).index, reverse=True)
    return [
        Modifier("cover", _COVER[kind], f"{kind} cover", "better cover counts" if n else ignored)
        for n, kind in enumerate(kinds)
    ]


def save(play: Play, who: str, ability: str | None, dc: int | None) -> bool | None:
    if ability is None:
        raise Refusal("A save needs an ability.", "Name one, such as dex.")
    ability = ABILITY.clean(ability)
    cover = getattr(play.action, "cover", ())
    why_not = "" if ability == "dex" else "cover helps Dex saves only"
    if play.detail("around-corners"):
        cover = tuple(kind for kind in cover if kind != "total")
    return saving_throw(play, who, Trial("save", ability), dc, cover_bonus(cover, why_not))


def saving_throw(
    play: Play,
    who: str,
    trial: Trial,
    dc: int | None,
    modifiers: list[Modifier],
    declared: bool = True,
) -> bool | None:
    creature, ability = play.state[who], trial.ability
    if ability in ("str", "dex") and (cause := first_of(creature, HELPLESS)):
        play.emit(Tested(who, "save", ability, None, dc, False, cause))
        return False
    sheet = sheet_of(creature)
    listed = listed_bonus(sheet.save, ability)
    own = (
        Modifier(ability.title(), sheet.modifier(ability), "ability")
        if listed is None
        else Modifier(f"{ability.title()} save", listed, "sheet")
    )
    holding = trial.occasion == "concentration"
    roll = roll_d20(
        play, creature, "concentration" if holding else "save", [own, *modifiers],
        edges(play, creature, trial), declared=declared, effect_bonus="save_bonus",
    )  # fmt: skip
    passed = None if dc is None else roll.total >= dc
    play.emit(Tested(who, "concentration" if holding else "save", ability, roll, dc, passed))
    return passed


def skill_bonus(creature: Creature, skill: str) -> Modifier:
    """`skill` may be a bare ability."""
    sheet, ability = sheet_of(creature), SKILLS.get(skill, skill)
    listed = listed_bonus(sheet.skill, skill)
    if listed is None:
        return Modifier(ability.title(), sheet.modifier(ability), "ability")
    return Modifier(skill, listed, "sheet")


def better_skill(creature: Creature) -> str:
    return max(("athletics", "acrobatics"), key=lambda skill: skill_bonus(creature, skill).value)


def roll_check(
    play: Play,
    who: str,
    skill: str,
    purpose: str,
    occasion: str = "",
    against: str = "",
    declared: bool = True,
) -> D20:
    creature = play.state[who]
    trial = Trial("check", SKILLS.get(skill, skill), skill, occasion, against)
    leaning = edges(play, creature, trial)
    if "helped" in creature.conditions:
        leaning.append(advantage("helped", "Help action"))
        end_named(play, who, "helped", "used up")
    bonus = [skill_bonus(creature, skill)]
    return roll_d20(play, creature, purpose, bonus, leaning, declared=declared)


def check(play: Play, who: str, skill: str, dc: int | None, occasion: str = "") -> bool | None:
    roll = roll_check(play, who, skill, "check", occasion)
    passed = None if dc is None else roll.total >= dc
    play.emit(Tested(who, "check", skill, roll, dc, passed))
    return passed


def edges(play: Play, creature: Creature, trial: Trial) -> list[Modifier]:
    found = []
    if creature.effects:
        kinds = f"{trial.kind}s", f"{trial.ability}-{trial.kind}s", f"{trial.skill}-checks"
        found = effect_edges(play, creature, *kinds, trial.occasion)
    for source in play.rules.trial_edges:
        found += source(play, creature, trial)
    return found


def condition_edges(play: Play, creature: Creature, trial: Trial) -> list[Modifier]:
    found, held, checking = [], creature.conditions, trial.kind == "check"
    if exhaustion(creature) >= (1 if checking else 3):
        found.append(disadvantage("exhaustion", "condition"))
    if checking and "poisoned" in held:
        found.append(disadvantage("poisoned", "condition"))
    if checking and fears(play, creature):
        found.append(disadvantage("frightened", "condition"))
    if not checking and trial.ability == "dex":
        if "restrained" in held:
            found.append(disadvantage("restrained", "condition"))
        if is_dodging(play, creature):
            found.append(advantage("dodging", "Dodge action"))
    return found


def initiative(play: Play, names: list[str]) -> None:
    """A Dex check each. A newcomer takes its group's count; one who rolls again does so for all."""
    everyone = play.state.creatures
    again = {sheet_of(everyone[n]).group for n in names if everyone[n].initiative is not None}
    if again - {""}:
        living = (c for c in everyone.values() if c.state != "dead")
        along = (c.name for c in living if sheet_of(c).group in again - {""})
        names = list(dict.fromkeys([*names, *along]))
    pending = set(names)
    for who in names:
        sheet = sheet_of(play.state[who])
        if sheet.object:
            continue
        fellows = (
            c.initiative
            for c in (play.state.creatures.values() if sheet.group else ())
            if c.name not in pending
            and c.initiative is not None
            and c.state != "dead"
            and sheet_of(c).group == sheet.group
        )
        total = next(fellows, None)
        if total is None:
            roll = roll_check(play, who, "dex", "initiative", "initiative")
            play.emit(Tested(who, "initiative", "dex", roll))
            total = roll.total
        play.emit(InitiativeSet(who, total))
        pending.discard(who)


def reroll_initiative(play: Play) -> None:
    state = play.state
    if state.round > 1 and not state.fixed_order:
        initiative(play, [c.name for c in state.creatures.values() if takes_turn(play, c)])


def schedule(play: Play) -> list[Slot]:
    fixed = set(play.state.fixed_order)

    def count(creature: Creature) -> tuple[int, ...]:
        if creature.name in fixed:
            return (0,)
        if creature.initiative is None:
            return (2,)
        return (1, -creature.initiative, -sheet_of(creature).dex)

    return [Slot(creature.name) for creature in sorted(ranked(play), key=count)]
