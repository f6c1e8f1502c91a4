"""What is wrong with a file, or worth knowing about it, as values.

They hold facts, and what could be done about them. The command line words that as options, in
commands/wording.py, and the browser as the controls of its form, in ui/uploads/wording.py.
"""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto

from etl import failures
from workspace.errors import Refused


class Action(StrEnum):
    MAP = auto()
    UNMAP = auto()
    # Give one value for all rows.
    SET = auto()
    # The `field` of these four is a column of the file.
    SUM_ONCE = auto()
    SUM_ROWS = auto()
    KEEP = auto()
    FILL_DOWN = auto()
    # Add the file once for each value of the field.
    SPLIT = auto()
    EXPLAIN_WORD = auto()
    SCALE_CENTS = auto()
    CHOOSE_DATASET = auto()
    NAME_ENCODING = auto()
    SKIP_BAD_ROWS = auto()
    SET_TIME_ZONE = auto()


@dataclass(frozen=True)
class Remedy:
    action: Action
    field: str = ""
    # When it is the right one, as in "if the rows are lines of one order".
    case: str = ""

    def sentence(self, what_to_do: str) -> str:
        text = f"{self.case}, {what_to_do}" if self.case else what_to_do
        return f"{text[0].upper()}{text[1:]}."


@dataclass(frozen=True)
class Code:
    """One of the values of a column that says what kind of row each is."""

    word: str
    rows: int
    # Its rows and their sums in words, as in "2 rows, 9 units".
    sums: str
    meaning: str | None


@dataclass(frozen=True)
class Question:
    name: str
    # What was found in the file.
    facts: str
    title: str
    # What each choice would do.
    choices: dict[str, str]
    # Where it can also be answered by giving each word of this field its meaning.
    field: str = ""
    words: tuple[Code, ...] = ()


@dataclass(frozen=True)
class Proposal:
    """The close matches of a new layout, which count only once somebody has confirmed them."""

    dataset: str
    mapping: dict[str, list[str]]
    # The fields among them whose dates could as well be plans, each with the field of its plan.
    promise_of: dict[str, str]

    def without(self, fields: Collection[str]) -> "Proposal | None":
        mapping = {name: self.mapping[name] for name in self.mapping if name not in fields}
        return replace(self, mapping=mapping) if mapping else None


# This stands in the place of what may be a customer's address. Without its sign, a column of dates
# would read it as a word for "none", and keep the row.
HIDDEN_ADDRESS = "#hidden-address"


@dataclass(frozen=True)
class BadRow:
    line: int
    column: str | None
    value: str | None
    reason: str

    def __str__(self) -> str:
        if not self.column:
            return f"line {self.line} {self.reason}"
        value = repr(self.value) if self.value else "a value"
        if self.value == HIDDEN_ADDRESS:
            value = "an e-mail address"
        return f"line {self.line}, column {self.column}: {value} {self.reason}"


@dataclass(frozen=True)
class Problem:
    """Why a file was not stored."""

    facts: str
    remedies: tuple[Remedy, ...] = ()
    question: Question | None = None
    # The first few, and how many more there are.
    bad_rows: tuple[BadRow, ...] = ()
    more_bad_rows: int = 0
    proposal: Proposal | None = None

    def __str__(self) -> str:
        lines = [self.facts, *(f"  {row}" for row in self.bad_rows)]
        if self.more_bad_rows:
            lines.append(f"  and {self.more_bad_rows:,} more")
        return "\n".join(lines)


class FileRefused(Refused):
    def __init__(self, problem: Problem) -> None:
        super().__init__(str(problem))
        self.problem = problem


def problem_of(error: BaseException) -> Problem:
    return error.problem if isinstance(error, FileRefused) else Problem(failures.in_words(error))


def refusal(facts: str, *remedies: Remedy) -> FileRefused:
    return FileRefused(Problem(facts, remedies))


class WarningKind(StrEnum):
    # This only says how the file was read. It stays with the import, and no check shows it.
    HOW_READ = auto()
    NEW_COLUMNS = auto()
    OTHER_SHEETS = auto()
    ENCODING_ASSUMED = auto()
    ROWS_LEFT_OUT = auto()
    ROWS_JOINED = auto()
    ROW_TYPES = auto()
    ROW_TYPES_UNUSED = auto()
    READ_AS_EMPTY = auto()
    SCALE_ASSUMED = auto()
    OLDER_EXPORT = auto()
    CHANGES_STORED = auto()
    INCOMPLETE_LIST = auto()
    HUGE_NUMBER = auto()


@dataclass(frozen=True)
class FileWarning:
    """Something that was noticed in a file that is stored all the same."""

    kind: WarningKind
    facts: str
    # What the user can do if that is not what they want.
    remedies: tuple[Remedy, ...] = ()
    # The name of the question whose answer led to this.
    question: str = field(default="", compare=False)

    def __str__(self) -> str:
        return self.facts
