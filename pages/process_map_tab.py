"""The tab of Cycle time with the map of the steps, the commonest paths, and the rework."""

import streamlit as st

from analysis import flow, paths, terms
from analysis.links import Link
from analysis.query_context import Row
from analysis.sheets import Sheet
from pages import slow_orders_tab
from ui.core import markdown, url_state
from ui.core.markdown import safe
from ui.core.view import View
from ui.widgets import choices, downloads, tables
from ui.widgets import flow as flow_map

PATH_COLUMNS = ("share_pct", "orders", "median_hrs", "on_time_pct", "steps", "path")
REWORK_COLUMNS = ("state", "orders", "repeats", "median_extra_hrs", "extra_hrs")
DETAILS = {"main": "Main way", "some": "Some", "more": "More", "most": "Most"}
COMMONEST_PATHS = 5


def show(view: View) -> None:
    _map(view)
    st.subheader("Paths", anchor=False)
    _paths(view)
    if view.context.total("end_to_end")["reworked_orders"]:
        st.subheader("Rework", anchor=False)
        _rework(view)


def _map(view: View) -> None:
    with st.container(horizontal=True):
        detail = choices.pills("map-detail", "Detail", DETAILS, "some")
        labels = choices.pills("map-labels", "Arrows show", {"counts": "Counts", "times": "Times"})
        size = choices.pills("map-size", "Size", {"fit": "Fit", "full": "Full size"})
    found = flow.of(view.context, detail)
    if not found.arrows:
        st.caption("The steps differ too much from order to order for a map.")
        return

    def link_of(step: str) -> str:
        return str(Link("cycle-time", view.context.selection, slow_orders_tab.of("step", step)))

    flow_map.show(found, labels == "times", size == "full", link_of)
    what = (
        "the median time between two steps" if labels == "times" else "how often orders took them"
    )
    line = f"The arrows show {what}. Click a step for its orders."
    sheet = Sheet("The flow between steps", view.context.query("flow"))
    downloads.show(view, sheet, "flow", line, "Orders count by their order date.", *found.notes)


def _paths(view: View) -> None:
    context, listed = view.context, "commonest"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(markdown.of(paths.sentence(context)), width="stretch")
        if context.total("end_to_end")["paths"] > COMMONEST_PATHS:
            listed = choices.pills("list", "Which paths", {"commonest": "Commonest", "all": "All"})
    sheet = Sheet("Paths", context.query("paths"), PATH_COLUMNS)
    details = ["An order that is under way counts with its steps so far.", *terms.remarks(context)]
    if listed == "all":
        tick = slow_orders_tab.tick("path", "path_id", "Tick a path for its orders.")
        tables.show(view, sheet, "paths", tick, details=details)
        return
    with st.container(gap="xsmall"):
        for path in context.rows("paths", limit=COMMONEST_PATHS):
            with st.container(
                border=True, horizontal=True, wrap=False, vertical_alignment="center"
            ):
                facts = markdown.of(paths.facts_of(path))
                st.markdown(f"{facts}  \n{chain(path)}", width="stretch")
                opened = slow_orders_tab.of("path", path["path_id"])
                url_state.button("Its orders", opened, key=path["path_id"], type="tertiary")
    downloads.show(view, sheet, "paths", "", *details)


def chain(path: Row) -> str:
    return f":small[{' → '.join(map(safe, paths.steps_of(path)))}]"


def _rework(view: View) -> None:
    st.write(markdown.of(paths.rework_sentence(view.context)))
    sheet = Sheet("Rework", view.context.query("rework"), REWORK_COLUMNS)
    tick = slow_orders_tab.tick("repeat", "state", "Tick a step for its orders.")
    shared = "Steps that are repeated together share their extra time."
    tables.show(view, sheet, "rework", tick, details=[shared])
