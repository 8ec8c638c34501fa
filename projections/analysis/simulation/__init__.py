"""Playing a fight on to its end, many times, by the real rules."""
