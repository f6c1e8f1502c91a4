"""Writes a table as CSV, Excel or Parquet, so that text stays text and numbers stay numbers."""

import csv
import io
from pathlib import Path

from warehouse import catalogue, sql, workbook
from warehouse.metrics.columns import Unit
from workspace.errors import Refused

TWO_DECIMALS = (Unit.PERCENT, Unit.POINTS, Unit.HOURS)
FORMULA_START = r"^[\s]*[=+\-@]|^[\t\r]"

NOT_FOR_CELLS = {
    *("list", "array", "struct", "map", "union", "variant", "blob", "bit", "uuid", "interval"),
    *("timestamp with time zone", "time with time zone"),
}


def write(table: sql.Relation, path: Path, with_bom: bool = True) -> None:
    suffix = path.suffix.lower()
    if suffix == ".csv":
        _write_csv(table, path, with_bom)
    elif suffix == ".parquet":
        table.query("exported", f"copy exported to {sql.literal(path)} (format parquet)")
    elif suffix == ".xlsx":
        formats = dict.fromkeys(filter(_has_two_decimals, table.columns), "0.00")
        workbook.write(_fit_for_cells(table), path, workbook.Layout(formats=formats))
    else:
        raise Refused("The output file must end in .csv, .xlsx or .parquet.")


def _fit_for_cells(table: sql.Relation) -> sql.Relation:
    """Turns into text what a user's query can give and a cell cannot hold, such as a list."""
    return table.project(
        sql.listed(
            f"{name}::varchar as {name}" if kind.id in NOT_FOR_CELLS else name
            for name, kind in zip(map(sql.identifier, table.columns), table.types, strict=True)
        )
    )


def as_text(table: sql.Relation, guard_formulas: bool = False) -> sql.Relation:
    columns = []
    for name, kind in zip(table.columns, table.types, strict=True):
        column = text = sql.identifier(name)
        if kind.id == "timestamp":
            text = f"strftime({column}, '%Y-%m-%d %H:%M:%S')"
        elif kind.id == "double" and _has_two_decimals(name):
            text = _unless_endless(column, f"round({column}, 2)::decimal(38, 2)::varchar")
        elif kind.id == "double":
            digits = f"{column}::decimal(38, 6)::varchar"
            text = _unless_endless(column, f"rtrim(rtrim({digits}, '0'), '.')")
        elif kind.id == "varchar" and guard_formulas:
            text = f"if(regexp_matches({column}, '{FORMULA_START}'), '''' || {column}, {column})"
        columns.append(f"({text})::varchar as {column}")
    return table.project(sql.listed(columns))


def _unless_endless(column: str, text: str) -> str:
    """SQL that leaves as it is what no decimal can hold, such as a division by zero."""
    return f"if(abs({column}) < 1e30, {text}, {column}::varchar)"


def _has_two_decimals(name: str) -> bool:
    return catalogue.unit(name) in TWO_DECIMALS


def _write_csv(table: sql.Relation, path: Path, with_bom: bool) -> None:
    # The mark makes Excel read UTF-8. DuckDB writes a prefix only in place of the header.
    mark = "\ufeff" if with_bom else ""
    names = io.StringIO()
    csv.writer(names, lineterminator="\n").writerow(table.columns)
    header = mark + names.getvalue()
    options = f"header false, new_line '\\n', prefix {sql.literal(header)}, suffix '\n'"
    as_text(table, guard_formulas=True).query(
        "exported", f"copy exported to {sql.literal(path)} (format csv, {options})"
    )
    # With no rows, the line end that closes the last row would make an empty line.
    if path.stat().st_size == len(header.encode()) + 1:
        path.write_bytes(header.encode())
