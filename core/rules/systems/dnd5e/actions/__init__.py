"""What creatures and the referee declare."""
