"""Are we on time and in full, and where are we not?"""

from dataclasses import replace

from analysis import cards, chart_data, segments, words
from analysis.cards import Card, Headline
from analysis.chart_data import Bar, Point, Ranking, Series, Style, TimeChart
from analysis.figures import Figures, Row
from analysis.words import Sentence, Strong
from warehouse import sql
from warehouse.catalogue.measures import MEASURES
from workspace.plurals import counted

RATE_COLOURS = {
    "otif_pct": chart_data.MAIN,
    "on_time_pct": chart_data.SECOND,
    "in_full_pct": chart_data.THIRD,
}
BASES = {"ship": "shipping", "delivery": "delivery"}
ENOUGH_TO_RANK = 20
RANKED = 12


def leading_rate(total: Row) -> str:
    return f"{total['leading_measure']}_pct"


def headline(figures: Figures) -> Headline:
    total, before = figures.total("otif"), figures.total_before("otif")
    rates = dict.fromkeys([leading_rate(total), *RATE_COLOURS])
    others = [
        f"{total[name]:,} {name}"
        for name in ("late", "pending", "cancelled", "unknown")
        if total[name]
    ]
    overdue = cards.card("overdue", total, {}, f"Also {', '.join(others)}" if others else "")
    return Headline(
        sentence(total, before),
        [*(_rate_card(rate, total, before) for rate in rates), overdue],
        _remarks(total, BASES[figures.gateway.build.on_time_basis]),
    )


def sentence(total: Row, before: Row) -> Sentence:
    rate = leading_rate(total)
    if rate not in total:
        return [
            f"None of the {counted(total['orders'], 'order')} can be judged yet. That takes a "
            "promised date, or an SLA under Settings, and the ship or delivered date that "
            "goes with it."
        ]
    what = "on time and in full" if rate == "otif_pct" else "on time"
    text = f" {cards.rests_on(rate, total)} were {what}"
    if (target := _target(rate, total)) is not None:
        gap = total[rate] - target
        side = f"{abs(gap):.1f} points {'below' if gap < 0 else 'above'}" if gap else "at"
        text += f", {side} the target of {words.percent(target)}"
    parts = [Strong(words.percent(total[rate])), f"{text}."]
    if rate in before:
        parts.append(f" In the period before it was {words.percent(before[rate])}.")
    if rate != "otif_pct" and ("otif_pct" in total or "in_full_pct" in total):
        parts.append(
            f" OTIF is known for only {total['otif_judged_orders']:,} of them, because for too "
            "many nothing says whether they were complete."
        )
    return parts


def _target(rate: str, row: Row) -> float | None:
    return row.get(str(MEASURES[rate].target))


def _rate_card(rate: str, total: Row, before: Row) -> Card:
    if rate not in total:
        return cards.card(rate, total, before, "Not known")
    target = _target(rate, total)
    aim = "" if target is None else f"Target {words.percent(target)}"
    card = cards.card(rate, total, before, cards.rests_on(rate, total), aim)
    if rate == "on_time_pct" and total["promises_moved"]:
        return replace(card, caution=f"{counted(total['promises_moved'], 'promise')} moved")
    return card


def _remarks(total: Row, basis: str) -> list[str]:
    remarks = []
    if total["unknown"] and "on_time_pct" in total:
        remarks.append(
            f"{counted(total['unknown'], 'order')} cannot be judged: they need a promised "
            "date (or an SLA in Settings) and the ship or delivered date that goes with it."
        )
    if "otif_pct" not in total and "in_full_pct" not in total:
        remarks.append(
            "OTIF is empty because nothing says whether orders were complete. Add the units "
            "ordered and sent on each line, or an in-full column."
        )
    if "shipped_on_time_pct" in total and "delivered_on_time_pct" in total:
        remarks.append(
            f"Shipped on time: {words.percent(total['shipped_on_time_pct'])}. Delivered on time: "
            f"{words.percent(total['delivered_on_time_pct'])}. Of the {total['late_deliveries']:,} "
            f"late deliveries, {total['left_late']:,} had already missed their ship promise. "
            f"An order with both promises is judged on {basis}."
        )
    return remarks


def trend(figures: Figures, grain: str) -> TimeChart | None:
    """None if the orders have no dates."""
    total, rows = figures.total("otif"), figures.over_time("otif", grain)
    if not rows:
        return None

    def point(rate: str, row: Row) -> Point:
        is_provisional = figures.is_partial(row["period"], grain) or row["pending"] > 0
        text = f"{words.percent(row.get(rate))} {cards.rests_on(rate, row)}"
        return Point(row["period"], row.get(rate), text, is_provisional)

    series = [
        Series(MEASURES[rate].label, colour, [point(rate, row) for row in rows])
        for rate, colour in RATE_COLOURS.items()
        if rate in total
    ]
    leading = leading_rate(total)
    if _target(leading, total) is not None:
        targets = [(row["period"], _target(leading, row)) for row in rows]
        points = [Point(day, target, words.percent(target)) for day, target in targets]
        series.append(Series("Target", chart_data.MUTED, points, Style.DASHED))
    return TimeChart(series, grain, "%", is_from_zero=False)


def ranking(figures: Figures, dimension: str) -> Ranking:
    """The worst values of a dimension by the leading rate. Small groups come last."""
    rate, by = leading_rate(figures.total("otif")), segments.with_name(dimension)
    judged = MEASURES[rate].rests_on
    worst_first = figures.query("otif", *by).refined(f"""
        select *, {judged} as judged, judged < {ENOUGH_TO_RANK} as is_small from report
        where {rate} is not null order by is_small, {rate}, judged desc, {sql.listed(by)}""")

    def bar(row: Row) -> Bar:
        colour = chart_data.BAD if row[rate] < (_target(rate, row) or 0) else chart_data.MAIN
        text = f"{words.percent(row[rate])} of {row['judged']:,}"
        shown = chart_data.MUTED if row["is_small"] else colour
        return Bar(row[by[-1]], row[rate], text, shown, key=row[dimension])

    bars = list(map(bar, figures.fetch(worst_first, RANKED).rows))
    meanings = {
        chart_data.BAD: "Orange is below its target.",
        chart_data.MUTED: f"Grey rests on fewer than {ENOUGH_TO_RANK} orders, and is ranked last.",
    }
    used = {each.colour for each in bars}
    return Ranking(bars, "%", [note for colour, note in meanings.items() if colour in used])


def outlook(figures: Figures) -> Sentence | None:
    """None if no order is pending."""
    total = figures.total("outlook")
    if not total:
        return None
    pending = counted(total["pending"], "pending order")
    if "expected_late" not in total:
        return [
            f"There is too little history to give chances. Here are the {pending} by time left."
        ]
    expected = Strong(f"{total['expected_late']:,.0f}")
    return [f"Of all {pending}, whenever they are due, about ", expected, " are expected to miss."]


def fill_rates(figures: Figures) -> str | None:
    """None if no line has quantities."""
    total = figures.total("otif")
    if "line_fill_pct" not in total:
        return None
    rates = [
        name for name in ("line_fill_pct", "unit_fill_pct", "line_accuracy_pct") if name in total
    ]
    return " ".join(f"{MEASURES[name].label}: {words.percent(total[name])}." for name in rates)
