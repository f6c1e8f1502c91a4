"""How the stock stands, and how far to trust that."""

from dataclasses import replace

from analysis import cards, segments, words
from analysis.cards import Card, Headline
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
TO_DO = {
    "to_reorder": "reorder {:,}",
    "to_receive": "fill {:,} from other shops",
    "to_mark_down": "mark down {:,}",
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


def has_several_shops(context: QueryContext) -> bool:
    return len(segments.values(context, "shop_id", is_of_stock=True)) > 1


def products(context: QueryContext, count: int) -> str:
    """Words a number of positions, which are plain products where there is one shop."""
    if not has_several_shops(context):
        return counted(count, "product")
    return "1 product at a location" if count == 1 else f"{count:,} products at locations"


def headline(context: QueryContext) -> Headline:
    total = context.total("stock_summary")
    remarks = _unsellable(total)
    if not knows_demand(total):
        verb = "was" if total["positions"] == 1 else "were"
        sentence = [f"{products(context, total['positions'])} {verb} counted {_when(total)}."]
        return Headline(sentence, [cards.card("positions", total, {}), _value(context)], remarks)
    shown = []
    for name, (amount, what) in LIST_AMOUNTS.items():
        if total[name] or name == "to_reorder":
            money = total[name] and worth(context, amount)
            shown.append(cards.card(name, total, {}, f"{money} {what}" if money else ""))
    remarks += _unsold(context, total)
    return Headline(_sentence(context, total), [*shown, _value(context)], remarks)


def _when(total: Row) -> str:
    first_day = total["earliest_count"]
    if first_day < total["snapshot_date"]:
        return f"by each shop's latest count, from {words.span(first_day, total['snapshot_date'])}"
    return f"on {words.day(first_day)}"


def _value(context: QueryContext) -> Card:
    total = context.total("stock_summary")
    note = f"in {products(context, total['positions'])}"
    if unvalued := total["unvalued_positions"]:
        note = f"{products(context, unvalued)} in stock without a cost"
    card = cards.card("stock_value", total, {}, note)
    if total.get("currency") == "multiple":
        return replace(card, notes=[worth(context, "stock_value"), *card.notes])
    return replace(card, value=worth(context, "stock_value")) if "stock_value" in total else card


def _sentence(context: QueryContext, total: Row) -> Sentence:
    """Says what is out of stock and what to do, and nothing of which there is none."""
    out, running_out = total["stocked_out"], total["running_out"]
    sentence: Sentence = [Strong("Nothing"), f" is out of stock {_when(total)}"]
    if out:
        of_all = f" of {products(context, total['positions'])} {'is' if out == 1 else 'are'}"
        sentence = [Strong(f"{out:,}"), f"{of_all} out of stock {_when(total)}"]
    if running_out:
        soon = f"{running_out:,} more" if out else products(context, running_out)
        sentence += [
            ", and " if out else ", but ",
            Strong(soon),
            " will be before a delivery can come",
        ]
    sentence.append(".")
    if to_do := [said.format(total[name]) for name, said in TO_DO.items() if total[name]]:
        sentence.append(f" {', '.join(to_do).capitalize()}.")
    if total["to_confirm"]:
        sentence.append(f" Another {total['to_confirm']:,} have been out for half a year.")
    return sentence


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
    return [f"The stock of {products(context, total['never_sold'])}{value} has no sale on record."]


def is_tested(context: QueryContext) -> bool:
    return "forecast_error_pct" in _in_all_months(context).total("forecast_accuracy")


def accuracy(context: QueryContext) -> Sentence:
    """How the built-in forecast did on the past months."""
    if not is_tested(context):
        return ["The built-in forecast can be tested once there are about two months of sales."]
    total = _in_all_months(context).total("forecast_accuracy")
    months = counted(len(_in_all_months(context).rows("forecast_accuracy", "month")), "month")
    return [
        f"Tried on {months} of your sales, the built-in forecast of a product's month was off by ",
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
