"""How a command and its options are described."""

from typing import Any, Literal

from msgspec import Struct

from ..errors import Refusal
from ..model.actions import Action
from .kinds import FLAG, Kind


class Option(Struct, frozen=True):
    """`many` says whether it may be repeated, and whether commas join values too."""

    name: str
    kind: Kind
    help: str = ""
    many: Literal["", "repeats", "commas"] = ""
    # The action's field, where that is not the name with underscores.
    stored_as: str = ""
    short: str = ""
    required: bool = False

    @property
    def field(self) -> str:
        return self.stored_as or self.name.replace("-", "_")

    @property
    def is_flag(self) -> bool:
        return self.kind is FLAG

    def clean(self, value: Any) -> Any:
        try:
            if not self.many:
                return self.kind.clean(value)
            items = value if isinstance(value, tuple | list) else [value]
            if self.many == "commas":
                items = [piece for item in items for piece in _pieces(item)]
            if self.required and not items:
                raise Refusal(f"{self.name} is empty.", "Name at least one.")
            return tuple(map(self.kind.clean, items))
        except Refusal as refusal:
            raise (refusal if self.name.isupper() else refusal.at(f"--{self.name}")) from None


def _pieces(item: Any) -> list[Any]:
    if not isinstance(item, str) or "," not in item:
        return [item]
    return [piece for piece in item.split(",") if piece.strip()] or [""]


def flag(name: str, help: str) -> Option:
    return Option(name, FLAG, help)


def argument(
    name: str, kind: Kind, field: str = "", *, optional: bool = False, many: bool = False
) -> Option:
    stored_as = field or name.lower()
    return Option(name, kind, "", "commas" if many else "", stored_as, required=not optional)


class Verb(Struct, frozen=True):
    """A command that records an action. `d20` says that it may roll one."""

    name: str
    action: type[Action]
    help: str
    example: str
    arguments: tuple[Option, ...] = ()
    options: tuple[Option, ...] = ()
    d20: bool = False
    # The field that holds the options of the fight's own rule system.
    system_options: str = "details"
    # Fields that the command's name sets, as `spawn` sets `traits`.
    preset: dict[str, Any] = {}
