"""One creature: its sheet, what it wears and holds, its conditions, saves and wounds."""
