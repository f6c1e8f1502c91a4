"""Counts a fact view's durations in working hours.

A view has each duration in elapsed hours, and the moment at which it begins in a column whose name
ends in `_instant`. Reports never show those columns.
"""

from collections.abc import Mapping

from warehouse import sql

ELAPSED, WORKING = "elapsed", "working"
INSTANT = "_instant"


def in_working_hours(view: str, durations: Mapping[str, str]) -> str:
    """SQL for the view's rows, with the same columns. `durations` says where each begins."""
    columns, joins = [], []
    for name, start in durations.items():
        end = f"hours_after({start}, {name})"
        hours = f"working_hours_at({end}, {name}_to) - working_hours_at({start}, {name}_from)"
        # The two readings are large, so their difference is a little off in its last digits.
        columns.append(f"round({hours}, 8) as {name}")
        joins += [
            f"left join int_calendar as {name}_from on {start}::date = {name}_from.on_day",
            f"left join int_calendar as {name}_to on {end}::date = {name}_to.on_day",
        ]
    return f"(select {view}.* replace ({sql.listed(columns)}) from {view} {' '.join(joins)})"
