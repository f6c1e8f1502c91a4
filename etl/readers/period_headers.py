"""Tells a header that names days, weeks or months from a row of data that holds several dates."""

import re

from etl.readers.cell_kinds import NUMBER, is_amount_or_flag, is_period, is_surely_period, kind_of

FEWEST_PERIODS = 3


def periods_in(table: list[list[str]], place: int) -> set[str]:
    """The periods that a row names, or none if it is not such a header."""
    row = table[place]
    columns = [column for column, cell in enumerate(row) if is_period(cell)]
    periods = {row[column] for column in columns}
    if len(periods) < FEWEST_PERIODS and not _are_two_above_amounts(table, place, columns):
        return set()
    # Among many amounts, a few look like years by chance.
    if sum(kind_of(cell) == NUMBER for cell in set(row) - periods) >= len(periods):
        return set()
    if any(_has_such_periods(other, row, columns) for other in table if other != row):
        return set()
    below = (cell for later in table[place + 1 :] for cell in _cells(later, columns))
    return periods if any(map(is_amount_or_flag, below)) else set()


def _are_two_above_amounts(table: list[list[str]], place: int, columns: list[int]) -> bool:
    """Tells two dated columns from a title's "from" and "to", which have a header below them."""
    periods = set(filter(is_surely_period, _cells(table[place], columns)))
    if len(periods) != 2:
        return False
    next_row = next(filter(any, table[place + 1 :]), [])
    below = list(filter(None, _cells(next_row, columns)))
    return bool(below) and all(map(is_amount_or_flag, below))


def _has_such_periods(other: list[str], row: list[str], columns: list[int]) -> bool:
    """Whether another row has periods in these columns, written the same way.

    The way matters, because a row of weeks may stand above the row of their Mondays.
    """
    pairs = zip(_cells(other, columns), _cells(row, columns), strict=False)
    alike = sum(is_period(theirs) and _shape(theirs) == _shape(ours) for theirs, ours in pairs)
    return alike > len(columns) / 2


def _cells(row: list[str], columns: list[int]) -> list[str]:
    return [row[column] for column in columns if column < len(row)]


def _shape(cell: str) -> str:
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", cell))
