"""The process that talks to a database. It takes a task on its input, and prints the answer."""

import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import pyarrow
from pyarrow.parquet import ParquetWriter
from sqlalchemy import Connection, CursorResult, Inspector, inspect, make_url
from sqlalchemy.dialects.postgresql.base import PGInspector
from sqlalchemy.exc import DBAPIError

from etl import failures
from etl.connectors import changed_rows, driver_errors, sessions, shutdown, texts, tls
from etl.connectors.messages import QUERY_FAILED, REFUSED, Task
from etl.readers import limits, pulled_file
from etl.readers.fetched import Fetched
from workspace.errors import Refused

BATCH_ROWS = 10_000
CONNECT_SECONDS = 15
CATALOGUES = ("information_schema", "mysql", "performance_schema", "sys")


def main() -> None:
    task = Task.model_validate_json(sys.stdin.buffer.read())
    too_long = (
        f"The database had not finished after {task.seconds:,g} seconds. Make the query faster, or "
        "raise pull_limit_seconds in the settings."
    )
    session = sessions.for_url(make_url(task.url))
    try:
        if task.query is not None:
            session.check(task.query)
        connection = _connect(session, task)
        shutdown.when_abandoned(partial(session.cancel, connection))
        with shutdown.deadline(task.seconds, too_long):
            session.begin(connection, task.seconds + 1)
            if task.query is None:
                shutdown.end(json.dumps(_tables(connection)))
            shutdown.end(_fetch(connection, session, task, Path(sys.argv[1])).model_dump_json())
    except (Refused, OSError, MemoryError) as error:
        shutdown.end(failures.in_words(error), REFUSED)
    # Drivers raise what they like, and a traceback could show the password.
    except Exception as error:
        said = driver_errors.quoted(error, task.password)
        if isinstance(error, DBAPIError) and error.connection_invalidated:
            shutdown.end(f"The connection was lost halfway. {said}", REFUSED)
        shutdown.end(said, QUERY_FAILED)


def _connect(session: sessions.Session, task: Task) -> Connection:
    url = make_url(task.url).set(password=task.password)
    choice = tls.in_force(url) if tls.is_managed(url) else tls.Choice()
    engine = session.engine(session.encrypted(tls.without_choice(url), choice, task.folder))
    seconds = min(task.seconds, CONNECT_SECONDS)
    try:
        with shutdown.deadline(seconds, f"The database did not answer within {seconds:g} seconds."):
            return engine.connect().execution_options(no_parameters=True)
    except Exception as error:
        raise Refused(driver_errors.not_connected(error, task.password, choice)) from error


def _tables(connection: Connection) -> list[str]:
    """Tables and views, as a query would name them."""
    inspector, quoted = inspect(connection), connection.dialect.identifier_preparer.quote
    return [
        quoted(name)
        if schema == inspector.default_schema_name
        else f"{quoted(schema)}.{quoted(name)}"
        for schema in inspector.get_schema_names()
        if schema.lower() not in CATALOGUES
        for name in sorted(_names_in(inspector, schema))
    ]


def _names_in(inspector: Inspector, schema: str) -> list[str]:
    names = [*inspector.get_table_names(schema), *inspector.get_view_names(schema)]
    with suppress(NotImplementedError):
        names += inspector.get_materialized_view_names(schema)
    if isinstance(inspector, PGInspector):
        names += inspector.get_foreign_table_names(schema)
    return names


def _fetch(connection: Connection, session: sessions.Session, task: Task, path: Path) -> Fetched:
    fetched = Fetched(started_at=datetime.now(UTC), narrowing_failure=task.narrowing_failure)
    query = str(task.query)
    # Streaming also guards: PostgreSQL would otherwise run several statements, a COMMIT among them.
    connection = connection.execution_options(stream_results=True, max_row_buffer=BATCH_ROWS)
    if task.changes:
        query = changed_rows.narrowed(connection, session, query, task.changes, fetched)
    result = connection.exec_driver_sql(query)
    fetched.columns = list(result.keys())
    limits.check_columns(len(fetched.columns))
    names = [f"c{place}" for place in range(len(fetched.columns))]
    schema, size = pyarrow.schema(dict.fromkeys(names, pyarrow.string())), 0
    with ParquetWriter(path, schema, use_dictionary=False, write_statistics=False) as writer:
        for columns in _batches(result, session, fetched):
            batch = pyarrow.record_batch(columns, schema=schema)
            fetched.rows, size = fetched.rows + batch.num_rows, size + batch.nbytes
            limits.check_pull(size)
            writer.write_batch(batch)
        writer.add_key_value_metadata({pulled_file.FACTS: fetched.model_dump_json()})
    return fetched


def _batches(
    result: CursorResult[*tuple[object, ...]], session: sessions.Session, fetched: Fetched
) -> Iterator[list[pyarrow.Array]]:
    in_utc = [session.is_in_utc(column[1]) for column in result.cursor.description]
    for rows in result.partitions(BATCH_ROWS):
        columns = list(map(texts.of_column, zip(*rows, strict=True), in_utc))
        fetched.numeric |= {place for place, (_, is_number) in enumerate(columns) if is_number}
        yield [column for column, _ in columns]
