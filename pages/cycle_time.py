"""How long do orders take, where does the time go, and what is waiting now?"""

from functools import partial

import streamlit as st

from analysis import cycle_time, segments
from analysis.cycle_time import Goal
from analysis.findings import changes
from analysis.flow import between_states
from analysis.sheets import Sheet
from ui import address, cards, charts, choices, downloads, flow, tables
from ui.view import Tab, View

NEEDS = (
    "This page needs **orders** with an order date and a picked, packed, ship or delivered date, "
    "or an **order history** with an order number, a time and a state."
)
BACKLOG_COLUMNS = ("waiting_in", "orders", "overdue_orders", "median_age_hrs", "max_age_hrs")
WAITING_COLUMNS = (
    *("order_id", "client_name", "site_name", "carrier", "waiting_in", "waiting_since"),
    *("age_hrs", "is_overdue"),
)
STATE_COLUMNS = ("state", "stays", "orders", "median_hrs", "p90_hrs", "share_of_time_pct")
MOST_ALERTS = 2


def render(view: View) -> None:
    figures = view.figures
    legs, backlog = figures.rows("stages"), figures.rows("backlog")
    has_states = figures.has_any("states") if legs else bool(figures.rows("states", limit=3))
    if not (legs or backlog or has_states):
        cards.nothing_selected(view, "stages", NEEDS)
        return
    alerts = [finding.sentence for finding in changes.slowdowns(figures)[:MOST_ALERTS]]
    cards.headline(cycle_time.headline(figures), alerts, ":material/trending_up:")
    if has_states and not figures.has_any("stages"):
        st.caption(
            "No state in this history means picked, packed, shipped or delivered, so times are "
            "shown by state. An admin can say which state means which stage under Settings."
        )
    tabs = []
    if goal := cycle_time.goal(figures):
        tabs += [
            Tab("trend", "Trend", partial(_trend, goal)),
            Tab("spread", "Spread", partial(_spread, goal)),
        ]
    tabs += [
        Tab("stages", "Where the time goes", _legs, bool(legs)),
        Tab("slow", "Who is slow", _heat_map, bool(legs and segments.available(figures))),
        Tab("flow", "Flow", _flow, has_states),
        Tab("states", "States", _states, has_states),
        Tab("waiting", "Waiting now", _waiting, bool(backlog)),
    ]
    choices.tabs(view, tabs)


def _trend(goal: Goal, view: View) -> None:
    grain = choices.grain(view.figures.selection)
    charts.show(charts.over_time(cycle_time.trend(view.figures, goal, grain)), "cycle_trend")
    sheet = Sheet(f"Cycle time by {grain}", view.figures.query("cycle_time", grain))
    note = f"Time to {goal.verb}, by the day they left. Hollow points are incomplete periods."
    downloads.show(view, sheet, f"cycle_time_by_{grain}", note)


def _spread(goal: Goal, view: View) -> None:
    charts.show(charts.ranking(cycle_time.spread(view.figures, goal)), "cycle_spread")
    sheet = Sheet("Orders by the time taken", view.figures.query("spread"))
    downloads.show(view, sheet, "spread", f"Orders by their time to {goal.verb}.")


def _legs(view: View) -> None:
    figures = view.figures
    grain = choices.grain(figures.selection)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        charts.show(charts.ranking(cycle_time.legs(figures), 300), "stages")
    with right:
        over_time = cycle_time.legs_over_time(figures, grain)
        charts.show(charts.over_time(over_time, 300), "stages_trend")
    sheet = Sheet(f"Stages by {grain}", figures.query("stages", grain))
    downloads.show(view, sheet, f"stages_by_{grain}", "Each bar names the orders that it rests on.")


def _heat_map(view: View) -> None:
    figures = view.figures
    dimension = choices.dimension(view, segments.available(figures), "site_id")
    heat_map = cycle_time.legs_by(figures, dimension)
    charts.show(charts.heat_map(heat_map), "heat_map")
    query = figures.query("stages", *segments.with_name(figures, dimension))
    sheet = Sheet(f"Stages by {segments.label(figures, dimension)}", query)
    downloads.show(view, sheet, f"stages_by_{dimension}", *heat_map.notes)


def _waiting(view: View) -> None:
    figures = view.figures
    backlog = Sheet("Waiting now", cycle_time.waiting(figures, "backlog"), BACKLOG_COLUMNS)
    tables.show(
        view, backlog, "backlog", tables.picks("Tick a row to list only its orders.", "stage")
    )
    where = {"stage": [address.get("pick")]} if address.get("pick") else {}
    titles = {"all": "All", "overdue": "Past a promise to ship or to deliver"}
    listed = choices.pills("list", "Which waiting orders", titles)
    if listed == "overdue":
        where["is_overdue"] = ["true"]
    query = cycle_time.waiting(figures, "waiting", **where)
    sheet = Sheet(f"Waiting orders: {titles[listed]}", query, WAITING_COLUMNS)
    tables.show(view, sheet, "waiting", tables.OPENS_ORDER)


def _flow(view: View) -> None:
    found = between_states(view.figures)
    if not found.arrows:
        st.caption("No order went from one state to another.")
        return
    flow.show(found)
    sheet = Sheet("The flow between states", view.figures.query("states", "next_state"))
    downloads.show(view, sheet, "flow", *found.notes)


def _states(view: View) -> None:
    tables.show(view, Sheet("Time by state", view.figures.query("states"), STATE_COLUMNS), "states")
