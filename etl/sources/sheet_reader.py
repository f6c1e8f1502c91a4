"""The process that opens a workbook: it finds the sheet and its header, and writes the rows."""

import sys
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from etl import failures
from etl.sources import cells, limits
from workspace.errors import Refused

if TYPE_CHECKING:
    from fastexcel import CellErrors, ExcelReader

ROWS = "sheet.parquet"
REFUSED = 3
NOT_A_WORKBOOK = (
    "The file cannot be opened as a workbook. If it is a zip archive, unpack it; if it has a "
    "password, save a copy without one."
)


class Task(BaseModel):
    sheet: str | None
    expected: list[str]
    memory_bytes: int


class Sheet(BaseModel):
    name: str
    header: list[str]
    header_line: int
    numeric: set[str]
    # By the column's place, the rows below the header.
    failed_formulas: dict[int, list[int]]
    # Of every sheet in the workbook that is not empty.
    all_headers: dict[str, list[str]]


def main() -> None:
    import fastexcel

    path, folder = map(Path, sys.argv[1:])
    task = Task.model_validate_json(sys.stdin.buffer.read())
    if sys.platform == "linux":
        import resource

        _, most_allowed = resource.getrlimit(resource.RLIMIT_DATA)
        if most_allowed == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (task.memory_bytes, task.memory_bytes))
        # An abort must not leave the file's content behind in a dump.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        sheet = _read(fastexcel.read_excel(path.read_bytes()), task, folder)
        sys.stdout.buffer.write(sheet.model_dump_json().encode())
    except (Refused, OSError) as error:
        sys.stdout.buffer.write(failures.in_words(error).encode())
        sys.exit(REFUSED)


def _read(book: "ExcelReader", task: Task, folder: Path) -> Sheet:
    from pyarrow import parquet

    if task.sheet is not None and task.sheet not in book.sheet_names:
        names = ", ".join(book.sheet_names)
        raise Refused(f"There is no sheet {task.sheet}. The sheets are: {names}.")
    headers, best = {}, None
    for name in book.sheet_names:
        loaded = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        if not loaded.width:
            continue
        limits.check_columns(loaded.width)
        batch, errors = loaded.to_arrow_with_errors()
        batch = batch.rename_columns([f"c{place}" for place in range(batch.num_columns)])
        top = [list(row.values()) for row in batch.slice(0, cells.HEADER_SEARCH_ROWS).to_pylist()]
        scores = [cells.header_score(row, task.expected) for row in top]
        place = scores.index(max(scores))
        headers[name] = cells.distinct_names(top[place])
        rank = (loaded.visible == "visible", scores[place])
        if task.sheet in (None, name) and (best is None or rank > best[0]):
            best = (rank, name, place + 1, batch, errors)
    if best is None:
        raise Refused(
            f"The sheet {task.sheet} is empty." if task.sheet else "The workbook is empty."
        )
    _, name, header_line, batch, errors = best
    with parquet.ParquetWriter(folder / ROWS, batch.schema) as writer:
        writer.write_batch(batch.slice(header_line))
    typed = book.load_sheet(name, header_row=None, skip_rows=min(header_line, batch.num_rows - 1))
    return Sheet(
        name=name,
        header=headers[name],
        header_line=header_line,
        numeric={
            headers[name][column.index]
            for column in typed.selected_columns
            if column.dtype in ("int", "float")
        },
        failed_formulas=_failed_formulas(errors, header_line),
        all_headers=headers,
    )


def _failed_formulas(errors: "CellErrors | None", header_line: int) -> dict[int, list[int]]:
    """#N/A is left out, as it means empty."""
    rows_by_column = defaultdict(list)
    for error in errors.errors if errors else []:
        if "Error(NA)" not in error.detail:
            rows_by_column[error.position[1]].append(error.position[0] - header_line)
    return rows_by_column
