"""What every reader produces, and how the header is told from the rows around it."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from etl import spellings
from warehouse.sql import Connection, listed, literal

HEADER_SEARCH_ROWS = 50
EMPTY_MARKS = (
    *("", "NULL", "null", "Null", "(null)", "N/A", "n/a", "#N/A", "\\N", "-"),
    *("0000-00-00", "0000-00-00 00:00:00"),
)


@dataclass
class Cells:
    """The table `cells` has the text columns c0, c1... and the flag `has_extra_cells`."""

    connection: Connection
    header: list[str]
    # Makes the table `lines (row_no, line)`. It can be slow, and only bad rows need it.
    number_lines: Callable[[], object]
    # Columns that the file itself holds as numbers, so that they have no decimal mark to guess.
    numeric: set[str] = field(default_factory=set)
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)
    encoding: str | None = None

    def column(self, name: str) -> str:
        return f"c{self.header.index(name)}"

    @property
    def columns(self) -> list[str]:
        return [f"c{place}" for place in range(len(self.header))]


def store(connection: Connection, source: str, width: int, has_extra_cells: str = "false") -> None:
    """Fill `cells` from a query with the columns c0, c1..., keeping the order of its rows."""
    columns = [f"c{place}" for place in range(width)]
    trimmed = listed(
        f"""case
            when {cell} < '!' or suffix({cell}, ' ') or suffix({cell}, chr(9))
                or suffix({cell}, chr(10)) or contains({cell}, chr(160))
            then trim(replace({cell}, chr(160), ' '), ' ' || chr(9) || chr(10) || chr(13))
            -- ="007" is how exports stop a spreadsheet from dropping the zeros.
            when prefix({cell}, '="') then regexp_replace({cell}, '^="([^"]*)"$', '\\1')
            else {cell}
        end as {cell}"""
        for cell in columns
    )
    marks = listed(map(literal, EMPTY_MARKS))
    emptied = listed(
        f"case when not list_contains([{marks}], {cell}) then {cell} end as {cell}"
        for cell in columns
    )
    connection.execute(f"""
        create or replace table cells as
        select {emptied}, has_extra_cells
        from (select {trimmed}, {has_extra_cells} as has_extra_cells from ({source}))""")


def number_lines_from(connection: Connection, first_line: int) -> Callable[[], object]:
    return lambda: connection.execute(
        f"create or replace view lines as select rowid as row_no, rowid + {first_line} as line "
        "from cells"
    )


def header_score(row: Sequence[str | None], expected: Collection[str]) -> int:
    """Known names count most, other words a little, and figures against."""
    filled = {cell.strip() for cell in row if cell and cell.strip()}
    wanted = set(map(spellings.reduce, expected))
    known = sum(spellings.reduce(cell) in wanted or spellings.is_known(cell) for cell in filled)
    figures = sum(bool(re.match(r"\W*\d", cell)) for cell in filled)
    return 3 * known + len(filled) - 2 * figures


def distinct_names(row: Sequence[str | None]) -> list[str]:
    """Every column needs a name of its own, so that it can be mapped."""
    seen: Counter[str] = Counter()
    names = []
    for place, cell in enumerate(row, start=1):
        name = " ".join((cell or "").replace("\ufeff", "").split()) or f"(column {place})"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} [{seen[name]}]")
    return names
