"""The pages, and their scripts and styles."""
