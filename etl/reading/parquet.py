"""Parquet files. Their values go through text too, so that one set of rules reads every file."""

from pathlib import Path

from etl.reading import cells, limits
from warehouse import sql
from workspace.errors import Refused


def read(connection: sql.Connection, path: Path) -> cells.Cells:
    source = f"read_parquet({sql.exact_path(path)}, hive_partitioning = false)"
    table = connection.sql(f"from {source}")
    limits.check_columns(len(table.columns))
    rows = sql.value(connection, f"select count(*) from {source}")
    if rows * len(table.columns) > limits.MAX_PARQUET_CELLS:
        raise Refused(f"The file has more than the limit of {limits.MAX_PARQUET_CELLS:,} cells.")
    header = cells.distinct_names(table.columns)
    kinds = [kind.id for kind in table.types]
    texts = sql.listed(
        f"{_as_text(sql.identifier(name), kind)} as c{place}"
        for place, (name, kind) in enumerate(zip(table.columns, kinds, strict=True))
    )
    cells.store(connection, f"select {texts} from {source}", len(header))
    numeric = {
        name
        for name, kind in zip(header, kinds, strict=True)
        if kind in ("float", "double", "decimal")
    }
    return cells.Cells(connection, header, cells.number_lines_from(connection, 1), numeric)


def _as_text(column: str, kind: str) -> str:
    if kind in ("float", "double"):
        # Ids become floats when a data frame has a gap in them.
        return f"if(isnan({column}), null, regexp_replace({column}::varchar, '\\.0$', ''))"
    if kind == "decimal":
        return f"regexp_replace({column}::varchar, '\\.0+$', '')"
    if kind == "list":
        return f"array_to_string({column}, ',')"
    if kind == "timestamp with time zone":
        return f"({column} at time zone 'UTC')::varchar || 'Z'"
    return f"{column}::varchar"
