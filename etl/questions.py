"""What is asked when a file can be read in two ways that give different figures.

A question is a value. The browser shows it as a choice, the command line as the options that answer
it, and the inbox keeps the file waiting.
"""

from dataclasses import dataclass, field

from etl.records import OWN_OPTIONS, Reading
from workspace.errors import Refused

# The choices of each question, or None where they depend on the file.
CHOICES: dict[str, tuple[str, ...] | None] = {
    "sheet": None,
    "date_order": ("dmy", "mdy"),
    "decimal": ("point", "comma"),
    "other_client": ("move", "separate"),
    "whose_orders": None,
    "missing_orders": ("finished", "unchanged"),
    "smaller_day": ("replace", "add"),
    "behind": ("older", "undo"),
}


@dataclass(frozen=True)
class Question:
    name: str
    # What was found in the file.
    facts: str
    title: str
    # What each choice would do.
    choices: dict[str, str]

    def as_options(self) -> str:
        lines = []
        for choice, effect in self.choices.items():
            option = f"--answer {self.name}={choice}"
            if self.name in OWN_OPTIONS:
                option += f" (or --{self.name.replace('_', '-')} {choice})"
            lines.append(f"  {option}: {effect}")
        return "\n".join(lines)


class Unanswered(Refused):
    def __init__(self, question: Question) -> None:
        super().__init__(
            f"{question.facts} {question.title} Nothing is stored until you add one of these:\n"
            f"{question.as_options()}"
        )
        self.question = question


class NoTimeZone(Refused):
    """Answered by a setting, which only an admin may change."""

    def __init__(self, example: str) -> None:
        self.facts = (
            f"The file has times with an offset, such as {example!r}, and no time zone is set, so "
            "it is unclear which day they fall on."
        )
        super().__init__(
            f"{self.facts} Put your zone in the workspace's orderlens.toml, as in "
            'time_zone = "Europe/Berlin".'
        )


@dataclass
class Answers:
    """What the user has said about one file, and the questions that have come up so far."""

    asked: Reading
    settled: list[tuple[Question, str]] = field(default_factory=list)

    def __post_init__(self) -> None:
        for name in self.asked.answers.keys() - CHOICES.keys():
            raise Refused(f"There is no question {name}. They are: {', '.join(CHOICES)}.")
        for name, choices in CHOICES.items():
            if choices and self.given(name) not in (None, *choices):
                raise Refused(f"The answer to {name} is {' or '.join(choices)}.")

    def given(self, name: str) -> str | None:
        return self.asked.answer_to(name)

    def to(self, question: Question, otherwise: str | None = None) -> str:
        """The user's answer, else `otherwise`, such as a remembered one. With neither, it asks."""
        choice = self.given(question.name) or otherwise
        if choice is None:
            raise Unanswered(question)
        self.settled.append((question, choice))
        return choice
