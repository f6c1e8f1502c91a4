"""Are we on time and in full, and where are we not?"""

from dataclasses import replace

from analysis import (
    cards,
    chart_data,
    order_lists,
    scope,
    segments,
    targets,
    terms,
    vocabulary,
    words,
)
from analysis.cards import Card, Headline
from analysis.chart_data import Bar, Point, Ranking, Series, Style, TimeChart
from analysis.query_context import QueryContext, Row
from analysis.words import Sentence, Strong
from warehouse import sql
from warehouse.metrics import MEASURES
from workspace.plurals import counted

RATE_COLOURS = {
    "otif_pct": chart_data.MAIN,
    "on_time_pct": chart_data.SECOND,
    "in_full_pct": chart_data.THIRD,
}
ENOUGH_TO_RANK = 20
RANKED = 12


def leading_rate(total: Row) -> str:
    return f"{total['leading_measure']}_pct"


def is_judged(context: QueryContext) -> bool:
    """Whether any of the selected orders is on time or not."""
    total = context.total("otif")
    return bool(total) and leading_rate(total) in total


def has_data(context: QueryContext) -> bool:
    """Whether any order has something for the Service level page, whatever is selected."""
    gateway = context.gateway
    return (
        context.has_rows(
            "mart_service where outcome not in ('unknown', 'cancelled') or is_in_full is not null"
        )
        or bool(gateway.amounts or gateway.has_charges)
        or (gateway.is_inbound and context.has_any("order_numbers"))
    )


def headline(context: QueryContext) -> Headline:
    total = context.total("otif")
    rates = dict.fromkeys([leading_rate(total), *RATE_COLOURS])
    return Headline(
        sentence(context),
        [*(rate_card(context, rate) for rate in rates), _overdue_card(context)],
        [*terms.remarks(context), *scope.not_in_service_rates(context), *_remarks(context)],
        _caution(context),
    )


def _overdue_card(context: QueryContext) -> Card:
    total = context.total("otif")
    others = [f"{total[outcome]:,} {outcome}" for outcome in ("late", "early") if total[outcome]]
    late = f"Also {' and '.join(others)}" if others else ""
    if not total["overdue"]:
        return cards.card("overdue", total, {}, late)
    card = cards.card(
        "overdue", total, {}, f"Were due {order_lists.overdue_promises(context)}", late
    )
    return replace(card, opens=order_lists.opened("overdue"))


def sentence(context: QueryContext, with_target: bool = True) -> Sentence:
    total, before = context.total("otif"), context.total_before("otif")
    rate, said = leading_rate(total), vocabulary.of(context)
    if rate not in total:
        orders = counted(total["orders"], said.order)
        return [f"None of the {orders} can be judged yet. That takes {said.judged_by}."]
    what = "on time and in full" if rate == "otif_pct" else "on time"
    aims = targets.of(context, rate)
    if with_target and aims.common is not None:
        what += f", {targets.against(total[rate], aims.common)}"
    of_orders = cards.rests_on(rate, total, said.order)
    verb = "was" if total[str(MEASURES[rate].rests_on)] == 1 else "were"
    parts = [Strong(words.percent(total[rate])), f" {of_orders} {verb} {what}."]
    if (net_pct := net(rate, total)) is not None:
        parts += [" Net of excused misses it is ", Strong(words.percent(net_pct)), "."]
    if rate in before:
        earlier = "it was" if net_pct is None else "the gross rate was"
        parts.append(
            f" For {scope.period_before(context)} {earlier} {words.percent(before[rate])}."
        )
    if with_target and aims.common is None and aims.by_client:
        parts.append(f" {aims.standing}.")
    if rate != "otif_pct" and ("otif_pct" in total or "in_full_pct" in total):
        parts.append(
            f" OTIF is known for only {total['otif_judged_orders']:,} of them, because for too "
            "many nothing says whether they were complete."
        )
    return parts


def net(rate: str, row: Row) -> float | None:
    """The rate without its excused misses. None where that makes no difference."""
    net_pct: float | None = row.get(f"net_{rate}")
    return net_pct if net_pct != row.get(rate) else None


def rate_card(context: QueryContext, rate: str, with_target: bool = True) -> Card:
    total, before = context.total("otif"), context.total_before("otif")
    if rate not in total:
        return cards.card(rate, total, before, "Not known")
    card = cards.card(rate, total, before, cards.rests_on(rate, total))
    if (net_pct := net(rate, total)) is not None:
        card = replace(card, notes=[*card.notes, f"Net of excused: {words.percent(net_pct)}"])
    if with_target:
        card = _with_target(card, total[rate], targets.of(context, rate))
    if rate == "on_time_pct" and total["promises_moved"]:
        return replace(card, caution=f"{counted(total['promises_moved'], 'promise')} moved")
    return card


def _with_target(card: Card, reached: float, aims: targets.Targets) -> Card:
    if aims.common is not None:
        shown = targets.written(aims.common)
        is_short = targets.is_below(reached, aims.common)
        text = f"Below its target of {shown}" if is_short else f"Target {shown}"
    elif aims.by_client:
        is_short, text = bool(aims.below), aims.standing
    else:
        return card
    # Better than last month is no good news while it is below target.
    return replace(card, shortfall=text) if is_short else replace(card, notes=[*card.notes, text])


def _caution(context: QueryContext) -> str:
    total, said = context.total("otif"), vocabulary.of(context)
    if total["unknown"] and "on_time_pct" in total:
        return f"{counted(total['unknown'], 'order')} cannot be judged without {said.judged_by}."
    return _why_otif_is_empty(context)


def _why_otif_is_empty(context: QueryContext) -> str:
    if {"otif_pct", "in_full_pct"} & context.total("otif").keys():
        return ""
    sent = vocabulary.of(context).sent
    return f"OTIF is empty because no file has the units ordered and {sent}, or an in-full column."


def _remarks(context: QueryContext) -> list[str]:
    total, remarks = context.total("otif"), []
    if (why := _why_otif_is_empty(context)) and why != _caution(context):
        remarks.append(why)
    if "shipped_on_time_pct" in total and "delivered_on_time_pct" in total:
        remarks.append(
            f"Shipped on time: {words.percent(total['shipped_on_time_pct'])}. Delivered on time: "
            f"{words.percent(total['delivered_on_time_pct'])}. Of the {total['late_deliveries']:,} "
            f"late deliveries, {total['left_late']:,} had already missed their ship promise."
        )
    return remarks


def trend(
    context: QueryContext, grain: str, only_leading: bool = False, with_default: bool = True
) -> TimeChart | None:
    """Charts the rates over time, or None if no order has a date or can be judged.

    Without `with_default`, it has only the targets that somebody has set.
    """
    total, rows = context.total("otif"), context.over_time("otif", grain)
    rates = [rate for rate in RATE_COLOURS if rate in total]
    if not (rows and rates):
        return None
    if only_leading and leading_rate(total) in rates:
        rates = [leading_rate(total)]

    def point(rate: str, row: Row) -> Point:
        is_provisional = context.is_partial(row["period"], grain) or row["pending"] > 0
        text = f"{words.percent(row.get(rate))} {cards.rests_on(rate, row)}"
        return Point(row["period"], row.get(rate), text, is_provisional)

    series = [
        Series(MEASURES[rate].label, RATE_COLOURS[rate], [point(rate, row) for row in rows])
        for rate in rates
    ]
    aims = {rate: targets.of(context, rate, with_default).common for rate in rates}
    return TimeChart(series + _target_lines(aims, rows), grain, "%", is_from_zero=False)


def _target_lines(aims: dict[str, float | None], rows: list[Row]) -> list[Series]:
    """Makes a target line in each rate's colour, or a grey one if all rates have the same."""

    def line(name: str, colour: str, aim: float) -> Series:
        points = [Point(row["period"], aim, words.percent(aim)) for row in rows]
        return Series(name, colour, points, Style.DASHED)

    given = {rate: aim for rate, aim in aims.items() if aim is not None}
    if given and len(set(aims.values())) == 1:
        return [line("Target", chart_data.MUTED, next(iter(given.values())))]
    return [
        line(f"{MEASURES[rate].label}, target", RATE_COLOURS[rate], aim)
        for rate, aim in given.items()
    ]


def ranking(context: QueryContext, dimension: str) -> Ranking:
    """The worst values of a dimension by the leading rate. Small groups come last."""
    rate = leading_rate(context.total("otif"))
    judged = str(MEASURES[rate].rests_on)
    worst_first = context.query("otif", dimension).refined(f"""
        from report where {rate} is not null
        order by {judged} < {ENOUGH_TO_RANK}, {rate}, {judged} desc, {sql.identifier(dimension)}""")

    aims = targets.of(context, rate)

    def bar(row: Row) -> Bar:
        is_below = targets.is_below(row[rate], aims.of_segment(dimension, row))
        colour = chart_data.BAD if is_below else chart_data.MAIN
        return Bar(
            segments.name_of(context, dimension, row[dimension]),
            row[rate],
            f"{words.percent(row[rate])} of {row[judged]:,}",
            chart_data.MUTED if row[judged] < ENOUGH_TO_RANK else colour,
            key=row[dimension],
        )

    bars = list(map(bar, context.fetch(worst_first, RANKED).rows))
    meanings = {
        chart_data.BAD: "Orange is below its target.",
        chart_data.MUTED: f"Grey rests on fewer than {ENOUGH_TO_RANK} orders, and is ranked last.",
    }
    used = {each.colour for each in bars}
    return Ranking(bars, "%", [note for colour, note in meanings.items() if colour in used])


def fill_rates(context: QueryContext) -> str | None:
    """Words the fill rates, or gives None if no line has quantities."""
    total = context.total("otif")
    if "line_fill_pct" not in total:
        return None
    rates = [
        name for name in ("line_fill_pct", "unit_fill_pct", "line_accuracy_pct") if name in total
    ]
    return " ".join(f"{MEASURES[name].label}: {words.percent(total[name])}." for name in rates)
