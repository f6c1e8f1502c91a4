"""What every reader produces."""

from collections.abc import Callable
from dataclasses import dataclass, field

from etl import column_aliases
from etl.problems import FileWarning
from etl.readers.fetched import Fetched
from warehouse.sql import Connection, listed, literal, share_macros
from workspace.errors import Refused

# Space, tab, line ends, and the NUL and end-of-file marks that old systems leave behind.
PADDING = "' ' || chr(9) || chr(10) || chr(13) || chr(0) || chr(26)"
EMPTY_MARKS = (
    *("", "NULL", "null", "Null", "(null)", "N/A", "n/a", "#N/A", "\\N", "-", "--"),
    *("0000-00-00", "0000-00-00 00:00:00"),
)
# What stands in a workbook's cell for a formula that failed, and for one that has no result.
ERROR_MARK, UNCALCULATED_MARK = "#ERROR", "#NOT CALCULATED"


@dataclass
class Cells:
    """A file as text under a header.

    The table `cells` has the text columns c0, c1... and the flag `has_extra_cells`.
    """

    connection: Connection
    header: list[str]
    # Makes the table `lines (row_no, line)`. It can be slow, and only bad rows need it.
    number_lines: Callable[[], object]
    # Columns that the file itself holds as numbers, so that they have no decimal mark to guess.
    numeric: set[str] = field(default_factory=set)
    # The first row, last row and column of each range that is merged downwards.
    merged: list[tuple[int, int, int]] = field(default_factory=list)
    # Without one, the columns are named A, B... and every row is data.
    has_header: bool = True
    # The rows above the header that are not empty.
    titles: list[list[str]] = field(default_factory=list)
    # The columns that are filled from headings. The table `headings` has their names.
    heading_columns: list[str] = field(default_factory=list)
    # What was noticed when the file was opened.
    warnings: list[FileWarning] = field(default_factory=list)
    # Whether a workbook's plain serial numbers count from 1 January 1904. Its dates are right.
    counts_days_from_1904: bool = False
    sheet: str | None = None
    # The header of each sheet that is not empty.
    sheets: dict[str, list[str]] = field(default_factory=dict)
    # The last row, if the file ends in the middle of it.
    cut_row_no: int | None = None
    # The encoding, if it was named. Otherwise one is assumed for a file that is not Unicode.
    encoding: str | None = None
    assumed_encoding: str | None = None
    # Where dated columns have been turned into rows: how many rows the file itself has.
    rows_per_date: int | None = None
    # Those columns' names, in the file's order.
    dated_columns: list[str] = field(default_factory=list)
    # Set if the rows are a query's. Then `file` is the name of its source.
    pull: Fetched | None = None
    file: str = ""
    sha256: str = ""

    @property
    def title(self) -> str:
        return f"{self.file} {self.sheet or ''}"

    @property
    def is_unpivoted(self) -> bool:
        return self.rows_per_date is not None

    def source_row_no(self, row_no: str) -> str:
        """SQL for the row of the file that a row of `cells` came from."""
        return f"{row_no} % {self.rows_per_date}" if self.rows_per_date else row_no

    def column(self, name: str) -> str:
        return f"c{self.header.index(name)}"

    def find(self, name: str) -> str:
        """A column's name as this header spells it."""
        if name in self.header:
            return name
        alike = [
            each
            for each in self.header
            if column_aliases.reduce(each) == column_aliases.reduce(name)
        ]
        if len(alike) != 1:
            raise Refused(
                f"There is no column {name!r}. The columns are: {', '.join(self.header)}."
            )
        return alike[0]

    @property
    def columns(self) -> list[str]:
        return [f"c{place}" for place in range(len(self.header))]


def store(connection: Connection, source: str, width: int, has_extra_cells: str = "false") -> None:
    """Fill `cells` from a query with the columns c0, c1..., keeping the order of its rows."""
    marks = listed(map(literal, EMPTY_MARKS))
    # The tests before the trim are cheap, and spare nearly every cell the trim itself.
    share_macros(f"""
        create or replace macro unless_empty(cell) as
            if(list_contains([{marks}], cell), null, cell);
        create or replace macro tidy(cell) as case
            when cell < '!' or suffix(cell, ' ') or suffix(cell, chr(9)) or suffix(cell, chr(10))
                or suffix(cell, chr(0)) or contains(cell, chr(160))
                then unless_empty(trim(replace(nfc_normalize(cell), chr(160), ' '), {PADDING}))
            -- ="007" is how exports stop a spreadsheet from dropping the zeros.
            when prefix(cell, '="')
                then nullif(regexp_replace(nfc_normalize(cell), '^="([^"]*)"$', '\\1'), '')
            when has_loose_marks(cell) then nfc_normalize(cell)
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
