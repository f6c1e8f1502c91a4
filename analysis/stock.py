"""How the stock stands, where one position is heading, and how far to trust that."""

from dataclasses import dataclass
from datetime import date, timedelta

from analysis import cards, chart_data, words
from analysis.cards import Headline
from analysis.chart_data import Point, Series, Style, TimeChart
from analysis.figures import Figures, Row
from analysis.words import Sentence, Strong
from warehouse.builds import CheckResult
from warehouse.catalogue.datasets import POSITION
from workspace.plurals import counted

DAYS_AHEAD = 60
STOCK_CHECKS = ("freshness", "row_count_drift", "sold_without_stock_row", "negative_")


@dataclass(frozen=True)
class Position:
    title: str
    sentence: Sentence
    stock: TimeChart
    # None without a sale in the last 26 weeks.
    sales: TimeChart | None


def knows_demand(total: Row) -> bool:
    """Without it, nothing says whether an empty shelf is a stock-out."""
    return "demand_30d" in total


def headline(figures: Figures) -> Headline:
    total = figures.total("stock_summary")
    positions = counted(total["positions"], "position")
    sentence = [
        Strong(f"{total['stocked_out']:,}"),
        f" of {positions} are out of stock on {words.day(total['snapshot_date'])}. Reorder "
        f"{total['to_reorder']:,}, fill {total['to_receive']:,} from other shops, and mark down "
        f"{total['to_mark_down']:,}.",
    ]

    if not knows_demand(total):
        sentence = [f"{positions} were counted on {words.day(total['snapshot_date'])}."]

    def worth(name: str, what: str) -> str:
        return f"{words.money(total[name])} {what}" if name in total else ""

    unvalued = f"{counted(total['unvalued_positions'], 'position')} without a cost"
    notes = {
        "to_reorder": worth("restock_value", "of sales at stake"),
        "to_receive": worth("rebalance_value", "of sales at stake"),
        "to_mark_down": worth("markdown_value", "of cost tied up"),
        "stock_value": unvalued if total["unvalued_positions"] else f"in {positions}",
    }
    if not knows_demand(total):
        notes = {"positions": "", "stock_value": notes["stock_value"]}
    remarks = []
    if knows_demand(total) and total["never_sold"]:
        value = (
            f", worth {worth('never_sold_value', 'at cost')},"
            if "never_sold_value" in total
            else ""
        )
        unsold = counted(total["never_sold"], "position")
        remarks.append(f"Stock in {unsold}{value} has no sale on record.")
    shown = [cards.card(name, total, {}, note) for name, note in notes.items()]
    return Headline(sentence, shown, remarks)


def position(figures: Figures, chosen: Row) -> Position:
    """`chosen` is a row of any list of positions."""
    figures = figures.unfiltered().narrowed(**{name: [chosen[name]] for name in POSITION})
    signal = figures.total("positions")
    title: str = signal.get("product_name") or signal["variant_id"]
    if signal["shop_id"] != "default":
        title += f" in {words.shop(signal['shop_id'])}"
    sentence = [signal["reason"]]
    if signal["available"] > 0 and "stockout_date" in signal:
        sentence += [" It runs out on ", Strong(words.day(signal["stockout_date"])), "."]

    counts = [
        _units(row["snapshot_date"], row["current_stock"]) for row in figures.rows("stock_history")
    ]
    weeks = [_units(row["week_end"], row["quantity"]) for row in figures.rows("weekly_sales")]
    stock = [Series("In stock", chart_data.MAIN, counts)]
    sales = [Series("Sold", chart_data.SECOND, weeks, Style.BARS)]
    if "daily_demand" in signal:
        today, demand = signal["snapshot_date"], signal["daily_demand"]
        ahead = projection(today, signal["available"], demand)
        stock.append(Series("If nothing more is ordered", chart_data.MAIN, ahead, Style.DASHED))
        forecast = [_units(today + timedelta(days), 7 * demand) for days in (4, 30)]
        sales.append(Series("Forecast", chart_data.SECOND, forecast, Style.DASHED))
    sales_chart = TimeChart(sales, None, "Units a week") if weeks else None
    return Position(title, sentence, TimeChart(stock, None, "Units"), sales_chart)


def projection(today: date, available: float, daily_demand: float) -> list[Point]:
    """The stock today, when it runs out, and at the end of the days that are looked ahead."""
    lasts_days = min(available / daily_demand, DAYS_AHEAD) if daily_demand else DAYS_AHEAD
    later = [
        _units(today + timedelta(days), max(available - daily_demand * days, 0))
        for days in (lasts_days, DAYS_AHEAD)
    ]
    return [_units(today, available), *later]


def _units(day: date, units: float) -> Point:
    return Point(day, units, words.number(units, 0 if units % 1 == 0 else 1))


def trust(figures: Figures) -> list[Sentence]:
    """How the forecast did on the past, and how often stock was counted."""
    total = figures.total("stock_summary")
    tested = ["The built-in forecast can be tested once there are more than four weeks of sales."]
    if "forecast_error_pct" in total:
        tested = [
            "Tried on your last twelve weeks, the built-in forecast of four weeks' sales was "
            "off by ",
            Strong(words.percent(total["forecast_error_pct"])),
            f" of the units sold, over {counted(total['tested_positions'], 'position')}. The mean "
            f"of the 28 days before was off by {words.percent(total['mean_error_pct'])}.",
        ]
    counts = (
        figures.unfiltered()
        .query("snapshots")
        .refined("""
        select count(distinct snapshot_date), min(snapshot_date), max(snapshot_date) from report""")
    )
    days, first_day, last_day = figures.fetch(counts).values[0]
    counted_on = f"Stock was counted on {counted(days, 'day')}: {words.span(first_day, last_day)}."
    return [tested, [counted_on]]


def warnings(figures: Figures) -> list[CheckResult]:
    return [
        found for found in figures.gateway.check_results if found.check.startswith(STOCK_CHECKS)
    ]
