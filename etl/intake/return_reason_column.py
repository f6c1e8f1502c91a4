"""Finds the column that says why the returns in a file of orders or lines came back."""

from etl import column_aliases
from etl.readers.cells import Cells
from etl.store.returns_among_orders import REASON, UNITS
from warehouse import sql
from warehouse.catalogue.datasets import RETURNS, Dataset


def suggested(cells: Cells, target: Dataset, mapping: dict[str, list[str]]) -> str | None:
    """The column, if the file has row types or negative units, and so can have returns."""
    if target.name == RETURNS or REASON not in target.fields:
        return None
    taken = {column for columns in mapping.values() for column in columns}
    free = [column for column in cells.header if column not in taken]
    named = [column for column in free if column_aliases.fits_alias(column, "{why_returned}")]
    if not named:
        return None
    is_negative = sql.any_of(
        f"regexp_matches({cells.column(column)}, '^[-−(].*[0-9]|[0-9]-$')"
        for name in UNITS
        for column in mapping.get(name, [])
    )
    query = f"select exists (from cells where {is_negative})"
    return named[0] if mapping.get("row_type") or sql.value(cells.connection, query) else None
