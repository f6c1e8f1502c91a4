"""How are we doing: one card from each area that has data."""

from collections.abc import Iterator

from analysis import cards, cycle_time, scope, service, stock, terms, time_breakdown, words
from analysis.cards import Card, Headline
from analysis.chart_data import TimeChart
from analysis.figures import Figures
from warehouse.metrics.dimensions import UNKNOWN


def headline(figures: Figures) -> Headline:
    sentence, remarks = [], []
    if figures.total("otif"):
        sentence = service.sentence(figures)
        remarks = [*terms.remarks(figures), *scope.not_in_service_rates(figures)]
    is_judged = figures.total("otif").get("judged_orders")
    if not is_judged and cycle_time.goal(figures) is cycle_time.END_TO_END:
        sentence, remarks = time_breakdown.bottleneck(figures), []
    if not figures.has_any("order_numbers") and figures.unfiltered().total("stock_summary"):
        sentence = stock.headline(figures.unfiltered()).sentence
    areas = (_service, _cycle_time, _interventions, _discounts, _stock)
    return Headline(sentence, [card for area in areas for card in area(figures)], remarks)


def trend(figures: Figures, grain: str) -> TimeChart | None:
    """The leading service rate or, where no order can be judged, the cycle time."""
    if figures.total("otif") and (rate := service.trend(figures, grain, only_leading=True)):
        return rate
    goal = cycle_time.goal(figures)
    return cycle_time.trend(figures, goal, grain) if goal else None


def _service(figures: Figures) -> Iterator[Card]:
    if total := figures.total("otif"):
        yield service.rate_card(figures, service.leading_rate(total))


def _cycle_time(figures: Figures) -> Iterator[Card]:
    if goal := cycle_time.goal(figures):
        total, before = figures.total(goal.report), cycle_time.total_before(figures, goal)
        note = f"Median {cards.rests_on(goal.median, total)}"
        yield cards.card(goal.median, total, before, note, title=goal.title)


def _interventions(figures: Figures) -> Iterator[Card]:
    if total := figures.total("interventions"):
        if "touchless_pct" in total:
            before = figures.total_before("interventions")
            note = cards.rests_on("touchless_pct", total)
            yield cards.card("touchless_pct", total, before, note, title="Touchless")
        else:
            before = figures.sums_before("interventions")
            yield cards.card("events", total, before, "In the order history")


def _discounts(figures: Figures) -> Iterator[Card]:
    total = figures.total("revenue")
    if total.get("coded_orders") and "coded_revenue_pct" in total:
        before = figures.narrowed(currency=[total.get("currency", UNKNOWN)]).total_before("revenue")
        note = f"of {words.money(total['revenue'], total.get('currency'))}"
        yield cards.card("coded_revenue_pct", total, before, note, title="With a code")


def _stock(figures: Figures) -> Iterator[Card]:
    total = figures.unfiltered().total("stock_summary")
    if stock.knows_demand(total):
        yield cards.card("stocked_out", total, {}, cards.rests_on("stocked_out", total, "position"))
    elif total:
        yield cards.card("positions", total, {}, "Sales would show which are short")
