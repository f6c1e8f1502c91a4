"""Keeps some rows of many imports in one cached file, so that a query need not open thousands.

A rollup has an index, which lists the imports that its file covers. It grows with each new import,
and is made anew when one of those is removed or changed.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

from pydantic import TypeAdapter

from etl.store.log import Log
from etl.store.records import Import
from warehouse import sql
from workspace import durable
from workspace.fingerprints import fingerprint_of

# For rows that are only copied: reading this many small files costs less than writing a large one.
FEW_FILES = 20
_INDEX = TypeAdapter(list[str])


def rows(
    connection: sql.Connection,
    log: Log,
    name: str,
    records: Sequence[Import],
    rows_of: Callable[[Import], str],
    is_costly: bool = False,
) -> str:
    """SQL for what `rows_of` gives for each of one or more imports.

    `name` stands for what `rows_of` does. Unless that is costly, a few imports are left outside
    the file. The caller holds the data lock.
    """
    index = log.workspace.folder("merged") / f"rollup-{fingerprint_of(name)}.json"
    covered = _covered(index, records)
    inside = set(covered)
    outside = [record for record in records if record.identity not in inside]
    selects = [sql.read_parquet(_file(index, covered))] if covered else []
    if len(outside) <= (0 if is_costly else FEW_FILES):
        return " union all ".join([*selects, *(f"({rows_of(each)})" for each in outside)])

    connection.execute(f"create or replace temp table rolled_up as {rows_of(outside[0])}")
    for record in outside[1:]:
        connection.execute(f"insert into rolled_up {rows_of(record)}")
    covered += [record.identity for record in outside]
    all_rows = " union all ".join([*selects, "from rolled_up"])
    sql.publish_parquet(connection, all_rows, _file(index, covered), log.workspace)
    durable.write_text(index, _INDEX.dump_json(covered).decode())
    connection.execute("drop table rolled_up")
    return sql.read_parquet(_file(index, covered))


def files_in_use(log: Log) -> set[Path]:
    """The files of the rollups that cover only imports which are still stored."""
    found = set()
    for index in log.workspace.folder("merged").glob("rollup-*.json"):
        if covered := _covered(index, log.imports()):
            found |= {index, _file(index, covered)}
    return found


def _covered(index: Path, records: Sequence[Import]) -> list[str]:
    """The identities in a rollup, or none if it is damaged or has any but these imports."""
    covered = durable.read_or(index, _INDEX, list[str]())
    is_usable = {record.identity for record in records}.issuperset(covered)
    return covered if is_usable and sql.is_whole_parquet(_file(index, covered)) else []


def _file(index: Path, covered: list[str]) -> Path:
    return index.with_name(f"{index.stem}-{fingerprint_of(covered)}.parquet")
