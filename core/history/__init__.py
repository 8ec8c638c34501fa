"""How a fight is recorded, and decided again when its past is amended."""
