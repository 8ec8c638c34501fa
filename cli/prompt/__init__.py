"""The prompt, and completion for it and for the shells."""
