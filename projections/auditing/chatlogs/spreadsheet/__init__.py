"""Rolls kept in a spreadsheet."""
