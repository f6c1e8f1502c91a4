"""How much is touched by hand, where, by whom, and how do those orders fare?"""

from itertools import islice

import streamlit as st

from analysis import interventions
from analysis.findings import changes
from ui import actions, cards, charts, downloads, headings, tables
from ui.markdown import safe
from ui.view import View
from warehouse import catalogue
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
MOST_ALERTS = 2


def render(view: View) -> None:
    total = view.figures.total("interventions")
    if not total:
        cards.nothing_selected(view, "interventions", NEEDS)
        return
    headline = interventions.headline(view.figures)
    if headline.cards:
        alerts = [
            finding.sentence for finding in islice(changes.detours(view.figures), MOST_ALERTS)
        ]
        cards.headline(headline, alerts, ":material/alt_route:")
        _trends(view)
        _comparison(view)
    else:
        cards.headline(headline)
        st.info(
            "Add a history with an origin or a message column. Or, if an admin marks the system "
            "users below, every other named user counts as a person."
        )
    behind = _breakdown(view, "interventions" if total["interventions"] else "events")
    st.subheader("Audit log", anchor=False)
    if st.toggle("Interventions only", value=bool(total["interventions"])):
        behind = behind.narrowed(is_intervention=["true"])
    tables.orders(view, behind.figures.query("audit_log"), LOG_COLUMNS, "audit_log")


def _trends(view: View) -> None:
    grain = headings.with_grain("Over time", "hands_grain", view.figures.selection)
    trends = interventions.trends(view.figures, grain)
    for place, rate in zip(st.columns(len(trends), gap="medium"), trends, strict=True):
        with place:
            charts.show(charts.over_time(trends[rate], 260), rate)
    query, note = (
        view.figures.query("interventions", grain),
        "Hollow points are incomplete periods.",
    )
    downloads.show(view.user, query.run, f"interventions_by_{grain}", note)


def _comparison(view: View) -> None:
    compared = interventions.touched_against_touchless(view.figures)
    if not compared:
        return
    st.subheader("Touched against touchless orders", anchor=False)
    cards.row(compared)
    note = "A comparison, not a cause: people often step in because an order is already in trouble."
    downloads.show(view.user, view.figures.query("touched").run, "touched", note)
    if not view.figures.rows("detours", limit=tables.SHOWN_ROWS):
        return
    st.subheader("Orders that took a detour", anchor=False)
    hint = "Tick a state to list its orders."
    if row := tables.show(view, view.figures.query("detours"), DETOUR_COLUMNS, "detours", hint):
        query = view.figures.narrowed(state=[row["state"]]).query("detour_orders")
        tables.orders(view, query, ORDER_COLUMNS, "detour_orders")


def _breakdown(view: View, ranked_by: str) -> View:
    """Returns the view behind the row that was chosen."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader("Where and by whom", anchor=False)
        chosen = st.segmented_control(
            "By", MARKS, default="state", format_func=catalogue.label, label_visibility="collapsed"
        )
    by, is_admin = chosen or "state", view.user.may(Role.ADMIN)
    hint = "Tick one for its entries, or to mark it." if is_admin else "Tick one for its entries."
    query = view.figures.query("interventions", by).largest_first(ranked_by, "events")
    columns = (by, *dict.fromkeys([ranked_by, "events"]), "manual_pct")
    row = tables.show(view, query, columns, f"interventions_by_{by}", hint)
    if not row:
        return view
    setting, button = MARKS[by]
    if is_admin and by in row and st.button(f"{button}: {safe(row[by][:60])}", type="primary"):
        with actions.showing_refusals():
            marked = getattr(settings.load(view.user.home), setting)
            actions.save_settings(view.user, {setting: [*marked, row[by]]})
    return view.narrowed(**{by: [row.get(by, "unknown")]})
