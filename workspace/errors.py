"""Failures that are the user's to act on, shown as a message and never as a traceback."""


class Refused(Exception):
    """The request was not carried out, and nothing was changed."""
