"""Where a fight stands."""
