"""The folder that holds one installation's imports, settings and accounts."""
