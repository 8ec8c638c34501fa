"""What goes wrong, always as one sentence and a hint."""

from typing import Any


class Refusal(Exception):
    """The request was not carried out, and nothing was recorded."""

    def __init__(self, reason: str, hint: str) -> None:
        super().__init__(reason, hint)
        self.reason = reason
        self.hint = hint

    def __str__(self) -> str:
        return self.reason

    def at(self, place: str) -> "Refusal":
        """The same refusal, saying where it arose: a line of a file, a row of a roster."""
        self.reason = f"{place}: {self.reason}"
        return self


class Misuse(Refusal):
    """The words do not form a command at all."""


def require(value: object, kind: Any, what: str, hint: str) -> None:
    """Refuse an argument of the wrong type."""
    if not isinstance(value, kind):
        given = "None" if value is None else f"of the type {type(value).__name__}"
        raise Misuse(f"{what} cannot be {given}.", hint)


class MissingDie(Refusal):
    """Under `table-dice`, the rules call for a die whose face nobody has entered."""

    def __init__(self, sides: int, who: str, purpose: str) -> None:
        super().__init__(
            f"This needs a {die_for(sides, who, purpose)}.",
            f"Roll it at the table and add {face_option(sides)}, after any faces already given.",
        )
        self.sides = sides
        self.who = who
        self.purpose = purpose


class SealMoved(Refusal):
    """The command was for a fight with a certain seal, and something has been recorded since."""


class StoreError(Refusal):
    """The log could not be opened, read or written."""


class NoLog(StoreError):
    """There is none where it was looked for. A front end may know how another is named."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason, "Start one with `new NAME`, or name another log.")


COMMON_DICE = (2, 3, 4, 6, 8, 10, 12, 20, 100)


def die_for(sides: int, who: str, purpose: str) -> str:
    """Such as `d8 for Mira's damage roll`."""
    return f"d{sides} for {who}'s {purpose}" + ("" if purpose == "roll" else " roll")


def face_option(sides: int, faces: str = "FACE") -> str:
    """The option that enters faces for a die of this size."""
    return f"--d{sides} {faces}" if sides in COMMON_DICE else f"--face d{sides}={faces}"
