"""How much comes back, of which products and why."""

from datetime import timedelta

from analysis import cards, chart_data, words
from analysis.cards import Card, Headline
from analysis.chart_data import Bar, Point, Ranking, Series, Style, TimeChart
from analysis.query_context import Query, QueryContext, Row
from analysis.words import Sentence, Strong
from warehouse import catalogue
from warehouse.metrics.dimensions import UNKNOWN
from workspace.plurals import counted

RATE, UNITS, ORDERS = "return_rate_pct", "returned_units", "returned_orders"
MOST_BARS = 12


def has_returns(context: QueryContext) -> bool:
    return bool(context.total("return_rates").get(ORDERS))


def product(row: Row) -> str:
    """Names a row's product, with its SKU."""
    sku, name = row["variant_id"], row.get("product_name", UNKNOWN)
    return str(sku) if name in (UNKNOWN, sku) else f"{name} ({sku})"


def headline(context: QueryContext) -> Headline:
    total = context.total("return_rates")
    # Nothing is compared: a period whose returns are still coming in would always look better.
    notes = {
        RATE: f"of {words.number(total.get('units_sent'))} units sent",
        UNITS: f"from {counted(total[ORDERS], 'order')}",
        "median_processing_hrs": "Median",
    }
    shown = [cards.card(name, total, {}, note) for name, note in notes.items() if name in total]
    if UNITS not in total:
        shown.insert(0, cards.card(ORDERS, total, {}))
    remarks = _remarks(context, total)
    return Headline(
        _sentence(context, total), [*shown, *_refunds(context)], remarks[1:], "".join(remarks[:1])
    )


def _sentence(context: QueryContext, total: Row) -> Sentence:
    if RATE in total:
        sentence = [Strong(words.percent(total[RATE])), " of the units sent came back"]
    else:
        sentence = [Strong(counted(total[ORDERS], "order")), " had returns"]
    sentence.append(" so far." if total.get("is_incomplete") else ".")
    reasons = context.fetch(by(context, "return_reason"), 2).rows
    if known := [row["return_reason"] for row in reasons if row["return_reason"] != UNKNOWN]:
        sentence += [" The commonest reason given is ", Strong(known[0]), "."]
    return sentence


def _refunds(context: QueryContext) -> list[Card]:
    """Makes a card of the largest amount, with those in other currencies below it."""
    rows = sorted(
        (row for row in context.rows("returns") if "refunds" in row),
        key=lambda row: -row["refunds"],
    )
    others = [f"and {words.money(row['refunds'], row.get('currency'))}" for row in rows[1:]]
    return [cards.card("refunds", row, {}, row.get("currency", ""), *others) for row in rows[:1]]


def _remarks(context: QueryContext, total: Row) -> list[str]:
    """Says what the figures leave out, the most important first."""
    remarks = []
    if total.get("is_incomplete"):
        days = counted(total["return_days"], "day")
        remarks.append(f"Recent orders can still come back: allow {days} from the order.")
    if count := total["returns_without_order"]:
        remarks.append(
            f"No order is stored for {counted(count, 'return')}, so the return date is used."
        )
    if later := _dated_after_the_orders(context):
        remarks.append(f"Returns of a later date are only under All dates: {later:,}.")
    if RATE not in total:
        remarks.append("A rate needs the units of the returns, and their orders with units.")
    elif units := total.get("unrated_units"):
        remarks.append(
            f"The rate leaves out {words.number(units)} of the returned units, "
            "as their orders show nothing sent."
        )
    return remarks


def _dated_after_the_orders(context: QueryContext) -> int:
    """Counts the returns without an order that the usual periods miss, as those end with Now."""
    if context.selection.last_day != context.today:
        return 0
    return context.count(context.within(context.today + timedelta(1), None).query("return_list"))


def measure(context: QueryContext) -> str:
    """Returns the most telling measure that the data has: the rate, the units or the orders."""
    return next(name for name in (RATE, UNITS, ORDERS) if name in context.total("return_rates"))


def trend(context: QueryContext, grain: str) -> TimeChart:
    name = measure(context)
    unit, label = catalogue.COLUMNS[name].unit, catalogue.label(name)
    points = [
        Point(
            row["period"],
            row.get(name),
            words.in_unit(unit, row.get(name)),
            row["is_incomplete"] or context.is_partial(row["period"], grain),
        )
        for row in context.over_time("return_rates", grain)
    ]
    series = Series(label, chart_data.MAIN, points, Style.BARS)
    return TimeChart([series], grain, "%" if name == RATE else "")


def by(context: QueryContext, dimension: str) -> Query:
    """The products or reasons that have returns, those with the most first."""
    named = (dimension, "product_name") if dimension == "variant_id" else (dimension,)
    query = context.query("return_rates", *named).refined(f"from report where {ORDERS} > 0")
    return query.largest_first(UNITS, ORDERS)


def ranking(context: QueryContext, dimension: str) -> Ranking:
    """Ranks by what came back, since a rate alone would put the smallest products first."""
    name = UNITS if UNITS in context.total("return_rates") else ORDERS
    bars = [
        Bar(
            product(row) if dimension == "variant_id" else row[dimension],
            row.get(name, 0),
            words.number(row.get(name)),
            chart_data.MUTED if row[dimension] == UNKNOWN else chart_data.MAIN,
            row[dimension],
        )
        for row in context.fetch(by(context, dimension), MOST_BARS).rows
    ]
    return Ranking(bars, catalogue.label(name))


def knows(context: QueryContext, dimension: str) -> bool:
    """Whether any of the selected returns names its product, or its reason."""
    return any(row[dimension] != UNKNOWN for row in context.fetch(by(context, dimension), 2).rows)
