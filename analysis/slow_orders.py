"""The lists of orders behind the cycle times, each with the slowest first."""

from collections.abc import Mapping

from analysis import segments, words
from analysis.cycle_time import END_TO_END, Goal
from analysis.query_context import Query, QueryContext
from analysis.sheets import Sheet
from warehouse import filter_values, sql
from warehouse.metrics.dimensions import UNKNOWN

PATH_COLUMNS = ("order_id", "client_name", "ordered_on", "end_to_end_hrs", "outcome", "path")
TIME_COLUMNS = ("order_id", "client_name", "ordered_on", "ship_hrs", "delivery_hrs", "outcome")
STAGE_COLUMNS = ("order_id", "client_name", "ended_on", "leg_hrs")
WAIT_COLUMNS = ("order_id", "event_ts", "previous_state", "wait_hrs", "work_hrs")
STAY_COLUMNS = ("order_id", "client_name", "ended_on", "next_state", "stay_hrs")
REPEAT_COLUMNS = ("order_id", "client_name", "ordered_on", "repeats", "extra_hrs")


def sheet(
    context: QueryContext, goal: Goal | None, kind: str, value: str, segment: Mapping[str, str]
) -> Sheet | None:
    """Lists the orders of a path, step, stage, wait, stay, repeat or band of times.

    For any other kind, it lists all orders by their time to the goal, if there is one.
    """

    def listed(report: str, **own: str) -> Query:
        narrowed = context.by_own(**{name: [each] for name, each in own.items()})
        return _of_segment(narrowed, report, segment)

    match kind:
        case "path":
            query = _of_segment(context.narrowed(path_id=[value]), "path_orders", segment)
            title = f"Orders that took {segments.name_of(context, 'path_id', value)}"
            return Sheet(title, query, PATH_COLUMNS[:-1])
        case "step":
            query = listed("path_orders", passes_through=value)
            return Sheet(f"Orders that pass through {value}", query, PATH_COLUMNS)
        case "stage":
            start, _, end = value.partition("-")
            query = listed("stage_times", from_stage=start, to_stage=end)
            return Sheet(f"Slowest in {words.leg(start, end).lower()}", query, STAGE_COLUMNS)
        case "wait":
            query = listed("step_times", state=value)
            return Sheet(f"Longest waits for {value}", query, WAIT_COLUMNS)
        case "stay":
            return Sheet(f"Longest in {value}", listed("stay_times", state=value), STAY_COLUMNS)
        case "repeat":
            query = listed("rework_orders", state=value)
            return Sheet(f"Orders that repeat {value}", query, REPEAT_COLUMNS)
    return _by_time(context, goal, value if kind == "band" else None) if goal else None


def _of_segment(context: QueryContext, report: str, segment: Mapping[str, str]) -> Query:
    """Lists exactly the orders that a heat map counts in a segment."""
    # A filter also takes the orders in which only some lines have the value.
    mixed = [name for name in segment if filter_values.is_mixed(context.gateway, name)]
    where = {name: [value] for name, value in segment.items()}
    query = context.narrowed(**where).query(report, *mixed)
    for place, name in enumerate(mixed):
        is_such = f"coalesce({sql.identifier(name)}, '{UNKNOWN}') = getvariable('such_{place}')"
        query = query.refined(f"from report where {is_such}", **{f"such_{place}": segment[name]})
    return query


def _by_time(context: QueryContext, goal: Goal, band: str | None) -> Sheet:
    """Lists the orders by their time to the goal, or only those in one band of its spread."""
    report, columns = (
        ("path_orders", PATH_COLUMNS) if goal is END_TO_END else ("order_times", TIME_COLUMNS)
    )
    title, is_listed = f"{goal.title}, the slowest first", f"{goal.hours} is not null"
    if band is not None:
        starts = {row["band"]: row["from_hrs"] for row in context.rows(goal.spread_report)}
        # No order lies between one band that has orders and the next.
        later = [hours for hours in starts.values() if hours > starts.get(band, 0)]
        is_listed = f"{goal.hours} >= {starts[band]}" if band in starts else "false"
        is_listed += f" and {goal.hours} < {min(later)}" if later else ""
        title = f"{goal.title}: {band}"
    query = context.query(report).refined(
        f"from report where {is_listed} order by {goal.hours} desc, company_id, order_id"
    )
    return Sheet(title, query, columns)
