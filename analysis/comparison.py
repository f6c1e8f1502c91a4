"""Two segments side by side: their times, their commonest path, and where their time goes."""

from dataclasses import dataclass

from analysis import cards, chart_data, cycle_time, time_breakdown, words
from analysis.chart_data import Bar, Ranking
from analysis.query_context import QueryContext, Row
from warehouse import sql

MOST_BARS, MOST_VALUES = 8, 200


@dataclass(frozen=True)
class Side:
    facts: list[str]
    # Empty where its orders have no steps.
    commonest_path: Row
    # Means, as these add up to the whole time and medians do not.
    means: Ranking


def values(context: QueryContext, dimension: str) -> list[str]:
    """Returns a dimension's values among the selected orders, the busiest first."""
    column = sql.identifier(dimension)
    busiest = context.query(time_breakdown.telling(context).report, dimension).refined(
        f"""select {column} from report where orders > 0
        group by all order by max(orders) desc, {column}"""
    )
    return [row[dimension] for row in context.fetch(busiest, MOST_VALUES).rows]


def sides(context: QueryContext, dimension: str, chosen: tuple[str, str]) -> list[Side]:
    """Describes the two chosen segments, with bars for the same stages in the same order."""
    breakdown, goal = time_breakdown.telling(context), cycle_time.goal(context)
    overall = time_breakdown.largest(context, breakdown, MOST_BARS)
    found = []
    for value, colour in zip(chosen, (chart_data.MAIN, chart_data.SECOND), strict=True):
        own = context.narrowed(**{dimension: [value]})
        rows = {time_breakdown.key_of(row): row for row in time_breakdown.rows(own, breakdown)}
        bars = [
            _bar(stage, rows.get(time_breakdown.key_of(stage), {}), breakdown, colour)
            for stage in overall
        ]
        means = Ranking(bars, f"Mean hours a {breakdown.noun}")
        found.append(Side(_facts(own, goal), own.total("paths"), means))
    return found


def _bar(stage: Row, row: Row, breakdown: time_breakdown.Breakdown, colour: str) -> Bar:
    name, key = time_breakdown.name_of(stage), time_breakdown.key_of(stage)
    hours = time_breakdown.mean_hrs(row, breakdown)
    if hours is None:
        return Bar(name, 0, "None", colour, key)
    text = f"{words.duration(hours, 'clock' in row)} ({row[breakdown.count]:,}×)"
    return Bar(name, hours, text, colour, key)


def _facts(context: QueryContext, goal: cycle_time.Goal | None) -> list[str]:
    facts = []
    if goal and goal.median in (times := context.total(goal.report)):
        median = words.time_in(times, goal.median)
        facts.append(f"{goal.title}: median {median} {cards.rests_on(goal.median, times)}.")
    if process := context.total("end_to_end"):
        facts.append(f"With rework: {words.percent(process['rework_pct'])}.")
    if "on_time_pct" in (service := context.total("otif")):
        facts.append(f"On time: {words.percent(service['on_time_pct'])}.")
    return facts
