"""Leaves out the orders that did not come back, where a file of orders is added as returns."""

from dataclasses import replace

from etl import column_aliases
from etl.intake.stages import Typed
from etl.problems import FileWarning, WarningKind
from warehouse import sql
from warehouse.catalogue.datasets import RETURNS
from workspace.plurals import counted

NUMBER_AND_DATE = ("return_id", "return_date")
UNITS_RETURNED = "{units_returned}, refund/refunded {qty}, {qty} refunded"


def leave_out(connection: sql.Connection, typed: Typed) -> Typed:
    """Takes out the rows that show no sign of a return, if others do."""
    if typed.dataset.name != RETURNS:
        return typed
    signs = [f"{n} is not null" for n in (*NUMBER_AND_DATE, "return_reason") if n in typed.fields]
    if "refunded_amount" in typed.fields:
        signs.append("refunded_amount <> 0")
    if "quantity" in typed.fields and not _are_units_sold(connection, typed, sql.any_of(signs)):
        signs.append("quantity <> 0")
    is_return = sql.any_of(signs)
    # A cell that cannot be read is not empty, so its row stays to be listed as bad.
    count = sql.value(
        connection,
        f"""delete from typed where {is_return} is not true
            and row_no not in (select row_no from bad) and exists (from typed where {is_return})""",
    )
    if not count:
        return typed
    facts = (
        f"Left out as no returns: {counted(count, 'row')} without a return's number, date, "
        "reason, units or refund."
    )
    return replace(typed, warnings=[*typed.warnings, FileWarning(WarningKind.HOW_READ, facts)])


def _are_units_sold(connection: sql.Connection, typed: Typed, has_sign: str) -> bool:
    """Whether a column such as `Quantity` is the order's, as it is where few rows are returns."""
    columns = typed.import_config.mapping.get("quantity", [])
    if any(column_aliases.fits_alias(column, UNITS_RETURNED) for column in columns):
        return False
    # A true list of returns may well lack most reasons or refunds.
    if set(NUMBER_AND_DATE).isdisjoint(typed.fields):
        return False
    query = f"select count(*) filter ({has_sign}) between 1 and count(*) / 2 from typed"
    return bool(sql.value(connection, query))
