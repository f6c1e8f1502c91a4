"""Reads text as times, numbers and flags, and decides what a file's spelling leaves open.

Each different text is read once, into a table of parsed values that the rows then join.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from etl.column_aliases import CURRENCIES
from etl.problems import Question
from etl.questions import Answers
from etl.readers.cells import Cells
from warehouse import sql

_SQL = {path.stem: path.read_text("utf-8") for path in Path(__file__).parent.glob("*.sql")}
# The columns that each of those queries gives.
_COLUMNS = {
    "times": """cell text, offset_min smallint, is_empty bool, lacks_year bool, dmy timestamp,
        mdy timestamp, ymd timestamp""",
    "periods": "cell text, is_week bool, first_day date, last_day date",
    "numbers": """cell text, currency_sign text, is_percent bool, is_empty bool, point double,
        comma double""",
}


# Gives the earlier answer to a question, by its name.
Remembered = Callable[[str], str | None]
# What that gives where the earlier files read the same either way, as dates with dots do.
NEVER_IN_DOUBT = "never in doubt"


@dataclass(frozen=True)
class TwoWays:
    """Two ways to read a file. Each is also a column of the table of parsed values."""

    name: str
    title: str
    table: str
    ways: dict[str, str]
    choices: dict[str, str]
    shown_as: str


DATE_ORDER = TwoWays(
    "date_order",
    "How are the dates written?",
    "times",
    {"dmy": "day first", "mdy": "month first"},
    {"dmy": "Day first: 03/04 is 3 April", "mdy": "Month first: 03/04 is March 4"},
    "strftime({}, '%-d %B %Y')",
)
DECIMAL = TwoWays(
    "decimal",
    "How are the numbers written?",
    "numbers",
    {"point": "with a decimal point", "comma": "with a decimal comma"},
    {"point": "Decimal point: 1,234.50", "comma": "Decimal comma: 1.234,50"},
    "regexp_replace({}::varchar, '\\.0$', '')",
)


def prepare(cells: Cells) -> None:
    connection = cells.connection
    connection.execute("set variable currencies = ?", ["|".join(CURRENCIES)])
    serial_zero = "1904-01-01" if cells.counts_days_from_1904 else "1899-12-30"
    connection.execute("set variable serial_zero = ?", [serial_zero])
    sql.share_macros(_SQL["macros"])


def read_times(connection: sql.Connection, source: str, columns: list[str]) -> None:
    _read(connection, "times", source, columns, "iso_time(cell) is null")


def read_periods(connection: sql.Connection, source: str, columns: list[str]) -> None:
    # A week or a month is written with two numbers at most.
    _read(connection, "periods", source, columns, r"not regexp_matches(cell, '\d\D+\d+\D+\d')")


def read_numbers(connection: sql.Connection, source: str, columns: list[str]) -> None:
    _read(connection, "numbers", source, columns, "true")


def _read(
    connection: sql.Connection, table: str, source: str, columns: list[str], wanted: str
) -> None:
    cells = " union all ".join(f"select {column} from {source}" for column in columns)
    collect = f"""create or replace table different_texts as
        select distinct cell from ({cells or "select null::varchar"}) as cells (cell)
        where cell is not null and {wanted}"""
    # Most files have no such text, and planning the query would take longer than all the rest.
    content = f"as {_SQL[table]}" if sql.value(connection, collect) else f"({_COLUMNS[table]})"
    connection.execute(f"create or replace table {table} {content}")


def resolve(
    connection: sql.Connection,
    two_ways: TwoWays,
    answers: Answers,
    remembered: Remembered,
    among: str = "true",
) -> str | None:
    """The way to read the whole file, or None where it makes no difference."""
    one, other = two_ways.ways
    only_one, only_other, open_cell, as_one, as_other = sql.row(
        connection,
        f"""select
            min(cell) filter ({one} is not null and {other} is null),
            min(cell) filter ({other} is not null and {one} is null),
            min(cell) filter ({one} <> {other}),
            arg_min({two_ways.shown_as.format(one)}, cell) filter ({one} <> {other}),
            arg_min({two_ways.shown_as.format(other)}, cell) filter ({one} <> {other})
        from {two_ways.table} where {among}""",
    )
    given, earlier = answers.given(two_ways.name), None
    if only_one and only_other:
        facts = (
            f"The values contradict each other: {only_one!r} can only be read "
            f"{two_ways.ways[one]}, and {only_other!r} only {two_ways.ways[other]}."
        )
    elif only_one or only_other:
        proven = one if only_one else other
        if given in (None, proven):
            return proven
        facts = f"{only_one or only_other!r} can only be read {two_ways.ways[proven]}."
    elif open_cell:
        facts = (
            f"{open_cell!r} is {as_one} if read {two_ways.ways[one]}, and {as_other} if read "
            f"{two_ways.ways[other]}. Nothing in the file says which."
        )
        earlier = None if given else remembered(two_ways.name)
        earlier = earlier if earlier in two_ways.ways else None
    else:
        return given
    return answers.to(Question(two_ways.name, facts, two_ways.title, two_ways.choices), earlier)
