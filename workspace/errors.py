"""Failures that are the user's to act on, shown as a message and never as a traceback."""


class Refused(Exception):
    """The request was not carried out, and nothing was changed."""


class Unanswered(Refused):
    """A file cannot be read until the user says something that it does not."""

    def __init__(self, problem: str, remedy: str, option: str) -> None:
        super().__init__(f"{problem} {remedy}")
        self.problem = problem
        self.option = option
