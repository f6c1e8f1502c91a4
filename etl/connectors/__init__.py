"""A query on the user's database becomes a file of text, which is then read like any other."""
