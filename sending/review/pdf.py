"""A review as a PDF. review.typ has its layout."""

from dataclasses import asdict, replace
from datetime import date
from pathlib import Path
from typing import Any

from analysis import chart_data, order_lists, scope, words
from analysis.chart_data import Style, TimeChart
from analysis.query_context import Query
from analysis.review import Review, supplier
from analysis.review.tables import Table
from analysis.words import Strong
from sending import typesetting
from sending.review.sender import Sender
from warehouse.metrics.columns import Column, Unit
from warehouse.metrics.dimensions import UNKNOWN
from workspace.plurals import counted

TEMPLATE = Path(__file__).with_name("review.typ")
MOST_ORDERS, MOST_PRODUCTS, MOST_REASONS, MOST_VALUES, LONGEST_CELL = 200, 20, 12, 6, 70
MOST_COLUMNS, WIDEST_COLUMN = 9, 18
MISSED_COLUMNS = (
    *("order_id", "client_name", "due_date", "ship_date", "delivered_date", "outcome"),
    *("site_name", "carrier", "miss_reason"),
)
INBOUND_COLUMNS = (
    *("order_id", "client_name", "order_date", "due_date", "delivered_date", "outcome"),
    *("units_ordered", "units", "miss_reason", "site_name"),
)
EXACT_NUMBERS = (Unit.NUMBER, Unit.QUANTITY)
NUMBERS = (Unit.COUNT, Unit.PERCENT, Unit.HOURS, Unit.MONEY, *EXACT_NUMBERS)
Values = dict[str, Any]


def write(review: Review, sender: Sender, path: Path) -> None:
    typesetting.write(TEMPLATE, _values(review, sender), sender.logo, path)


def _values(review: Review, sender: Sender) -> Values:
    context = review.context
    return {
        "title": review.title,
        "heading": ", ".join(review.heading),
        "name": review.name,
        "on_behalf_of": review.on_behalf_of,
        "period": scope.with_comparison(context, ["otif"]),
        "is_sample": context.gateway.build.is_sample,
        "sender": sender.name,
        "has_logo": sender.logo is not None,
        "verdict": [(part, isinstance(part, Strong)) for part in review.verdict],
        "contract": review.contract and _table(review.contract, MOST_ORDERS),
        "cards": [asdict(card) | {"better": None} for card in review.cards],
        "remarks": " ".join(review.remarks),
        "comment": review.comment,
        "trend": review.trend and _trend(review.trend),
        "bridge": review.bridge and list(map(asdict, review.bridge.bars)),
        "reasons": review.reasons and _table(review.reasons, MOST_REASONS),
        "times": review.times and _table(review.times, MOST_VALUES),
        "volume": review.volume and _table(review.volume, MOST_VALUES),
        "transit": review.transit and _table(review.transit, MOST_REASONS),
        "short_products": review.short_products and _table(review.short_products, MOST_PRODUCTS),
        "breakdowns": [_table(each, MOST_VALUES) for each in review.breakdowns],
        "overdue": review.overdue and _table(_overdue(review, review.overdue), MOST_ORDERS),
        "missed": _table(_missed(review), MOST_ORDERS) if review.missed_orders else None,
        "definitions": review.definitions,
        "colours": {"main": chart_data.MAIN, "bad": chart_data.BAD},
    }


def _table(table: Table, most_rows: int) -> Values:
    rows = [
        [words.cut(_cell(each, row.get(each.name)), LONGEST_CELL) for each in table.columns]
        for row in table.rows[:most_rows]
    ]
    labels, more = [column.label for column in table.columns], len(table.rows[most_rows:])
    is_number = [column.unit in NUMBERS for column in table.columns]
    # A number needs less room than its label, which can wrap.
    unbroken = [
        max(label.split(), key=len) if wraps else label
        for label, wraps in zip(labels, is_number, strict=True)
    ]
    longest = [max(map(len, cells)) for cells in zip(unbroken, *rows, strict=True)]
    return {
        "title": table.title,
        "labels": labels,
        "is_number": is_number,
        # As shares of the page. Long names wrap, so that dates need not.
        "widths": [min(length, WIDEST_COLUMN) + 3 for length in longest],
        "rows": rows,
        "note": f"The workbook has {more:,} more." if more else table.note,
    }


def _cell(column: Column, content: object) -> str:
    if column.unit in EXACT_NUMBERS and isinstance(content, int | float):
        return words.exact(content)
    if column.unit is Unit.MONEY and isinstance(content, float):
        return words.money(content, is_exact=True)
    return words.cell(column, content)


def _missed(review: Review) -> Table:
    context, title = review.context, "The missed orders"
    if context.gateway.is_inbound:
        title = f"{'Early, late' if context.total('otif')['early'] else 'Late'} or short orders"
    return _orders(review, title, review.missed, review.missed_orders)


def _overdue(review: Review, query: Query) -> Table:
    listed = _orders(review, supplier.OVERDUE, query, review.context.count(query))
    return replace(listed, note=f"{supplier.about_overdue(review.context)} {listed.note}".strip())


def _orders(review: Review, title: str, query: Query, count: int) -> Table:
    rows = list(map(_as_listed, review.context.fetch(query, MOST_ORDERS).rows))
    gateway = review.context.gateway
    usual = INBOUND_COLUMNS if gateway.is_inbound else MISSED_COLUMNS
    hidden = ["client_name"] if len(gateway.clients) == 1 else []
    wanted = [*usual, *(each.name for each in gateway.kept)]
    names = [name for name in wanted if name not in hidden and any(name in row for row in rows)]
    columns = [query.columns(gateway)[name] for name in names[: MOST_COLUMNS - len(hidden)]]
    note = f"{counted(count, 'order')}, with the longest delays first."
    if count > MOST_ORDERS:
        note = (
            f"These are the {MOST_ORDERS} of {count:,} that missed by most days. "
            "The workbook has every order."
        )
    return Table(title, columns, rows, note if len(rows) > MOST_VALUES else "")


def _as_listed(order: Values) -> Values:
    known = {name: value for name, value in order.items() if value != UNKNOWN}
    moments = ("order_date", "ship_date", "delivered_date")
    days = {name: order[name].date() for name in moments if name in order}
    return known | days | {"outcome": _miss(order)}


def _miss(order: Values) -> str:
    """Says how an order missed, as in `2 days late, short`."""
    parts = []
    if order["outcome"] in order_lists.NOT_ON_TIME:
        days = order.get("days_late", 0)
        parts.append(f"{counted(days, 'day')} {order['outcome']}" if days > 0 else order["outcome"])
    if order.get("is_in_full") is False:
        units = order.get("units_short")
        parts.append(f"{words.exact(units)} short" if units else "short")
    return ", ".join(parts) or "not OTIF"


def _trend(chart: TimeChart) -> Values:
    """Lays out the trend chart for the template.

    Each point is placed by its month, so that a month without orders leaves a gap.
    """

    def number(day: date) -> int:
        return 12 * day.year + day.month - 1

    points = [each for series in chart.series for each in series.points if each.value is not None]
    first, last = min(number(each.day) for each in points), max(number(each.day) for each in points)
    lowest = min(each.value or 0 for each in points)
    step = next(size for size in (2, 5, 10, 20) if 100 - lowest < 5 * size or size == 20)
    return {
        "months": [f"{date(n // 12, n % 12 + 1, 1):%b %Y}" for n in range(first, last + 1)],
        "ticks": list(range(max(int((lowest - 0.5) // step) * step, 0), 101, step)),
        "series": [
            {
                "name": series.name,
                "colour": series.colour,
                "is_target": series.style is Style.DASHED,
                "points": [
                    (number(p.day) - first, p.value, words.percent(p.value), p.is_provisional)
                    for p in series.points
                    if p.value is not None
                ],
            }
            for series in chart.series
        ],
    }
