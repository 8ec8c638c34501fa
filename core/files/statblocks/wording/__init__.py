"""Reading a stat block's traits and actions, in the wording of 2014 or 2024, into abilities.

A sentence counts only if all of it is understood. From the first that is not, the rest of its
entry is named as left to the referee.
"""

from .block import Entry, Reading, read_entries

__all__ = ["Entry", "Reading", "read_entries"]
