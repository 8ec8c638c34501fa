"""Auditing a fight: the chain, the arithmetic, the rulings and the dice."""
