"""Where the time goes: into legs between stages, stays in states, or waits for activities."""

from dataclasses import dataclass

from analysis import chart_data, segments, vocabulary, words
from analysis.chart_data import Bar, Cell, HeatMap, Point, Ranking, Series, TimeChart, TimeUnit
from analysis.query_context import Query, QueryContext, Row
from analysis.words import Sentence, Strong
from warehouse import sql
from workspace.plurals import counted

HEAT_ROWS, HEAT_COLUMNS, MOST_BARS = 15, 6, 8
KINDS = ("wait", "work")
# As many as a page's table has, so that one query serves both.
MOST_ROWS = 500


@dataclass(frozen=True)
class Breakdown:
    """A way to divide an order's time: a report, and its measures."""

    report: str
    median: str
    total: str
    count: str
    # What one of them is called.
    noun: str
    # The list of `slow_orders` that has the orders behind one of them.
    kind: str


LEGS = Breakdown("stages", "median_hrs", "total_hrs", "orders", "stage", "stage")
STAYS = Breakdown("states", "median_hrs", "total_hrs", "stays", "status", "stay")
WAITS = Breakdown("steps", "median_wait_hrs", "total_wait_hrs", "waits", "wait", "wait")


def _kinds(context: QueryContext) -> Row:
    # A period can hold steps although no history ends in it.
    return context.total("history_kinds") or context.within(None, None).total("history_kinds")


def has_activities(context: QueryContext) -> bool:
    """Whether most of the selected histories record what was done, and not states entered."""
    kinds = _kinds(context)
    return bool(kinds and 2 * kinds["activity_orders"] > kinds["orders"])


def lacks_stages(context: QueryContext) -> bool:
    """Whether there are histories, and nothing in their clients' files means shipped."""
    return _kinds(context).get("staged_orders") == 0


def remarks(context: QueryContext) -> list[str]:
    if telling(context) is not WAITS:
        return []
    found = []
    if context.selection.span:
        found.append(
            "Waits are those of the steps taken in the period, whenever their orders began."
        )
    if overlapping := sum(row["overlapping_times"] for row in rows(context, WAITS)):
        found.append(
            f"Steps overlap {counted(overlapping, 'time')}, so while an order waits for one, "
            "work may be going on in another."
        )
    return found


def telling(context: QueryContext) -> Breakdown:
    """Picks the breakdown that says most about the selected orders."""
    if has_activities(context):
        return WAITS
    return STAYS if len(rows(context, LEGS)) < 2 and rows(context, STAYS) else LEGS


def rows(context: QueryContext, breakdown: Breakdown) -> list[Row]:
    return context.rows(breakdown.report, limit=MOST_ROWS)


def largest(context: QueryContext, breakdown: Breakdown, most: int) -> list[Row]:
    """Returns the rows with the most time, largest first. Legs all stay, in their order."""
    timed = [row for row in rows(context, breakdown) if breakdown.median in row]
    return (
        timed if breakdown is LEGS else sorted(timed, key=lambda row: -row[breakdown.total])[:most]
    )


def name_of(row: Row) -> str:
    return str(row["state"]) if "state" in row else words.leg(row["from_stage"], row["to_stage"])


def key_of(row: Row) -> str:
    """Returns what a link to the row's orders names it by."""
    return str(row["state"]) if "state" in row else f"{row['from_stage']}-{row['to_stage']}"


def mean_hrs(row: Row, breakdown: Breakdown) -> float | None:
    return row[breakdown.total] / row[breakdown.count] if breakdown.total in row else None


def bottleneck(context: QueryContext) -> Sentence:
    breakdown = telling(context)
    if breakdown is WAITS:
        return _longest_wait(rows(context, WAITS))
    ranked = [row for row in rows(context, breakdown) if "share_of_time_pct" in row]
    ranked.sort(key=lambda row: -row["share_of_time_pct"])
    if not ranked:
        return []
    if len(ranked) == 1 and breakdown is LEGS:
        return [vocabulary.of(context).more_stages]

    def named(row: Row) -> Sentence:
        name = name_of(row).lower() if breakdown is LEGS else name_of(row)
        return [Strong(name), _size(row["share_of_time_pct"], words.time_in(row, "median_hrs"))]

    opening = [
        "The bottleneck is ",
        "the time in " if breakdown is STAYS else "",
        *named(ranked[0]),
    ]
    if ranked[0].get("from_stage") == "shipped" and len(ranked) > 2:
        return [*opening, " and, before shipping, ", *named(ranked[1]), "."]
    return [*opening, f", where one in ten takes over {words.time_in(ranked[0], 'p90_hrs')}."]


def _size(share_pct: float, median: str) -> str:
    return f" ({words.percent(share_pct)} of all the time; median {median})"


def _longest_wait(steps: list[Row]) -> Sentence:
    waited, worked = (sum(row.get(f"total_{kind}_hrs", 0) for row in steps) for kind in KINDS)
    if not waited + worked:
        return []
    kind = "wait" if waited else "work"
    step = max(steps, key=lambda row: row.get(f"total_{kind}_hrs", 0))
    times = words.time_in(step, f"median_{kind}_hrs")
    if waited:
        # Where a few long waits make the bottleneck, the median alone would make it look absurd.
        times += f", mean {words.duration(mean_hrs(step, WAITS), 'clock' in step)}"
    sentence = [
        "The bottleneck is the wait for " if waited else "Nothing waits. The most work is in ",
        Strong(step["state"]),
        _size(100 * step[f"total_{kind}_hrs"] / (waited + worked), times),
        ".",
    ]
    if waited and worked:
        share = words.percent(100 * waited / (waited + worked))
        sentence.append(f" In all, {share} of the time is waiting, and the rest is work.")
    return sentence


def waiting_against_work(context: QueryContext) -> tuple[Ranking, list[float]]:
    """The steps with the most time: bars for their waits, and the work that follows each."""
    steps = [row for row in rows(context, WAITS)[:MOST_BARS] if row.get("share_of_time_pct")]

    def share(row: Row, kind: str) -> float:
        both = sum(row.get(f"total_{each}_hrs", 0) for each in KINDS)
        return float(row["share_of_time_pct"] * row.get(f"total_{kind}_hrs", 0) / both)

    bars = [
        Bar(row["state"], share(row, "wait"), words.percent(share(row, "wait")), key=row["state"])
        for row in steps
    ]
    return Ranking(bars, "Share of all the time, %"), [share(row, "work") for row in steps]


def stays(context: QueryContext) -> Ranking:
    bars = [
        Bar(
            row["state"],
            share,
            f"{words.percent(share)}, median {words.time_in(row, 'median_hrs')}",
            key=key_of(row),
        )
        for row in largest(context, STAYS, MOST_BARS)
        if (share := row.get("share_of_time_pct"))
    ]
    return Ranking(bars, "Share of all the time, %")


def _leg_colours(legs: list[Row]) -> dict[str, str]:
    colours = chart_data.SERIES
    return {name_of(row): colours[place % len(colours)] for place, row in enumerate(legs)}


def legs(context: QueryContext) -> Ranking:
    found = rows(context, LEGS)
    unit, colours = TimeUnit.for_axis(found, "median_hrs"), _leg_colours(found)
    bars = [
        Bar(
            name,
            row["median_hrs"] / unit.hours,
            f"{words.time_in(row, 'median_hrs')} of {row['orders']:,}",
            colour,
            key_of(row),
        )
        for row, (name, colour) in zip(found, colours.items(), strict=True)
    ]
    return Ranking(bars, f"Median, {unit.name.lower()}")


def legs_over_time(context: QueryContext, grain: str) -> TimeChart:
    overall = rows(context, LEGS)
    unit, colours = TimeUnit.for_axis(overall, "median_hrs"), _leg_colours(overall)
    points: dict[str, list[Point]] = {}
    for row in context.over_time("stages", grain):
        day, text = row["period"], words.time_in(row, "median_hrs")
        point = Point(day, unit.of(row["median_hrs"]), text, context.is_partial(day, grain))
        points.setdefault(name_of(row), []).append(point)
    series = [Series(name, colours[name], each) for name, each in points.items()]
    return TimeChart(series, grain, f"Median, {unit.name.lower()}")


def by_query(context: QueryContext, dimension: str) -> Query:
    return context.query(telling(context).report, *segments.with_name(context, dimension))


def by(context: QueryContext, dimension: str) -> HeatMap:
    """Compares a dimension's busiest values with the usual time of the longest stages."""
    breakdown, column = telling(context), sql.identifier(dimension)
    longest = largest(context, breakdown, HEAT_COLUMNS)
    usual = {key_of(row): row[breakdown.median] for row in longest}
    busiest = context.query(breakdown.report, dimension).refined(f"""
        select *, max(row_no) over () as row_count from (
            select *, dense_rank() over (order by row_orders desc, {column}) as row_no
            from (select *, sum(orders) over (partition by {column}) as row_orders
                from report where orders > 0))
        qualify row_no <= {HEAT_ROWS} order by row_no""")
    found = context.fetch(busiest).rows
    by_value: dict[str, dict[str, Cell]] = {}
    for row in found:
        if (name := key_of(row)) in usual and breakdown.median in row:
            # Half as long again as usual has the full colour.
            heat = 2 * (row[breakdown.median] / usual[name] - 1) if usual[name] else 0
            cell = Cell(heat, words.time_in(row, breakdown.median), row["orders"])
            by_value.setdefault(row[dimension], {})[name] = cell
    notes = [f"Medians. Orange is slower than that {breakdown.noun} overall, and blue faster."]
    if found[0]["row_count"] > HEAT_ROWS:
        notes.append(f"The {HEAT_ROWS} busiest are shown.")
    return HeatMap(
        {key_of(row): name_of(row) for row in longest},
        {value: segments.name_of(context, dimension, value) for value in by_value},
        [[cells.get(name, chart_data.NO_CELL) for name in usual] for cells in by_value.values()],
        notes,
    )
