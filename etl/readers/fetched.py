"""What the file of a pull says about its rows."""

from datetime import date, datetime

from pydantic import BaseModel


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
