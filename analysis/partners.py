"""What is said beside the table of partners."""

from analysis.query_context import QueryContext, Row

CAUTION = (
    "Net revenue is without tax, shipping and refunds. A code shows who was credited, and not what "
    "would have happened without it."
)
COST_GAPS = {
    "fees_for_all_orders": (
        "A fee is for all of a partner's orders, so a partner with fees has no cost while the "
        "orders are filtered."
    ),
    "fees_in_other_currency": (
        "A partner with a fee that is not in a currency of its orders has no return on cost."
    ),
}


def are_known(context: QueryContext) -> bool:
    """Whether this user sees any order that a rule credits, or any fee."""
    return context.has_any("partners")


def currencies_of_fees_alone(context: QueryContext) -> set[str | None]:
    """The currencies that only fees have, which the page cannot offer as a choice."""
    of_orders = {row.get("currency") for row in context.rows("revenue")}
    return {row.get("currency") for row in context.rows("partners")} - of_orders


def why_costs_are_empty(rows: list[Row]) -> list[str]:
    gaps = {row.get("cost_gap") for row in rows}
    return [sentence for gap, sentence in COST_GAPS.items() if gap in gaps]


def are_customers_too_new(rows: list[Row]) -> bool:
    """Whether there are new customers, and none has had 90 days to order again."""
    has_new = any(row.get("new_customers") for row in rows)
    return has_new and not any(row.get("followed_customers") for row in rows)
