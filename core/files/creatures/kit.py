"""A sheet's classes, features, spells and weapons, as far as they are known by name."""

import re
from typing import Any

from msgspec.structs import replace

from ...dice.notation import parse
from ...errors import Refusal
from ...model.definitions import Ability, Casting, Enchantment, Passive
from ...model.kit import PACT, SLOT
from ...model.values import Weapon
from ...rules.abilities.library.sheets import keys_for
from ...text.phrasing import listed
from .figures import Arm, Bonus, Figures, modifier
from .known import Known, slug

# A character's feature that is called like a monster's trait, and is something else.
_NAMESAKES = frozenset(
    ("parry", "relentless", "charge", "regeneration", "ambusher", "shapechanger")
)
# Entries of a sheet that are headings or choices, or whose effect is in its figures.
_BOOKKEEPING = re.compile(
    r"(?:.*-)?(?:ability-scores?-(?:improvements?|increases?)|proficienc(?:y|ies)|languages?"
    r"|subclass|spells|training|options|lineage|legacy|ancestry|ancestor|toughness|versatility)"
    r"|core-.*-traits|increase-.*|extra-attack.*|\d+-.*|age|alignment|size|speed|creature-type|feat"
    r"|hit-points|equipment|skills|skilled|skillful|expertise|spellcasting|pact-magic|cantrips?"
    r"|keen-senses|menacing|trance|tough|resilient.*|fighting-style|metamagic|pact-boon|druidic"
    r"|eldritch-invocations?|thieves-cant|ritual-casting|strength|dexterity|constitution|wisdom"
    r"|intelligence|charisma|primal-path|bard-college|divine-domain|druid-circle|sacred-oath"
    r"|(?:martial|ranger|roguish)-archetype|(?:monastic|arcane)-tradition|sorcerous-origin"
    r"|otherworldly-patron|hunters-prey|defensive-tactics|damage-resistance|unarmed-strike"
)


class Kit:
    """It fills `sheet`, `own` and `weapons`, and adds to `left` what has no ability of ours."""

    def __init__(self, figures: Figures, known: Known, left: list[str]) -> None:
        self.figures, self.known, self.left = figures, known, left
        self.sheet: dict[str, Any] = {}
        self.own: list[Ability] = []
        self.uses: dict[str, str] = {}
        self._roots()
        keys = keys_for(self.sheet, known.get)
        self.abilities = {key: found for key in keys if (found := known.get(key))}
        self._features()
        self.weapons = self._weapons()
        self._counters()
        self._spells()
        self._slots()
        self._initiative()
        self.sheet["uses"] = [f"{name}={figures}" for name, figures in self.uses.items()]

    def _roots(self) -> None:
        figures, classes, subclasses = self.figures, {}, []
        for calling in figures.classes:
            if (found := self.known.find(calling.name, "class")) and calling.level <= 20:
                classes[found.name] = calling.level
            else:
                self.left.append(f"The class {calling.name}")
            subclass = self.known.find(calling.subclass, "subclass")
            if found and subclass and found.name in classes and found.name in subclass.classes:
                subclasses.append(subclass.name)
            elif calling.subclass:
                self.left.append(f"The subclass {calling.subclass}")
        self.sheet |= {"class": [f"{n}:{level}" for n, level in classes.items()]}
        self.sheet["subclass"] = subclasses
        if len(classes) < len(figures.classes):
            self.sheet["level"] = sum(calling.level for calling in figures.classes)
        if race := next(filter(None, (self.known.find(n, "race") for n in figures.race)), None):
            self.sheet["race"] = race.name
        elif figures.race:
            self.left.append(f"The race {figures.race[0]}")
        if figures.revised and (classes or race):
            self.left.append("What the 2024 rules change: features work as in 2014")

    def _features(self) -> None:
        figures, has = self.figures, []
        racial = self.known.comes_with("race") if figures.feats else set()
        for kind, names in (
            ("feature", figures.features),
            ("feat", figures.feats),
            ("item", figures.items),
        ):
            for name in names:
                found = self.known.find(name)
                fits = found and (found.kind == "item") == (kind == "item") and not found.enchants
                if found and fits and found.name not in (racial if kind == "feat" else _NAMESAKES):
                    if found.name not in self.abilities:
                        self.abilities[found.name] = found
                        has.append(found.name)
                elif kind == "item" or not _BOOKKEEPING.fullmatch(slug(name)):
                    self.left.append(name)
        self.sheet["has"] = has

    def _counters(self) -> None:
        """Uses of what is not known become a plain counter."""
        for name, left, most, back, _ in self.figures.uses:
            found, pool = self.known.find(name), slug(name)
            if found and found.name in self.abilities and name not in self.left:
                pool = found.spends or found.name
                if found.uses is None and not found.spends:
                    continue
            elif (
                back == "never"
                or not re.fullmatch("[a-z][a-z0-9-]*", pool)
                or pool in self.abilities
            ):
                continue
            elif back == "short-rest" and most > 0 and pool not in self.uses:
                self.own.append(Ability(name=pool, cost="free", uses=most, back=back))
            if most > 0:
                self.uses.setdefault(pool, f"{min(max(left, 0), most)}/{most}")

    def _spells(self) -> None:
        figures, spells, unknown = self.figures, [], []
        for name in figures.spells:
            if found := self.known.find(name, "spell"):
                spells.append(found.name)
            else:
                unknown.append(name)
        paid = {name for ability in self.abilities.values() for name in ability.casts}
        for name, left, most, back, level in figures.innate:
            if not (found := self.known.find(name, "spell")):
                unknown.append(name)
            elif not found.level:
                spells.append(found.name)
            elif found.name not in paid:
                paid.add(found.name)
                payer = Ability(name=f"innate-{found.name}", casts=(found.name,), uses=most or None)
                higher = level if level and found.level < level <= 9 else None
                self.own.append(replace(payer, back=back, casts_at=higher))
                if most:
                    self.uses[payer.name] = f"{min(max(left, 0), most)}/{most}"
        self.sheet["spells"] = [*dict.fromkeys(spells)]
        if unknown := [*dict.fromkeys(unknown)]:
            self.left.append(f"The spell{'s' * (len(unknown) > 1)} {listed(unknown, most=100)}")
        if len(scores := {c.casting for c in figures.classes if c.casting}) == 1:
            self.sheet["casting"] = scores.pop()
        if figures.caster_level and (score := figures.sheet.get("casting")):
            casting = Casting(str(score), level=figures.caster_level)
            self.own.append(Ability(name="spellcasting", casting=casting))
        for what, gives, on in (
            ("spell-dc", "save-dc", ()),
            ("spell-attack", "bonus", ("attacks",)),
        ):
            if more := self.beyond_the_rules(figures.bonuses.get(what, []), gives):
                passive = Passive(gives, more, on, ("spell",))
                self.own.append(Ability(name=f"{what}-bonus", modifiers=(passive,)))

    def _slots(self) -> None:
        slots, pact = self.figures.slots, self.figures.pact
        if pact and slots:  # `slots` cannot say both
            self.uses |= {f"{SLOT}{n}": f"{a}/{b}" for n, (a, b) in enumerate(slots, 1) if b}
            self.uses[f"{PACT}{pact[0]}"] = f"{pact[1]}/{pact[2]}"
            return
        if pact:
            slots = [*[(0, 0)] * (pact[0] - 1), pact[1:]]
        self.sheet["slots"] = [f"{left}/{most}" for left, most in slots]

    def _initiative(self) -> None:
        if more := self.beyond_the_rules(self.figures.bonuses.get("initiative", []), "bonus"):
            passive = Passive("bonus", more, ("checks",), ("for initiative",))
            self.own.append(Ability(name="initiative-bonus", modifiers=(passive,)))

    def beyond_the_rules(self, bonuses: list[Bonus], gives: str) -> int:
        """The sum of those that no ability of the creature's adds by itself."""
        return sum(bonus.value for bonus in bonuses if not self._adds(bonus.source, gives))

    def _adds(self, source: str, gives: str) -> bool:
        found = self.known.find(source)
        if not found or found.name not in self.abilities:
            return False
        passives = (*found.modifiers, *(found.aura.inside.modifiers if found.aura else ()))
        return any(passive.gives == gives for passive in passives)

    def _weapons(self) -> dict[str, Arm]:
        """By name, with those in hand first."""
        arms: dict[str, Arm] = {}
        for arm in sorted(self.figures.arms, key=lambda arm: not arm.held):
            arm = self._enchanted(arm)
            weapon, title = arm.weapon, arm.weapon.name
            plain = slug(
                re.sub(r"\+\d|\([^()]*\)", "", re.sub(r"^(Crossbow), (\w+)", r"\2 \1", title))
            )
            more = self.beyond_the_rules(arm.damage, "damage-bonus")
            try:
                weapon = replace(
                    weapon,
                    damage=_dice(weapon, weapon.damage, more, arm.extra),
                    other_damage=_dice(weapon, weapon.other_damage, more, arm.extra),
                )
            except Refusal:
                self.left.append(f"The weapon {title}")
                continue
            for name in filter(None, (plain, slug(title), f"{plain}-2")):
                if name not in arms:
                    arms[name] = replace(arm, weapon=replace(weapon, name=name))
                    self._aim(name, self.beyond_the_rules(arm.to_hit, "bonus"))
                if arms[name].weapon == replace(weapon, name=name):
                    break
            else:
                self.left.append(f"The weapon {title}")
        return arms

    def _enchanted(self, arm: Arm) -> Arm:
        """A magic weapon that is known by name adds its own dice."""
        found = self.known.enchantment(arm.item)
        if not found:
            self.left += arm.left
            if arm.item and not re.search(r"\+\d", arm.item):
                self.left.append(f"{arm.item}: any powers beyond its figures")
            return arm
        if found.name not in self.abilities:
            self.abilities[found.name] = found
            self.sheet["has"].append(found.name)
        own = found.enchants or Enchantment()
        tags = tuple(dict.fromkeys((*arm.weapon.tags, "magic", found.name, *own.tags)))
        weapon = replace(arm.weapon, tags=tags, magic=max(arm.weapon.magic, own.magic))
        return replace(arm, weapon=weapon, extra=[])

    def _aim(self, weapon: str, bonus: int) -> None:
        if bonus:
            passive = Passive("bonus", bonus, ("attacks",), (f"with {weapon}",))
            self.own.append(Ability(name=f"{weapon}-bonus", modifiers=(passive,)))


def _dice(weapon: Weapon, dice: str, more: int, extra: list[str]) -> str:
    if not dice:
        return ""
    dice += f"{more:+}" if more else ""
    dice = " + ".join([f"{dice} {weapon.damage_type}".strip(), *extra]) if extra else dice
    parse(dice)
    return dice


def attack_figures(arm: Arm, figures: Figures, prof: int) -> tuple[int, int]:
    """All that a character adds to hit, and what the rules add to the weapon's own dice."""
    weapon, scores = arm.weapon, figures.scores
    usual = (
        ("str", "dex")
        if "finesse" in weapon.tags
        else ("dex" if "ranged" in weapon.tags else "str",)
    )
    best = max(
        modifier(scores.get(a, 10)) for a in ((weapon.ability,) if weapon.ability else usual)
    )
    skill = 0 if "unproficient" in weapon.tags else prof
    return best + skill + weapon.magic + sum(b.value for b in arm.to_hit), best + weapon.magic
