"""DuckDB connections, set up the same way everywhere."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

Connection = duckdb.DuckDBPyConnection
Relation = duckdb.DuckDBPyRelation
MACROS = Path(__file__).with_name("macros.sql").read_text(encoding="utf-8")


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
    return connection


@contextmanager
def workbench(zone: str = "UTC") -> Iterator[tuple[Connection, Path]]:
    """A connection and a folder outside the workspace, both gone afterwards."""
    with (
        TemporaryDirectory(prefix="orderlens-") as folder,
        connect(zone, Path(folder) / "spill") as connection,
    ):
        yield connection, Path(folder)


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


def read_parquet(path: Path) -> str:
    return f"from read_parquet({exact_path(path)}, hive_partitioning = false)"
