"""A review as a PDF. All its text goes to review.typ as JSON, where none of it can be markup."""

import json
import re
import shutil
from dataclasses import asdict
from datetime import date
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import typst

from analysis import chart_data, order_lists, scope, words
from analysis.chart_data import Style, TimeChart
from analysis.review import TITLE, Review
from analysis.review.tables import Table
from analysis.words import Strong
from sending.review.sender import Sender
from warehouse.metrics.columns import Unit
from warehouse.metrics.dimensions import UNKNOWN
from workspace.plurals import counted
from workspace.work_folders import WorkFolder

TEMPLATE = Path(__file__).with_name("review.typ")
FONT_PACKAGES = ("font_source_sans_pro", "noto_cjk_sans_jp_regular")
MOST_ORDERS, MOST_REASONS, MOST_VALUES, LONGEST_CELL = 200, 12, 6, 70
WIDEST_COLUMN = 18
MISSED_COLUMNS = (
    *("order_id", "client_name", "due_date", "ship_date", "delivered_date", "outcome"),
    *("site_name", "carrier", "miss_reason"),
)
NUMBERS = (Unit.COUNT, Unit.PERCENT, Unit.HOURS)
Values = dict[str, Any]


def write(review: Review, sender: Sender, path: Path) -> None:
    values = json.dumps(_printable(_values(review, sender)))
    # Typst can read nothing outside the template's folder.
    with WorkFolder() as folder:
        (folder / "logo.png").write_bytes(sender.logo or b"")
        template = shutil.copyfile(TEMPLATE, folder / TEMPLATE.name)
        path.write_bytes(
            typst.compile(template, font_paths=_fonts(), sys_inputs={"review": values})
        )


def _printable(value: object) -> object:
    """Replaces the control characters, which no font has, in every text of a value."""
    match value:
        case str():
            return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", value)
        case dict():
            return {name: _printable(each) for name, each in value.items()}
        case list() | tuple():
            return list(map(_printable, value))
    return value


@cache
def _fonts() -> typst.Fonts:
    """Loads the packaged fonts.

    The machine's own fonts stand in for the scripts that these lack.
    """
    folders = [Path(str(spec.origin)).parent for spec in map(find_spec, FONT_PACKAGES) if spec]
    return typst.Fonts(font_paths=list(folders))


def _values(review: Review, sender: Sender) -> Values:
    context = review.context
    return {
        "title": TITLE,
        "heading": ", ".join(review.heading),
        "client": review.client,
        "period": scope.with_comparison(context, ["otif"]),
        "is_sample": context.gateway.build.is_sample,
        "sender": sender.name,
        "has_logo": sender.logo is not None,
        "verdict": [(part, isinstance(part, Strong)) for part in review.verdict],
        "cards": [asdict(card) | {"better": None} for card in review.cards],
        "remarks": " ".join(review.remarks),
        "comment": review.comment,
        "trend": review.trend and _trend(review.trend),
        "bridge": review.bridge and list(map(asdict, review.bridge.bars)),
        "reasons": review.reasons and _table(review.reasons, MOST_REASONS),
        "cycle_time": review.cycle_time and _table(review.cycle_time, MOST_VALUES),
        "breakdowns": [_table(each, MOST_VALUES) for each in review.breakdowns],
        "missed": _table(_missed(review), MOST_ORDERS) if review.missed_orders else None,
        "definitions": review.definitions,
        "colours": {"main": chart_data.MAIN, "bad": chart_data.BAD},
    }


def _table(table: Table, most_rows: int) -> Values:
    rows = [
        [words.cut(words.cell(each, row.get(each.name)), LONGEST_CELL) for each in table.columns]
        for row in table.rows[:most_rows]
    ]
    labels, more = [column.label for column in table.columns], len(table.rows[most_rows:])
    longest = [max(map(len, cells)) for cells in zip(labels, *rows, strict=True)]
    return {
        "title": table.title,
        "labels": labels,
        "is_number": [column.unit in NUMBERS for column in table.columns],
        # As shares of the page. Long names wrap, so that dates need not.
        "widths": [min(length, WIDEST_COLUMN) + 3 for length in longest],
        "rows": rows,
        "note": f"The workbook has {more:,} more." if more else table.note,
    }


def _missed(review: Review) -> Table:
    rows = list(map(_as_listed, review.context.fetch(review.missed, MOST_ORDERS).rows))
    gateway = review.context.gateway
    hidden = ["client_name"] if len(gateway.clients) == 1 else []
    wanted = [*MISSED_COLUMNS, *(each.name for each in gateway.kept)]
    names = [name for name in wanted if name not in hidden and any(name in row for row in rows)]
    columns = [
        review.missed.columns(gateway)[name] for name in names[: len(MISSED_COLUMNS) - len(hidden)]
    ]
    note = f"{counted(review.missed_orders, 'order')}, with the longest delays first."
    if review.missed_orders > MOST_ORDERS:
        note = (
            f"These are the {MOST_ORDERS} of {review.missed_orders:,} that missed by most days. "
            "The workbook has every order."
        )
    return Table("The missed orders", columns, rows, note if len(rows) > MOST_VALUES else "")


def _as_listed(order: Values) -> Values:
    known = {name: value for name, value in order.items() if value != UNKNOWN}
    days = {name: order[name].date() for name in ("ship_date", "delivered_date") if name in order}
    return known | days | {"outcome": _miss(order)}


def _miss(order: Values) -> str:
    """Says how an order missed, as in `2 days late, short`."""
    parts = []
    if order["outcome"] in order_lists.NOT_ON_TIME:
        days = order.get("days_late", 0)
        parts.append(f"{counted(days, 'day')} {order['outcome']}" if days > 0 else order["outcome"])
    if order.get("is_in_full") is False:
        parts.append("short")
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
