"""From the entries of a stat block to its weapons and abilities."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ....errors import Refusal
from ....model.definitions import Ability
from ....model.values import Detail, Weapon
from ....rules.abilities.library import srd
from ....rules.abilities.library.checking import check
from ....rules.abilities.library.reading import ability_from
from ....schema import kinds
from . import actions, effects, holds, saves, traits  # noqa: F401  They register their phrases.
from .attacks import as_a_rider, is_attack, read_attack
from .draft import Draft, Table, Unread, read_sentence
from .multiattack import read_multiattack
from .spellcasting import is_spellcasting, read_spellcasting
from .targets import is_colour
from .text import N, opening, self_pattern, sentences, slug, spelled, tidy, usage

Section = Literal["trait", "action", "bonus", "reaction", "legendary", "other"]
# No entry in print comes near this many characters, and a longer one is left unread.
_LONGEST = 4000
_LEGENDARY = "legendary"


class Entry(Struct, frozen=True):
    """`name` is as printed: `Fire Breath (Recharge 5-6)`. The legendary preamble has none."""

    section: Section
    name: str
    text: str

    @property
    def title(self) -> str:
        return tidy(self.name.partition("(")[0]).rstrip(".")

    @property
    def key(self) -> str:
        return slug(self.title)


class Reading(Struct, frozen=True):
    """`left` bears on a fight and is not applied. What is `besides` changes nothing in one."""

    weapons: tuple[Weapon, ...] = ()
    abilities: tuple[Ability, ...] = ()
    sheet: dict[str, Detail] = {}
    left: tuple[str, ...] = ()
    besides: tuple[str, ...] = ()


def read_entries(entries: Iterable[Entry], name: str = "", fly: int = 0) -> Reading:
    """`name` is the creature's, and `fly` its flying speed."""
    return _Reader(list(entries), name, fly).reading()


class _Reader:
    def __init__(self, entries: list[Entry], name: str, fly: int) -> None:
        self.entries, self.fly = entries, fly
        self.itself = self_pattern(name, (entry.text for entry in entries))
        self.attacks = [e.key for e in entries if e.key and is_attack(self.spelled(e.text))]
        self.weapons: dict[str, Weapon] = {}
        self.tables: dict[str, Table] = {}
        self.left: list[str] = []
        self.besides: list[str] = []
        # By action, the effect that ends when it is used.
        self.betrays: dict[str, str] = {}

    def spelled(self, text: str) -> list[str]:
        return [spelled(sentence, self.itself) for sentence in sentences(text[:_LONGEST])]

    def reading(self) -> Reading:
        last = {"multiattack": 1}
        for entry in sorted(self.entries, key=lambda e: last.get(e.key, e.section == _LEGENDARY)):
            try:
                self.read(entry)
            except Unread:
                self.left.append(tidy(entry.name)[:80] or "An entry with no name")
        for action, effect in self.betrays.items():
            if action in self.tables:
                ending = {"do": "end", "who": "self", "names": [effect], "own": True}
                self.tables[action].setdefault("steps", []).append(ending)
        abilities = tuple(filter(None, map(self.checked, self.tables)))
        return Reading(self.armed(), abilities, self.sheet(), tuple(self.left), tuple(self.besides))

    def armed(self) -> tuple[Weapon, ...]:
        gifts = (m for table in self.tables.values() for m in table.get("modifiers", ()))
        magic = any(m["gives"] == "weapon-tags" for m in gifts)
        return tuple(
            replace(w, tags=tuple(sorted((*w.tags, "magic"), key="versatile".__eq__)))
            if magic and "spell" not in w.tags
            else w
            for w in self.weapons.values()
        )

    def sheet(self) -> dict[str, Detail]:
        """For a creature whose abilities are not applied."""
        counts = (
            sum(n for part, n in way.items() if part not in self.tables or part in self.weapons)
            for way in self.tables.get("multiattack", {}).get("routines", ())
        )
        most = max(counts, default=1)
        escape = re.search(f"escape DC ({N})", " ".join(entry.text for entry in self.entries))
        return {
            **({"attacks": most} if most > 1 else {}),
            **({"escape-dc": int(escape[1])} if escape else {}),
        }

    def checked(self, name: str) -> Ability | None:
        try:
            check(ability := ability_from("feature", name, self.tables[name]))
        except Refusal as refusal:
            self.left.append(f"{name}: {refusal.reason}")
            return None
        return ability

    def read(self, entry: Entry) -> None:
        key, table = entry.key, usage(entry.name)
        if entry.section == _LEGENDARY:
            self.legendary_uses(entry)
            if not key or key == "legendary-actions":
                return
        if entry.section == "other" or not key or len(entry.text) > _LONGEST or len(key) > 40:
            raise Unread
        if entry.section not in ("trait", "action"):
            table["cost"] = entry.section
        if key in self.tables or (key in self.weapons and entry.section == _LEGENDARY):
            key = f"{entry.section}-{key}"
        if key in self.tables or key in self.weapons:
            raise Unread
        said = self.spelled(entry.text)
        if key == "multiattack":
            self.tables[key] = {"routines": read_multiattack(said, self.weapons, self.actions())}
        elif is_spellcasting(key, entry.text):
            self.spellcasting(entry, key, table)
        elif not self.by_name(entry, said, table):
            self.by_its_words(entry, Draft(key, self.attacks, self.fly, table), said)

    def actions(self) -> list[str]:
        return [entry.key for entry in self.entries if entry.section == "action" and entry.key]

    def legendary_uses(self, entry: Entry) -> None:
        pool = self.tables.setdefault(_LEGENDARY, {"uses": 3, "back": "turn"})
        said = " ".join(self.spelled(entry.text))
        if found := re.search(r"can take (\d) legendary action|legendary action uses: (\d)", said):
            pool["uses"] = int(found[1] or found[2])

    def spellcasting(self, entry: Entry, key: str, table: Table) -> None:
        cost = table.pop("cost", None)
        tables, unknown = read_spellcasting(key, entry.text, table)
        spells = [s for one in tables.values() for s in one["casts"] if s not in unknown]
        if cost in ("bonus", "reaction") and spells:
            when = [f"by {','.join(spells)}"]
            tables[key]["modifiers"] = [{"gives": "spell-cost", "value": cost, "when": when}]
        for name, found in tables.items():
            taken = name in self.tables or name in self.attacks or name in self.actions()
            self.tables[f"cast-{name}" if taken and name != key else name] = found
        if unknown:
            self.left.append(f"{entry.title}: {', '.join(unknown)}")

    def by_name(self, entry: Entry, said: list[str], table: Table) -> bool:
        if entry.section == _LEGENDARY or entry.key in self.attacks:
            return False
        if traits.is_harmless(entry.key, said):
            self.besides.append(entry.title)
        elif known := traits.is_the_usual(entry.key, said) and srd.definition(entry.key):
            table.pop("cost", None)
            self.tables[entry.key] = {**msgspec.to_builtins(known), **table}
        else:
            return False
        return True

    def by_its_words(self, entry: Entry, draft: Draft, said: list[str]) -> None:
        if is_attack(said):
            weapon, said = read_attack(draft, said)
            try:
                kinds.DAMAGE.clean(weapon.damage or "0")
            except Refusal:
                raise Unread from None
            self.weapons[weapon.name] = weapon
        elif said and re.fullmatch("@ uses 1 of the following [a-z ]+(?::.*)?", said[0]):
            self.variants(entry, draft)
            return
        draft, unread = _understood(draft, said)
        attack = draft.name in self.weapons
        if re.search(
            r"\bmagic(?:al|ally)?\b(?! such as)", re.sub(r"or \w+ magic", "", " ".join(said))
        ):
            draft.table["magical"] = bool(draft.steps)
        table = as_a_rider(draft) if attack else self.shaped(entry, draft)
        if unread:
            if not (attack or table.keys() & {"steps", "modifiers", "triggers", "aura", "casts"}):
                raise Unread
            table["left"] = [f"all from “{opening(unread)}”"]
            self.left.append(f"{entry.title}: {table['left'][0]}")
        if any(
            table.get(key)
            for key in ("steps", "variants", "modifiers", "triggers", "aura", "casts", "left")
        ):
            self.tables[draft.name] = table
        elif not attack:
            self.besides.append(entry.title)
        self.tables |= draft.options
        if draft.gives_away:
            self.betrays[draft.gives_away] = draft.name

    def variants(self, entry: Entry, whole: Draft) -> None:
        text = re.sub(r"^[^.:]*[.:]", "", tidy(entry.text))
        _, *parts = re.split(r"(?:^|(?<=\.)) ((?:[A-Z][a-z]+ ){1,2}[A-Z][a-z]+)\. ", text)
        variants = {}
        for name, words in zip(parts[::2], parts[1::2], strict=True):
            draft, unread = _understood(Draft(whole.name, self.attacks), self.spelled(words))
            if (
                unread
                or not draft.steps
                or draft.table.keys() - {"area", "range", "only", "needs", "sight"}
            ):
                self.left.append(f"{entry.title}: {name}")
                continue
            if draft.last_effect and not draft.last_effect["conditions"]:
                draft.last_effect["name"] = slug(name)
            variants[slug(name)] = {**draft.table, "steps": draft.steps}
        if not variants:
            raise Unread
        self.tables[whole.name] = {**whole.table, "variants": variants}

    def shaped(self, entry: Entry, draft: Draft) -> Table:
        table, steps = draft.table, draft.steps
        if draft.casts:
            return {**table, "casts": self.spells(draft)}
        if draft.aura:
            inside = {"triggers": [{"on": ["turn-start"], "steps": steps}]}
            aura = {"area": table.pop("area"), "only": table.pop("only"), "inside": inside}
            if entry.section != "trait":
                raise Unread
            return {**table, "aura": aura}
        if draft.trigger:
            return traits.as_a_trigger(draft, draft.trigger)
        if steps and entry.section == "trait" and "cost" not in table:
            raise Unread
        if not draft.borrows:
            return {**table, "steps": steps} if steps else {**table, "cost": ""}
        uses = {step["weapon"]: {"steps": [step]} for step in steps if step["do"] == "attack"}
        if len(uses) < len(steps):
            raise Unread
        uses |= {name: self.borrowed(name) for name in draft.borrows}
        if any(self.tables.get(name, {}).get("magical") for name in draft.borrows):
            table["magical"] = True
        return {**table, "variants": uses} if len(uses) > 1 else {**table, **uses.popitem()[1]}

    def borrowed(self, name: str) -> Table:
        """Its steps go by that action's name, so that an immunity to it holds."""
        if name in self.weapons:
            return {"steps": [{"do": "attack", "weapon": name}]}
        lent = self.tables.get(name, {})
        if "steps" not in lent or lent.keys() & {"uses", "recharge", "left", "concentration"}:
            raise Unread
        steps = [{"do": "odd", "name": "uses", "values": {"action": name}, "steps": lent["steps"]}]
        keys = ("area", "range", "only", "needs", "sight", "targets", "rays")
        return {**{key: lent[key] for key in keys if key in lent}, "steps": steps}

    def spells(self, draft: Draft) -> list[str]:
        lists = (table["casting"]["spells"] for table in self.tables.values() if "casting" in table)
        known = [spell for spells in lists for spell in spells]
        if draft.casts == ["cantrip"]:
            known = [
                s for s in known if (found := srd.definition(f"spell:{s}")) and not found.level
            ]
        elif draft.casts != ["spell"]:
            known = [spell for spell in draft.casts if spell in known]
        if not known or draft.table.get("cost") != _LEGENDARY:
            raise Unread
        return known


def _understood(draft: Draft, said: list[str]) -> tuple[Draft, str]:
    """As far as it can be read, and the first sentence that cannot."""
    for nth, sentence in enumerate(said):
        try:
            draft = read_sentence(draft, sentence)
        except Unread:
            if nth or len(said) < 2 or not is_colour(sentence):
                return _without_loose_ends(draft), sentence
    if draft.last_save and not draft.last_save["fail"]:
        return _without_loose_ends(draft), said[-1]
    return draft, ""


def _without_loose_ends(draft: Draft) -> Draft:
    """A save that nothing comes of is not rolled."""
    with suppress(ValueError):
        if draft.last_save and not draft.last_save["fail"]:
            draft.steps.remove(draft.last_save)
    return draft
