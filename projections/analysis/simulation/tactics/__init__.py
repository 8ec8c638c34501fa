"""The usual tactics: what a creature can do, what each thing is worth, and which it picks."""
