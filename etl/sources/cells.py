"""What every reader produces, and how the header is told from the rows around it."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from etl import spellings
from warehouse.sql import Connection, listed, literal
from workspace.errors import Refused

HEADER_SEARCH_ROWS = 50
# Space, tab, line ends, and the NUL and end-of-file marks that old systems leave behind.
PADDING = "' ' || chr(9) || chr(10) || chr(13) || chr(0) || chr(26)"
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
    # The header of each sheet that is not empty.
    sheets: dict[str, list[str]] = field(default_factory=dict)
    # The last row, if the file ends in the middle of it.
    cut_row_no: int | None = None
    # The encoding, if it was named. Otherwise any file that is not Unicode is taken as cp1252.
    encoding: str | None = None
    is_encoding_assumed: bool = False
    file: str = ""
    sha256: str = ""

    def column(self, name: str) -> str:
        return f"c{self.header.index(name)}"

    def find(self, name: str) -> str:
        """A column's name as this header spells it."""
        alike = [each for each in self.header if spellings.reduce(each) == spellings.reduce(name)]
        if name not in self.header and len(alike) != 1:
            raise Refused(
                f"There is no column {name!r}. The columns are: {', '.join(self.header)}."
            )
        return name if name in self.header else alike[0]

    @property
    def columns(self) -> list[str]:
        return [f"c{place}" for place in range(len(self.header))]


def store(connection: Connection, source: str, width: int, has_extra_cells: str = "false") -> None:
    """Fill `cells` from a query with the columns c0, c1..., keeping the order of its rows."""
    marks = listed(map(literal, EMPTY_MARKS))
    # The tests before the trim are cheap, and spare nearly every cell the trim itself.
    connection.execute(f"""
        create or replace macro unless_empty(cell) as
            if(list_contains([{marks}], cell), null, cell);
        create or replace macro tidy(cell) as case
            when cell < '!' or suffix(cell, ' ') or suffix(cell, chr(9)) or suffix(cell, chr(10))
                or suffix(cell, chr(0)) or contains(cell, chr(160))
                then unless_empty(trim(replace(cell, chr(160), ' '), {PADDING}))
            -- ="007" is how exports stop a spreadsheet from dropping the zeros.
            when prefix(cell, '="') then nullif(regexp_replace(cell, '^="([^"]*)"$', '\\1'), '')
            when cell in ({marks}) then null
            else cell
        end""")
    tidied = listed(f"tidy(c{place}) as c{place}" for place in range(width))
    connection.execute(f"""
        create or replace table cells as
        select {tidied}, {has_extra_cells} as has_extra_cells from ({source})""")


def number_lines_from(connection: Connection, first_line: int) -> Callable[[], object]:
    return lambda: connection.execute(
        f"create or replace view lines as select rowid as row_no, rowid + {first_line} as line "
        "from cells"
    )


def header_score(row: Sequence[str | None], expected: Collection[str]) -> int:
    """Known names count most, other words a little, and figures against."""
    filled = {cell.strip() for cell in row if cell and cell.strip()}
    words = {cell for cell in filled if not re.match(r"\W*\d", cell)}
    wanted = set(map(spellings.reduce, expected))
    known = sum(spellings.reduce(cell) in wanted or spellings.is_known(cell) for cell in words)
    return 3 * known + len(words) - len(filled - words)


def distinct_names(row: Sequence[str | None]) -> list[str]:
    """Every column needs a name of its own, so that it can be mapped."""
    seen: Counter[str] = Counter()
    names = []
    for place, cell in enumerate(row, start=1):
        name = " ".join((cell or "").replace("\ufeff", "").split()) or f"(column {place})"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} [{seen[name]}]")
    return names
