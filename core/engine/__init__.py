"""Deciding a declared action, now or in the past."""
