"""Dice: their notation, how an expression is thrown, and where each face comes from."""
