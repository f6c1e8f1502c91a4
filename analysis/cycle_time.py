"""How long orders take, and where the time goes."""

from dataclasses import dataclass

from analysis import cards, chart_data, scope, segments, words
from analysis.cards import Card, Headline
from analysis.chart_data import (
    Bar,
    Cell,
    HeatMap,
    Point,
    Ranking,
    Series,
    Style,
    TimeChart,
    TimeUnit,
)
from analysis.figures import Figures, Query, Row
from analysis.words import Sentence, Strong
from warehouse import sql
from workspace.plurals import counted

HEAT_ROWS = 15
WAITING = "Orders that are not cancelled and have not reached the last stage, whatever the period."


@dataclass(frozen=True)
class Goal:
    """What the time runs to, and the measures of that time."""

    verb: str
    # What the orders do, as in "half of the orders arrive within".
    orders_verb: str
    median: str
    p90: str
    orders: str


TO_SHIP = Goal("ship", "ship", "median_hrs", "p90_hrs", "shipped_orders")
TO_DELIVER = Goal(
    "deliver", "arrive", "median_delivery_hrs", "p90_delivery_hrs", "delivered_orders"
)


def goal(figures: Figures) -> Goal | None:
    """Shipping or, where nothing ships, delivery. None if no order has reached either."""
    total = figures.total("cycle_time")
    return next((each for each in (TO_SHIP, TO_DELIVER) if each.median in total), None)


def headline(figures: Figures) -> Headline:
    total, reached, sentence = figures.total("cycle_time"), goal(figures), []
    if reached:
        sentence = [
            f"Half of the orders {reached.orders_verb} within ",
            Strong(words.duration(total[reached.median])),
            f", and nine in ten within {words.duration(total[reached.p90])}. ",
        ]
    sentence += _bottleneck(figures)
    has_stages = figures.rows("stages") or figures.rows("backlog")
    return Headline(
        sentence or ["No order finished a stage in this period."],
        _cards(figures) if has_stages else [],
        scope.cancelled(figures),
    )


def _leg(row: Row) -> str:
    return words.leg(row["from_stage"], row["to_stage"])


def _bottleneck(figures: Figures) -> Sentence:
    """Among the legs or, in a history without stages, among its states."""
    steps = figures.rows("stages") or figures.rows("states", limit=3)
    ranked = [step for step in steps if "share_of_time_pct" in step]
    ranked.sort(key=lambda step: -step["share_of_time_pct"])
    if not ranked:
        return []
    if len(ranked) == 1:
        return ["Picking and packing times, or a history, would show where that time goes."]

    def named(step: Row) -> Sentence:
        name = step["state"] if "state" in step else _leg(step).lower()
        share, median = words.percent(step["share_of_time_pct"]), words.duration(step["median_hrs"])
        return [Strong(name), f" ({share} of all the time; median {median})"]

    opening = ["The bottleneck is ", *named(ranked[0])]
    if ranked[0].get("from_stage") == "shipped" and len(ranked) > 2:
        return [*opening, " and, before shipping, ", *named(ranked[1]), "."]
    return [*opening, f", where one in ten takes over {words.duration(ranked[0]['p90_hrs'])}."]


def _cards(figures: Figures) -> list[Card]:
    total, before = figures.total("cycle_time"), figures.total_before("cycle_time")
    titles = {
        "median_hrs": "To ship, median",
        "p90_hrs": "To ship, 90th percentile",
        "median_delivery_hrs": "To deliver, median",
    }
    times = [
        cards.card(name, total, before, cards.rests_on(name, total), title=title)
        for name, title in titles.items()
    ]
    backlog = figures.rows("backlog")
    waiting, overdue = (sum(row[name] for row in backlog) for name in ("orders", "overdue_orders"))
    note = f"{overdue:,} past a promise to ship or to deliver"
    opens = {"tab": "waiting", "list": "overdue"} if overdue else None
    return [*times, Card("Waiting now", words.number(waiting), WAITING, [note], opens=opens)]


def waiting(figures: Figures, report: str, **where: list[str]) -> Query:
    """The report backlog or waiting, with the leg that follows each stage, as findings name it."""
    rarest_first = sorted(figures.rows("stages"), key=lambda row: row["orders"])
    names = {stage: f"After {words.value('stage', stage).lower()}" for stage, _ in words.LEGS}
    names |= {row["from_stage"]: _leg(row) for row in rarest_first}
    cases = " ".join(f"when '{stage}' then '{name}'" for stage, name in names.items())
    return (
        figures.narrowed(**where)
        .query(report)
        .refined(f"select *, case stage {cases} end as waiting_in from report")
    )


def trend(figures: Figures, reached: Goal, grain: str) -> TimeChart:
    rows = figures.over_time("cycle_time", grain)
    unit = TimeUnit.for_axis(row.get(reached.p90, 0) for row in rows)

    def point(row: Row, name: str) -> Point:
        text = f"{words.duration(row.get(name))} of {counted(row[reached.orders], 'order')}"
        is_partial = figures.is_partial(row["period"], grain)
        return Point(row["period"], unit.of(row.get(name)), text, is_partial)

    series = [
        Series("Median", chart_data.MAIN, [point(row, reached.median) for row in rows]),
        Series("90th percentile", chart_data.SECOND, [point(row, reached.p90) for row in rows]),
    ]
    if reached is TO_SHIP:
        cohorts = [
            (row["period"], row.get("median_hrs")) for row in figures.over_time("cohorts", grain)
        ]
        points = [Point(day, unit.of(hours), words.duration(hours)) for day, hours in cohorts]
        name = "Median by order date, with those still waiting"
        series.append(Series(name, chart_data.MUTED, points, Style.DOTTED))
    return TimeChart(series, grain, unit.name)


def spread(figures: Figures, reached: Goal) -> Ranking:
    bands = [(row["band"], row[reached.orders]) for row in figures.rows("spread")]
    return Ranking([Bar(band, orders, f"{orders:,}") for band, orders in bands if orders], "Orders")


def _leg_colours(legs: list[Row]) -> dict[str, str]:
    colours = chart_data.SERIES
    return {_leg(row): colours[place % len(colours)] for place, row in enumerate(legs)}


def legs(figures: Figures) -> Ranking:
    rows = figures.rows("stages")
    unit, colours = TimeUnit.for_axis(row["median_hrs"] for row in rows), _leg_colours(rows)
    bars = [
        Bar(
            name,
            row["median_hrs"] / unit.hours,
            f"{words.duration(row['median_hrs'])} of {row['orders']:,}",
            colour,
        )
        for row, (name, colour) in zip(rows, colours.items(), strict=True)
    ]
    return Ranking(bars, f"Median, {unit.name.lower()}")


def legs_over_time(figures: Figures, grain: str) -> TimeChart:
    overall = figures.rows("stages")
    unit, colours = TimeUnit.for_axis(row["median_hrs"] for row in overall), _leg_colours(overall)
    points: dict[str, list[Point]] = {}
    for row in figures.over_time("stages", grain):
        day, hours = row["period"], row["median_hrs"]
        point = Point(day, unit.of(hours), words.duration(hours), figures.is_partial(day, grain))
        points.setdefault(_leg(row), []).append(point)
    series = [Series(name, colours[name], each) for name, each in points.items()]
    return TimeChart(series, grain, f"Median, {unit.name.lower()}")


def legs_by(figures: Figures, dimension: str) -> HeatMap:
    """The busiest values of a dimension, each against the usual time of each leg."""
    usual = {_leg(row): row["median_hrs"] for row in figures.rows("stages")}
    column = sql.identifier(dimension)
    busiest = figures.query("stages", dimension).refined(f"""
        select *, max(row_no) over () as row_count from (
            select *, dense_rank() over (order by row_orders desc, {column}) as row_no
            from (select *, sum(orders) over (partition by {column}) as row_orders from report))
        qualify row_no <= {HEAT_ROWS} order by row_no""")
    rows = figures.fetch(busiest).rows
    by_value: dict[str, dict[str, Cell]] = {}
    for row in rows:
        # Half as long again as usual has the full colour.
        heat = 2 * (row["median_hrs"] / usual[_leg(row)] - 1) if usual[_leg(row)] else 0
        cell = Cell(heat, words.duration(row["median_hrs"]), row["orders"])
        by_value.setdefault(row[dimension], {})[_leg(row)] = cell
    notes = ["Medians. Orange is slower than that stage overall, and blue faster."]
    if rows[0]["row_count"] > HEAT_ROWS:
        notes.append(f"The {HEAT_ROWS} busiest are shown.")
    return HeatMap(
        list(usual),
        [segments.name_of(figures, dimension, value) for value in by_value],
        [[cells.get(leg, chart_data.NO_CELL) for leg in usual] for cells in by_value.values()],
        notes,
    )
