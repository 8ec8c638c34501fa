"""The command line. Nothing in it is for import."""
