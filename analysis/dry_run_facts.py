"""What a file would mean, in the words of the preview and of a dry run."""

from decimal import Decimal

from analysis import words
from etl.dry_runs import DryRunResult
from etl.store.status_words import NO_MEANING
from warehouse.catalogue.fields import FIELDS
from workspace.plurals import counted

MOST_CURRENCIES = 3
OF_INBOUND = {"Orders": "Inbound orders", "Revenue": "Value", "Units": "Units ordered"}
MEANINGS = {
    "open": "Open",
    "order_placed": "Placed",
    "picked": "Picked",
    "packed": "Packed",
    "shipped": "Shipped",
    "under_way": "On its way",
    "delivered": "Delivered",
    "closed": "Finished",
    "cancelled": "Cancelled",
    "abandoned": "Cancelled, unless it has left",
    NO_MEANING: "Says nothing",
}


def facts(result: DryRunResult) -> dict[str, str]:
    """Each figure that the file can tell, by its label."""
    found = {}
    if result.orders is not None:
        cancelled = f" ({result.cancelled:,} cancelled)" if result.cancelled else ""
        found["Orders"] = f"{result.orders:,}{cancelled}"
    if result.matched_orders is not None:
        found["Orders"] = f"{result.matched_orders:,} of {result.orders:,} match a stored order"
    if result.suppliers:
        found["Suppliers"] = f"{result.suppliers:,}"
    if result.events is not None:
        found["Steps done"] = f"{result.events:,}"
    if result.positions is not None:
        found["Products at locations"] = f"{result.positions:,}"
    if result.first_day and result.last_day:
        found["Dates"] = words.span(result.first_day, result.last_day)
    if result.on_time_pct is not None:
        undated = f" ({result.undated:,} more lack a date)" if result.undated else ""
        found["On time"] = f"{result.on_time_pct:.1f}% of {result.judged:,}{undated}"
    elif result.judged is not None:
        found["On time"] = f"Not known ({_why_not_judged(result)})"
    if result.revenue:
        found["Revenue"] = _in_each_currency(result.revenue)
    if result.charged:
        found["Charged"] = _in_each_currency(result.charged)
    if result.units is not None:
        found["Units"] = f"{round(result.units, 2):,.15g}"
    if result.returned_orders:
        found["Orders with returns"] = f"{result.returned_orders:,}"
    if result.returned_units:
        found["Units returned"] = f"{round(result.returned_units, 2):,.15g}"
    if result.units_received is not None:
        found["Units received"] = f"{round(result.units_received, 2):,.15g}"
    if result.backwards:
        found["Done before ordered"] = counted(result.backwards, "row")
    labels = OF_INBOUND if result.is_inbound else {}
    return {labels.get(label, label): value for label, value in found.items()}


def _in_each_currency(totals: dict[str | None, Decimal]) -> str:
    amounts = [words.money(float(amount), currency) for currency, amount in totals.items()]
    more = " and more" if amounts[MOST_CURRENCIES:] else ""
    return " and ".join(amounts[:MOST_CURRENCIES]) + more


def _why_not_judged(result: DryRunResult) -> str:
    if result.cancelled and result.cancelled == result.orders:
        return "all are cancelled"
    if not result.promised:
        return "no promised date"
    if result.undated or not result.has_done_date:
        if result.is_inbound:
            return "no date of arrival"
        return "no date of delivery" if result.is_by_delivery else "no date of shipping"
    return "nothing is due yet"


def worked_out(field: str) -> str:
    """Says where a field comes from that has no column of its own."""
    if field in ("sale_period", "granularity"):
        return "The dates show whether the figures are of days, weeks or months."
    return f"“{FIELDS[field].label}” has no column of its own, and is taken from the other columns."
