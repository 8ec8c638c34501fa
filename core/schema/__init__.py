"""The vocabulary of commands: what each option may hold, and how an action is checked."""
