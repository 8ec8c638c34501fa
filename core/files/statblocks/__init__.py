"""Stat blocks as they are printed: their layouts, and their wording."""
