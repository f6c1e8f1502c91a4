"""Finds a count's stock where it stands in two columns, one of full cases and one of units."""

from etl import column_aliases
from etl.intake.suggest.suggestion import Suggestion
from warehouse.catalogue.fields import FIELDS

STOCK, LOOSE, FACTOR = "current_stock_qty", "loose_qty", "units_per_uom"


def find(found: Suggestion) -> None:
    if STOCK in found.given or found.column("uom"):
        return
    cases = _column(found, STOCK, "{stock_in_cases}")
    units = found.column(LOOSE) or _column(found, LOOSE, "{loose_units}, {stock_in_units}")
    if not cases or not units or found.column(STOCK) not in (None, cases, units):
        return
    factor = found.column(FACTOR) or _column(found, FACTOR, "{units_per_case}, {pack_size}")
    if _is_the_total(found, cases, units, factor):
        chosen = {STOCK: units}
    else:
        chosen = {STOCK: cases, LOOSE: units} | ({FACTOR: factor} if factor else {})
    # A file of sales may have a date and such columns too.
    is_sure = not found.column("snapshot_date") or found.profile.has_column(".*(stock|hand).*")
    is_sure = is_sure or found.column(STOCK) == chosen[STOCK]
    found.drop(STOCK)
    for name, column in chosen.items():
        if is_sure:
            found.fill(name, column)
        else:
            found.propose(name, column, "Nothing says that these cases and units are stock.")


def _column(found: Suggestion, name: str, alias: str) -> str | None:
    columns = [
        column
        for column in found.profile.header
        if found.field_of(column) in (None, STOCK, "pack_size")
        and column_aliases.fits_alias(column, alias)
        and found.profile.holds(column, FIELDS[name])
    ]
    return next(iter(columns), None)


def _is_the_total(found: Suggestion, cases: str, units: str, factor: str | None) -> bool:
    """Whether the units include those in the cases, as 63 does beside 5 cases of 12."""
    if found.column(LOOSE) or column_aliases.fits_alias(units, "{loose_units}"):
        return False
    numbers = {"cases": cases, "units": units} | ({"factor": factor} if factor else {})
    # Cases are often rounded up, so the last one need not be full.
    fewest = "greatest((cases - 1) * factor, cases)" if factor else "cases"
    query = f"select avg((coalesce(units, 0) < {fewest})::int) > 0.2 from figures where cases > 0"
    return not found.profile.figure(query, numbers)
