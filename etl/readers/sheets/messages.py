"""What the workbook's process is asked, and what it answers."""

from pydantic import BaseModel

ROWS = "sheet.parquet"
# The exit code with which the output is a refusal's words.
REFUSED = 3
NOT_A_WORKBOOK = (
    "The file cannot be opened as a workbook: it is damaged, or another kind of document. If it "
    "has a password, save a copy without one."
)
HAS_PASSWORD = "The workbook has a password. Save a copy without one."
TOO_SPREAD_OUT = (
    "The workbook takes far more memory or time than its size explains. The usual cause is a "
    "stray cell far below or to the right of the table: press Ctrl+End on each sheet to find it, "
    "delete its row, and save again. Or save the table as CSV."
)


class Task(BaseModel):
    sheet: str | None
    expected: list[str]
    has_header: bool | None
    memory_bytes: int


class Sheet(BaseModel):
    name: str
    header: list[str]
    # It is 0 where there is no header.
    header_line: int
    titles: list[list[str]]
    numeric: set[str]
    merged: list[tuple[int, int, int]]
    counts_days_from_1904: bool
    # Of every sheet in the workbook that is not empty.
    all_headers: dict[str, list[str]]
