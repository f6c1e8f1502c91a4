"""How much a file may hold. Each limit is well above what an export needs."""

from etl.readers.cells import Cells
from warehouse import sql
from workspace.errors import Refused

MAX_FILE_BYTES = 2 * 1024**3
MAX_WORKBOOK_UNPACKED_BYTES = 1024**3
MAX_ZIP_LIST_BYTES = 8 * 1024**2
MAX_CELLS = 1_000_000_000
MAX_COLUMNS = 1000
MAX_CELL_CHARACTERS = 100_000


def check_bytes(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise Refused(
            f"{what} is larger than the limit of {limit / 1024**3:g} GB. Export it in parts, "
            "such as a file for each year."
        )


def check_unpacked(size: int) -> None:
    check_bytes(size, MAX_FILE_BYTES, "Unpacked, the file")


def check_pull(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refused(
            f"The query gives more than the limit of {MAX_FILE_BYTES / 1024**3:g} GB. Ask for "
            "fewer columns, or make a source for each year."
        )


def workbook_memory(unpacked_bytes: int) -> int:
    return 2 * 1024**3 + 40 * unpacked_bytes


def workbook_seconds(unpacked_bytes: int) -> float:
    return 60 + unpacked_bytes / 1024**2


def check_table(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise Refused(
            f"The file has {rows:,} rows of {columns:,} columns, and the limit is {MAX_CELLS:,} "
            "cells. Export it in parts, such as a file for each year."
        )


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise Refused(f"The file has {count:,} columns, and the limit is {MAX_COLUMNS:,}.")


def check_cells(cells: Cells) -> None:
    too_long = " or ".join(
        f"(strlen({cell}) > {MAX_CELL_CHARACTERS} and length({cell}) > {MAX_CELL_CHARACTERS})"
        for cell in cells.columns
    )
    row_no = sql.value(cells.connection, f"select min(rowid) from cells where {too_long}")
    if row_no is not None:
        cells.number_lines()
        line = sql.value(cells.connection, "select line from lines where row_no = ?", [row_no])
        raise cell_too_long(line)


def cell_too_long(line: int) -> Refused:
    return Refused(
        f"Line {line} has a cell longer than the limit of {MAX_CELL_CHARACTERS:,} characters, "
        "or a quote that is never closed."
    )
