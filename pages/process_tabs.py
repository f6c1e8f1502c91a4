"""The tabs of the Cycle time page that follow the orders' steps."""

from dataclasses import replace

import streamlit as st

from analysis import comparison, flow, manual_work, paths, segments, terms, time_breakdown
from analysis.links import Link
from analysis.query_context import Row
from analysis.sheets import Sheet
from ui.core import markdown, url_state
from ui.core.markdown import safe
from ui.core.url_state import Changes
from ui.core.view import View
from ui.widgets import charts, choices, downloads, tables
from ui.widgets import flow as flow_map

STEP_COLUMNS = (
    *("state", "times", "previous_times", "median_wait_hrs", "previous_median_wait_hrs"),
    *("median_work_hrs", "previous_median_work_hrs", "total_wait_hrs", "total_work_hrs"),
    *("share_of_time_pct", "manual_pct"),
)
STATE_COLUMNS = ("state", "stays", "orders", "median_hrs", "p90_hrs", "share_of_time_pct")
PATH_COLUMNS = ("share_pct", "orders", "median_hrs", "on_time_pct", "steps", "path")
REWORK_COLUMNS = ("state", "orders", "repeats", "median_extra_hrs", "extra_hrs")
ORDER_COLUMNS = ("order_id", "client_name", "ordered_on", "end_to_end_hrs", "outcome", "path")
WAIT_COLUMNS = ("order_id", "event_ts", "previous_state", "wait_hrs", "work_hrs")
STAY_COLUMNS = ("order_id", "client_name", "ended_on", "next_state", "stay_hrs")
REPEAT_COLUMNS = ("order_id", "client_name", "ordered_on", "repeats", "extra_hrs")
DETAILS = {"main": "Main way", "some": "Some", "more": "More", "most": "Most"}
COMMONEST_PATHS = 5


def _orders_of(kind: str, value: str) -> dict[str, str | list[str]]:
    """What opens the Orders tab on a path, a step, or its waits, stays or repeats."""
    return {"tab": "orders", "bar": [kind, value]}


def _opens(kind: str, column: str, hint: str) -> tables.Tick:
    def changes(row: Row) -> Changes:
        return _orders_of(kind, row[column])

    return tables.Tick(hint, changes)


def steps(view: View) -> None:
    waits, work = time_breakdown.waiting_against_work(view.context)
    if any(work):
        charts.show(charts.stacked(waits, "Waiting for it", work, "Work in it"), "steps")
    elif waits.bars:
        charts.show(charts.ranking(waits), "steps")
        st.caption(
            "The wait for each step, with the work in it. Start times would tell them apart."
        )
    tick = _opens("wait", "state", "Tick a step for its longest waits.")
    columns = manual_work.comparable(view.context, STEP_COLUMNS)
    tables.show(view, Sheet("Steps", view.context.query("steps"), columns), "steps", tick)


def states(view: View) -> None:
    charts.show(charts.ranking(time_breakdown.stays(view.context)), "states")
    sheet = Sheet("Time by state", view.context.query("states"), STATE_COLUMNS)
    tables.show(view, sheet, "states", _opens("stay", "state", "Tick a state for its stays."))


def commonest_paths(view: View) -> None:
    context = view.context
    st.write(markdown.of(paths.sentence(context)))
    sheet = Sheet("Paths", context.query("paths"), PATH_COLUMNS)
    if choices.pills("list", "Which paths", {"commonest": "Commonest", "all": "All"}) == "all":
        tables.show(view, sheet, "paths", _opens("path", "path_id", "Tick a path for its orders."))
        return
    with st.container(gap="xsmall"):
        for path in context.rows("paths", limit=COMMONEST_PATHS):
            with st.container(
                border=True, horizontal=True, wrap=False, vertical_alignment="center"
            ):
                facts = markdown.of(paths.facts_of(path))
                st.markdown(f"{facts}  \n{_chain(path)}", width="stretch")
                opened = _orders_of("path", path["path_id"])
                url_state.button("Its orders", opened, key=path["path_id"], type="tertiary")
    note = "By order date. An order that is under way counts with its steps so far."
    downloads.show(view, sheet, "paths", note, *terms.remarks(context))


def _chain(path: Row) -> str:
    return f":small[{' → '.join(map(safe, paths.steps_of(path)))}]"


def process_map(view: View) -> None:
    with st.container(horizontal=True):
        detail = choices.pills("map-detail", "Detail", DETAILS, "some")
        labels = choices.pills("map-labels", "Arrows show", {"counts": "Counts", "times": "Times"})
        size = choices.pills("map-size", "Size", {"fit": "Fit", "full": "Full size"})
    found = flow.of(view.context, detail)
    if not found.arrows:
        st.caption("The steps differ too much from order to order for a map.")
        return

    def link_of(step: str) -> str:
        return str(Link("cycle-time", view.context.selection, _orders_of("step", step)))

    flow_map.show(found, labels == "times", size == "full", link_of)
    what = (
        "The median time between two steps." if labels == "times" else "How often, by order date."
    )
    sheet = Sheet("The flow between steps", view.context.query("flow"))
    downloads.show(view, sheet, "flow", what, "Click a step for its orders.", *found.notes)


def rework(view: View) -> None:
    st.write(markdown.of(paths.rework_sentence(view.context)))
    hint = "Steps that are repeated together share their extra time. Tick one for its orders."
    sheet = Sheet("Rework", view.context.query("rework"), REWORK_COLUMNS)
    tables.show(view, sheet, "rework", _opens("repeat", "state", hint))


def compare(view: View) -> None:
    context = view.context
    dimension = choices.usual_dimension(view)
    values = comparison.values(context, dimension)
    if len(values) < 2:
        st.caption("The selected orders do not differ in that.")
        return

    def choice(key: str, label: str, usual: str) -> str:
        return choices.from_list(
            key, label, values, lambda value: segments.name_of(context, dimension, value), usual
        )

    left, right = st.columns(2, gap="medium")
    with left:
        first = choice("side-a", "This", values[0])
    with right:
        second = choice("side-b", "Against", values[1])
    sides = comparison.sides(context, dimension, (first, second))
    drawn = charts.on_one_scale([side.means for side in sides])
    for place, side, chart, key in zip((left, right), sides, drawn, "ab", strict=True):
        with place:
            charts.show(chart, f"side_{key}")
            st.markdown(safe(" ".join(side.facts)))
            if path := side.commonest_path:
                st.markdown(
                    f"Commonest path: {markdown.of(paths.facts_of(path))}  \n{_chain(path)}"
                )
    both = context.narrowed(**{dimension: [first, second]})
    query = both.query(
        time_breakdown.telling(context).report, *segments.with_name(context, dimension)
    )
    downloads.show(view, Sheet("Side by side", query), "comparison", *terms.remarks(both))


def orders(view: View) -> None:
    kind, value = [*url_state.read().get("bar", []), "", ""][:2]
    sheet = _list_of(view, kind, value)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{safe(sheet.title)}**", width="content")
        if kind:
            url_state.button("Clear", {"bar": None}, icon=":material/close:", type="tertiary")
    tables.show(view, sheet, sheet.query.report, tables.OPENS_ORDER)


def _list_of(view: View, kind: str, value: str) -> Sheet:
    context = view.context
    everything = Sheet("Orders, the longest first", context.query("path_orders"), ORDER_COLUMNS)
    match kind:
        case "path":
            query = context.narrowed(path_id=[value]).query("path_orders")
            title = f"Orders that took {segments.name_of(context, 'path_id', value)}"
            return Sheet(title, query, ORDER_COLUMNS[:-1])
        case "step":
            query = context.by_own(passes_through=[value]).query("path_orders")
            return replace(everything, title=f"Orders that pass through {value}", query=query)
        case "wait":
            query = context.by_own(state=[value]).query("step_times")
            return Sheet(f"Waits for {value}, the longest first", query, WAIT_COLUMNS)
        case "stay":
            query = context.by_own(state=[value]).query("stay_times")
            return Sheet(f"Stays in {value}, the longest first", query, STAY_COLUMNS)
        case "repeat":
            query = context.by_own(state=[value]).query("rework_orders")
            return Sheet(f"Orders that repeat {value}", query, REPEAT_COLUMNS)
    return everything
