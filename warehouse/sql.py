"""DuckDB connections, set up the same way everywhere.

All of a process's connections lead to one database in memory, so that one limit holds for them all.
"""

import glob
import os
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Any

import duckdb

from workspace import durable
from workspace.errors import Refused
from workspace.home import Workspace
from workspace.work_folders import WorkFolder

Connection = duckdb.DuckDBPyConnection
Relation = duckdb.DuckDBPyRelation
MEMORY_VARIABLE, MOST_MEMORY_BYTES = "ORDERLENS_MEMORY_LIMIT", 6 * 1024**3
PARQUET_MARK = b"PAR1"
# Giving up on a dictionary early saves time on ids and times, which have too many values.
PARQUET_OPTIONS = "format parquet, parquet_version v2, dictionary_size_limit 4000"
# The files are numbered, as a macro can only use those before it.
MACROS = "".join(
    path.read_text(encoding="utf-8")
    for path in sorted(Path(__file__).with_name("macros").glob("*.sql"))
)


@dataclass(frozen=True)
class _Database:
    connection: Connection
    # For what does not fit into memory. The folder lasts as long as this does.
    spill: WorkFolder | None
    shared_views: set[str] = field(default_factory=set)
    shared_macros: set[str] = field(default_factory=set)


_CONNECTING = Lock()


@cache
def _database() -> _Database:
    spill = None
    # A full disk may have no room for a folder. What fits into memory must still be read.
    with suppress(OSError):
        spill = WorkFolder()
    connection = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "python_enable_replacements": False,
            "temp_directory": str(spill.path) if spill else "",
        }
    )
    connection.execute(MACROS)
    # DuckDB's own limit is 80% of the machine, which leaves Python too little on a small one.
    usual_limit = min(memory_limit(connection) * 3 // 4, MOST_MEMORY_BYTES)
    # Not for each connection, as DuckDB then gives its spare memory back and must ask for it again.
    connection.execute(limit_memory(os.environ.get(MEMORY_VARIABLE) or f"{usual_limit} bytes"))
    return _Database(connection, spill)


def limit_memory(limit: str) -> str:
    """Returns the statement that limits the memory of all of a database's connections."""
    return f"set global memory_limit = {literal(limit)};"


def memory_limit(connection: Connection) -> int:
    return int(value(connection, "select parse_formatted_bytes(current_setting('memory_limit'))"))


def session_settings(zone: str) -> str:
    # Left alone, DuckDB takes its calendar from the machine's locale.
    return f"""set session timezone = {literal(zone)}; set session calendar = 'gregorian';
        set enable_progress_bar = false;"""


def connect(zone: str = "UTC") -> Connection:
    """Opens a connection for one thread.

    What it makes must be `temp`, or every other connection sees it.
    """
    with _CONNECTING:
        try:
            return _database().connection.cursor().execute(session_settings(zone))
        except duckdb.FatalException:
            # After a fault of its own, DuckDB refuses all further work in that database.
            _database.cache_clear()
            return _database().connection.cursor().execute(session_settings(zone))


@contextmanager
def workbench(zone: str = "UTC") -> Iterator[tuple[Connection, Path]]:
    """A connection with tables of its own, and a folder outside the workspace, for a while."""
    name = f"workbench_{uuid.uuid4().hex}"
    with WorkFolder() as folder, connect(zone) as connection:
        connection.execute(f"attach ':memory:' as {name}; set search_path = '{name},memory'")
        try:
            yield connection, folder
        finally:
            with suppress(duckdb.FatalException):
                connection.execute(f"use memory; detach {name}")


@contextmanager
def attached(path: Path, options: str) -> Iterator[str]:
    """Attaches a database file for a while, and gives the name that any connection knows it by."""
    name = f"attached_{uuid.uuid4().hex}"
    with connect() as connection:
        connection.execute(f"attach {literal(path)} as {name} ({options})")
        try:
            yield name
        finally:
            connection.execute(f"detach {name}")


@contextmanager
def time_limit(connection: Connection, seconds: float) -> Iterator[None]:
    """Stops the connection's queries when the time is up, with a refusal."""
    is_done = Event()

    def watch() -> None:
        wait = seconds
        # Again and again, as DuckDB forgets an interruption that comes between two queries.
        while not is_done.wait(wait):
            connection.interrupt()
            wait = 0.05

    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    except duckdb.InterruptException as error:
        raise Refused(
            f"That takes more than {seconds:g} seconds. Add a period or a filter."
        ) from error
    finally:
        is_done.set()
        watcher.join()


def parsed(query: str) -> str:
    """Returns a query's syntax tree as JSON. That needs none of a connection's settings."""
    with _CONNECTING:
        return str(value(_database().connection, "select json_serialize_sql(?)", [query]))


def literal(text: object) -> str:
    """Quotes a text, for the places where DuckDB takes no parameter, such as a view."""
    return "'" + str(text).replace("'", "''") + "'"


def exact_path(path: Path) -> str:
    """A path to read from, in which brackets and stars are not a pattern."""
    return literal(glob.escape(str(path)))


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def listed(parts: Iterable[str]) -> str:
    return ", ".join(parts)


def integers(numbers: Iterable[int]) -> str:
    """Returns SQL for a list of integers.

    As one text it is parsed at once, where thousands of literals would take long.
    """
    return f"'[{listed(map(str, numbers))}]'::integer[]"


def is_among(column: str, numbers: Iterable[int]) -> str:
    return f"{column} in (select unnest({integers(numbers)}))"


def all_of(conditions: Iterable[str]) -> str:
    return f"({' and '.join(['true', *conditions])})"


def any_of(conditions: Iterable[str]) -> str:
    return f"({' or '.join(['false', *conditions])})"


def row(connection: Connection, query: str, parameters: object = None) -> tuple[Any, ...]:
    return connection.execute(query, parameters).fetchall()[0]


def value(connection: Connection, query: str, parameters: object = None) -> Any:
    return row(connection, query, parameters)[0]


def temp_view(name: str, query: str) -> str:
    """Returns the statement for a temporary view. A mistake shows when the view is read."""
    # Otherwise DuckDB binds it now, with every view below it, and again at each reading.
    return f"create temp view {name} with (defer_binding) as {query}\n;"


def temp_views(views: Mapping[str, str]) -> str:
    return " ".join(temp_view(name, query) for name, query in views.items())


def share_view(name: str, query: str) -> None:
    """Makes a view once, for all connections. In each, it reads that one's own temp views."""
    with _CONNECTING:
        database = _database()
        if name not in database.shared_views:
            database.connection.execute(f"create view {name} with (defer_binding) as {query}")
            database.shared_views.add(name)


def share_macros(statements: str) -> None:
    """Makes macros once, for all connections."""
    with _CONNECTING:
        database = _database()
        if statements not in database.shared_macros:
            database.connection.execute(statements)
            database.shared_macros.add(statements)


def write_parquet(connection: Connection, query: str, path: Path) -> None:
    connection.execute(f"copy ({query}\n) to {literal(path)} ({PARQUET_OPTIONS})")


def publish_parquet(connection: Connection, query: str, path: Path, workspace: Workspace) -> None:
    """Writes a query to a file that appears whole or not at all. The caller holds the data lock."""
    with workspace.scratch() as folder:
        write_parquet(connection, query, folder / path.name)
        durable.publish(folder / path.name, path)


def read_parquet(*paths: Path) -> str:
    """Returns SQL that reads files. All must have the columns of the first."""
    return f"from read_parquet([{listed(map(exact_path, paths))}], hive_partitioning = false)"


def read_parquet_by_name(*paths: Path) -> str:
    """Returns SQL that reads files with all their columns, empty where a file lacks one."""
    files = listed(map(exact_path, paths))
    return f"from read_parquet([{files}], union_by_name = true, hive_partitioning = false)"


def is_whole_parquet(path: Path) -> bool:
    """Whether the file is there and not cut short. A Parquet file ends as it begins."""
    try:
        with path.open("rb") as file:
            size = file.seek(-len(PARQUET_MARK), os.SEEK_END)
            return size > len(PARQUET_MARK) and file.read() == PARQUET_MARK
    except OSError:
        return False
