"""The process that opens a workbook: it finds the sheet and its header, and writes the rows."""

import sys
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import python_calamine as calamine

from etl import failures
from etl.readers import headers
from etl.readers.sheets import extras, messages, texts
from etl.readers.sheets.grid import Grid
from etl.readers.sheets.messages import Sheet, Task
from workspace.errors import Refused

# Rows without a header rank above a lone note, and below a header of two words.
SCORE_WITHOUT_HEADER = 1


@dataclass(frozen=True)
class _Table:
    grid: Grid
    header: list[str]
    header_line: int
    titles: list[list[str]]
    first_column: int
    # The higher it is, the likelier this is the sheet that is meant.
    rank: tuple[int, ...]


def main() -> None:
    path, folder = map(Path, sys.argv[1:])
    task = Task.model_validate_json(sys.stdin.buffer.read())
    _limit_memory(task.memory_bytes)
    try:
        sys.stdout.buffer.write(_read(path, task, folder).model_dump_json().encode())
    except calamine.PasswordError:
        _refuse(messages.HAS_PASSWORD)
    except MemoryError:
        _refuse(messages.TOO_SPREAD_OUT)
    except Refused as error:
        _refuse(str(error))
    except OSError as error:
        # One without a number is not the system's, but a library's word on the file.
        _refuse(failures.in_words(error) if error.errno else messages.NOT_A_WORKBOOK)


def _refuse(words: str) -> None:
    sys.stdout.buffer.write(words.encode())
    sys.exit(messages.REFUSED)


def _limit_memory(most_bytes: int) -> None:
    if sys.platform == "linux":
        import resource

        _, most_allowed = resource.getrlimit(resource.RLIMIT_DATA)
        if most_allowed == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
        # An abort must not leave the file's content behind in a dump.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _read(path: Path, task: Task, folder: Path) -> Sheet:
    # This comes first, as it refuses a sheet that is too wide before the library lays it out.
    book_extras = extras.read(path)
    # Given a path, the library would go by its ending.
    with path.open("rb") as file:
        book = calamine.load_workbook(file)
    if task.sheet is not None and task.sheet not in book.sheet_names:
        names = ", ".join(book.sheet_names)
        raise Refused(f"There is no sheet {task.sheet}. The sheets are: {names}.")
    all_headers, best = {}, None
    for about in book.sheets_metadata:
        if about.typ != calamine.SheetTypeEnum.WorkSheet:
            continue
        grid = Grid(book, about.name, book_extras)
        if not grid.width:
            continue
        table = _table_in(grid, task, about.visible == calamine.SheetVisibleEnum.Visible)
        all_headers[about.name] = table.header
        if task.sheet in (None, about.name) and (best is None or table.rank > best.rank):
            best = table
    if best is None:
        raise Refused(
            f"The sheet {task.sheet} is empty." if task.sheet else "The workbook is empty."
        )
    rows = best.grid.rows_below(best.header_line)
    columns = range(best.first_column, best.grid.width)
    numeric = texts.write(rows, columns, folder / messages.ROWS)
    return Sheet(
        name=best.grid.name,
        header=best.header,
        header_line=best.header_line,
        titles=best.titles,
        numeric={name for name, at in zip(best.header, columns, strict=True) if at in numeric},
        merged=list(best.grid.merged_below(best.header_line, best.first_column)),
        counts_days_from_1904=book_extras.counts_days_from_1904,
        all_headers=all_headers,
    )


def _table_in(grid: Grid, task: Task, is_visible: bool) -> _Table:
    rows = islice(grid.rows(), grid.first_row, grid.first_row + headers.SEARCH_ROWS)
    top = [list(map(texts.as_text, row[grid.first_column :])) for row in rows]
    found = headers.find(top, task.expected, task.has_header)
    if found is None:
        # Empty columns on the left are kept, so that the letters are those of the sheet.
        rank = (is_visible, SCORE_WITHOUT_HEADER, grid.height * grid.width)
        return _Table(grid, headers.letters(grid.width), 0, [], 0, rank)
    header = headers.distinct_names(top[found.place])
    header_line = grid.first_row + found.place + 1
    titles = headers.titles(top, found.place)
    return _Table(grid, header, header_line, titles, grid.first_column, (is_visible, found.score))
