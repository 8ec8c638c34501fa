"""A Foundry world's folder: LevelDB since version 11, and files of JSON lines before."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from .....core.errors import Refusal
from .....core.files.textfile import read_text
from .....core.text.phrasing import clipped, listed
from ..counter import RollCounter
from ..loose_json import JsonObject, objects, words
from . import leveldb, messages

_HINT = "Give a Foundry world's folder, such as Data/worlds/NAME, or its data/messages."
_PREFIX = "!messages!"


def read(name: str, counter: RollCounter) -> None:
    try:
        chat = _find_chat(Path(name))
        reader = messages.MessageReader(counter, _user_names(chat.resolve().parent))
        if chat.is_file():
            messages.read(read_text(chat), str(chat), reader)
            return
        for key, message in leveldb.documents(chat, counter):
            if not key.startswith(_PREFIX):
                what = f"Foundry's {clipped(key.split('!')[1])}" if key[:1] == "!" else "other data"
                raise Refusal(f"{chat} seems to hold {what}, not chat messages.", _HINT)
            reader.read(message, f"Message {clipped(key.removeprefix(_PREFIX))}")
    except OSError as error:
        raise Refusal(f"Cannot read {error.filename or name}: {error.strerror}.", _HINT) from None


def _find_chat(folder: Path) -> Path:
    """An old `messages.db` may still lie beside the database that replaced it."""
    for path in (folder / "data/messages", folder / "messages", folder):
        if leveldb.is_database(path):
            return path
    for path in (folder / "data/messages.db", folder / "messages.db"):
        if path.is_file():
            return path
    for pattern in ("*", "worlds/*", "Data/worlds/*"):
        if worlds := sorted(str(path.parent) for path in folder.glob(f"{pattern}/world.json")):
            raise Refusal(
                f"{folder} seems to hold Foundry worlds.", f"Give {listed(worlds[:5], 'or')}."
            )
    if (folder / "chatlog.html").is_file():
        raise Refusal(f"{folder} seems to be a Fantasy Grounds campaign.", "Give its chatlog.html.")
    raise Refusal(f"{folder} is a folder without Foundry chat messages.", _HINT)


def _user_names(data: Path) -> dict[str, str]:
    """Names are a courtesy: without them, a roller goes by an id."""
    with suppress(Refusal, OSError):
        return {words(user.get("_id")): words(user.get("name")) for user in _users(data)}
    return {}


def _users(data: Path) -> Iterator[JsonObject]:
    if leveldb.is_database(data / "users"):
        return (user for _, user in leveldb.documents(data / "users", RollCounter(None)))
    return (user for _, user in objects(read_text(data / "users.db"), "users.db"))
