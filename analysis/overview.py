"""How are we doing: one card from each area that has data."""

from collections.abc import Iterator

from analysis import (
    cards,
    cycle_time,
    receiving,
    scope,
    service,
    stock,
    terms,
    time_breakdown,
    words,
)
from analysis.cards import Card, Headline
from analysis.chart_data import TimeChart
from analysis.query_context import QueryContext
from warehouse.metrics.dimensions import UNKNOWN
from workspace.directions import Direction


def headline(context: QueryContext) -> Headline:
    sentence, remarks = [], []
    if context.total("otif"):
        sentence = service.sentence(context)
        remarks = [*terms.remarks(context), *scope.not_in_service_rates(context)]
    is_judged = context.total("otif").get("judged_orders")
    if not is_judged and cycle_time.goal(context) is cycle_time.END_TO_END:
        sentence, remarks = time_breakdown.bottleneck(context), []
    if not is_judged and receiving.total(context):
        sentence, remarks = receiving.sentence(context), []
    if not context.has_any("order_numbers") and context.unfiltered().total("stock_summary"):
        sentence = stock.headline(context.unfiltered()).sentence
    areas = (_service, _cycle_time, _interventions, _discounts, _stock)
    return Headline(sentence, [card for area in areas for card in area(context)], remarks)


def trend(context: QueryContext, grain: str) -> TimeChart | None:
    """The leading service rate or, where no order can be judged, the cycle time."""
    if context.total("otif") and (rate := service.trend(context, grain, only_leading=True)):
        return rate
    goal = cycle_time.goal(context) or (receiving.total(context) and cycle_time.DOCK_TO_STOCK)
    return cycle_time.trend(context, goal, grain) if goal else None


def _service(context: QueryContext) -> Iterator[Card]:
    if total := context.total("otif"):
        yield service.rate_card(context, service.leading_rate(total))


def _cycle_time(context: QueryContext) -> Iterator[Card]:
    if goal := cycle_time.goal(context):
        total, before = context.total(goal.report), cycle_time.total_before(context, goal)
        note = f"Median {cards.rests_on(goal.median, total)}"
        yield cards.card(goal.median, total, before, note, title=goal.title)
    if dock_to_stock := receiving.card(context):
        yield dock_to_stock


def _interventions(context: QueryContext) -> Iterator[Card]:
    if total := context.total("interventions"):
        if "touchless_pct" in total:
            before = context.total_before("interventions")
            note = cards.rests_on("touchless_pct", total)
            yield cards.card("touchless_pct", total, before, note, title="Touchless")
        else:
            before = context.sums_before("interventions")
            yield cards.card("events", total, before, "In the order history")


def _discounts(context: QueryContext) -> Iterator[Card]:
    total = context.total("revenue")
    if total.get("coded_orders") and "coded_revenue_pct" in total:
        before = context.narrowed(currency=[total.get("currency", UNKNOWN)]).total_before("revenue")
        note = f"of {words.money(total['revenue'], total.get('currency'))}"
        yield cards.card("coded_revenue_pct", total, before, note, title="With a code")


def _stock(context: QueryContext) -> Iterator[Card]:
    total = context.facing(Direction.OUTBOUND).unfiltered().total("stock_summary")
    if stock.knows_demand(total):
        yield cards.card("stocked_out", total, {}, cards.rests_on("stocked_out", total, "position"))
    elif total:
        yield cards.card("positions", total, {}, "Sales would show which are short")
