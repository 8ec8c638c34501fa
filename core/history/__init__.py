"""How a fight is recorded: entries, commits and the timeline that they leave."""
