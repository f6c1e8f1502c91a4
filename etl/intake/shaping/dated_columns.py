"""Turns columns that are named by dates, weeks or months into rows."""

import re
from dataclasses import replace

from etl import column_aliases
from etl.intake import values
from etl.readers import limits
from etl.readers.cells import Cells
from etl.readers.headers import distinct_names
from warehouse import sql

DATE, VALUE = "date", "value"
FEWEST = 3


def among(cells: Cells, header: list[str]) -> list[str]:
    """The headers that name a day or a period, if there are enough of them."""
    has_year = any(column_aliases.fits_alias(name, "{year}") for name in header)
    # Five or ten digits would read as a serial number or a Unix time, and are rather ids.
    candidates = [
        name
        for name in header
        if (has_year or re.search(r"\d", name)) and not re.fullmatch(r"\d{5}|\d{10,}", name)
    ]
    if len(candidates) < FEWEST:
        return []
    connection = cells.connection
    values.prepare(cells)
    connection.execute("create or replace table headers as select unnest(?) as name", [candidates])
    values.read_times(connection, "headers", ["name"])
    values.read_periods(connection, "headers", ["name"])
    found = sql.value(
        connection,
        """select list(name) from headers
        where iso_time(name) is not null or name in (select cell from periods)
            or name in (select cell from times where coalesce(dmy, mdy) is not null)
            or ($has_year and (month_number(lower(name)) is not null
                or regexp_full_match(name, '(?i)(w|wk|week|kw|cw) ?[0-9]{1,2}')))""",
        {"has_year": has_year},
    )
    return [name for name in candidates if name in found] if len(found or []) >= FEWEST else []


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
        cells, header=header_of(cells.header, dated), numeric=numeric, merged=[], rows_per_date=rows
    )


def header_of(header: list[str], dated: list[str]) -> list[str]:
    if not dated:
        return header
    others = [name for name in header if name not in dated]
    # The user's own column gives way if it has one of these two names.
    return [*distinct_names([DATE, VALUE, *others])[2:], DATE, VALUE]
