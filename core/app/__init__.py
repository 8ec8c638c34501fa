"""What programs call: a log, its fights, and carrying out a command."""
