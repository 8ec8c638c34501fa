"""What the commands of one process share: the open log and the chosen fight."""

from ..core.app.fight import Ask, Fight
from ..core.app.log import Log, open_log


class Session:
    def __init__(self, where: str = "fightlog.db", fight_name: str | None = None) -> None:
        self.where = where
        self.fight_name = fight_name
        # Print JSON, or nothing, for every command; and how to ask for a missing face.
        self.json = False
        self.quiet = False
        self.ask: Ask | None = None
        self._log: Log | None = None
        self._fight: Fight | None = None

    @property
    def log(self) -> Log:
        if self._log is None:
            self._log = open_log(self.where)
        return self._log

    @property
    def fight(self) -> Fight:
        """Once found it stays chosen, whichever fight other processes make current."""
        if self._fight is None:
            self._fight = self.log.fight(self.fight_name)
        return self._fight

    @fight.setter
    def fight(self, fight: Fight) -> None:
        self._fight, self.fight_name = fight, None

    def close(self) -> None:
        if self._log:
            self._log.close()
