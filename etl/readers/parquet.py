"""Parquet files. Their values go through text too, so that one set of rules reads every file."""

import re
import shutil
from pathlib import Path

import duckdb

from etl import failures
from etl.readers import cells, headers, limits
from warehouse import sql
from workspace.errors import Refused


def read(connection: sql.Connection, path: Path, folder: Path) -> cells.Cells:
    # DuckDB opens only paths that are UTF-8.
    copy = shutil.copyfile(path, folder / "copy.parquet")
    try:
        return _read(connection, copy)
    # Damage shows in many ways: as DuckDB's errors, as Arrow's, and as names that are not UTF-8.
    except (duckdb.Error, OSError, ValueError, RuntimeError) as error:
        if re.search(f"{failures.FULL_DISK}|Out of Memory", str(error)):
            raise
        raise Refused("The Parquet file is damaged or cut short. Export it again.") from error


def _read(connection: sql.Connection, path: Path) -> cells.Cells:
    source = f"read_parquet({sql.exact_path(path)}, hive_partitioning = false)"
    table = connection.sql(f"from {source}")
    limits.check_columns(len(table.columns))
    rows = sql.value(connection, f"select count(*) from {source}")
    limits.check_table(rows, len(table.columns))
    header = headers.distinct_names(table.columns)
    kinds = ["blobs" if str(kind) == "BLOB[]" else kind.id for kind in table.types]
    texts = sql.listed(
        f"{_as_text(sql.identifier(name), kind)} as c{place}"
        for place, (name, kind) in enumerate(zip(table.columns, kinds, strict=True))
    )
    _check_unpacked_size(connection, f"select {texts} from {source}")
    cells.store(connection, f"select {texts} from {source}", len(header))
    numeric = {
        name
        for name, kind in zip(header, kinds, strict=True)
        if kind in ("float", "double", "decimal")
    }
    return cells.Cells(connection, header, cells.number_lines_from(connection, 1), numeric)


def _check_unpacked_size(connection: sql.Connection, texts: str) -> None:
    """Refuses a file whose text is too large, and stops reading at the limit.

    A long value that repeats takes next to no room in the file.
    """
    sizes = connection.sql(f"select strlen(concat(*columns(*))) as size from ({texts})")
    total = 0
    for batch in sizes.to_arrow_reader(10_000):
        total += batch["size"].sum().as_py() or 0
        limits.check_unpacked(total)


def _as_text(column: str, kind: str) -> str:
    if kind in ("float", "double"):
        # Ids become floats when a data frame has a gap in them.
        return f"if(isnan({column}), null, regexp_replace({column}::varchar, '\\.0$', ''))"
    if kind == "decimal":
        return f"regexp_replace({column}::varchar, '\\.0+$', '')"
    if kind == "blob":
        # Some writers do not mark their text as text. A picture must not make the file unreadable.
        return f"coalesce(try(decode({column})), {column}::varchar)"
    if kind == "blobs":
        return _as_text(f"[{_as_text('each', 'blob')} for each in {column}]", "list")
    if kind == "list":
        return f"array_to_string({column}, ',')"
    if kind == "timestamp with time zone":
        return f"({column} at time zone 'UTC')::varchar || 'Z'"
    return f"{column}::varchar"
