"""What passes between Orderlens and the process that talks to a database."""

from datetime import date
from pathlib import Path

from pydantic import BaseModel

# The statuses that the process ends with, beside 0.
REFUSED, QUERY_FAILED = 3, 4


class Changes(BaseModel):
    """Asks only for the keys that have a row with a new or empty value in `since_column`."""

    since_column: str
    cursor: date | int
    # The order number, or the date of a sale or count.
    key_column: str
    is_by_day: bool


class Task(BaseModel):
    url: str
    password: str | None
    seconds: float
    # For the files that a driver needs.
    folder: Path
    # Without one, the answer lists the tables.
    query: str | None = None
    changes: Changes | None = None
    # Why the same task failed with `changes`.
    narrowing_failure: str | None = None
