"""Excel workbooks, old and new.

The library lays a sheet out in full, from its first cell to its last, and aborts its process when
that does not fit into memory. So it runs in a process of its own, with limits.
"""

import re
import subprocess
import sys
import zipfile
import zlib
from collections.abc import Collection
from functools import reduce
from pathlib import Path

from etl.sources import cells, limits, sheet_reader
from etl.sources.sheet_reader import NOT_A_WORKBOOK, Sheet, Task
from warehouse import sql
from workspace.errors import Refused

TOO_SPREAD_OUT = (
    "The workbook takes far more memory or time than its size explains. The usual cause is a "
    "stray cell far below or to the right of the table: press Ctrl+End on each sheet to find it, "
    "delete its row, and save again. Or save the table as CSV."
)


def read(
    connection: sql.Connection,
    path: Path,
    folder: Path,
    sheet_name: str | None,
    expected: Collection[str],
) -> cells.Cells:
    size = _unpacked_size(path)
    task = Task(
        sheet=sheet_name, expected=list(expected), memory_bytes=limits.workbook_memory(size)
    )
    sheet = _run(task, path, folder, limits.workbook_seconds(size))
    cells.store(connection, sql.read_parquet(folder / sheet_reader.ROWS), len(sheet.header))
    # A formula that failed would otherwise read as empty.
    for place, rows in sheet.failed_formulas.items():
        connection.execute(
            f"update cells set c{place} = '#ERROR' where rowid in (select unnest(?))", [rows]
        )
    return cells.Cells(
        connection,
        sheet.header,
        cells.number_lines_from(connection, sheet.header_line + 1),
        numeric=sheet.numeric,
        sheet=sheet.name,
        sheets=sheet.all_headers,
    )


def _run(task: Task, path: Path, folder: Path, seconds: float) -> Sheet:
    try:
        done = subprocess.run(
            [sys.executable, "-m", "etl.sources", path.resolve(), folder],
            cwd=Path(__file__).parents[2],
            input=task.model_dump_json().encode(),
            capture_output=True,
            timeout=seconds,
        )
    except subprocess.TimeoutExpired as error:
        raise Refused(TOO_SPREAD_OUT) from error
    if done.returncode == sheet_reader.REFUSED:
        raise Refused(done.stdout.decode())
    if done.returncode:
        raise Refused(TOO_SPREAD_OUT if b"memory" in done.stderr.lower() else NOT_A_WORKBOOK)
    return Sheet.model_validate_json(done.stdout)


def _unpacked_size(path: Path) -> int:
    if not zipfile.is_zipfile(path):
        return path.stat().st_size
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(part.file_size for part in archive.infolist())
            limits.check_bytes(size, limits.MAX_WORKBOOK_UNPACKED_BYTES, "Unpacked, the workbook")
            _check_columns(archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise Refused(NOT_A_WORKBOOK) from error
    return size


def _check_columns(archive: zipfile.ZipFile) -> None:
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            columns = re.findall(rb'<c r="([A-Z]{3})\d+"[^<>/]*><(?:v|is|f)', archive.read(name))
            letters = max(columns, default=b"")
            limits.check_columns(
                reduce(lambda number, letter: 26 * number + letter - 64, letters, 0)
            )
