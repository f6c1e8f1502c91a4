"""Every command, grouped by subject: each parses, calls and prints. cli.py lists them."""
