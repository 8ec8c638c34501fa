"""Who sends a command, and on what terms; and the stamp that this leaves on its commits."""

import os
import re
import time
from hashlib import sha256
from typing import TypedDict

from msgspec import Struct
from msgspec.structs import replace

from ..errors import Misuse, Refusal, SealMoved
from ..history.commits import Commit, Played, Stamp
from ..history.timeline import Timeline
from ..model.actions import New
from ..schema.kinds import word
from ..text.phrasing import clipped


class Terms(TypedDict, total=False):
    """`user` is the author. With a `key` a call is safe to make twice; with `if_seal` it is
    refused unless that is still the fight's seal."""

    user: str | None
    key: str | None
    if_seal: str | None


class Sending(Struct, frozen=True):
    user: str = ""
    key: str = ""
    seal: str = ""
    # A digest of the command, kept only with a key.
    command: str = ""

    def stamped(self, commit: Commit, timeline: Timeline) -> Commit:
        opening = commit.entry.action if type(commit) is Played else None
        if (opening if type(opening) is New else timeline.state.opened).seed is None:
            stamp = Stamp(int(time.time()), os.urandom(16).hex(), self.user, self.key, self.command)
        elif self.user or self.key:
            stamp = Stamp(None, "", self.user, self.key, self.command)
        else:
            return commit
        return replace(commit, stamp=stamp)

    def sent_before(self, timeline: Timeline) -> list[int]:
        """The places of the commits that this command has made already."""
        stamps = enumerate(commit.stamp for commit in timeline.commits)
        found = {n: stamp for n, stamp in stamps if stamp and stamp.key == self.key}
        if any(stamp.command != self.command for stamp in found.values()):
            raise Refusal(
                f"The key '{self.key}' has been used for another command.",
                "Give each command a key of its own.",
            )
        return list(found)

    def check_seal(self, timeline: Timeline) -> None:
        if not timeline.seal.startswith(self.seal):
            raise SealMoved(
                f"The fight has moved on: its seal is now {timeline.seal[:12]}.",
                "Look at `status` again, and give its seal if the command still holds.",
            )


PLAINLY = Sending()


def sending(
    command: object, user: str | None = None, key: str | None = None, if_seal: str | None = None
) -> Sending:
    """The `repr` of `command` tells it from any other that might come with the same key."""
    if user is None and key is None and if_seal is None:
        return PLAINLY
    if if_seal is not None and not re.fullmatch("[0-9a-fA-F]{8,64}", str(if_seal)):
        raise Misuse(f"'{clipped(if_seal)}' is not a seal.", "Give its first 8 digits or more.")
    user, key = ("" if text is None else _word(text, what) for text, what in (
        (user, "The user"), (key, "The key")
    ))  # fmt: skip
    digest = sha256(ascii((user, command)).encode()).hexdigest()[:32] if key else ""
    return Sending(user, key, str(if_seal or "").lower(), digest)


def _word(text: str, what: str) -> str:
    try:
        return word(text)
    except Refusal as refusal:
        raise refusal.at(what) from None
