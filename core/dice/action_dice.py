"""The dice of one action while it is decided: which die answers each call for a roll."""

from collections.abc import Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from ..errors import Refusal
from .commit_dice import CommitDice
from .die import Die, Key, Owner
from .faces import Entered, entered, take


class ActionDice(Struct, eq=False, gc=False):
    """A roll takes, in this order: a correction, its key's die, a spare, a new die.

    `held` are the dice that the action has from an earlier revision, or inherits.
    """

    commit_dice: CommitDice
    number: int
    # Whose the dice are that it rolls now: the action's, or those of a turn that it opens.
    owner: Owner
    held: tuple[Die, ...] = ()
    spares: list[Die] = []
    roles: dict[str, str] = {}
    added: tuple[Die, ...] = ()
    corrections: list[Entered] = []
    counts: dict[tuple[Owner, str, str, int], int] = {}
    used: list[Die] = []
    reroll: bool = False
    # Under `no-overrides`, a die that has been rolled takes no other face.
    honest: bool = False
    # The step of an ability that is rolling. It goes before the role in each key.
    step: str = ""

    @classmethod
    def holding(cls, commit_dice: CommitDice, number: int, held: tuple[Die, ...]) -> "ActionDice":
        return cls(commit_dice, number, number, held, commit_dice.free_spares(held))

    def add(self, faces: Mapping[str, tuple[int, ...]]) -> None:
        """Faces for dice that the action does not have yet."""
        self.add_entered(entered(faces))

    def add_entered(self, faces: Iterable[Entered]) -> None:
        self.added = tuple(map(self._spare, faces))
        self.spares += self.added
        self.held += self.added

    def correct(self, faces: Mapping[str, tuple[int, ...]]) -> None:
        """Faces that stand in for those of the same size, in the order needed."""
        self.corrections = entered(faces)

    def inherit(self, dice: Iterable[Die]) -> None:
        """Take over the dice of an undone action."""
        self.held = tuple(replace(die, owner=self.number) for die in dice)
        self.spares = self.commit_dice.free_spares(self.held)
        for die in self.held:
            if die.use != "spare":
                self.commit_dice.keep(die)

    def borrow(self, other: "ActionDice") -> None:
        """Faces left over from a new response serve the action that it answers, as spares do."""
        if not other.held:
            other.add_entered(other.corrections)
            other.corrections = []
        self.spares += [die for die in other.spares if die not in self.spares]

    def roll(self, sides: int, who: str, purpose: str, role: str = "") -> int:
        owner, commit_dice = self.owner, self.commit_dice
        role = self.step + (role or self.roles.get(who, who))
        series = (owner, role, purpose, sides)
        nth = self.counts.get(series, 0)
        self.counts[series] = nth + 1
        key = (role, purpose, sides, nth)
        die = commit_dice.owned(owner).get(key)
        if self.corrections and (face := take(self.corrections, sides, who, purpose)):
            die = _keyed(self._corrected(face, die), owner, key, who)
        elif die is None:
            spare = take(self.spares, sides, who, purpose) if self.spares else None
            die = _keyed(spare, owner, key, who) if spare else commit_dice.roll(owner, key, who)
        elif self.added and (spare := self._in_place_of_undone(die, who)):
            die = _keyed(spare, owner, key, who)
        elif self.reroll:
            die = commit_dice.roll(owner, key, who, rerolled=die)
        elif die.use != "used" or die.who != who:
            die = replace(die, use="used", who=who)
        commit_dice.keep(die)
        self.used.append(die)
        return die.face

    def close(self) -> tuple[Die, ...]:
        """The dice that were used, then those that lie dormant or spare."""
        if not self.held and not self.corrections:
            return tuple(self.used)
        taken = {(die.owner, die.key) for die in self.used}
        listed = {die.key for die in self.held if die.use != "spare" and die.owner == self.number}
        dormant = []
        for key, die in list(self.commit_dice.owned(self.number).items()):
            if (self.number, key) in taken:
                continue
            if face := take(self.corrections, die.sides, die.who, die.purpose):
                die = _keyed(self._corrected(face, die), self.number, key, die.who)
            elif key not in listed:
                continue
            dormant.append(replace(die, use="dormant"))
            self.commit_dice.keep(dormant[-1])
        keyed = {die.id for die in (*self.used, *dormant)}
        spares = [self._corrected(face, None) for face in self.corrections]
        spares += [die for die in self.held if die.use == "spare" and die.id not in keyed]
        return (*self.used, *dormant, *spares)

    def _in_place_of_undone(self, die: Die, who: str) -> Die | None:
        """An added face stands in for a die that only an undone amendment ever rolled."""
        if die.owner != self.number or any(held.id == die.id for held in self.held):
            return None
        spare = take([d for d in self.spares if d in self.added], die.sides, who, die.purpose)
        if spare is None:
            return None
        if self.honest and spare.face != die.face:
            raise Refusal(
                f"That d{die.sides} was entered as {die.face}, and this table plays with "
                "no-overrides.",
                "Give that face again, or `redo`.",
            )
        self._give_up(spare)
        if spare.face == die.face:
            return die
        return replace(spare, replaces=die.id, was=die.face)

    def _spare(self, face: Entered) -> Die:
        return Die(
            self.commit_dice.next_id(), face.sides, face.face, face.who, face.purpose, "entered",
            self.number, use="spare",
        )  # fmt: skip

    def _give_up(self, spare: Die) -> None:
        self.spares.remove(spare)
        self.held = tuple(die for die in self.held if die != spare)

    def _spare_like(self, face: Entered) -> Die | None:
        """The first spare of an earlier revision that was entered in the same way."""
        for die in self.spares:
            alike = (die.sides, die.who, die.purpose) == (face.sides, face.who, face.purpose)
            if alike and die in self.held and die not in self.added:
                self._give_up(die)
                return die
        return None

    def _corrected(self, face: Entered, old: Die | None) -> Die:
        old = old or self._spare_like(face)
        if old is None:
            return self._spare(face)
        if self.honest:
            raise Refusal(
                f"That d{old.sides} has been rolled, and this table plays with no-overrides.",
                "Leave the face out to keep the die; `amend --add` enters a die that is missing.",
            )
        if old.face == face.face:
            return old
        return replace(self._spare(face), replaces=old.id, was=old.face)


def _keyed(die: Die, owner: Owner, key: Key, who: str) -> Die:
    role, purpose, _, nth = key
    return replace(die, owner=owner, role=role, purpose=purpose, nth=nth, who=who, use="used")


def seat(actor: str | None, targets: tuple[str, ...], owned: Mapping[Key, Die]) -> dict[str, str]:
    """The role of each creature. A target that has rolled keeps its seat if the list changes."""
    if len(targets) == 1 and not owned:
        return {targets[0]: "#1", actor: "actor"} if actor else {targets[0]: "#1"}
    roles: dict[str, str] = {}
    for die in owned.values():
        if die.who in targets and die.role.startswith("#") and die.role not in roles.values():
            roles.setdefault(die.who, die.role)
    taken = set(roles.values())
    for place, target in enumerate(targets, 1):
        if target not in roles:
            role = f"#{place}"
            if role in taken:
                role = next(f"#{n}" for n in range(1, len(targets) + 1) if f"#{n}" not in taken)
            roles[target] = role
            taken.add(role)
    if actor:
        roles[actor] = "actor"
    return roles
