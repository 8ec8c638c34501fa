"""A D&D Beyond character. Its JSON holds the choices made, and no finished figure."""

from .reading import character

__all__ = ["character"]
