"""What a run of commands shares: the open log, the chosen fight, and how to ask for a face."""

from contextlib import AbstractContextManager

from ..history.timeline import Timeline
from ..model.state import State
from .fight import Fight
from .journal import Ask
from .log import Log, open_log


class Session:
    """A log is opened when it is first needed. A server hands in its own, with the fight."""

    def __init__(self, where: str | Log = "fightlog.db", fight: str | Fight | None = None) -> None:
        self.where = where
        self.choice = fight
        self.fight_name = fight if isinstance(fight, str) else None
        # The author of what is recorded, unless a command names its own.
        self.user: str | None = None
        self.ask: Ask | None = None

    @property
    def log(self) -> Log:
        if isinstance(self.where, str):
            self.where = open_log(self.where)
        return self.where

    @property
    def fight(self) -> Fight:
        """Once found it stays chosen, whichever fight other processes make current."""
        if not isinstance(self.choice, Fight):
            self.choice = self.log.fight(self.choice)
        return self.choice

    def choose(self, fight: Fight) -> None:
        self.choice, self.fight_name = fight, None

    def timeline(self) -> AbstractContextManager[Timeline]:
        """The chosen fight's, up to date and held still."""
        return self.fight._reading()

    def state(self) -> State:
        with self.timeline() as timeline:
            return timeline.state

    def current_name(self) -> str:
        """Of the log's current fight, which need not be the chosen one."""
        return self.log._current()

    def close(self) -> None:
        if isinstance(self.where, Log):
            self.where.close()
