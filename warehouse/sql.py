"""DuckDB connections, set up the same way everywhere."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from workspace import durable
from workspace.home import Home
from workspace.work_folders import WorkFolder

Connection = duckdb.DuckDBPyConnection
Relation = duckdb.DuckDBPyRelation
MEMORY_VARIABLE, MOST_MEMORY_BYTES = "ORDERLENS_MEMORY_LIMIT", 6 * 1024**3
PARQUET_MARK = b"PAR1"
# The files are numbered, as a macro can only use those before it.
MACROS = "".join(
    path.read_text(encoding="utf-8")
    for path in sorted(Path(__file__).with_name("macros").glob("*.sql"))
)


def connect(zone: str, spill_folder: Path) -> Connection:
    connection = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "python_enable_replacements": False,
            "temp_directory": str(spill_folder),
        }
    )
    connection.execute(f"set global timezone = {literal(zone)}")
    # Left alone, DuckDB takes its calendar from the machine's locale.
    connection.execute("set global calendar = 'gregorian'; set enable_progress_bar = false")
    connection.execute(MACROS)
    # DuckDB's own limit is most of the machine's memory. Beyond a limit it works from disk.
    own_limit = value(connection, "select parse_formatted_bytes(current_setting('memory_limit'))")
    limit = os.environ.get(MEMORY_VARIABLE) or f"{min(own_limit, MOST_MEMORY_BYTES)} bytes"
    connection.execute(f"set global memory_limit = {literal(limit)}")
    return connection


@contextmanager
def workbench(zone: str = "UTC") -> Iterator[tuple[Connection, Path]]:
    """A connection and a folder outside the workspace, both gone afterwards."""
    with WorkFolder() as folder, connect(zone, folder / "spill") as connection:
        yield connection, folder


def literal(text: object) -> str:
    """For the places where DuckDB takes no parameter, such as a path in a view."""
    return "'" + str(text).replace("'", "''") + "'"


def exact_path(path: Path) -> str:
    """A path to read from, in which brackets and stars are not a pattern."""
    return literal("".join(f"[{char}]" if char in "[*?" else char for char in str(path)))


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def listed(parts: Iterable[str]) -> str:
    return ", ".join(parts)


def row(connection: Connection, query: str, parameters: object = None) -> tuple[Any, ...]:
    return connection.execute(query, parameters).fetchall()[0]


def value(connection: Connection, query: str, parameters: object = None) -> Any:
    return row(connection, query, parameters)[0]


def create_view(connection: Connection, name: str, query: str) -> None:
    """A mistake in the query shows when the view is read."""
    # Otherwise DuckDB binds it now, with every view below it, and again at each reading.
    connection.execute(f"create view {name} with (defer_binding) as {query}")


def write_parquet(connection: Connection, query: str, path: Path) -> None:
    # Giving up on a dictionary early saves time on ids and times, which have too many values.
    options = "format parquet, parquet_version v2, dictionary_size_limit 4000"
    connection.execute(f"copy ({query}\n) to {literal(path)} ({options})")


def publish_parquet(connection: Connection, query: str, path: Path, home: Home) -> None:
    """The file appears in the workspace whole or not at all. The caller holds the data lock."""
    with home.scratch() as folder:
        write_parquet(connection, query, folder / path.name)
        durable.publish(folder / path.name, path)


def read_parquet(*paths: Path) -> str:
    return f"from read_parquet([{listed(map(exact_path, paths))}], hive_partitioning = false)"


def is_whole_parquet(path: Path) -> bool:
    """Whether the file is there and not cut short. A Parquet file ends as it begins."""
    try:
        with path.open("rb") as file:
            size = file.seek(-len(PARQUET_MARK), os.SEEK_END)
            return size > len(PARQUET_MARK) and file.read() == PARQUET_MARK
    except OSError:
        return False
