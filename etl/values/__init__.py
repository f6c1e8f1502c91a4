"""Reads text as times, numbers and flags, and decides what a file's spelling leaves open.

Each different text is read once, into a table of readings that the rows then join.
"""

from dataclasses import dataclass
from pathlib import Path

from etl.spellings import CURRENCIES
from warehouse import sql
from workspace.errors import Unanswered

_SQL = {path.stem: path.read_text("utf-8") for path in Path(__file__).parent.glob("*.sql")}


@dataclass(frozen=True)
class Doubt:
    """Two ways to read a file. Each is also a column of the table of readings."""

    option: str
    table: str
    ways: dict[str, str]
    shown_as: str


DATE_ORDER = Doubt(
    "date_order", "times", {"dmy": "day first", "mdy": "month first"}, "strftime({}, '%-d %B %Y')"
)
DECIMAL = Doubt(
    "decimal",
    "numbers",
    {"point": "with a decimal point", "comma": "with a decimal comma"},
    "regexp_replace({}::varchar, '\\.0$', '')",
)


def prepare(connection: sql.Connection) -> None:
    connection.execute("set variable currencies = ?", ["|".join(CURRENCIES)])
    connection.execute(_SQL["macros"])


def read_times(connection: sql.Connection, source: str, columns: list[str]) -> None:
    _read(connection, "times", source, columns, "iso_time(cell) is null")


def read_numbers(connection: sql.Connection, source: str, columns: list[str]) -> None:
    _read(connection, "numbers", source, columns, "true")


def _read(
    connection: sql.Connection, table: str, source: str, columns: list[str], wanted: str
) -> None:
    cells = " union all ".join(f"select {column} from {source}" for column in columns)
    connection.execute(f"""
        create or replace table texts as
        select distinct cell from ({cells or "select null::varchar"}) as cells (cell)
        where cell is not null and {wanted}""")
    connection.execute(f"create or replace table {table} as {_SQL[table]}")


def settle(
    connection: sql.Connection,
    doubt: Doubt,
    given: str | None,
    remembered: str | None,
    among: str = "true",
) -> str | None:
    """The way to read the whole file, or None where it makes no difference."""
    if given:
        return given
    one, other = doubt.ways
    only_one, only_other, open_cell, as_one, as_other = sql.row(
        connection,
        f"""select
            min(cell) filter ({one} is not null and {other} is null),
            min(cell) filter ({other} is not null and {one} is null),
            min(cell) filter ({one} <> {other}),
            arg_min({doubt.shown_as.format(one)}, cell) filter ({one} <> {other}),
            arg_min({doubt.shown_as.format(other)}, cell) filter ({one} <> {other})
        from {doubt.table} where {among}""",
    )
    if only_one and only_other:
        problem = (
            f"The values contradict each other: {only_one!r} can only be read {doubt.ways[one]}, "
            f"and {only_other!r} only {doubt.ways[other]}."
        )
    elif only_one or only_other:
        return one if only_one else other
    elif remembered or not open_cell:
        return remembered
    else:
        problem = (
            f"{open_cell!r} is {as_one} if read {doubt.ways[one]}, and {as_other} if read "
            f"{doubt.ways[other]}. Nothing in the file says which."
        )
    flag = "--" + doubt.option.replace("_", "-")
    remedy = f"Add {flag} {one} or {flag} {other}."
    raise Unanswered(problem, remedy, doubt.option)
