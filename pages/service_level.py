"""Are we on time and in full, where are we not, and which orders are they?"""

from dataclasses import replace
from datetime import date

import streamlit as st

from analysis import drivers, segments, service, words
from analysis.chart_data import Bar
from ui import cards, charts, downloads, headings, markdown, tables
from ui.markdown import safe
from ui.view import View
from warehouse import catalogue

NEEDS = (
    "This page needs a file of **orders** with an order number, a promised date and a ship or "
    "delivered date. Quantities ordered and sent add in full and OTIF."
)
ORDER_COLUMNS = (
    *("order_id", "client_name", "site_name", "carrier", "due_date", "outcome", "days_late"),
    *("is_in_full", "ship_date", "delivered_date"),
)
AT_RISK_COLUMNS = ("order_id", "client_name", "due_date", "late_risk", "reason")
FILL_COLUMNS = (
    *("variant_id", "lines", "units_ordered", "units_short", "line_fill_pct", "unit_fill_pct"),
)
LISTS: dict[str, dict[str, list[str]]] = {
    "Not on time": {"outcome": ["late", "overdue"]},
    "Overdue": {"outcome": ["overdue"]},
    "Not in full": {"is_in_full": ["false"]},
    "Not OTIF": {"is_otif": ["false"]},
    "Promise moved": {"is_promise_moved": ["true"]},
    "All": {},
}


def render(view: View) -> None:
    figures, total = view.figures, view.figures.total("otif")
    if not total:
        cards.nothing_selected(view, "otif", NEEDS)
        return
    cards.headline(service.headline(figures))
    rate, clicked = service.leading_rate(total), []
    if rate in total and (period := _trend(view)):
        start, grain = period
        figures = figures.in_period(start, grain)
        clicked.append(f"{grain} of {words.day(start)}")
    if rate in total and (group := _ranking(view, rate)):
        dimension, bar = group
        figures = figures.narrowed(**{dimension: [bar.key]})
        clicked.append(bar.name)
    _orders(
        replace(view, figures=figures), clicked, "Not on time" if total["not_on_time"] else "All"
    )
    _drivers(view)
    _at_risk(view)
    _fill(view)


def _clears() -> int:
    """Part of the charts' keys, as only a new chart has nothing chosen."""
    return int(st.session_state.get("service_clears", 0))


def _trend(view: View) -> tuple[date, str] | None:
    """Returns the first day and the grain of the point that was clicked."""
    grain = headings.with_grain("Over time, by due date", "service_grain", view.figures.selection)
    trend = service.trend(view.figures, grain)
    if trend is None:
        st.caption("The orders have no dates.")
        return None
    point = charts.choose(charts.over_time(trend), f"service_trend_{_clears()}")
    note = "Hollow points are provisional: the period is incomplete or has orders still pending."
    downloads.show(view.user, view.figures.query("otif", grain).run, f"otif_by_{grain}", note)
    return (date.fromisoformat(point["x"][:10]), grain) if point else None


def _ranking(view: View, rate: str) -> tuple[str, Bar] | None:
    """Returns the dimension and the bar that was clicked."""
    options = segments.available(view.figures)
    if not options:
        return None
    title = f"{catalogue.label(rate)}, worst first"
    dimension = headings.with_dimension(title, "service_split", options, "site_id")
    ranking = service.ranking(view.figures, dimension)
    point = charts.choose(charts.ranking(ranking), f"service_ranking_{dimension}_{_clears()}")
    query = view.figures.query("otif", *segments.with_name(dimension))
    hint = "Click a bar to list its orders below."
    downloads.show(view.user, query.run, f"otif_by_{dimension}", hint, *ranking.notes)
    if not point or point["point_index"] >= len(ranking.bars):
        return None
    return dimension, ranking.bars[point["point_index"]]


def _orders(view: View, clicked: list[str], usual: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(f"Orders: {safe(', '.join(clicked))}" if clicked else "Orders", anchor=False)
        if clicked:
            cleared = {"service_clears": _clears() + 1}
            st.button("Clear", on_click=st.session_state.update, args=(cleared,))
    which = st.pills("Which orders", LISTS, default=usual, label_visibility="collapsed") or "All"
    query = view.figures.narrowed(**LISTS[which]).query("orders")
    tables.orders(view, query, ORDER_COLUMNS, "orders")


def _drivers(view: View) -> None:
    telling = drivers.telling_dimension(view.figures)
    if not telling:
        return
    options = segments.available(view.figures)
    dimension = headings.with_dimension("Why it moved", "drivers_split", options, telling)
    found = drivers.explain(view.figures, dimension)
    st.write(markdown.of(found.sentence))
    charts.show(
        charts.ranking_in_two_parts(found.by_rate, "Shift in the mix", found.by_mix), "drivers"
    )
    query = view.figures.query("otif_drivers", dimension)
    downloads.show(view.user, query.run, "otif_drivers", *found.by_rate.notes)


def _at_risk(view: View) -> None:
    if outlook := service.outlook(view.figures):
        st.subheader("About to miss", anchor="about-to-miss")
        st.write(markdown.of(outlook))
        tables.orders(view, view.figures.query("at_risk"), AT_RISK_COLUMNS, "at_risk")


def _fill(view: View) -> None:
    if rates := service.fill_rates(view.figures):
        st.subheader("Products that went out short", anchor=False)
        st.caption(rates)
        tables.show(view, view.figures.query("fill"), FILL_COLUMNS, "fill")
