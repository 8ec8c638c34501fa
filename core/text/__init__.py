"""Matching, escaping and phrasing words."""
