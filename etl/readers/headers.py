"""Tells the header from the titles above it and the data below it, or finds that there is none.

Of the rows that do not look like data, the header is the one with the best names.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from statistics import median_high
from string import ascii_uppercase

from etl import column_aliases
from etl.readers import cell_kinds, period_headers
from etl.readers.cell_kinds import EMPTY, NUMBER, TEXT, TIME

SEARCH_ROWS = 50


@dataclass(frozen=True)
class Found:
    place: int
    score: int


@dataclass
class _Row:
    """A row that is not empty, and how it compares with the others."""

    place: int
    cells: list[str]
    kinds: list[str]
    known_names: set[str]
    # The cells that name a column's day, week or month.
    periods: set[str]
    # The cells that are of their column's usual kind, and those that are not. A column of text
    # counts for neither, as a name is text too.
    usual_cells: int = 0
    odd_cells: tuple[str, ...] = ()
    # Numbers and dates in columns that no other row fills.
    lone_figures: int = 0

    @property
    def filled(self) -> int:
        return len(self.kinds) - self.kinds.count(EMPTY)

    @property
    def first_cell(self) -> str:
        return next(filter(None, self.cells))

    @property
    def score(self) -> int:
        """How like a header the row is.

        Known names count most, other words and periods a little, and figures against.
        """
        cells = set(self.cells) - {""}
        names = {cell for cell in cells if not _is_figure(cell)} | self.periods
        return 3 * len(self.known_names) + len(names) - len(cells - names)

    @property
    def is_mostly_known_names(self) -> bool:
        # One is not enough, as a status such as "Delivered" is also a column's name.
        return len(self.known_names) > max(1, self.filled / 2)

    @property
    def looks_like_data(self) -> bool:
        # A row of data begins with its id as a rule, however many of its words are known.
        if self.periods or (self.is_mostly_known_names and self.first_cell in self.known_names):
            return False
        if self.lone_figures > self.filled / 2:
            return True
        against = len(self.odd_cells) + len(self.known_names.intersection(self.odd_cells))
        return self.usual_cells >= max(against, 1)

    def could_be_title_of(self, below: "_Row") -> bool:
        return self.filled < below.filled or self.first_cell.endswith(":")


def find(
    top: Sequence[Sequence[str | None]], expected: Collection[str], has_header: bool | None
) -> Found | None:
    """The header among a table's first rows. With `has_header` there always is one."""
    if has_header is False:
        return None
    rows = _compared(top, expected)
    if not rows:
        return Found(0, 0)
    candidates = _possible_headers(rows) or (rows if has_header else [])
    best = max(candidates, key=lambda row: row.score, default=None)
    return Found(best.place, best.score) if best else None


def distinct_names(row: Sequence[str | None]) -> list[str]:
    """Gives every column a name of its own, so that it can be mapped."""
    seen: Counter[str] = Counter()
    names = []
    for place, cell in enumerate(row, start=1):
        name = " ".join((cell or "").replace("\ufeff", "").split()) or f"(column {place})"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} [{seen[name]}]")
    return names


def names_as_written(names: list[str]) -> list[str]:
    """Takes back what `distinct_names` has added."""
    return [re.sub(r"^\(column \d+\)$| \[\d+\]$", "", name) for name in names]


def titles(top: Sequence[Sequence[str | None]], header_place: int) -> list[list[str]]:
    """The rows above the header that are not empty, with their cells trimmed."""
    rows = [[" ".join((cell or "").split()) for cell in row] for row in top[:header_place]]
    return list(filter(any, rows))


def letters(width: int) -> list[str]:
    """The names that a spreadsheet gives its columns: A, B... Z, AA."""
    names = list(ascii_uppercase)
    for place in range(len(names), width):
        names.append(names[place // 26 - 1] + ascii_uppercase[place % 26])
    return names[:width]


def _is_figure(cell: str) -> bool:
    return bool(re.match(r"\W*\d", cell))


def _compared(top: Sequence[Sequence[str | None]], expected: Collection[str]) -> list[_Row]:
    table = [[(cell or "").strip() for cell in row] for row in top]
    # A layout without a header expects the column A, which says nothing about a cell "A".
    wanted = {column_aliases.reduce(name) for name in expected if len(name) > 1}
    words = {cell for cells in table for cell in cells if cell and not _is_figure(cell)}
    known = {
        word
        for word in words
        if column_aliases.reduce(word) in wanted or column_aliases.is_known(word)
    }
    rows = [
        _Row(
            place,
            cells,
            kinds=list(map(cell_kinds.kind_of, cells)),
            known_names=known.intersection(cells),
            periods=period_headers.periods_in(table, place),
        )
        for place, cells in enumerate(table)
        if any(cells)
    ]
    columns = zip_longest(*(row.kinds for row in rows), fillvalue=EMPTY)
    kinds_by_column = [Counter(kind for kind in column if kind != EMPTY) for column in columns]
    for row in rows:
        _compare(row, kinds_by_column)
    return rows


def _compare(row: _Row, kinds_by_column: list[Counter[str]]) -> None:
    for cell, kind, column in zip(row.cells, row.kinds, kinds_by_column, strict=False):
        others = column - Counter([kind])
        usual = _usual_kind(others)
        if not others and kind in (NUMBER, TIME):
            row.lone_figures += 1
        if kind == EMPTY or usual == TEXT:
            continue
        if kind == usual:
            row.usual_cells += 1
        else:
            row.odd_cells += (cell,)


def _usual_kind(kinds: Counter[str]) -> str:
    # Half is enough, because the header's own text is among them.
    usual = [kind for kind, count in kinds.items() if kind != TEXT and count >= kinds.total() / 2]
    return usual[0] if usual else TEXT


def _possible_headers(rows: list[_Row]) -> list[_Row]:
    usually_filled = median_high(row.filled for row in rows)
    possible: list[_Row] = []
    data_above: list[_Row] = []
    for row in rows:
        is_title = row.filled < usually_filled / 2 and not row.is_mostly_known_names
        if is_title or _is_text_below_a_header(row, possible):
            continue
        if row.looks_like_data:
            data_above.append(row)
        elif not data_above or (row is not rows[-1] and _is_header_below_titles(row, data_above)):
            possible.append(row)
    return possible


def _is_text_below_a_header(row: _Row, possible: list[_Row]) -> bool:
    """Whether a row of text is data below an earlier header.

    Where all is text, one known word such as "Delivered" must not outdo a foreign header.
    """
    if row.periods or row.odd_cells or row.usual_cells:
        return False
    if len(row.known_names) > 1 or row.first_cell in row.known_names:
        return False
    return not all(each.could_be_title_of(row) for each in possible)


def _is_header_below_titles(row: _Row, above: list[_Row]) -> bool:
    """Whether a row is the header, although rows above it look like data.

    A title such as `Printed:,2026-04-01` passes for data. The row may also be odd data.
    """
    if row.periods:
        return True
    if row.usual_cells:
        return False
    are_titles = all(each.could_be_title_of(row) for each in above)
    return row.is_mostly_known_names or (are_titles and bool(row.odd_cells))
