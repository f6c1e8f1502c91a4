"""Joins a header of two rows: groups above their columns, or names that are broken in two.

The reader has taken one of the two for the header. The other is the last title or the first row.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from etl import column_aliases, systems
from etl.column_aliases import is_known
from etl.problems import FileWarning, WarningKind
from etl.readers import cell_kinds
from etl.readers.cells import Cells
from etl.readers.headers import SEARCH_ROWS, distinct_names, names_as_written
from warehouse import sql
from workspace.plurals import counted


@dataclass(frozen=True)
class TwoRows:
    upper: list[str]
    lower: list[str]
    is_lower_in_cells: bool = False

    @property
    def names(self) -> list[str]:
        """Each column's name. One that is recognised alone stays, unless it is needed twice."""
        names = []
        for above, group, name in zip(self.upper, self.groups, self.lower, strict=True):
            joined = f"{group} {name}".strip()
            if not name or name == above:
                names.append(above)
            elif name in self.repeated:
                names.append(joined)
            elif above:
                names.append(name if is_known(name) and not is_known(joined) else joined)
            else:
                names.append(joined if self._reaches(group, name) and is_known(joined) else name)
        return distinct_names(names)

    @property
    def telling_places(self) -> list[int]:
        """The columns that show the two rows to be one header.

        The first is none of them, as the title `Warehouse,Leeds` may stand above `Code,Qty`.
        """
        if any(map(_belongs_to_a_title, self.upper)):
            return []
        pairs = Counter(zip(self.groups, self.lower, strict=True))
        return [
            place
            for place, (above, name) in enumerate(zip(self.upper, self.lower, strict=True))
            if place and above and name
            if is_known(f"{above} {name}") or (name in self.repeated and pairs[above, name] == 1)
        ]

    @property
    def groups(self) -> list[str]:
        """For each column, the nearest name above it or to the left, as a merged cell has it."""
        groups: list[str] = []
        for above in self.upper:
            groups.append(above or (groups[-1] if groups else ""))
        return groups

    @property
    def repeated(self) -> set[str]:
        return {name for name, count in Counter(self.lower).items() if name and count > 1}

    def _reaches(self, group: str, name: str) -> bool:
        """Whether a name to the left is a group's, and not just the first half of its neighbour."""
        pairs = zip(self.upper, self.lower, strict=True)
        has_groups = any(lower in self.repeated and not above for above, lower in pairs)
        is_group = has_groups or column_aliases.fits_alias(group, "{qty}, {when}")
        return not is_known(name) or (is_group and " " not in name)


def find(cells: Cells) -> TwoRows | None:
    for rows in candidates(cells):
        if rows.is_lower_in_cells and re.search(r"\d", "".join(rows.lower)):
            continue
        places = rows.telling_places
        if places and (not rows.is_lower_in_cells or _has_figures(cells, places)):
            return rows
    return None


def candidates(cells: Cells) -> Iterator[TwoRows]:
    """The header with the title above it, and then with the row below it."""
    if cells.pull or not cells.has_header or systems.of(cells.header):
        return
    header = names_as_written(cells.header)
    if cells.titles and not any(cells.titles[-1][len(header) :]):
        yield TwoRows((cells.titles[-1] + [""] * len(header))[: len(header)], header)
    first, *later = first_rows(cells) or [[]]
    if later:
        yield TwoRows(header, first, is_lower_in_cells=True)


def first_rows(cells: Cells) -> list[list[str]]:
    query = f"select {sql.listed(cells.columns)} from cells where rowid < {SEARCH_ROWS}"
    return [[cell or "" for cell in row] for row in cells.connection.sql(query).fetchall()]


def _has_figures(cells: Cells, places: list[int]) -> bool:
    """Whether these columns hold numbers or dates, above which a word can be told from data."""
    return any(_is_figure(row[place]) for row in first_rows(cells)[1:] for place in places)


def joined(cells: Cells, rows: TwoRows, header: list[str]) -> Cells:
    """Gives the columns these names, and empties the rows that only say the header again."""
    are_header = sql.any_of(
        sql.all_of(
            f"coalesce({cell}, '') = {sql.literal(name)}"
            for cell, name in zip(cells.columns, row, strict=True)
        )
        for row in (rows.upper, rows.lower)
    )
    emptied = sql.listed(f"{cell} = null" for cell in cells.columns)
    count = sql.value(cells.connection, f"update cells set {emptied} where {are_header}")
    warnings = list(cells.warnings)
    if repeats := count - rows.is_lower_in_cells:
        facts = f"Left out as a repeated header: {counted(repeats, 'row')}."
        warnings.append(FileWarning(WarningKind.ROWS_LEFT_OUT, facts))
    return replace(
        cells,
        header=header,
        titles=cells.titles if rows.is_lower_in_cells else cells.titles[:-1],
        numeric={header[cells.header.index(name)] for name in cells.numeric},
        warnings=warnings,
    )


def _is_figure(cell: str) -> bool:
    return cell_kinds.kind_of(cell) in (cell_kinds.NUMBER, cell_kinds.TIME)


def _belongs_to_a_title(cell: str) -> bool:
    return ":" in cell or _is_figure(cell)
