"""What is left of a fight once the secrets are out of it."""
