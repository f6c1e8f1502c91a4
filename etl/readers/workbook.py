"""Workbooks: .xlsx, .xlsb, .xls and .ods.

The library lays a sheet out in full, from its first cell to its last, and aborts its process when
that does not fit into memory. So it runs in a process of its own, with limits.
"""

import subprocess
import sys
from collections.abc import Collection
from pathlib import Path

from etl.readers import archives, cells, limits
from etl.readers.sheets.messages import NOT_A_WORKBOOK, REFUSED, ROWS, TOO_SPREAD_OUT, Sheet, Task
from warehouse import sql
from workspace.errors import Refused

# The last words of Rust, of Arrow, and of the library when it sees the size beforehand.
OUT_OF_MEMORY = (b"memory allocation", b"bad_alloc", b"Cell limit exceeded")


def read(
    connection: sql.Connection,
    path: Path,
    folder: Path,
    sheet_name: str | None,
    expected: Collection[str],
    has_header: bool | None,
) -> cells.Cells:
    size = _unpacked_size(path)
    limits.check_bytes(size, limits.MAX_WORKBOOK_UNPACKED_BYTES, "Unpacked, the workbook")
    task = Task(
        sheet=sheet_name,
        expected=list(expected),
        has_header=has_header,
        memory_bytes=limits.workbook_memory(size),
    )
    sheet = _run(task, path, folder, limits.workbook_seconds(size))
    cells.store(connection, sql.read_parquet(folder / ROWS), len(sheet.header))
    return cells.Cells(
        connection,
        sheet.header,
        cells.number_lines_from(connection, sheet.header_line + 1),
        numeric=sheet.numeric,
        merged=sheet.merged,
        sheet=sheet.name,
        sheets=sheet.all_headers,
        has_header=sheet.header_line > 0,
        titles=sheet.titles,
        counts_days_from_1904=sheet.counts_days_from_1904,
    )


def _run(task: Task, path: Path, folder: Path, seconds: float) -> Sheet:
    try:
        done = subprocess.run(
            [sys.executable, "-m", "etl.readers", path.resolve(), folder],
            cwd=Path(__file__).parents[2],
            input=task.model_dump_json().encode(),
            capture_output=True,
            timeout=seconds,
        )
    except subprocess.TimeoutExpired as error:
        raise Refused(TOO_SPREAD_OUT) from error
    if done.returncode == REFUSED:
        raise Refused(done.stdout.decode())
    if done.returncode:
        is_out_of_memory = any(words in done.stderr for words in OUT_OF_MEMORY)
        raise Refused(TOO_SPREAD_OUT if is_out_of_memory else NOT_A_WORKBOOK)
    return Sheet.model_validate_json(done.stdout)


def _unpacked_size(path: Path) -> int:
    if not archives.is_zip(path):
        return path.stat().st_size
    with archives.opened_zip(path) as archive:
        return sum(part.file_size for part in archive.infolist())
