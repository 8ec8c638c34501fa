"""A fight as a file."""
