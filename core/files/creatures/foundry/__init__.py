"""An actor of Foundry's dnd5e system, from before its version 1 (`data`) to its version 5.

Foundry saves only what was entered, and works the other figures out as it loads the actor.
"""

from .reading import actor

__all__ = ["actor"]
