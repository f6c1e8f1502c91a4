"""What each channel's discount codes brought in and cost. Currencies are never added together."""

from collections import defaultdict
from datetime import date

from analysis import cards, chart_data, words
from analysis.cards import Headline
from analysis.chart_data import Point, Series, Style, TimeChart
from analysis.query_context import QueryContext
from analysis.words import Sentence, Strong
from warehouse.metrics.dimensions import UNKNOWN
from workspace.plurals import counted

NO_CODE, UNMAPPED, OTHERS = "No code", "Unmapped", "All others"


def has_anything_to_show(context: QueryContext) -> bool:
    """Whether the selected orders have revenue, or there are discount codes.

    Orders without a code still have their revenue, and count under No code.
    """
    totals = context.rows("revenue")
    return bool(totals) and (
        any("revenue" in each for each in totals) or context.has_any("order_codes")
    )


def currencies(context: QueryContext) -> list[str]:
    """Returns the currencies of the selected orders, the commonest first."""
    return [total.get("currency", UNKNOWN) for total in context.rows("revenue")]


def measure(context: QueryContext) -> str:
    """Returns what channels are compared by: revenue if it is known, else orders.

    Here and below, the figures are of one currency.
    """
    return "revenue" if "revenue" in context.total("revenue") else "orders"


def _leaders(context: QueryContext) -> list[str]:
    """The largest channels that rules give, as many as there are colours."""
    largest_first = context.query("channels").largest_first(measure(context))
    rows = context.fetch(largest_first, len(chart_data.SERIES) + 2).rows
    return [row["channel"] for row in rows if row["channel"] not in (NO_CODE, UNMAPPED)]


def headline(context: QueryContext) -> Headline:
    total, before = context.total("revenue"), context.sums_before("revenue")
    currency: str = total.get("currency", "")
    notes = {
        "revenue": f"{currency} from {counted(total['orders'], 'order')}",
        "discount": currency,
        "refunds": currency,
        "avg_order_value": currency,
    }
    shown = [cards.card(name, total, before, note) for name, note in notes.items()]
    return Headline(_sentence(context, currency), shown)


def _sentence(context: QueryContext, currency: str) -> Sentence:
    total = context.total("revenue")
    if not total["coded_orders"]:
        return revenue_sentence(context) or ["No order of this period came with a code."]
    sentence = [
        Strong(counted(total["coded_orders"], "order")),
        f" of {total['orders']:,} came with a code",
    ]
    if "coded_revenue" in total:
        sentence.append(f", worth {words.money(total['coded_revenue'], currency)}")
    if leaders := _leaders(context):
        return [*sentence, ". Of your channels, ", Strong(leaders[0]), " brought most."]
    return [*sentence, ". No rule gives them a channel yet."]


def revenue_sentence(context: QueryContext) -> Sentence:
    """Gives the revenue in each currency, or nothing if the orders have no values."""
    rows = [row for row in context.rows("revenue") if "revenue" in row]
    if not rows or context.gateway.is_inbound:
        return []
    amounts = " and ".join(words.money(row["revenue"], row.get("currency")) for row in rows)
    orders = counted(sum(row["orders"] for row in rows), "order")
    return [f"{orders} brought in ", Strong(amounts), "."]


def revenue_trend(context: QueryContext, grain: str) -> TimeChart:
    """Charts the revenue in the commonest currency."""
    currency = context.total("revenue").get("currency")
    points = [
        Point(
            row["period"],
            row.get("revenue"),
            words.money(row.get("revenue"), currency),
            context.is_partial(row["period"], grain),
        )
        for row in context.narrowed(currency=[currency or UNKNOWN]).over_time("revenue", grain)
    ]
    return TimeChart(
        [Series("Revenue", chart_data.MAIN, points, Style.BARS)], grain, currency or ""
    )


def trend(context: QueryContext, grain: str) -> TimeChart:
    colours = dict(zip(_leaders(context), chart_data.SERIES, strict=False))
    colours |= {UNMAPPED: chart_data.BAD, OTHERS: chart_data.MUTED}
    compared = measure(context)
    amounts: dict[str, dict[date, float]] = {name: defaultdict(float) for name in colours}
    for row in context.over_time("channels", grain):
        if row["channel"] != NO_CODE:
            amounts.get(row["channel"], amounts[OTHERS])[row["period"]] += row.get(compared, 0)

    def points(channel: str) -> list[Point]:
        return [
            Point(day, amount, words.number(amount), context.is_partial(day, grain))
            for day, amount in amounts[channel].items()
        ]

    series = [Series(name, colours[name], points(name), Style.BARS) for name in colours]
    return TimeChart([each for each in series if each.points], grain)


def levels_below(context: QueryContext, channel: str) -> list[str]:
    """What a channel's orders can be split by, from coarse to fine."""
    levels = {NO_CODE: [], UNMAPPED: ["code"]}.get(channel, ["vendor", "code"])
    return [level for level in levels if _has_values(context.narrowed(channel=[channel]), level)]


def _has_values(context: QueryContext, level: str) -> bool:
    filled = context.query("channels", level).refined(f"from report where {level} is not null")
    return bool(context.fetch(filled, 1).values)
