"""The commands that the systems have in common, and the table that names their handlers."""
