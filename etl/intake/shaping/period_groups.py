"""Reads a header of two rows that gives each period several figures, such as units and value.

The periods may stand above the names of the figures, or below them.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from etl import column_aliases
from etl.intake.shaping import dated_columns, two_headers
from etl.intake.shaping.two_headers import TwoRows
from etl.problems import FileWarning, WarningKind
from etl.readers import cell_kinds
from etl.readers.cells import Cells
from etl.readers.headers import distinct_names, names_as_written
from warehouse import sql
from warehouse.catalogue.fields import FIELDS

UNITS = "[sum] [of] [sales/sold] {qty} [sold], sold"


@dataclass(frozen=True)
class PeriodGroups:
    rows: TwoRows
    # By the place of each dated column, its period and the name of its figure.
    columns: dict[int, tuple[str, str]]

    @property
    def figures(self) -> list[str]:
        return list(dict.fromkeys(figure for _, figure in self.columns.values()))

    @property
    def units(self) -> str | None:
        """The figure that counts units, if just one does."""
        found = list(filter(_counts_units, self.figures))
        return found[0] if len(found) == 1 else None

    @property
    def names(self) -> list[str]:
        """Each column's name. A column of units is named by its period alone."""
        names, units = self.rows.names, self.units
        for place, (period, figure) in self.columns.items():
            names[place] = period if figure == units else f"{period} {figure}"
        return distinct_names(names)


def _counts_units(figure: str) -> bool:
    # A word that fits both fields, such as Menge, is a bare quantity. Sales could be money.
    fields = [FIELDS["quantity"], FIELDS["units_ordered"]]
    is_bare = all(column_aliases.rank(figure, field) is not None for field in fields)
    return is_bare or column_aliases.fits_alias(figure, UNITS)


def find(cells: Cells) -> PeriodGroups | None:
    # Either row repeats a name or has gaps, and so most files need no closer look.
    if names_as_written(cells.header) == cells.header:
        return None
    for rows in two_headers.candidates(cells):
        if any(":" in cell and not cell[0].isdigit() for cell in rows.upper):
            continue
        for periods, figures in [(rows.groups, rows.lower), (rows.lower, rows.groups)]:
            dated = dated_columns.among(cells, list(dict.fromkeys(periods)))
            columns = {
                place: (period, figure)
                for place, (period, figure) in enumerate(zip(periods, figures, strict=True))
                if period in dated and figure[:1].isalpha() and rows.lower[place] in rows.repeated
            }
            if len(set(columns.values())) == len(columns) > 1 and _hold_amounts(cells, columns):
                return PeriodGroups(rows, columns)
    return None


def _hold_amounts(cells: Cells, places: Iterable[int]) -> bool:
    """Tells dated columns from columns of dates, whose first row may look like a header."""
    rows = two_headers.first_rows(cells)
    below = [row[place] for place in places for row in rows[1:] or rows if row[place]]
    return cell_kinds.are_mostly(below, cell_kinds.NUMBER)


def with_only_units(cells: Cells, found: PeriodGroups) -> Cells:
    """Joins the two rows, and leaves out the figures beside the units."""
    cells, units = two_headers.joined(cells, found.rows, found.names), found.units
    others = [figure for figure in found.figures if figure != units]
    if not (units and others):
        return cells
    left_out = {place for place, (_, figure) in found.columns.items() if figure != units}
    kept = [place for place in range(len(cells.header)) if place not in left_out]
    columns = sql.listed(f"c{old} as c{new}" for new, old in enumerate(kept))
    cells.connection.execute(
        f"create or replace table cells as select {columns}, has_extra_cells from cells"
    )
    header = [cells.header[place] for place in kept]
    facts = f"Of each period's columns, {units} is read. Left out: {', '.join(others)}."
    return replace(
        cells,
        header=header,
        numeric=cells.numeric & set(header),
        merged=[(top, end, kept.index(place)) for top, end, place in cells.merged if place in kept],
        warnings=[*cells.warnings, FileWarning(WarningKind.HOW_READ, facts)],
    )
