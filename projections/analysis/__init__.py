"""What might happen: the odds of one action, and a fight played on many times."""
