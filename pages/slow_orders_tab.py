"""The tab of Cycle time that lists orders: the slowest, those waiting, or those behind a click."""

from dataclasses import replace

import streamlit as st

from analysis import cycle_time, segments, slow_orders, vocabulary
from analysis.sheets import Sheet
from ui.core import url_state
from ui.core.markdown import safe
from ui.core.view import View
from ui.widgets import choices, clicked, tables

BACKLOG_COLUMNS = ("waiting_in", "orders", "overdue_orders", "median_age_hrs", "max_age_hrs")
WAITING_COLUMNS = (
    *("order_id", "client_name", "site_name", "carrier", "waiting_in", "waiting_since"),
    *("age_hrs", "is_overdue"),
)


def of(kind: str, value: str, *segment: str) -> dict[str, str | list[str]]:
    """What opens this tab on one of the lists of `slow_orders`, within any segment."""
    return {"tab": "orders", "bar": [kind, value, *segment]}


def tick(kind: str, column: str, hint: str) -> tables.Tick:
    return tables.Tick(hint, lambda row: of(kind, row[column]))


def show(view: View) -> None:
    context, names = clicked.period(view.context)
    (kind, value), *others = clicked.pairs() or [("", "")]
    segment = clicked.segment(others, segments.of_orders(context))
    sheet = slow_orders.sheet(context, cycle_time.goal(view.context), kind, value, segment)
    if sheet and (kind or names):
        names += [segments.described(context, *each) for each in segment.items()]
        sheet = replace(sheet, title=", ".join([sheet.title, *names]))
        clicked.show([sheet.title])
        tables.show(view, sheet, sheet.query.report, tables.OPENS_ORDER)
    else:
        _chosen_list(view, sheet)


def _chosen_list(view: View, slowest: Sheet | None) -> None:
    titles = {"slowest": "Slowest first"} if slowest else {}
    if view.context.rows("backlog"):
        promise = vocabulary.of(view.context).any_promise
        titles |= {"waiting": "Waiting now", "overdue": f"Waiting past {promise}"}
    if not titles:
        st.write("Click a bar in another tab for its orders.")
        return
    listed = choices.pills("list", "Which orders", titles, resets=["pick"])
    if slowest and listed == "slowest":
        tables.show(view, slowest, slowest.query.report, tables.OPENS_ORDER)
    else:
        _waiting(view, titles[listed], is_overdue=listed == "overdue")


def _waiting(view: View, title: str, is_overdue: bool) -> None:
    context = view.context
    backlog = Sheet("Waiting now", cycle_time.waiting(context, "backlog"), BACKLOG_COLUMNS)
    picks = tables.picks("Tick a row to list only its orders.", "stage")
    tables.show(view, backlog, "backlog", picks)
    where = {"stage": [url_state.get("pick")]} if url_state.get("pick") else {}
    if is_overdue:
        where["is_overdue"] = ["true"]
    st.markdown(f"**{safe(title)}, the longest first**")
    sheet = Sheet(title, cycle_time.waiting(context, "waiting", **where), WAITING_COLUMNS)
    tables.show(view, sheet, "waiting", tables.OPENS_ORDER)
