"""Holds a file that has been read against what is stored, and settles what it would do there."""
