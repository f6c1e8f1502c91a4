"""How are we doing: one card from each area that has data."""

from collections.abc import Iterator

from analysis import (
    cards,
    channels,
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
from analysis.words import Sentence
from warehouse.metrics.dimensions import UNKNOWN
from workspace.directions import Direction


def headline(context: QueryContext) -> Headline:
    areas = (_service, _cycle_time, _interventions, _revenue, _stock)
    shown = [card for area in areas for card in area(context)]
    if _stock_leads(context):
        *of_purchases, of_stock = shown
        return Headline(stock.headline(_all_stock(context)).sentence, [of_stock, *of_purchases])
    if service.is_judged(context):
        remarks = [*terms.remarks(context), *scope.not_in_service_rates(context)]
        return Headline(service.sentence(context), shown, remarks)
    return Headline(_sentence_without_service(context), shown)


def _stock_leads(context: QueryContext) -> bool:
    """Whether the only orders are purchases, which matter less than the stock that they fill."""
    return context.gateway.is_inbound and stock.knows_demand(
        _all_stock(context).total("stock_summary")
    )


def _all_stock(context: QueryContext) -> QueryContext:
    """Stock has no direction, and the filters on orders do not apply to it."""
    return context.facing(Direction.OUTBOUND).unfiltered()


def _sentence_without_service(context: QueryContext) -> Sentence:
    """Leads with what the data is about: a process, revenue, times or stock."""
    if cycle_time.goal(context) is cycle_time.END_TO_END:
        return time_breakdown.bottleneck(context)
    if sold := channels.revenue_sentence(context):
        return sold
    if cycle_time.goal(context) or receiving.total(context):
        return cycle_time.headline(context).sentence
    if _all_stock(context).total("stock_summary"):
        return stock.headline(_all_stock(context)).sentence
    return service.sentence(context) if context.total("otif") else []


def trend(context: QueryContext, grain: str) -> TimeChart | None:
    """Charts what the headline leads with."""
    if _stock_leads(context):
        return None
    if service.is_judged(context):
        return service.trend(context, grain, only_leading=True)
    goal = cycle_time.goal(context) or (receiving.total(context) and cycle_time.DOCK_TO_STOCK)
    if goal is not cycle_time.END_TO_END and channels.revenue_sentence(context):
        return channels.revenue_trend(context, grain)
    return cycle_time.trend(context, goal, grain) if goal else None


def _service(context: QueryContext) -> Iterator[Card]:
    if service.is_judged(context):
        yield service.rate_card(context, service.leading_rate(context.total("otif")))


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


def _revenue(context: QueryContext) -> Iterator[Card]:
    """Makes a card for the revenue with a code and, unless service leads, one for all of it."""
    total = context.total("revenue")
    if "revenue" not in total or context.gateway.is_inbound:
        return
    currency = total.get("currency")
    alike = context.narrowed(currency=[currency or UNKNOWN])
    has_codes = total["coded_orders"] and "coded_revenue_pct" in total
    if not (has_codes and service.is_judged(context)):
        yield cards.card("revenue", total, alike.sums_before("revenue"), currency or "")
    if has_codes:
        note, before = (
            f"of {words.money(total['revenue'], currency)}",
            alike.total_before("revenue"),
        )
        yield cards.card("coded_revenue_pct", total, before, note, title="With a code")


def _stock(context: QueryContext) -> Iterator[Card]:
    total = _all_stock(context).total("stock_summary")
    if stock.knows_demand(total):
        of_all = stock.products(context.facing(Direction.OUTBOUND), total["positions"])
        yield cards.card("stocked_out", total, {}, f"of {of_all}")
    elif total:
        yield cards.card("positions", total, {}, "Sales would show which are short")
