"""Suggestions for a list of receipts, whose plain date and quantity are of what came in."""

from etl import column_aliases
from etl.intake.suggest.suggestion import Suggestion

PLAIN_DATE = "[document/doc/transaction] date, datum, fecha, data"
WHY = "The rows are receipts, so it is taken to be of what came in."


def read_as_received(found: Suggestion) -> None:
    """Takes `Date` and `Quantity` for what was received, where each row is a receipt."""
    profile = found.profile
    is_numbered = any(
        column_aliases.fits_alias(column, "{receipt_number}") and profile.is_mostly_filled(column)
        for column in profile.header
    )
    # A plan for the row shows that its plain date and quantity may be those of the order.
    if found.column("promised_delivery_date"):
        return
    if is_numbered or (found.column("units_received") and not found.column("units_ordered")):
        _move(found, "units_ordered", "units_received", "{qty}")
        if not found.column("delivered_date") and (
            posted := found.only_free_column("delivered_date", "posting {when}, buchungsdatum")
        ):
            found.fill("delivered_date", posted, WHY)
        _move(found, "order_date", "delivered_date", PLAIN_DATE)


def _move(found: Suggestion, source: str, goal: str, alias: str) -> None:
    column = found.column(source)
    if not column or source in found.given or not column_aliases.fits_alias(column, alias):
        return
    # The date of a receipt's document is no order date, even if the goal has a better column.
    if goal not in found.chosen or source == "order_date":
        found.move(source, goal, WHY)
