"""The scripts and styles that the report shares with the live pages."""
