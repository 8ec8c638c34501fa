"""The tokens that let someone in. They are kept in the user's own folder, never in the log."""

import os
import secrets
from hashlib import sha256
from pathlib import Path
from threading import Lock

import click
import msgspec
from msgspec import Struct

from ...core.errors import Refusal
from ...core.files.writing import whole_file
from ...core.model.viewer import THE_PLAYERS, THE_REFEREE, Viewer


def _token() -> str:
    return secrets.token_urlsafe(24)


class Tokens(Struct):
    referee: str = msgspec.field(default_factory=_token)
    players: str = msgspec.field(default_factory=_token)
    characters: dict[str, str] = {}


class Links:
    """One log's tokens. A character keeps its own from fight to fight, by name."""

    def __init__(self, where: str) -> None:
        self._lock = Lock()
        self._path = None
        self._tokens = Tokens()
        if where != ":memory:":
            place = where if "://" in where else os.path.realpath(where)
            name = sha256(os.fsencode(place)).hexdigest()[:24]
            self._path = Path(click.get_app_dir("fightlog"), "links", f"{name}.json")
            try:
                self._tokens = msgspec.json.decode(self._path.read_bytes(), type=Tokens)
            except FileNotFoundError:
                self._keep()
            except (OSError, msgspec.DecodeError):
                hint = "Delete it, and give out the new links."
                raise Refusal(f"The links in {self._path} cannot be read.", hint) from None

    def viewer(self, token: str) -> Viewer | None:
        given, tokens = token.encode(errors="replace"), self._tokens
        known = [(tokens.referee, THE_REFEREE), (tokens.players, THE_PLAYERS)]
        known += [(own, Viewer(name)) for name, own in tokens.characters.copy().items()]
        return next((v for own, v in known if secrets.compare_digest(given, own.encode())), None)

    def issued(self, characters: list[str]) -> Tokens:
        """With one for each of these characters, and for no other."""
        with self._lock:
            tokens = self._tokens
            if new := [name for name in characters if name not in tokens.characters]:
                tokens.characters.update({name: _token() for name in new})
                self._keep()
            own = {name: tokens.characters[name] for name in characters}
            return Tokens(tokens.referee, tokens.players, own)

    def revoke(self, character: str | None) -> None:
        """Without a character, the link that the players share."""
        with self._lock:
            if character is None:
                self._tokens.players = _token()
            else:
                self._tokens.characters.pop(character, None)
            self._keep()

    def _keep(self) -> None:
        if self._path is None:
            return
        try:
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            with whole_file(str(self._path), mode=0o600) as draft:
                Path(draft).write_bytes(msgspec.json.encode(self._tokens))
        except OSError as error:
            raise Refusal(
                f"The links cannot be kept in {self._path.parent}: {error.strerror}.",
                "Make that folder writable, or name another with XDG_CONFIG_HOME.",
            ) from None
