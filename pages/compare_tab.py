"""The tab of Cycle time that shows who is slow, and puts two of them side by side."""

from functools import partial

import streamlit as st

from analysis import comparison, paths, segments, terms, time_breakdown
from analysis.sheets import Sheet
from pages import process_map_tab, slow_orders_tab
from ui.core import markdown
from ui.core.markdown import safe
from ui.core.url_state import Changes
from ui.core.view import View
from ui.widgets import charts, choices, downloads


def show(has_several_stages: bool, view: View) -> None:
    dimension = choices.usual_dimension(view)
    _who_is_slow(view, dimension)
    values = comparison.values(view.context, dimension)
    if has_several_stages and len(values) > 1:
        st.subheader("Side by side", anchor=False)
        _side_by_side(view, dimension, values)


def _to_orders(view: View, dimension: str, value: str, stage: str) -> Changes:
    return slow_orders_tab.of(time_breakdown.telling(view.context).kind, stage, dimension, value)


def _who_is_slow(view: View, dimension: str) -> None:
    context, heat_map = view.context, time_breakdown.by(view.context, dimension)
    charts.clickable_heat_map(heat_map, "heat_map", partial(_to_orders, view, dimension))
    title = f"Times by {segments.label(context, dimension)}"
    sheet = Sheet(title, time_breakdown.by_query(context, dimension))
    line, *details = heat_map.notes
    line += " Click a cell for its orders."
    downloads.show(view, sheet, f"stages_by_{dimension}", line, *details)


def _side_by_side(view: View, dimension: str, values: list[str]) -> None:
    context, name_of = view.context, partial(segments.name_of, view.context, dimension)
    places = st.columns(2, gap="medium")
    with places[0]:
        first = choices.from_list("side-a", "This", values, name_of, values[0])
    with places[1]:
        second = choices.from_list("side-b", "Against", values, name_of, values[1])
    sides = comparison.sides(context, dimension, (first, second))
    drawn = charts.on_one_scale([side.means for side in sides])
    for number, value in enumerate((first, second)):
        side, opens = sides[number], partial(_to_orders, view, dimension, value)
        with places[number]:
            charts.clickable_bars(side.means, f"side_{number}", opens, drawn[number])
            st.markdown(safe(" ".join(side.facts)))
            if path := side.commonest_path:
                facts = markdown.of(paths.facts_of(path))
                st.markdown(f"Commonest path: {facts}  \n{process_map_tab.chain(path)}")
    both = context.narrowed(**{dimension: [first, second]})
    sheet = Sheet("Side by side", time_breakdown.by_query(both, dimension))
    downloads.show(view, sheet, "comparison", "", *terms.remarks(both))
