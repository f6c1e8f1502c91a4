"""Recognises the kinds of file that Orderlens does not read, so as to say what to export."""

from etl import column_aliases
from etl.intake.suggest import closeness
from etl.intake.suggest.profile import Profile
from etl.problems import Action, Remedy, refusal

MOVEMENTS = (
    "This looks like a list of stock movements, which Orderlens does not read. Export the stock on "
    "hand of each product, or its sales by date."
)
LEDGER = (
    "This looks like a ledger or a bank statement, which Orderlens does not read. Export the "
    "orders, or the sales of each product by date."
)
OTHER_DATASET = Remedy(Action.CHOOSE_DATASET, case="if it holds something else")
# No list of sales has such a type. A purchase may be the customer's, unless sales stand beside it.
OF_MOVEMENTS = "(?i)^((stock.?)?in|inward|goods receipt|restock|(goods )?issue)$"


def refuse(profile: Profile, header: list[str]) -> None:
    """Refuses a file if these of its columns show that it is of such a kind."""
    if _has_movements(profile, header):
        raise refusal(MOVEMENTS, OTHER_DATASET)
    has_both_sides = _columns(header, "debit [amount]") and _columns(header, "credit [amount]")
    if has_both_sides and not profile.named("units_ordered"):
        raise refusal(LEDGER, OTHER_DATASET)


def _has_movements(profile: Profile, header: list[str]) -> bool:
    """Whether rows are of goods that come in and go out, and not of orders or of what is left."""
    if any(map(profile.named, ("ship_date", "delivered_date", "promised_date", "event_id"))):
        return False
    if types := _columns(header, "{movement_type}"):
        # One type of movement, each against a purchase order, is a list of goods receipts.
        orders = column_aliases.with_sign(profile.header, "po_number")
        return not (any(map(profile.is_mostly_filled, orders)) and profile.distinct(types) == 1)
    if _columns(header, "{units_in}") and _columns(header, "{units_out}"):
        is_left = (closeness.has(name, "{what_is_left}, stock {qty}") for name in profile.header)
        return not any(is_left)
    has_products = any(map(profile.named, ("variant_id", "product_name")))
    return has_products and any(
        (profile.has_any(column, OF_MOVEMENTS) and profile.distinct([column]) > 1)
        or (profile.has_any(column, "(?i)^purchase") and profile.has_any(column, "(?i)^sale"))
        for column in _columns(header, "[transaction/entry] type, direction, movement, in out")
    )


def _columns(header: list[str], alias: str) -> list[str]:
    return [name for name in header if closeness.to_alias(name, alias) >= closeness.VERY_CLOSE]
