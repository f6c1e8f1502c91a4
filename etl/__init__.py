"""The write side: from a user's file to the import log, and from the log to a build."""
