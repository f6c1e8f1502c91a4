"""Narrows a query to the merge keys that have changed, each with all its rows."""

import re
from datetime import date, timedelta

from sqlalchemy import Connection

from etl.connectors import texts
from etl.connectors.messages import Changes
from etl.connectors.sessions import Session
from etl.readers.fetched import Fetched


def narrowed(
    connection: Connection, session: Session, query: str, changes: Changes, fetched: Fetched
) -> str:
    """Returns the query for the changed rows, and records in `fetched` how far it is whole."""
    quoted = connection.dialect.identifier_preparer.quote_identifier
    # SQLAlchemy doubles % for drivers that take parameters, and these queries have none.
    cursor_column, key = (
        quoted(name).replace("%%", "%") for name in (changes.since_column, changes.key_column)
    )
    start = session.day(changes.cursor) if isinstance(changes.cursor, date) else changes.cursor
    # The line end closes a comment at the end of the query.
    everything = f"select * from ({query}\n) pulled"
    changed = f"""from ({query}\n) changed
        where changed.{cursor_column} >= {start} or changed.{cursor_column} is null"""
    fetched.is_partial = True
    if not changes.is_by_day:
        # A row without a number is bad, and must come so that it is reported. With `or` in place
        # of the union, PostgreSQL makes no semi-join, and scans the subquery again for each row.
        return f"""{everything} where pulled.{key} in (select changed.{key} {changed})
            union all {everything} where pulled.{key} is null"""

    # Aggregates leave one row, and so nothing unread on the connection.
    first = connection.exec_driver_sql(f"select min(changed.{key}) {changed}").scalar_one()
    if first is None:
        return f"{everything} where pulled.{key} is null"
    spelled = re.match(r"[12]\d{3}-[01]\d-[0-3]\d", texts.of(first) or "")
    if not spelled:
        fetched.is_partial = False
        fetched.narrowing_failure = (
            f"Its column {changes.key_column} does not hold dates. Convert it in the query."
        )
        return query
    # The database's day may begin up to a day before or after the workspace's.
    fetched.whole_from = date.fromisoformat(spelled[0]) - timedelta(1)
    first_day = session.day(fetched.whole_from - timedelta(1))
    return f"{everything} where pulled.{key} >= {first_day} or pulled.{key} is null"
