"""How much is touched by hand, where, by whom, and how do those orders fare?"""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from analysis import interventions, manual_work, service, terms
from analysis.findings import changes
from analysis.sheets import Sheet
from ui.core import markdown, url_state
from ui.core.markdown import safe
from ui.core.url_state import Changes
from ui.core.view import Tab, View
from ui.editors import manual_work_editor
from ui.widgets import cards, charts, choices, clicked, downloads, tables
from warehouse import catalogue
from workspace.accounts import Role

NEEDS = (
    "Add an **order history** with an order number, a time and a status, and an origin, a user or "
    "a message for each entry."
)
SPLITS = ("state", "user_id", "message")
LOG_COLUMNS = ("event_ts", "order_id", "state", "user_id", "message", "origin", "origin_basis")
DETOUR_COLUMNS = ("state", "orders", "missed_pct", "others_missed_pct", "times_as_often")
ORDER_COLUMNS = ("order_id", "client_name", "site_name", "due_date", "outcome", "days_late")
AUTOMATION_COLUMNS = (
    *("state", "cost_by_hand", "previous_cost_by_hand", "hours_by_hand", "previous_hours_by_hand"),
    *("manual_hrs", "manual_events", "previous_manual_events", "manual_pct", "is_routine"),
)


def render(view: View) -> None:
    context = view.context
    if not context.total("interventions"):
        cards.nothing_selected(view, "interventions", NEEDS)
        return
    headline = interventions.headline(context)
    knows_origins = bool(headline.cards)
    cards.headline(headline)
    cards.alerts(changes.detours(context), ":material/alt_route:")
    is_admin = view.user.may(Role.ADMIN)
    if not knows_origins:
        has_users = "user_id" in interventions.splits(context)
        who = "Say" if is_admin else "An admin can say"
        st.info(f"{who} under Set-up which users are systems." if has_users else NEEDS)
    has_detours = bool(context.rows("detours", limit=changes.MOST_DETOURS))
    has_manual = context.total("interventions")["manual_events"] > 0
    has_both_kinds = knows_origins and len(context.rows("touched")) > 1
    set_up = Tab(manual_work_editor.TAB, "Set-up", manual_work_editor.show, is_admin)
    tabs = [
        Tab("trend", "Trend", _trend, knows_origins),
        Tab("where", "Where and by whom", _breakdown),
        Tab("automate", "Worth automating", _automation, has_manual),
        Tab(
            "detours",
            "Effect on service",
            partial(_effect, has_both_kinds, has_detours),
            has_both_kinds or has_detours,
        ),
    ]
    choices.tabs(view, [*tabs, set_up] if knows_origins else [set_up, *tabs])


def _trend(view: View) -> None:
    with st.container(horizontal=True):
        titles = {rate: catalogue.label(rate) for rate in interventions.RATE_COLOURS}
        rate = choices.pills("list", "Rate", titles)
        grain = choices.grain(view.context.selection)

    def to_entries(point: dict[str, Any]) -> Changes:
        return {"tab": "where", "grain": grain, "point": point["x"][:10]}

    trend = interventions.trend(view.context, rate, grain)
    charts.clickable(charts.over_time(trend), "hands_trend", to_entries)
    sheet = Sheet(f"Interventions by {grain}", view.context.query("interventions", grain))
    note = "Click a point for its entries. Hollow ones are incomplete periods."
    downloads.show(view, sheet, f"interventions_by_{grain}", note)


def _breakdown(view: View) -> None:
    # The one in the URL stays, or what is ticked there would be taken for a state.
    offered = {*interventions.splits(view.context), url_state.get("by")}
    titles = {name: catalogue.label(name) for name in SPLITS if name in offered}
    within, names = clicked.period(view.context)
    with st.container(horizontal=True, vertical_alignment="center"):
        by = choices.pills("by", "Split by", titles, resets=["pick"])
        clicked.show(names)
    ranked_by = (
        "interventions" if view.context.total("interventions")["interventions"] else "events"
    )
    view = replace(view, context=within)
    query = view.context.query("interventions", by).largest_first(ranked_by, "events")
    columns = (by, *dict.fromkeys([ranked_by, "events"]), "manual_pct")
    sheet = Sheet(f"Interventions by {titles[by]}", query, columns)
    tables.show(
        view, sheet, f"interventions_by_{by}", tables.picks("Tick one for its entries.", by)
    )
    if value := url_state.get("pick"):
        view = replace(view, context=view.context.by_own(**{by: [value]}))
    st.subheader(safe(f"Audit log: {value}" if value else "Audit log"), anchor=False)
    _audit_log(view)


def _to_entries(step: str) -> Changes:
    return {"tab": "where", "by": "state", "pick": step}


def _automation(view: View) -> None:
    context = view.context
    st.write(markdown.of(manual_work.first_to_automate(context)))
    if (ranking := manual_work.worth_automating(context)).bars:
        charts.clickable_bars(ranking, "automation", _to_entries)
    columns = manual_work.comparable(context, AUTOMATION_COLUMNS)
    if "hours_by_hand" in manual_work.total(context):
        columns.remove("manual_hrs")
    hint = manual_work.remark(context) or "Tick a step for its entries."
    tick = tables.Tick(hint, lambda row: _to_entries(row["state"]))
    sheet = Sheet("Worth automating", context.query("automation"), columns)
    tables.show(view, sheet, "automation", tick)


def _effect(has_both_kinds: bool, has_detours: bool, view: View) -> None:
    if has_both_kinds:
        cards.row(interventions.touched_against_touchless(view.context))
        line = "This shows no cause: people often step in because an order is already in trouble."
        if not service.is_judged(view.context):
            line += " Orders with promised dates would show which steps go with being late."
        sheet = Sheet("Touched against touchless orders", view.context.query("touched"))
        downloads.show(view, sheet, "touched", line, *terms.remarks(view.context))
    if has_detours:
        _exception_steps(view)


def _exception_steps(view: View) -> None:
    context = view.context
    st.markdown("**Exception steps, and how often their orders miss**")
    sheet = Sheet("Exception steps", context.query("detours"), DETOUR_COLUMNS)
    tick = tables.picks("Tick a step to list its orders.", "state")
    tables.show(view, sheet, "detours", tick, details=terms.remarks(context))
    if state := url_state.get("pick"):
        title = f"Orders through {state}"
        st.markdown(f"**{safe(title)}**")
        sheet = Sheet(title, context.by_own(state=[state]).query("detour_orders"), ORDER_COLUMNS)
        tables.show(view, sheet, "detour_orders", tables.OPENS_ORDER)


def _audit_log(view: View) -> None:
    context, titles = view.context, {"manual": "Interventions", "all": "All events"}
    usual = "manual" if context.total("interventions").get("interventions") else "all"
    listed = choices.pills("list", "Which events", titles, usual)
    if listed == "manual":
        context = context.narrowed(is_intervention=["true"])
    sheet = Sheet(f"Audit log: {titles[listed]}", context.query("audit_log"), LOG_COLUMNS)
    tables.show(view, sheet, "audit_log", tables.OPENS_ORDER)
