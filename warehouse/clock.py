"""Counts a mart's durations in working hours.

A mart has each duration in elapsed hours, and the moment at which it begins in a column whose name
ends in `_instant`. Reports never show those columns.
"""

from warehouse import sql

ELAPSED, WORKING = "elapsed", "working"
INSTANT = "_instant"
# For each mart: its durations, and where each begins.
DURATIONS = {
    "mart_order_times": dict.fromkeys(["ship_hrs", "delivery_hrs", "open_hrs"], "placed_instant"),
    "mart_touched_orders": dict.fromkeys(["ship_hrs", "open_hrs"], "placed_instant"),
    "mart_order_summaries": dict.fromkeys(["ship_hrs", "delivery_hrs"], "placed_instant"),
    "mart_legs": {"hours": "started_instant"},
    "mart_waiting_orders": {"age_hrs": "stage_instant"},
    "mart_at_risk": {"left_hrs": "now_instant"},
    "mart_stays": {"hours": "entered_instant"},
    "mart_steps": {"wait_hrs": "waiting_instant", "work_hrs": "began_instant"},
    "mart_events": {"work_hrs": "started_instant"},
    "mart_paths": {"end_to_end_hrs": "began_instant"},
    "mart_rework": {"extra_hrs": "first_instant"},
}


def in_working_hours(mart: str) -> str:
    """SQL for the mart's rows, with the same columns."""
    columns, joins = [], []
    for name, start in DURATIONS[mart].items():
        end = f"hours_after({start}, {name})"
        hours = f"working_hours_at({end}, {name}_to) - working_hours_at({start}, {name}_from)"
        # The two readings are large, so their difference is a little off in its last digits.
        columns.append(f"round({hours}, 8) as {name}")
        joins += [
            f"left join int_calendar as {name}_from on {start}::date = {name}_from.on_day",
            f"left join int_calendar as {name}_to on {end}::date = {name}_to.on_day",
        ]
    return f"(select {mart}.* replace ({sql.listed(columns)}) from {mart} {' '.join(joins)})"
