"""The parts of the command line that are too large for cli.py."""
