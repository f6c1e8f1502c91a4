"""What is asked when a file can be read in two ways that give different figures."""

from dataclasses import dataclass, field

from etl.problems import FileRefused, Problem, Question
from etl.store.records import ImportConfig
from workspace.errors import Refused

# The choices of each question, or None where they depend on the file.
CHOICES: dict[str, tuple[str, ...] | None] = {
    "sheet": None,
    "direction": ("outbound", "inbound"),
    "date_order": ("dmy", "mdy", "ymd"),
    "year": None,
    "last_zeros": ("leave_out", "keep"),
    "decimal": ("point", "comma"),
    "planned_or_actual": ("planned", "actual"),
    "amount": None,
    "scale": ("same", "as_written"),
    "other_client": ("move", "separate"),
    "whose_orders": None,
    "missing_orders": ("finished", "unchanged", "deleted"),
    "smaller_day": ("replace", "add"),
    "further_delivery": ("replace", "add"),
    "row_types": ("all",),
    "subtotals": ("leave_out", "keep"),
    "repeated_totals": ("once", "add"),
    "tax_rows": ("once", "add"),
    "shipping_rows": ("once", "add"),
    "value_includes": ("both", "tax", "shipping", "neither"),
    "charge_sign": ("positive", "negative"),
    "behind": ("older", "undo"),
}


class Unanswered(FileRefused):
    def __init__(self, question: Question) -> None:
        super().__init__(Problem(question.facts, question=question))


@dataclass
class Answers:
    """What the user has said about one file, and the questions that have come up so far."""

    asked: ImportConfig
    answered: list[tuple[Question, str]] = field(default_factory=list)

    def __post_init__(self) -> None:
        if unknown := sorted(self.asked.answers.keys() - CHOICES.keys()):
            raise Refused(f"There is no question {unknown[0]}. They are: {', '.join(CHOICES)}.")
        for name, choices in CHOICES.items():
            if choices and self.given(name) not in (None, *choices):
                raise Refused(f"The answer to {name} is {' or '.join(choices)}.")

    def given(self, name: str) -> str | None:
        return self.asked.answer_to(name)

    def to(self, question: Question, otherwise: str | None = None) -> str:
        """Returns the user's answer, else `otherwise`, such as a remembered one.

        With neither, it raises the question.
        """
        choice = self.given(question.name) or otherwise
        if choice is None:
            raise Unanswered(question)
        self.answered.append((question, choice))
        return choice
