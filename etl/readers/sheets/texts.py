"""Writes a sheet's values as text, so that one set of rules reads every file."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, time, timedelta
from itertools import islice
from pathlib import Path

import pyarrow
import python_calamine as calamine
from pyarrow import parquet

from etl.readers import cells, limits
from etl.readers.sheets.grid import Row

BATCH_CELLS = 100_000


def write(rows: Iterator[Row], columns: range, path: Path) -> set[int]:
    """Writes rows as text, and returns the columns that hold every figure as a number."""
    schema = pyarrow.schema((f"c{place}", pyarrow.large_string()) for place in range(len(columns)))
    with_numbers, with_spelled_figures, size = set(), set(), 0
    with parquet.ParquetWriter(path, schema) as writer:
        while some_rows := list(islice(rows, BATCH_CELLS // len(columns))):
            by_column = list(zip(*some_rows, strict=True))
            for column in columns:
                if {int, float} & set(map(type, by_column[column])):
                    with_numbers.add(column)
                if column not in with_spelled_figures and _spells_a_figure(by_column[column]):
                    with_spelled_figures.add(column)
            texts = [list(map(as_text, by_column[column])) for column in columns]
            batch = pyarrow.record_batch(texts, schema=schema)
            # A long value that repeats takes next to no room in the workbook.
            size += sum(values.buffers()[-1].size for values in batch.columns)
            limits.check_unpacked(size)
            writer.write_batch(batch)
    return with_numbers - with_spelled_figures


def as_text(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float):
        # Nine decimals are more than any figure needs, and drop the noise in 0.1 + 0.2.
        return f"{value:.9f}".rstrip("0").removesuffix(".")
    if isinstance(value, date | time):
        return str(value)
    if isinstance(value, timedelta):
        return _as_hours(value)
    if isinstance(value, calamine.CellError):
        # #N/A is how a lookup says that there is no value.
        return None if value.type == calamine.CellErrorType.NA else cells.ERROR_MARK
    return str(value).lower()


def _as_hours(duration: timedelta) -> str:
    minutes, seconds = divmod(round(abs(duration.total_seconds())), 60)
    sign = "-" if duration < timedelta(0) else ""
    return f"{sign}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"


def _spells_a_figure(values: Sequence[object]) -> bool:
    return bool(re.search(r"\d", "".join(value for value in values if isinstance(value, str))))
