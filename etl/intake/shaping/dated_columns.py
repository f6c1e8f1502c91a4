"""Turns columns that are named by dates, weeks or months into rows."""

import re
from dataclasses import replace

from etl import column_aliases
from etl.intake import values
from etl.readers import limits
from etl.readers.cell_kinds import is_surely_period
from etl.readers.cells import Cells
from etl.readers.headers import distinct_names
from warehouse import sql

DATE, VALUE = "date", "value"
FEWEST, FEWEST_SURE = 3, 2
# A few columns named W1, W2 and W3 could as well be warehouses.
FEWEST_BARE_WEEKS = 8
WEEK = re.compile(r"(w|wk|week|kw|cw) ?(\d{1,3})", re.IGNORECASE)


def among(cells: Cells, header: list[str]) -> list[str]:
    """The headers that name a day or a period, if there are enough of them."""
    return _with_years(cells, header) or list(without_years(cells, header))


def _with_years(cells: Cells, header: list[str]) -> list[str]:
    # Five or ten digits would read as a serial number or a Unix time, and are rather ids.
    candidates = [
        name
        for name in header
        if re.search(r"\d", name) and not re.fullmatch(r"\d{5}|\d{10,}", name)
    ]
    if len(candidates) < FEWEST and sum(map(is_surely_period, candidates)) < FEWEST_SURE:
        return []
    connection = cells.connection
    values.prepare(cells)
    connection.execute("create or replace table headers as select unnest(?) as name", [candidates])
    values.read_times(connection, "headers", ["name"])
    values.read_periods(connection, "headers", ["name"])
    found = sql.value(
        connection,
        """select coalesce(list(name), []) from headers
        where iso_time(name) is not null or name in (select cell from periods)
            or name in (select cell from times where coalesce(dmy, mdy) is not null)""",
    )
    is_enough = len(found) >= FEWEST or sum(map(is_surely_period, found)) >= FEWEST_SURE
    return [name for name in candidates if name in found] if is_enough else []


def without_years(cells: Cells, header: list[str]) -> dict[str, int]:
    """The headers that name a week or a month and no year, each with its number."""
    has_year = any(column_aliases.fits_alias(name, "{year}") for name in header)
    weeks = [week for week in map(WEEK.fullmatch, header) if week]
    is_bare = not has_year and all(week[1].lower() == "w" for week in weeks)
    if len(weeks) >= (FEWEST_BARE_WEEKS if is_bare else FEWEST):
        found = {week.string: int(week[2]) for week in weeks}
    else:
        found = _months(cells, header)
    # A second January is of another year or holds other figures, and nothing says which.
    is_repeated = any(f"{name} [2]" in header for name in found)
    return found if len(found) >= FEWEST and not is_repeated else {}


def _months(cells: Cells, header: list[str]) -> dict[str, int]:
    words = [name for name in header if name.rstrip(".").isalpha()]
    # This spares most files the query. One month is a known name, because JAN is also a barcode.
    if sum(not column_aliases.is_known(word) for word in words) < FEWEST - 1 or len(words) < FEWEST:
        return {}
    values.prepare(cells)
    query = "select name, month_number(lower(rtrim(name, '.'))) from unnest(?) as words (name)"
    numbers = dict(cells.connection.execute(query, [words]).fetchall())
    return {name: numbers[name] for name in words if numbers[name]}


def as_rows(cells: Cells, dated: list[str]) -> Cells:
    """Unpivots the dated columns, so that `cells` has the others, `date` and `value`."""
    connection, others = cells.connection, [name for name in cells.header if name not in dated]
    rows = sql.value(connection, "select count(*) from cells")
    limits.check_table(rows * len(dated), len(others) + 2)
    columns = [
        *map(cells.column, others),
        f"unnest([{sql.listed(map(sql.literal, dated))}])",
        f"unnest([{sql.listed(map(cells.column, dated))}])",
    ]
    named = sql.listed(f"{column} as new{place}" for place, column in enumerate(columns))
    renamed = sql.listed(f"new{place} as c{place}" for place in range(len(columns)))
    # One date's rows stay together and in their order, as groups and subtotals need.
    connection.execute(f"""
        create or replace table cells as
        select {renamed}, has_extra_cells
        from (
            select {named}, has_extra_cells, rowid as source_row_no,
                unnest(range({len(dated)})) as date_no
            from cells)
        order by date_no, source_row_no""")
    numeric = cells.numeric & set(others)
    if cells.numeric & set(dated):
        numeric.add(VALUE)
    return replace(
        cells,
        header=header_of(cells.header, dated),
        numeric=numeric,
        merged=[],
        rows_per_date=rows,
        dated_columns=dated,
    )


def header_of(header: list[str], dated: list[str]) -> list[str]:
    if not dated:
        return header
    others = [name for name in header if name not in dated]
    # The user's own column gives way if it has one of these two names.
    return [*distinct_names([DATE, VALUE, *others])[2:], DATE, VALUE]
