"""What passes between Orderlens and the process that talks to a database."""

from datetime import date, datetime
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


class Fetched(BaseModel):
    """What is known of a pull beside its rows."""

    started_at: datetime
    # As the database names them.
    columns: list[str] = []
    # The places of those that hold numbers, which have no decimal mark to guess.
    numeric: set[int] = set()
    rows: int = 0
    is_partial: bool = False
    # In a partial pull by day, the days before this one may lack rows.
    whole_from: date | None = None
    # Why everything was fetched, though only the changes were wanted.
    narrowing_failure: str | None = None
