"""One self-contained page that steps through a fight."""

from .rendering import report

__all__ = ["report"]
