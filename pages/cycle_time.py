"""How long do orders take, where does the time go, and what is waiting now?"""

from functools import partial
from typing import Any

import streamlit as st

from analysis import cycle_time, manual_work, receiving, segments, time_breakdown
from analysis.cycle_time import Goal
from analysis.findings import changes
from analysis.sheets import Sheet
from pages import compare_tab, process_map_tab, slow_orders_tab
from ui.core.url_state import Changes
from ui.core.view import Tab, View
from ui.widgets import cards, charts, choices, clicked, downloads, tables
from workspace.directions import Direction

NEEDS = {
    Direction.OUTBOUND: (
        "Add **orders** with an order date and a picked, packed, ship or delivered date, or an "
        "**order history** with an order number, a time and a status."
    ),
    Direction.INBOUND: (
        "Add **inbound orders** with the day received, and an order date or the time at which the "
        "goods were put away."
    ),
}
RECEIPT_COLUMNS = ("order_id", "client_name", "delivered_date", "put_away_at", "put_away_hrs")
STEP_COLUMNS = (
    *("state", "times", "previous_times", "median_wait_hrs", "previous_median_wait_hrs"),
    *("median_work_hrs", "previous_median_work_hrs", "total_wait_hrs", "total_work_hrs"),
    *("share_of_time_pct", "manual_pct"),
)
STATE_COLUMNS = ("state", "stays", "orders", "median_hrs", "p90_hrs", "share_of_time_pct")


def render(view: View) -> None:
    context = view.context
    legs, backlog = time_breakdown.rows(context, time_breakdown.LEGS), context.rows("backlog")
    breakdown, process = time_breakdown.telling(context), context.total("end_to_end")
    has_breakdown = bool(time_breakdown.largest(context, breakdown, 1))
    has_put_away = bool(receiving.total(context))
    if not (legs or backlog or process or has_breakdown or has_put_away):
        readable = filter(context.can_read, ("stages", "receiving"))
        report = next(filter(context.has_any, readable), "paths")
        cards.nothing_selected(view, report, NEEDS[context.direction])
        return
    cards.headline(cycle_time.headline(context))
    cards.alerts(changes.slowdowns(context), ":material/trending_up:")
    goal = cycle_time.goal(context)
    has_steps = bool(process) or (has_breakdown and breakdown is not time_breakdown.LEGS)
    # A single stage is the cycle time over again.
    has_legs = len(legs) > (1 if goal else 0)
    tabs = [Tab("trend", "Trend", partial(_trend, goal))] if goal else []
    tabs += [
        Tab("receiving", "Dock to stock", _dock_to_stock, has_put_away),
        Tab("stages", "Stages", partial(_stages, has_legs, has_steps), has_legs or has_steps),
        Tab("flow", "Process map", process_map_tab.show, bool(process)),
        Tab(
            "compare",
            "Compare",
            partial(compare_tab.show, has_legs or has_steps),
            has_breakdown and bool(segments.available(context)),
        ),
        Tab("orders", "Orders", slow_orders_tab.show, bool(goal or legs or backlog or has_steps)),
    ]
    choices.tabs(view, tabs)


def _trend(goal: Goal, view: View) -> None:
    context, grain = view.context, choices.grain(view.context.selection)

    def to_orders(point: dict[str, Any]) -> Changes:
        return {"tab": "orders", "grain": grain, "point": point["x"][:10]}

    left, right = st.columns([3, 2], gap="medium")
    with left:
        trend = charts.over_time(cycle_time.trend(context, goal, grain))
        charts.clickable(trend, "cycle_trend", to_orders)
    with right:
        spread = cycle_time.spread(context, goal)
        opens = partial(slow_orders_tab.of, "band")
        charts.clickable_bars(spread, "cycle_spread", opens, charts.ranking(spread, 320))
    sheet = Sheet(f"Cycle time by {grain}", context.query(goal.report, grain))
    line = f"{goal.title}. Click a point or a bar for its orders."
    details = f"Orders count by {goal.dated_by}. Hollow points are incomplete periods."
    downloads.show(view, sheet, f"cycle_time_by_{grain}", line, details)


def _dock_to_stock(view: View) -> None:
    context, goal = view.context, cycle_time.DOCK_TO_STOCK
    grain, sites = choices.grain(context.selection), receiving.by_site(context)
    places = st.columns([3, 2] if sites.bars[1:] else 1, gap="medium")
    with places[0]:
        charts.show(charts.over_time(cycle_time.trend(context, goal, grain), 260), "dock_trend")
    line = f"{goal.title}, by {goal.dated_by}. Hollow points are incomplete periods."
    if sites.bars[1:]:
        line += " Click a site for its receipts."
        with places[1]:
            chart = charts.ranking(sites, 260)
            charts.clickable_bars(sites, "dock_sites", lambda key: {"bar": ["site_id", key]}, chart)
    sheet = Sheet(f"{goal.title} by {grain}", context.query(goal.report, grain))
    downloads.show(view, sheet, f"receiving_by_{grain}", line)
    _receipts(view)


def _receipts(view: View) -> None:
    site = clicked.segment(clicked.pairs(), ["site_id"])
    context = view.context.narrowed(**{name: [value] for name, value in site.items()})
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Receipts: those not put away, then the slowest**", width="content")
        clicked.show([segments.described(context, *each) for each in site.items()])
    sheet = Sheet("Receipts", context.query("receipts"), RECEIPT_COLUMNS)
    tables.show(view, sheet, "receipts", tables.OPENS_ORDER)


def _stages(has_legs: bool, has_steps: bool, view: View) -> None:
    if has_legs:
        _legs(view)
    if has_steps and time_breakdown.telling(view.context) is time_breakdown.WAITS:
        _steps(view)
    elif has_steps:
        _states(view, with_chart=not has_legs)


def _legs(view: View) -> None:
    context = view.context
    grain, legs = choices.grain(context.selection), time_breakdown.legs(context)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        opens = partial(slow_orders_tab.of, "stage")
        charts.clickable_bars(legs, "stages", opens, charts.ranking(legs, 300))
    with right:
        over_time = time_breakdown.legs_over_time(context, grain)
        charts.show(charts.over_time(over_time, 300), "stages_trend")
    sheet = Sheet(f"Stages by {grain}", context.query("stages", grain))
    downloads.show(view, sheet, f"stages_by_{grain}", "Click a bar for its slowest orders.")


def _steps(view: View) -> None:
    st.markdown("**Waiting and work in each step**")
    waits, work = time_breakdown.waiting_against_work(view.context)
    if waits.bars:
        chart = charts.stacked(waits, "Waiting for it", work, "Work in it") if any(work) else None
        charts.clickable_bars(waits, "steps", partial(slow_orders_tab.of, "wait"), chart)
    tick = slow_orders_tab.tick("wait", "state", "Tick a step for its longest waits.")
    sheet = Sheet(
        "Steps", view.context.query("steps"), manual_work.comparable(view.context, STEP_COLUMNS)
    )
    without_starts = "No file has start times, so the wait for a step includes the work in it."
    tables.show(view, sheet, "steps", tick, details=[] if any(work) else [without_starts])


def _states(view: View, with_chart: bool) -> None:
    st.markdown("**Time in each status**")
    if with_chart:
        stays = time_breakdown.stays(view.context)
        charts.clickable_bars(stays, "states", partial(slow_orders_tab.of, "stay"))
    sheet = Sheet("Time in status", view.context.query("states"), STATE_COLUMNS)
    tick = slow_orders_tab.tick("stay", "state", "Tick a status for the orders longest in it.")
    tables.show(view, sheet, "states", tick)
