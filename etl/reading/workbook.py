"""Excel workbooks, old and new."""

import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Collection
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING

from etl.reading import cells, limits
from warehouse import sql
from workspace.errors import Refused

if TYPE_CHECKING:
    from fastexcel import CellErrors, ExcelReader


def read(
    connection: sql.Connection, path: Path, sheet: str | None, expected: Collection[str]
) -> cells.Cells:
    import fastexcel

    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                _check_size(archive)
        return _read(connection, fastexcel.read_excel(path.read_bytes()), sheet, expected)
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error) as error:
        raise Refused(
            "The file cannot be opened as a workbook. If it is a zip archive, unpack it; if it "
            f"has a password, save a copy without one. ({str(error).splitlines()[0]})"
        ) from error


def _check_size(archive: zipfile.ZipFile) -> None:
    """The reader lays a sheet out in full, so one stray cell far to the right would exhaust it."""
    size = sum(part.file_size for part in archive.infolist())
    limits.check_bytes(size, limits.MAX_WORKBOOK_UNPACKED_BYTES, "Unpacked, the workbook")
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            columns = re.findall(rb'<c r="([A-Z]{3})\d+"[^>/]*><(?:v|is|f)', archive.read(name))
            letters = max(columns, default=b"")
            limits.check_columns(
                reduce(lambda number, letter: 26 * number + letter - 64, letters, 0)
            )


def _read(
    connection: sql.Connection, book: "ExcelReader", sheet: str | None, expected: Collection[str]
) -> cells.Cells:
    if sheet is not None and sheet not in book.sheet_names:
        raise Refused(f"There is no sheet {sheet}. The sheets are: {', '.join(book.sheet_names)}.")
    candidates = []
    for name in [sheet] if sheet else book.sheet_names:
        loaded = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        if not loaded.width:
            continue
        limits.check_columns(loaded.width)
        batch, errors = loaded.to_arrow_with_errors()
        batch = batch.rename_columns([f"c{place}" for place in range(batch.num_columns)])
        for place, row in enumerate(batch.slice(0, cells.HEADER_SEARCH_ROWS).to_pylist()):
            names = list(row.values())
            rank = (loaded.visible == "visible", cells.header_score(names, expected))
            candidates.append((rank, name, batch, place + 1, names, errors))
    if not candidates:
        raise Refused("The workbook is empty.")
    _, name, batch, header_line, names, errors = max(candidates, key=lambda candidate: candidate[0])
    connection.register("sheet", batch.slice(header_line))
    cells.store(connection, "from sheet", len(names))
    connection.unregister("sheet")
    if errors:
        _mark_errors(connection, errors, header_line)
    header = cells.distinct_names(names)
    typed = book.load_sheet(name, header_row=None, skip_rows=min(header_line, batch.num_rows - 1))
    return cells.Cells(
        connection,
        header,
        cells.number_lines_from(connection, header_line + 1),
        numeric={
            header[column.index]
            for column in typed.selected_columns
            if column.dtype in ("int", "float")
        },
        sheet=name,
        sheets=book.sheet_names,
    )


def _mark_errors(connection: sql.Connection, errors: "CellErrors", header_line: int) -> None:
    """A formula that failed would otherwise read as empty. Only #N/A means that."""
    rows_by_column = defaultdict(list)
    for error in errors.errors:
        if "Error(NA)" not in error.detail:
            rows_by_column[error.position[1]].append(error.position[0] - header_line)
    for place, rows in rows_by_column.items():
        connection.execute(
            f"update cells set c{place} = '#ERROR' where rowid in (select unnest(?))", [rows]
        )
