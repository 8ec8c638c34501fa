"""Avrae, the dice bot for Discord."""
