"""What a fight is made of: actions, outcomes, the state, and the fold that joins them."""
