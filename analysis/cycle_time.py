"""How long orders take."""

from dataclasses import dataclass, replace

from analysis import cards, chart_data, receiving, scope, time_breakdown, vocabulary, words
from analysis.cards import Card, Headline
from analysis.chart_data import Bar, Point, Ranking, Series, Style, TimeChart, TimeUnit
from analysis.query_context import Query, QueryContext, Row
from analysis.words import Strong
from workspace.directions import Direction
from workspace.plurals import counted

WAITING = "Orders that are not cancelled and have not reached the last stage, whatever the period."


@dataclass(frozen=True)
class Goal:
    """What the time runs to, and the measures of that time."""

    title: str
    # As in "half of the orders arrive within".
    orders_verb: str
    median: str
    p90: str
    orders: str
    # One order's time.
    hours: str
    report: str = "cycle_time"
    spread_report: str = "spread"
    dated_by: str = "the day they left"
    # What its `orders` counts.
    noun: str = "order"


TO_SHIP = Goal("Time to ship", "ship", "median_hrs", "p90_hrs", "shipped_orders", "ship_hrs")
TO_DELIVER = Goal(
    "Time to deliver",
    "arrive",
    "median_delivery_hrs",
    "p90_delivery_hrs",
    "delivered_orders",
    "delivery_hrs",
)
END_TO_END = Goal(
    "End to end",
    "run from their first step to their last",
    "median_end_to_end_hrs",
    "p90_end_to_end_hrs",
    "timed_orders",
    "end_to_end_hrs",
    report="end_to_end",
    spread_report="end_to_end_spread",
    dated_by="order day, so recent ones have had less time",
)
LEAD_TIME = replace(
    TO_DELIVER, title="Lead time", dated_by="the day they left the supplier, or else arrived"
)
DOCK_TO_STOCK = Goal(
    "Dock to stock",
    "are put away",
    "median_hrs",
    "p90_hrs",
    "receipts",
    "put_away_hrs",
    report="receiving",
    dated_by="the day of arrival",
    noun="receipt",
)
# The first that the orders have leads the page.
GOALS = {Direction.OUTBOUND: (TO_SHIP, TO_DELIVER), Direction.INBOUND: (LEAD_TIME,)}
CARD_TITLES = {
    Direction.OUTBOUND: {
        "median_hrs": "To ship, median",
        "p90_hrs": "To ship, 90th percentile",
        "median_delivery_hrs": "To deliver, median",
    },
    Direction.INBOUND: {
        "median_delivery_hrs": "Lead time, median",
        "p90_delivery_hrs": "Lead time, 90th percentile",
    },
}


def goal(context: QueryContext) -> Goal | None:
    """Picks what the cycle time runs to.

    That is shipping, else delivery, else the last step of a history in which nothing means either.
    """
    for each in GOALS[context.direction]:
        if each.median in context.total(each.report):
            return each
    is_timed = time_breakdown.lacks_stages(context) and END_TO_END.median in context.total(
        "end_to_end"
    )
    return END_TO_END if is_timed else None


def total_before(context: QueryContext, reached: Goal) -> Row:
    """Returns the total of the period before, or nothing for the time from end to end.

    Later orders have had less time to reach their last step, and would always look better.
    """
    return {} if reached is END_TO_END else context.total_before(reached.report)


def headline(context: QueryContext) -> Headline:
    reached, sentence = goal(context), []
    if reached:
        total = context.total(reached.report)
        sentence = [
            f"Half of the {vocabulary.of(context).order}s {reached.orders_verb} within ",
            Strong(words.time_in(total, reached.median)),
            f", and nine in ten within {words.time_in(total, reached.p90)}. ",
        ]
    sentence += [*receiving.sentence(context), *time_breakdown.bottleneck(context)]
    if reached is END_TO_END:
        caution = "Each order counts up to its last step so far, so recent ones look quick."
        remedy = (
            "No step is known to mean shipped or delivered. An admin can say which does, under "
            "Set-up on the Interventions page."
        )
        remarks = [remedy, *time_breakdown.remarks(context)]
        return Headline(sentence, _process_cards(context), remarks, caution)
    has_stages = time_breakdown.rows(context, time_breakdown.LEGS) or context.rows("backlog")
    shown = [*_time_cards(context), receiving.card(context)]
    return Headline(
        sentence or ["No order finished a stage in this period."],
        list(filter(None, [*shown, _waiting_card(context) if has_stages else None])),
        [*scope.cancelled(context), *time_breakdown.remarks(context)],
    )


def _process_cards(context: QueryContext) -> list[Card]:
    total = context.total("end_to_end")
    titles = {END_TO_END.median: "Median", END_TO_END.p90: "90th percentile", "rework_pct": None}
    shown = [
        cards.card(name, total, {}, cards.rests_on(name, total), title=title)
        for name, title in titles.items()
    ]
    return [*shown, cards.card("paths", total, {}, "Different sequences of steps")]


def _time_cards(context: QueryContext) -> list[Card]:
    total, before = context.total("cycle_time"), context.total_before("cycle_time")
    return [
        cards.card(name, total, before, cards.rests_on(name, total), title=title)
        for name, title in CARD_TITLES[context.direction].items()
        if name in total
    ]


def _waiting_card(context: QueryContext) -> Card:
    backlog = context.rows("backlog")
    waiting, overdue = (sum(row[name] for row in backlog) for name in ("orders", "overdue_orders"))
    notes = [f"{overdue:,} past {vocabulary.of(context).any_promise}"] if overdue else []
    opens = {"tab": "orders", "list": "overdue" if overdue else "waiting"} if waiting else None
    return Card("Waiting now", words.number(waiting), WAITING, notes, opens=opens)


def waiting(context: QueryContext, report: str, **where: list[str]) -> Query:
    """The report backlog or waiting, with the leg that follows each stage, as findings name it."""
    rarest_first = sorted(
        time_breakdown.rows(context, time_breakdown.LEGS), key=lambda row: row["orders"]
    )
    names = {stage: f"After {words.value('stage', stage).lower()}" for stage, _ in words.LEGS}
    names |= {row["from_stage"]: time_breakdown.name_of(row) for row in rarest_first}
    cases = " ".join(f"when '{stage}' then '{name}'" for stage, name in names.items())
    return (
        context.narrowed(**where)
        .query(report)
        .refined(f"select *, case stage {cases} end as waiting_in from report")
    )


def trend(context: QueryContext, reached: Goal, grain: str) -> TimeChart:
    rows = context.over_time(reached.report, grain)
    unit = TimeUnit.for_axis(rows, reached.p90)

    def point(row: Row, name: str) -> Point:
        text = f"{words.time_in(row, name)} of {counted(row[reached.orders], reached.noun)}"
        is_partial = context.is_partial(row["period"], grain)
        return Point(row["period"], unit.of(row.get(name)), text, is_partial)

    series = [
        Series("Median", chart_data.MAIN, [point(row, reached.median) for row in rows]),
        Series("90th percentile", chart_data.SECOND, [point(row, reached.p90) for row in rows]),
    ]
    if reached is TO_SHIP:
        points = [
            Point(row["period"], unit.of(row.get("median_hrs")), words.time_in(row, "median_hrs"))
            for row in context.over_time("cohorts", grain)
        ]
        name = "Median by order date, with those still waiting"
        series.append(Series(name, chart_data.MUTED, points, Style.DOTTED))
    return TimeChart(series, grain, unit.name)


def spread(context: QueryContext, reached: Goal) -> Ranking:
    bands = [(row["band"], row[reached.orders]) for row in context.rows(reached.spread_report)]
    bars = [Bar(band, orders, f"{orders:,}", key=band) for band, orders in bands if orders]
    return Ranking(bars, "Orders")
