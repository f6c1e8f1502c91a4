"""Writes a table as CSV, Excel or Parquet, so that text stays text and numbers stay numbers."""

from pathlib import Path
from typing import Any

from warehouse import catalogue, sql
from warehouse.catalogue.columns import Unit
from workspace.errors import Refused

EXCEL_ROWS = 1_048_575
EXCEL_CELL_CHARACTERS = 32_767
TWO_DECIMALS = (Unit.PERCENT, Unit.POINTS, Unit.HOURS)
FORMULA_START = r"^[\s]*[=+\-@]|^[\t\r]"


def write(table: sql.Relation, path: Path, with_bom: bool = True) -> None:
    suffix = path.suffix.lower()
    if suffix == ".csv":
        _write_csv(table, path, with_bom)
    elif suffix == ".parquet":
        table.query("exported", f"copy exported to {sql.literal(path)} (format parquet)")
    elif suffix == ".xlsx":
        _write_excel(table, path)
    else:
        raise Refused("The output file must end in .csv, .xlsx or .parquet.")


def as_text(table: sql.Relation, guard_formulas: bool = False) -> sql.Relation:
    columns = []
    for name, kind in zip(table.columns, table.types, strict=True):
        column = text = sql.identifier(name)
        if kind.id == "timestamp":
            text = f"strftime({column}, '%Y-%m-%d %H:%M:%S')"
        elif kind.id == "double" and _has_two_decimals(name):
            text = f"round({column}, 2)::decimal(38, 2)"
        elif kind.id == "double":
            text = f"rtrim(rtrim({column}::decimal(38, 6)::varchar, '0'), '.')"
        elif kind.id == "varchar" and guard_formulas:
            text = f"if(regexp_matches({column}, '{FORMULA_START}'), '''' || {column}, {column})"
        columns.append(f"({text})::varchar as {column}")
    return table.project(sql.listed(columns))


def _has_two_decimals(name: str) -> bool:
    return catalogue.unit(name) in TWO_DECIMALS


def _write_csv(table: sql.Relation, path: Path, with_bom: bool) -> None:
    # The mark makes Excel read UTF-8. DuckDB writes a prefix only in place of the header.
    mark = "\ufeff" if with_bom else ""
    header = mark + ",".join(table.columns) + "\n"
    options = f"header false, new_line '\\n', prefix {sql.literal(header)}, suffix '\n'"
    as_text(table, guard_formulas=True).query(
        "exported", f"copy exported to {sql.literal(path)} (format csv, {options})"
    )
    # With no rows, the line end that closes the last row would make an empty line.
    if path.stat().st_size == len(header.encode()) + 1:
        path.write_bytes(header.encode())


def _write_excel(table: sql.Relation, path: Path) -> None:
    import xlsxwriter

    options = {"constant_memory": True, "nan_inf_to_errors": True}
    with path.open("wb") as file, xlsxwriter.Workbook(file, options) as book:
        styles = [
            book.add_format({"num_format": _excel_format(name, kind.id)})
            for name, kind in zip(table.columns, table.types, strict=True)
        ]
        batches = table.to_arrow_reader(10_000)
        rows = (row.values() for batch in batches for row in batch.to_pylist())
        # What one sheet cannot hold goes on to the next.
        for number, row in enumerate(rows):
            if number % EXCEL_ROWS == 0:
                sheet = _sheet(book, table.columns, styles)
            sheet.write_row(1 + number % EXCEL_ROWS, 0, row)
        if not book.worksheets():
            _sheet(book, table.columns, styles)


def _excel_format(name: str, kind: str) -> str:
    by_type = {"timestamp": "yyyy-mm-dd hh:mm:ss", "date": "yyyy-mm-dd", "decimal": "#,##0.00"}
    return by_type.get(kind, "0.00" if _has_two_decimals(name) else "General")


def _sheet(book: Any, columns: list[str], styles: list[Any]) -> Any:
    sheet = book.add_worksheet()
    # Left alone, write() takes text such as =A1 for a formula, and an address for a link.
    sheet.add_write_handler(str, _write_text)
    sheet.freeze_panes(1, 0)
    for place, (name, style) in enumerate(zip(columns, styles, strict=True)):
        sheet.set_column(place, place, max(len(name) + 2, 19), style)
    sheet.write_row(0, 0, columns, book.add_format({"bold": True}))
    return sheet


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> Any:
    """Cuts the text to what a cell holds, as a longer one would end the writing of its row."""
    # Excel counts in UTF-16, where an emoji is two characters.
    fitting = text.encode("utf-16-le")[: 2 * EXCEL_CELL_CHARACTERS].decode("utf-16-le", "ignore")
    return sheet.write_string(row, column, fitting, style)
