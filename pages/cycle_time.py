"""How long do orders take, where does the time go, and what is waiting now?"""

import streamlit as st

from analysis import cycle_time, segments
from analysis.cycle_time import Goal
from analysis.findings import changes
from analysis.flow import between_states
from ui import cards, charts, downloads, flow, headings, tables
from ui.view import View

NEEDS = (
    "This page needs **orders** with an order date and a picked, packed, ship or delivered date, "
    "or an **order history** with an order number, a time and a state."
)
BACKLOG_COLUMNS = ("stage", "orders", "overdue_orders", "median_age_hrs", "max_age_hrs")
WAITING_COLUMNS = (
    *("order_id", "client_name", "site_name", "carrier", "stage", "waiting_since", "age_hrs"),
    "is_overdue",
)
STATE_COLUMNS = ("state", "stays", "orders", "median_hrs", "p90_hrs", "share_of_time_pct")
MOST_ALERTS = 3


def render(view: View) -> None:
    figures = view.figures
    legs, backlog = figures.rows("stages"), figures.rows("backlog")
    states = figures.rows("states", limit=tables.SHOWN_ROWS)
    if not (legs or backlog or states):
        cards.nothing_selected(view, "stages", NEEDS)
        return
    alerts = [finding.sentence for finding in changes.slowdowns(figures)[:MOST_ALERTS]]
    cards.headline(cycle_time.headline(figures), alerts, ":material/trending_up:")
    if goal := cycle_time.goal(figures):
        _trend_and_spread(view, goal)
    if legs:
        _legs(view)
        _heat_map(view)
    elif states:
        st.caption(
            "No state in this history means picked, packed, shipped or delivered, so times are "
            "shown by state. An admin can say which state means which stage under Settings."
        )
    if backlog:
        _waiting(view)
    if states:
        _states(view)


def _trend_and_spread(view: View, goal: Goal) -> None:
    figures = view.figures
    left, right = st.columns([3, 2], gap="medium")
    with left:
        grain = headings.with_grain(f"Time to {goal.verb}", "cycle_grain", figures.selection)
        charts.show(charts.over_time(cycle_time.trend(figures, goal, grain)), "cycle_trend")
        note = "By the day they left. Hollow points are incomplete periods."
        query = figures.query("cycle_time", grain)
        downloads.show(view.user, query.run, f"cycle_time_by_{grain}", note)
    with right:
        st.subheader("The spread", anchor=False)
        charts.show(charts.ranking(cycle_time.spread(figures, goal), 325), "cycle_spread")
        downloads.show(view.user, figures.query("spread").run, "spread")


def _legs(view: View) -> None:
    figures = view.figures
    grain = headings.with_grain("Where the time goes", "stages_grain", figures.selection)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        legs = cycle_time.legs(figures)
        charts.show(charts.ranking(legs, 300), "stages")
        downloads.show(view.user, figures.query("stages").run, "stages", *legs.notes)
    with right:
        charts.show(
            charts.over_time(cycle_time.legs_over_time(figures, grain), 300), "stages_trend"
        )
        downloads.show(view.user, figures.query("stages", grain).run, f"stages_by_{grain}")


def _heat_map(view: View) -> None:
    options = segments.available(view.figures)
    if not options:
        return
    dimension = headings.with_dimension(
        "Who is slow at which stage", "heat_split", options, "site_id"
    )
    heat_map = cycle_time.legs_by(view.figures, dimension)
    charts.show(charts.heat_map(heat_map), "heat_map")
    query = view.figures.query("stages", dimension)
    downloads.show(view.user, query.run, f"stages_by_{dimension}", *heat_map.notes)


def _waiting(view: View) -> None:
    st.subheader("Waiting now", anchor=False)
    hint = "Tick a stage to list only its orders."
    if row := tables.show(view, view.figures.query("backlog"), BACKLOG_COLUMNS, "backlog", hint):
        view = view.narrowed(stage=[row["stage"]])
    tables.orders(view, view.figures.query("waiting"), WAITING_COLUMNS, "waiting")


def _states(view: View) -> None:
    st.subheader("The flow between states", anchor=False)
    found = between_states(view.figures)
    flow.show(found)
    downloads.show(view.user, view.figures.query("states", "next_state").run, "flow", *found.notes)
    tables.show(view, view.figures.query("states"), STATE_COLUMNS, "states")
