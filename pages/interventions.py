"""How much is touched by hand, where, by whom, and how do those orders fare?"""

from dataclasses import replace
from itertools import islice

import streamlit as st

from analysis import interventions, terms
from analysis.findings import changes
from analysis.sheets import Sheet
from ui.core import actions, url_state
from ui.core.markdown import safe
from ui.core.view import Tab, View
from ui.widgets import cards, charts, choices, downloads, tables
from warehouse import catalogue
from warehouse.metrics.dimensions import UNKNOWN
from workspace import settings
from workspace.accounts import Role

NEEDS = (
    "This page needs an **order history** with an order number, a time and a state, and an origin, "
    "a user or a message for each entry."
)
# What can be marked from this page: the setting that it goes into, and the button's words.
MARKS = {
    "state": ("routine_states", "Mark as a routine step"),
    "user_id": ("system_users", "Mark as a system user"),
    "message": ("system_messages", "Mark as a system message"),
}
LOG_COLUMNS = ("event_ts", "order_id", "state", "user_id", "message", "origin", "origin_basis")
DETOUR_COLUMNS = ("state", "orders", "missed_pct", "others_missed_pct", "times_as_often")
ORDER_COLUMNS = ("order_id", "client_name", "site_name", "due_date", "outcome", "days_late")
AUTOMATION_COLUMNS = ("state", "manual_hrs", "manual_events", "manual_pct")
MOST_ALERTS = 2


def render(view: View) -> None:
    context = view.context
    if not context.total("interventions"):
        cards.nothing_selected(view, "interventions", NEEDS)
        return
    headline = interventions.headline(context)
    knows_origins = bool(headline.cards)
    alerts = [finding.sentence for finding in islice(changes.detours(context), MOST_ALERTS)]
    cards.headline(headline, alerts, ":material/alt_route:")
    if not knows_origins:
        st.info(
            "Add a history with an origin or a message column. Or, if an admin marks the system "
            "users under Where and by whom, every other named user counts as a person, and a tab "
            "shows what is worth automating."
        )
    has_detours = bool(context.rows("detours", limit=changes.MOST_DETOURS))
    has_manual = context.total("interventions")["manual_events"] > 0
    has_both_kinds = knows_origins and len(context.rows("touched")) > 1
    tabs = [
        Tab("trend", "Trend", _trend, knows_origins),
        Tab("where", "Where and by whom", _breakdown),
        Tab("automate", "Worth automating", _automation, has_manual),
        Tab("touched", "Touched against touchless", _comparison, has_both_kinds),
        Tab("detours", "Detours", _detours, has_detours),
        Tab("log", "Audit log", _audit_log),
    ]
    choices.tabs(view, tabs)


def _trend(view: View) -> None:
    with st.container(horizontal=True):
        titles = {rate: catalogue.label(rate) for rate in interventions.RATE_COLOURS}
        rate = choices.pills("list", "Rate", titles)
        grain = choices.grain(view.context.selection)
    charts.show(charts.over_time(interventions.trend(view.context, rate, grain)), "hands_trend")
    sheet = Sheet(f"Interventions by {grain}", view.context.query("interventions", grain))
    downloads.show(
        view, sheet, f"interventions_by_{grain}", "Hollow points are incomplete periods."
    )


def _breakdown(view: View) -> None:
    # The one in the URL stays, or what is ticked there would be taken for a state.
    offered = {*interventions.splits(view.context), url_state.get("by")}
    titles = {name: catalogue.label(name) for name in MARKS if name in offered}
    by = choices.pills("by", "Split by", titles, resets=["pick"])
    is_admin = view.user.may(Role.ADMIN)
    ranked_by = (
        "interventions" if view.context.total("interventions")["interventions"] else "events"
    )
    query = view.context.query("interventions", by).largest_first(ranked_by, "events")
    columns = (by, *dict.fromkeys([ranked_by, "events"]), "manual_pct")
    hint = "Tick one for its entries, or to mark it." if is_admin else "Tick one for its entries."
    sheet = Sheet(f"Interventions by {titles[by]}", query, columns)
    tables.show(view, sheet, f"interventions_by_{by}", tables.picks(hint, by))
    if not (value := url_state.get("pick")):
        return
    setting, button = MARKS[by]
    marked = getattr(settings.load(view.user.workspace), setting)
    can_be_marked = is_admin and value not in (UNKNOWN, *marked)
    if can_be_marked and st.button(f"{button}: {safe(value[:60])}", type="primary"):
        actions.save_settings(view.user, {setting: [*marked, value]})
    _audit_log(replace(view, context=view.context.by_own(**{by: [value]})))


def _automation(view: View) -> None:
    ranking = interventions.worth_automating(view.context)
    charts.show(charts.ranking(ranking), "automation")
    note = "Routine steps and notes count too."
    st.caption(" ".join([note, *ranking.notes]))
    sheet = Sheet("Worth automating", view.context.query("automation"), AUTOMATION_COLUMNS)
    tables.show(view, sheet, "automation")


def _comparison(view: View) -> None:
    cards.row(interventions.touched_against_touchless(view.context))
    note = "A comparison, not a cause: people often step in because an order is already in trouble."
    sheet = Sheet("Touched against touchless orders", view.context.query("touched"))
    downloads.show(view, sheet, "touched", note, *terms.remarks(view.context))


def _detours(view: View) -> None:
    sheet = Sheet("Detours", view.context.query("detours"), DETOUR_COLUMNS)
    tables.show(view, sheet, "detours", tables.picks("Tick a state to list its orders.", "state"))
    st.caption(safe(" ".join(terms.remarks(view.context))))
    if state := url_state.get("pick"):
        query = view.context.by_own(state=[state]).query("detour_orders")
        sheet = Sheet(f"Orders through {state}", query, ORDER_COLUMNS)
        tables.show(view, sheet, "detour_orders", tables.OPENS_ORDER)


def _audit_log(view: View) -> None:
    context, titles = view.context, {"manual": "Interventions", "all": "All events"}
    usual = "manual" if context.total("interventions").get("interventions") else "all"
    listed = choices.pills("list", "Which events", titles, usual)
    if listed == "manual":
        context = context.narrowed(is_intervention=["true"])
    sheet = Sheet(f"Audit log: {titles[listed]}", context.query("audit_log"), LOG_COLUMNS)
    tables.show(view, sheet, "audit_log", tables.OPENS_ORDER)
