"""A sheet's values, as the person who has it open sees them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

import python_calamine as calamine

from etl.readers import cells, limits
from etl.readers.sheets.facts import Extras, MergedDown

Row = list[object]


class Grid:
    """A sheet's values. Rows and columns count from 0, which is the sheet's A1."""

    def __init__(self, book: calamine.CalamineWorkbook, name: str, extras: Extras) -> None:
        self.name = name
        self._sheet = book.get_sheet_by_name(name, load_merged_cells=extras.merged is None)
        self._uncalculated = extras.uncalculated.get(name, {})
        self._merged = self._merged_down() if extras.merged is None else extras.merged.get(name, [])
        # To the library a formula without a result is empty, so it may lie outside its corners.
        corners = [corner for corner in (self._sheet.start, self._sheet.end) if corner]
        for row_no, columns in self._uncalculated.items():
            corners += [(row_no, min(columns)), (row_no, max(columns))]
        self.first_row = min((row_no for row_no, _ in corners), default=0)
        self.first_column = min((column for _, column in corners), default=0)
        self.height = max((row_no + 1 for row_no, _ in corners), default=0)
        self.width = max((column + 1 for _, column in corners), default=0)
        limits.check_columns(self.width)
        limits.check_table(self.height, self.width)

    def rows(self) -> Iterator[Row]:
        # The library gives the empty rows above the first value, but no columns to its left.
        left: Row = [None] * (self._sheet.start[1] if self._sheet.start else 0)
        given = self._sheet.iter_rows(preserve_errors=True, empty_as_none=True)
        for row_no in range(self.height):
            row = [*left, *next(given, ())]
            row += [None] * (self.width - len(row))
            for column in self._uncalculated.get(row_no, ()):
                row[column] = cells.UNCALCULATED_MARK
            yield row

    def rows_below(self, header_line: int) -> Iterator[Row]:
        """Yields the rows below the header.

        A cell that is merged downwards gives its value to the rows that it covers.
        """
        starting = defaultdict(list)
        for merged in self._merged:
            if merged.column < self.width:
                starting[merged.first_row].append(merged)
        covering: list[tuple[MergedDown, object]] = []
        for row_no, row in islice(enumerate(self.rows()), header_line, None):
            if covering:
                covering = [each for each in covering if each[0].last_row >= row_no]
                _fill(row, covering)
            for merged in starting.get(row_no, ()):
                covering.append((merged, row[merged.column]))
            yield row

    def merged_below(self, header_line: int, first_column: int) -> list[MergedDown]:
        """Returns the merged ranges below the header, counted within the table."""
        return [
            MergedDown(first - header_line, last - header_line, column - first_column)
            for first, last, column in self._merged
            if first >= header_line and first_column <= column < self.width
        ]

    def _merged_down(self) -> list[MergedDown]:
        return [
            MergedDown(first_row, last_row, column)
            for (first_row, column), (last_row, _) in self._sheet.merged_cell_ranges
            if last_row > first_row
        ]


def _fill(row: Row, covering: list[tuple[MergedDown, object]]) -> None:
    # A covered cell can keep an old value, which nobody sees.
    for merged, _ in covering:
        row[merged.column] = None
    # A row with nothing of its own only makes the one above taller. Filled, it would count twice.
    if any(value not in (None, "") for value in row):
        for merged, value in covering:
            row[merged.column] = value
