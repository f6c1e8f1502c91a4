"""Where one position has been and is heading."""

from dataclasses import dataclass
from datetime import date, timedelta

from analysis import chart_data, words
from analysis.chart_data import Band, Point, Series, Style, TimeChart
from analysis.query_context import QueryContext, Row
from analysis.words import Sentence, Strong
from warehouse.catalogue.datasets import POSITION

# No forecast can tell the day on which stock for years will run out.
FURTHEST_NAMED = timedelta(365)


@dataclass(frozen=True)
class Position:
    title: str
    sentence: Sentence
    stock: TimeChart
    # None without a sale in the last 26 weeks, or a forecast.
    sales: TimeChart | None


def of(context: QueryContext, chosen: Row, reason: str | None = None) -> Position:
    """Describes the position in `chosen`, which is a row of any list of positions."""
    context = context.unfiltered().narrowed(**{name: [chosen[name]] for name in POSITION})
    signal = context.total("positions")
    title: str = signal.get("product_name") or signal["variant_id"]
    if signal["shop_id"] != "default":
        title += f" in {words.shop(signal['shop_id'])}"
    sentence = [reason or signal["reason"]]
    runs_out = signal.get("stockout_date", date.max)
    has_stock = signal["current_stock"] > signal["unavailable_qty"] + signal["expired_qty"]
    if has_stock and runs_out - signal["snapshot_date"] <= FURTHEST_NAMED:
        sentence += [" It runs out on ", Strong(words.day(runs_out)), "."]
    days_out = _stretches([row["on_day"] for row in context.rows("days_out_of_stock")])
    return Position(title, sentence, _stock(context, days_out), _sales(context, days_out))


def shops_of(context: QueryContext, chosen: Row) -> dict[str, str]:
    """The shops that have the product in `chosen`, each worded with what it needs."""
    product = context.unfiltered().narrowed(**{name: [chosen[name]] for name in POSITION[:2]})
    return {
        row["shop_id"]: row["shop_id"]
        + (f", needs {row['restock_qty']:,}" if row.get("restock_qty") else "")
        for row in product.rows("positions")
    }


def _stock(context: QueryContext, days_out: list[tuple[date, date]]) -> TimeChart:
    counts = _points(context.rows("stock_history"), "snapshot_date", "current_stock")
    series, ahead = [Series("Counted", chart_data.MAIN, counts)], context.rows("projection")
    if ahead:
        projected = _points(ahead, "on_day", "projected_stock")
        series.append(
            Series("If nothing more is ordered", chart_data.MAIN, projected, Style.DASHED)
        )
    if deliveries := _points(ahead, "on_day", "incoming_qty"):
        series.append(Series("Deliveries", chart_data.THIRD, deliveries, Style.BARS))
    band = _band(ahead, "on_day", chart_data.MAIN)
    return TimeChart(series, None, "Units", band=band, days_out=days_out)


def _sales(context: QueryContext, days_out: list[tuple[date, date]]) -> TimeChart | None:
    sold, ahead = context.rows("weekly_sales"), context.rows("weekly_forecast")
    series = [
        Series("Sold", chart_data.SECOND, _points(sold, "week_end", "quantity"), Style.BARS),
        Series(
            "Forecast", chart_data.SECOND, _points(ahead, "week_end", "forecast_qty"), Style.DASHED
        ),
    ]
    if not (series := [each for each in series if each.points]):
        return None
    band = _band(ahead, "week_end", chart_data.SECOND)
    return TimeChart(series, None, "Units a week", band=band, days_out=days_out)


def _points(rows: list[Row], day: str, name: str) -> list[Point]:
    return [
        Point(row[day], row[name], words.number(row[name], 0 if row[name] % 1 == 0 else 1))
        for row in rows
        if name in row
    ]


def _band(rows: list[Row], day: str, colour: str) -> Band | None:
    if not any(row.get("low_qty") != row.get("high_qty") for row in rows):
        return None
    return Band(
        "Likely range", colour, _points(rows, day, "low_qty"), _points(rows, day, "high_qty")
    )


def _stretches(days: list[date]) -> list[tuple[date, date]]:
    """Groups sorted days into unbroken runs, each as its first and last day."""
    found: list[tuple[date, date]] = []
    for day in days:
        if found and found[-1][1] == day - timedelta(1):
            found[-1] = (found[-1][0], day)
        else:
            found.append((day, day))
    return found
