"""Where abilities reach into the rules of 5e. Each part wraps the one that it replaces."""
