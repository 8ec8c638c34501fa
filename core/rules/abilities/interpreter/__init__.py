"""Working out a definition: its formulas, clauses, modifiers, steps and triggers."""
