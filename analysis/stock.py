"""How the stock stands, and how far to trust that."""

from dataclasses import replace

from analysis import cards, words
from analysis.cards import Headline
from analysis.query_context import QueryContext, Row
from analysis.sheets import Sheet
from analysis.words import Sentence, Strong
from warehouse.builds import CheckResult
from workspace.plurals import counted

STOCK_CHECKS = {
    *("freshness", "row_count_drift", "sold_without_stock_row", "sales_gaps", "missing_positions"),
    *("negative_current_stock", "negative_days_of_cover", "negative_forecast_30d"),
    *("overdue_incoming", "incoming_without_position", "mixed_units"),
    *("inbound_not_expected", "unused_promotions", "unplanned_products"),
}
# For each list: the measure that counts it, and its amount.
LIST_AMOUNTS = {
    "to_reorder": ("restock_value", "of sales at stake"),
    "to_receive": ("rebalance_value", "of sales at stake"),
    "to_mark_down": ("markdown_value", "of cost tied up"),
}
ACCURACY = ("sold_qty", "foreseen_qty", "forecast_error_pct", "bias_pct", "mean_error_pct")

# The kinds of stock that is not available, each with what is said of its units.
UNSELLABLE = {
    "unavailable_qty": "unavailable",
    "expired_qty": "expired",
    "expiring_qty": "will expire unsold",
}


def worth(context: QueryContext, name: str) -> str:
    """An amount of the report stock_summary in each of its currencies. Empty if there is none."""
    total = context.total("stock_summary")
    is_mixed = total.get("currency") == "multiple"
    rows = context.rows("stock_summary", "currency") if is_mixed else [total]
    return " and ".join(words.money(row[name], row.get("currency")) for row in rows if name in row)


def knows_demand(total: Row) -> bool:
    """Whether demand is known, without which an empty shelf may or may not be a stock-out."""
    return "demand_30d" in total


def headline(context: QueryContext) -> Headline:
    total = context.total("stock_summary")
    positions = counted(total["positions"], "position")
    first_day, last_day = (
        total["earliest_count"],
        max(total["earliest_count"], total["snapshot_date"]),
    )
    when = f"on {words.day(last_day)}"
    if first_day < last_day:
        when = f"by each shop's latest count, from {words.span(first_day, last_day)}"
    unvalued = f"{counted(total['unvalued_positions'], 'position')} without a cost"
    value = cards.card(
        "stock_value", total, {}, unvalued if total["unvalued_positions"] else f"in {positions}"
    )
    if total.get("currency") == "multiple":
        value = replace(value, notes=[worth(context, "stock_value"), *value.notes])
    elif "stock_value" in total:
        value = replace(value, value=worth(context, "stock_value"))
    if not knows_demand(total):
        counts = cards.card("positions", total, {})
        verb = "was" if total["positions"] == 1 else "were"
        return Headline(
            [f"{positions} {verb} counted {when}."], [counts, value], _unsellable(total)
        )
    sentence = [Strong(f"{total['stocked_out']:,}"), f" of {positions} are out of stock {when}"]
    if running_out := total["running_out"]:
        sentence += [
            ", and ",
            Strong(f"{running_out:,}"),
            " more will be before a delivery can come",
        ]
    sentence.append(
        f". Reorder {total['to_reorder']:,}, fill {total['to_receive']:,} from other shops, and "
        f"mark down {total['to_mark_down']:,}."
    )
    shown = []
    for name, (amount, what) in LIST_AMOUNTS.items():
        money = worth(context, amount)
        shown.append(cards.card(name, total, {}, money and f"{money} {what}"))
    if total["to_confirm"]:
        sentence.append(f" Another {total['to_confirm']:,} have been out for half a year.")
    return Headline(sentence, [*shown, value], _unsellable(total) + _unsold(context, total))


def unsellable_kinds(total: Row) -> list[str]:
    """The columns for stock that cannot be sold, as far as there is any."""
    return [name for name in UNSELLABLE if total.get(name)]


def _unsellable(total: Row) -> list[str]:
    parts = [f"{words.number(total[name])} {UNSELLABLE[name]}" for name in unsellable_kinds(total)]
    return [f"Units that cannot be sold: {', '.join(parts)}."] if parts else []


def _unsold(context: QueryContext, total: Row) -> list[str]:
    if not total["never_sold"]:
        return []
    money = worth(context, "never_sold_value")
    value = f", worth {money} at cost," if money else ""
    return [f"Stock in {counted(total['never_sold'], 'position')}{value} has no sale on record."]


def is_tested(context: QueryContext) -> bool:
    return "forecast_error_pct" in _in_all_months(context).total("forecast_accuracy")


def accuracy(context: QueryContext) -> Sentence:
    """How the built-in forecast did on the past months."""
    if not is_tested(context):
        return ["The built-in forecast can be tested once there are about two months of sales."]
    total = _in_all_months(context).total("forecast_accuracy")
    months = counted(len(_in_all_months(context).rows("forecast_accuracy", "month")), "month")
    return [
        f"Tried on {months} of your sales, the built-in forecast of a position's month was off by ",
        Strong(words.percent(total["forecast_error_pct"])),
        " of the units sold, and the mean of the 28 days before by "
        f"{words.percent(total['mean_error_pct'])}.",
    ]


def accuracy_by(context: QueryContext, by: str) -> Sheet:
    """The accuracy for each `month`, or for each value of a dimension, best sellers first."""
    query = _in_all_months(context).query("forecast_accuracy", by)
    names = {"month": ["period"], "variant_id": [by, "product_name"]}.get(by, [by])
    ordered = query if by == "month" else query.largest_first("sold_qty")
    return Sheet("Forecast accuracy", ordered, [*names, *ACCURACY])


def _in_all_months(context: QueryContext) -> QueryContext:
    # The page has no period, so one that was chosen on another page must not count.
    return context.within(None, None)


def counted_on(context: QueryContext) -> str:
    """Says how often stock was counted."""
    counts = (
        context.unfiltered()
        .query("snapshots")
        .refined("""
        select count(distinct snapshot_date), min(snapshot_date), max(snapshot_date) from report""")
    )
    days, first_day, last_day = context.fetch(counts).values[0]
    return f"Stock was counted on {counted(days, 'day')}: {words.span(first_day, last_day)}."


def warnings(context: QueryContext) -> list[CheckResult]:
    return [found for found in context.gateway.check_results if found.check in STOCK_CHECKS]
