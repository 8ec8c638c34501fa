"""Moving, riding and grappling."""
