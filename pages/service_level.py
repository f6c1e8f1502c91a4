"""Are we on time and in full, where are we not, and which orders are they?"""

from functools import partial
from typing import Any

import streamlit as st

from analysis import (
    fines,
    order_lists,
    reasons,
    scorecard,
    segments,
    service,
    suppliers,
    vocabulary,
)
from analysis.sheets import Sheet
from pages import breakdown_tab, fines_tab, review_tab
from ui.core import markdown
from ui.core.url_state import Changes
from ui.core.view import Tab, View
from ui.editors import annotation_editor
from ui.widgets import cards, charts, choices, clicked, downloads
from warehouse import reports
from workspace.accounts import Role
from workspace.directions import Direction

NEEDS = {
    Direction.OUTBOUND: (
        "Add **orders** with an order number, a promised date and a ship or delivered date. The "
        "quantities ordered and sent add in full and OTIF. For orders without a promised date, an "
        "admin can set an SLA."
    ),
    Direction.INBOUND: (
        "Add **inbound orders** with a number, a supplier, a promised date and the day received. "
        "The quantities ordered and received add in full and OTIF."
    ),
}
ORDER_COLUMNS = (
    *("site_name", "carrier", "due_date", "outcome", "days_late"),
    *("is_in_full", "miss_reason", "ship_date", "delivered_date"),
)


def render(view: View) -> None:
    context, total = view.context, view.context.total("otif")
    if not total:
        cards.nothing_selected(view, "otif", NEEDS[context.direction])
        return
    top = st.container()
    # These two bring their own answer and cards.
    with_headline = [
        Tab("fines", "Fines", partial(fines_tab.show, top), fines.are_known(context)),
        Tab(
            "review",
            vocabulary.of(context).review,
            partial(review_tab.show, top),
            suppliers.are_known(context) or not context.gateway.is_inbound,
        ),
    ]
    overall = [
        Tab("trend", "Trend", _trend, service.is_judged(context)),
        Tab("scorecard", "Breakdown", breakdown_tab.show, breakdown_tab.has_data(context)),
    ]
    tabs = [
        # Of inbound orders, the first question is which supplier is late.
        *(reversed(overall) if suppliers.are_known(context) else overall),
        Tab("reasons", "Reasons", _reasons, total["missed_orders"] > 0),
        Tab("orders", "Orders", _orders),
        *with_headline,
    ]
    if choices.open_tab(tabs) not in with_headline:
        with top:
            cards.headline(service.headline(context))
    choices.tabs(view, tabs)


def _trend(view: View) -> None:
    grain = choices.grain(view.context.selection)
    trend = service.trend(view.context, grain)
    if trend is None:
        st.caption("The orders have no dates.")
        return

    def to_orders(point: dict[str, Any]) -> Changes:
        listed = order_lists.of_misses(view.context.total("otif"))
        return {"tab": "orders", "grain": grain, "point": point["x"][:10], "list": listed}

    charts.clickable(charts.over_time(trend), "service_trend", to_orders)
    columns = ("period", "orders", *breakdown_tab.RATES)
    sheet = Sheet(f"Service by {grain}", view.context.query("otif", grain), columns)
    note = "By due date. Click a point for its orders. Hollow ones may still change."
    downloads.show(view, sheet, f"otif_by_{grain}", note)


def _to_orders(dimension: str, listed: str, value: str) -> Changes:
    return {"tab": "orders", "bar": [dimension, value], "list": listed}


def _reasons(view: View) -> None:
    context = view.context
    st.write(markdown.of(reasons.sentence(context)))
    bars, bands = reasons.by_party(context), scorecard.how_late(context)
    places = st.columns([3, 2] if bands.bars else 1, gap="medium")
    with places[0]:
        st.markdown("**Why they missed**")
        charts.clickable_bars(bars, "reasons", partial(_to_orders, "miss_reason", "missed"))
    if bands.bars:
        with places[1]:
            st.markdown("**How late they were**")
            to_orders = partial(_to_orders, "days_late_band", "not_on_time")
            charts.clickable_bars(bands, "how_late", to_orders)
    if bridge := reasons.bridge(context):
        st.markdown("**From the gross rate to the net rate**")
        charts.show(charts.bridge(bridge), "bridge")
    may_edit = view.user.may(Role.MANAGER)
    line = f"Click a bar to list its orders{', or to give them a reason' if may_edit else ''}."
    sheet = Sheet("Reasons for misses", context.query("reasons"))
    downloads.show(view, sheet, "reasons", line, *bars.notes, *bands.notes)


def _orders(view: View) -> None:
    context, names = clicked.period(view.context)
    report, known = reports.get("otif"), context.gateway.dimensions
    of_a_line = clicked.segment(clicked.pairs("pick"), report.filters(known))
    segment = clicked.segment(clicked.pairs(), report.groupings(known))
    context = context.narrowed(**{name: [value] for name, value in of_a_line.items()})
    names += [segments.described(context, *each) for each in (of_a_line | segment).items()]
    with st.container(horizontal=True, vertical_alignment="center"):
        titles = {name: each.title for name, each in order_lists.LISTS.items()}
        usual = "not_on_time" if view.context.total("otif")["not_on_time"] else "all"
        listed = choices.pills("list", "Which orders", titles, usual)
        clicked.show(names)
        is_editing = annotation_editor.switch(view)
    query = order_lists.query(context, listed, segment)
    columns = ("order_id", *segments.naming(context, "client_id"), *ORDER_COLUMNS)
    sheet = Sheet(f"Orders: {titles[listed]}", query, columns)
    annotation_editor.orders(view, sheet, "orders", is_editing)
