"""Spells, features, traits and items: definitions, their interpreter, and its hooks into 5e.

None of this is imported until a fight has an ability in it.
"""
