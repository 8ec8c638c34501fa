"""The rule systems. Each exports a `RULES` value."""
