"""Conditions and named effects."""
