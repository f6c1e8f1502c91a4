"""How long do orders take, where does the time go, and what is waiting now?"""

from functools import partial
from typing import Any

import streamlit as st

from analysis import cycle_time, receiving, segments, time_breakdown, vocabulary
from analysis.cycle_time import Goal
from analysis.findings import changes
from analysis.sheets import Sheet
from pages import process_tabs
from ui.core import url_state
from ui.core.markdown import safe
from ui.core.url_state import Changes
from ui.core.view import Tab, View
from ui.widgets import cards, charts, choices, downloads, tables
from workspace.directions import Direction

NEEDS = {
    Direction.OUTBOUND: (
        "This page needs **orders** with an order date and a picked, packed, ship or delivered "
        "date, or an **order history** with an order number, a time and a state."
    ),
    Direction.INBOUND: (
        "This page needs **inbound orders** with the day received, and an order date or the time "
        "at which the goods were put away."
    ),
}
RECEIPT_COLUMNS = ("order_id", "client_name", "delivered_date", "put_away_at", "put_away_hrs")
BACKLOG_COLUMNS = ("waiting_in", "orders", "overdue_orders", "median_age_hrs", "max_age_hrs")
WAITING_COLUMNS = (
    *("order_id", "client_name", "site_name", "carrier", "waiting_in", "waiting_since"),
    *("age_hrs", "is_overdue"),
)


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
    tabs = []
    if goal := cycle_time.goal(context):
        tabs += [
            Tab("trend", "Trend", partial(_trend, goal)),
            Tab("spread", "Spread", partial(_spread, goal)),
        ]
    has_steps = bool(process) or (has_breakdown and breakdown is not time_breakdown.LEGS)
    can_split = has_breakdown and bool(segments.available(context))
    # Most inbound orders have one leg, which is their lead time over again.
    has_legs = len(legs) > (1 if context.gateway.is_inbound else 0)
    tabs += [
        Tab("receiving", "Dock to stock", _dock_to_stock, has_put_away),
        Tab("stages", "Stages", _legs, has_legs),
        Tab(
            "steps",
            "Waiting and work",
            process_tabs.steps,
            has_steps and breakdown is time_breakdown.WAITS,
        ),
        Tab(
            "states",
            "States",
            process_tabs.states,
            has_steps and breakdown is not time_breakdown.WAITS,
        ),
        Tab("slow", "Who is slow", _heat_map, can_split),
        Tab("paths", "Paths", process_tabs.commonest_paths, bool(process)),
        Tab("flow", "Map", process_tabs.process_map, bool(process)),
        Tab("rework", "Rework", process_tabs.rework, bool(process.get("reworked_orders"))),
        Tab("compare", "Compare", process_tabs.compare, can_split and (has_legs or has_steps)),
        Tab("orders", "Orders", process_tabs.orders, has_steps),
        Tab("waiting", "Waiting now", _waiting, bool(backlog)),
    ]
    choices.tabs(view, tabs)


def _trend(goal: Goal, view: View) -> None:
    grain = choices.grain(view.context.selection)
    charts.show(charts.over_time(cycle_time.trend(view.context, goal, grain)), "cycle_trend")
    sheet = Sheet(f"Cycle time by {grain}", view.context.query(goal.report, grain))
    note = f"{goal.title}, by {goal.dated_by}. Hollow points are incomplete periods."
    downloads.show(view, sheet, f"cycle_time_by_{grain}", note)


def _spread(goal: Goal, view: View) -> None:
    charts.show(charts.ranking(cycle_time.spread(view.context, goal)), "cycle_spread")
    sheet = Sheet("Orders by the time taken", view.context.query(goal.spread_report))
    downloads.show(view, sheet, "spread", f"{goal.title}.")


def _dock_to_stock(view: View) -> None:
    context, goal = view.context, cycle_time.DOCK_TO_STOCK
    grain, sites = choices.grain(context.selection), receiving.by_site(context)
    places = st.columns([3, 2] if sites.bars[1:] else 1, gap="medium")
    with places[0]:
        charts.show(charts.over_time(cycle_time.trend(context, goal, grain), 260), "dock_trend")
    notes = [f"{goal.title}, by {goal.dated_by}. Hollow points are incomplete periods."]

    def to_receipts(point: dict[str, Any]) -> Changes:
        return {"pick": sites.bars[point["point_index"]].key}

    if sites.bars[1:]:
        notes.append("Click a site for its receipts.")
        with places[1]:
            charts.clickable(charts.ranking(sites, 260), "dock_sites", to_receipts)
    sheet = Sheet(f"{goal.title} by {grain}", context.query(goal.report, grain))
    downloads.show(view, sheet, f"receiving_by_{grain}", *notes)
    _receipts(view)


def _receipts(view: View) -> None:
    context, title = view.context, "Receipts: those not put away, then the slowest"
    with st.container(horizontal=True, vertical_alignment="center"):
        if site := url_state.get("pick"):
            context = context.narrowed(site_id=[site])
            title = f"Receipts at {segments.name_of(context, 'site_id', site)}"
        st.markdown(f"**{safe(title)}**", width="content")
        if site:
            url_state.button("Clear", {"pick": None}, icon=":material/close:", type="tertiary")
    sheet = Sheet("Receipts", context.query("receipts"), RECEIPT_COLUMNS)
    tables.show(view, sheet, "receipts", tables.OPENS_ORDER)


def _legs(view: View) -> None:
    context = view.context
    grain = choices.grain(context.selection)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        charts.show(charts.ranking(time_breakdown.legs(context), 300), "stages")
    with right:
        over_time = time_breakdown.legs_over_time(context, grain)
        charts.show(charts.over_time(over_time, 300), "stages_trend")
    sheet = Sheet(f"Stages by {grain}", context.query("stages", grain))
    downloads.show(view, sheet, f"stages_by_{grain}", "Each bar names the orders that it rests on.")


def _heat_map(view: View) -> None:
    context = view.context
    dimension = choices.usual_dimension(view)
    heat_map = time_breakdown.by(context, dimension)
    charts.show(charts.heat_map(heat_map), "heat_map")
    query = time_breakdown.by_query(context, dimension)
    sheet = Sheet(f"Times by {segments.label(context, dimension)}", query)
    downloads.show(view, sheet, f"stages_by_{dimension}", *heat_map.notes)


def _waiting(view: View) -> None:
    context = view.context
    backlog = Sheet("Waiting now", cycle_time.waiting(context, "backlog"), BACKLOG_COLUMNS)
    tables.show(
        view, backlog, "backlog", tables.picks("Tick a row to list only its orders.", "stage")
    )
    where = {"stage": [url_state.get("pick")]} if url_state.get("pick") else {}
    titles = {"all": "All", "overdue": f"Past {vocabulary.of(context).any_promise}"}
    listed = choices.pills("list", "Which waiting orders", titles)
    if listed == "overdue":
        where["is_overdue"] = ["true"]
    query = cycle_time.waiting(context, "waiting", **where)
    sheet = Sheet(f"Waiting orders: {titles[listed]}", query, WAITING_COLUMNS)
    tables.show(view, sheet, "waiting", tables.OPENS_ORDER)
