"""The measures of the order history: its events, its steps, and the paths that they make."""

from warehouse.metrics import joins
from warehouse.metrics.columns import COUNT, HOURS, MONEY, NUMBER, PERCENT
from warehouse.metrics.cycle_time import ORDER_TIMES, STAGE_TIMES, STATE_TIMES
from warehouse.metrics.dimensions import Level
from warehouse.metrics.facts import Fact
from warehouse.metrics.measures import LOWER, Measure
from warehouse.metrics.service import ORDERS

_STEP_HOURS = "coalesce(measure(total_wait_hrs), 0) + coalesce(measure(total_work_hrs), 0)"
# Hardly anybody works at one step for longer.
LONGEST_WORK_HRS = 12

# fmt: off
# The hourly cost is in one currency, whatever those of the orders are.
EVENTS = Fact("mart_events", Level.EVENT, joins=[joins.NUMBER, joins.STEP_RATES, joins.OVERLAPS], durations={"work_hrs": "started_instant"}, amounts_add_up="true", measures=[
    Measure("events", COUNT, "Events", "Entries in the order history",
            sql="count(*)"),
    Measure("manual_events", COUNT, "Manual events", "Events that a person made",
            sql="count(*) filter (origin = 'Manual')"),
    Measure("known_events", COUNT, "Events of known origin", "Manual and system events together",
            sql="count(*) filter (origin <> 'Unknown')"),
    Measure("manual_pct", PERCENT, "Done by hand", "Manual events, of the events whose origin is known", LOWER, "known_events",
            sql="rate(nullif(origin, 'Unknown') = 'Manual')"),
    Measure("interventions", COUNT, "Interventions", "Manual events, except steps that people always do", LOWER,
            sql="count(*) filter (is_intervention)"),
    Measure("manual_hrs", HOURS, "Manual work", "The time from start to end of the manual events whose start is known", LOWER,
            sql="sum(work_hrs) filter (origin = 'Manual')"),
    Measure("timed_events", COUNT, "Of them timed", "Manual events whose start is known",
            sql="count(work_hrs) filter (origin = 'Manual')"),
    # Not a duration, which pages would write in days.
    Measure("hours_by_hand", NUMBER, "Hours by hand", "The manual events times their step's minutes or, for a step without minutes, their measured work", LOWER,
            sql="sum(if(is_measured, 60 * work_hrs, step_minutes)) filter (origin = 'Manual') / 60"),
    # The first cast drops the noise of floats, which could tip half a cent either way.
    Measure("cost_by_hand", MONEY, "Cost by hand", "The hours by hand times the hourly cost", LOWER,
            sql="(measure(hours_by_hand) * any_value(hourly_cost))::decimal(38, 6)::decimal(38, 2)"),
    Measure("events_without_hours", COUNT, "Without hours", "Manual events that have neither minutes nor a start, and so are not in the hours by hand",
            sql="count(*) filter (origin = 'Manual' and step_minutes is null and (work_hrs is null or is_measured is null))"),
    Measure("doubtful_events", COUNT, "Doubtful times", f"Measured events in the hours by hand that overlap other work of their user, or last over {LONGEST_WORK_HRS} hours",
            sql=f"count(*) filter (origin = 'Manual' and is_measured and (overlaps_other_work or work_hrs > {LONGEST_WORK_HRS}))"),
])

STEPS = Fact("mart_steps", Level.EVENT, joins=[joins.NUMBER, joins.REPEATS], durations={"wait_hrs": "waiting_instant", "work_hrs": "began_instant"}, measures=[
    STATE_TIMES["orders"],
    STAGE_TIMES["share_of_time_pct"].with_sql(f"pct({_STEP_HOURS}, sum({_STEP_HOURS}) over (partition by outer_segment))"),
    EVENTS["manual_pct"],
    Measure("times", COUNT, "Times", "How often the step was taken",
            sql="count(*)"),
    Measure("waits", COUNT, "Waits", "The times that the step followed another",
            sql="count(wait_hrs)"),
    Measure("overlapping_times", COUNT, "Overlapping", "The times that the step began before the one before it had ended",
            sql="count(*) filter (overlaps_previous)"),
    Measure("median_wait_hrs", HOURS, "Median wait", "Half of the waits for the step were shorter than this", LOWER,
            sql="median(wait_hrs)"),
    Measure("total_wait_hrs", HOURS, "Total wait", "The waits from the end of the step before to this one's start, added up", LOWER,
            sql="sum(wait_hrs)"),
    Measure("median_work_hrs", HOURS, "Median work", "Half of the times from the step's start to its end were shorter than this", LOWER,
            sql="median(work_hrs)"),
    Measure("total_work_hrs", HOURS, "Total work", "The times from the step's start to its end, added up where its start is known", LOWER,
            sql="sum(work_hrs)"),
])

PATHS = Fact("mart_paths", joins=[joins.OUTCOME, joins.NUMBER], durations={"end_to_end_hrs": "began_instant"}, measures=[
    ORDERS["orders"], ORDERS["judged_orders"], ORDERS["on_time_pct"],
    ORDER_TIMES["median_hrs"].with_sql("measure(median_end_to_end_hrs)"),
    Measure("timed_orders", COUNT, "Orders timed", "Orders with a time from end to end",
            sql="count(end_to_end_hrs)"),
    Measure("median_end_to_end_hrs", HOURS, "End to end, median", "Half of the orders took less than this from their first start to their last end so far", LOWER, "timed_orders",
            sql="median(end_to_end_hrs)"),
    Measure("p90_end_to_end_hrs", HOURS, "End to end, 90th percentile", "Nine in ten took less than this from their first start to their last end so far", LOWER, "timed_orders",
            sql="quantile_cont(end_to_end_hrs, 0.9)"),
    Measure("paths", COUNT, "Paths", "The different sequences of steps that the orders take",
            sql="count(distinct path_id)"),
    Measure("share_pct", PERCENT, "Share", "The path's orders, of all orders with steps",
            sql="pct(measure(orders), sum(measure(orders)) over (partition by outer_segment))"),
    Measure("reworked_orders", COUNT, "Orders with rework", "Orders in which a step recurs", LOWER,
            sql="count(*) filter (has_rework)"),
    Measure("rework_pct", PERCENT, "With rework", "Orders in which a step recurs, of all orders with steps", LOWER, "orders",
            sql="rate(has_rework)"),
])

REWORK = Fact("int_rework", joins=[joins.NUMBER], durations={"extra_hrs": "first_instant"}, measures=[
    ORDERS["orders"],
    Measure("repeats", COUNT, "Repeats", "How often the step was taken again after its first time in an order", LOWER,
            sql="sum(repeats)::bigint"),
    Measure("extra_hrs", HOURS, "Extra time", "From the step's first time in an order to its last, added up over orders", LOWER,
            sql="sum(extra_hrs)"),
    Measure("median_extra_hrs", HOURS, "Median extra time", "The median of that time, over the orders in which the step recurs", LOWER,
            sql="median(extra_hrs)"),
])

HISTORIES = Fact("mart_histories", measures=[
    ORDERS["orders"],
    Measure("activity_orders", COUNT, "Orders with activities", "Orders whose history records activities that were done, and not states",
            sql="count(*) filter (has_activities)"),
    Measure("staged_orders", COUNT, "Orders with stages", "Orders whose client has files that tell of shipping or delivery",
            sql="count(*) filter (can_ship)"),
])
# fmt: on
