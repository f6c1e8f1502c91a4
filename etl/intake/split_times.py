"""The text of a time that is spread over several columns, or that names a week or a month."""

from etl import column_aliases
from etl.intake import values
from etl.intake.shaping import layout_rows
from etl.intake.suggest.profile import CLOCK
from etl.readers.cells import Cells
from warehouse import sql

MOST_COLUMNS = 4
DATA_ROWS = f"{layout_rows.DATA_ROWS} and not has_extra_cells"


def joined(cells: Cells, names: list[str]) -> str:
    """Returns SQL that joins the columns of one time into a text.

    They are a date and a time in either order, or a year, a month and perhaps a day and a time.
    """
    first, *others = map(cells.column, names)
    if not others:
        return first
    if len(others) == 1 and not _is_all(cells, first, r"\d{4}([.,]0+)?"):
        has_clock = f"select bool_or(regexp_full_match({first}, ?)) from {DATA_ROWS}"
        if sql.value(cells.connection, has_clock, [CLOCK]):
            return f"day_and_clock({others[0]}, {first})"
        return f"day_and_clock({first}, {others[0]})"
    parts = [f"year_text({first})", *(f"date_part_text({cell})" for cell in others[:2])]
    if len(others) == 1 and column_aliases.fits_alias(names[1], "{week}"):
        parts[1] = f"regexp_replace({parts[1]}, '^(\\d)', 'W\\1')"
    day = f"nullif(concat_ws('-', {sql.listed(parts)}), '')"
    return f"day_and_clock({day}, {others[2]})" if others[2:] else day


def _is_all(cells: Cells, cell: str, pattern: str) -> bool:
    query = f"select bool_and(regexp_full_match({cell}, ?)) from {DATA_ROWS}"
    return bool(sql.value(cells.connection, query, [pattern]))


def period_of(cells: Cells, text: str) -> str | None:
    """`week` or `month` if every text names one. The table `periods` then has their days."""
    connection = cells.connection
    first = f"(select {text} as first_text from {DATA_ROWS} and {text} is not null limit 1)"
    values.read_periods(connection, first, ["first_text"])
    if not sql.value(connection, "select count(*) from periods"):
        return None
    values.read_periods(connection, DATA_ROWS, [text])
    period: str | None = sql.value(
        connection,
        """select case when bool_and(is_week) then 'week' when not bool_or(is_week) then 'month' end
        from periods""",
    )
    return period


def as_day(cells: Cells, text: str, field: str, is_last_day: bool) -> str:
    """SQL for the first or last day of the periods that `period_of` has just read."""
    day, table = "last_day" if is_last_day else "first_day", f"days_of_{field}"
    cells.connection.execute(
        f"create or replace table {table} as select cell as period, {day} as day from periods"
    )
    return f"coalesce((select day::varchar from {table} where period = {text}), {text})"
