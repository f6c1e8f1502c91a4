"""Are we on time and in full, where are we not, and which orders are they?"""

from datetime import date
from itertools import islice
from typing import Any

import streamlit as st

from analysis import (
    drivers,
    fines,
    links,
    order_lists,
    own_amounts,
    reasons,
    scorecard,
    segments,
    service,
    suppliers,
    vocabulary,
    words,
)
from analysis.chart_data import Ranking
from analysis.findings import inbound, misses
from analysis.query_context import Row
from analysis.sheets import Sheet
from pages import amounts_tab, fines_tab, review_tab
from ui.core import markdown, url_state
from ui.core.markdown import safe
from ui.core.url_state import Changes
from ui.core.view import Tab, View
from ui.editors import annotation_editor
from ui.layout import filters
from ui.widgets import cards, charts, choices, downloads, finding_list, tables
from warehouse import catalogue, reports
from warehouse.selection import GRAINS
from workspace.accounts import Role
from workspace.directions import Direction

NEEDS = {
    Direction.OUTBOUND: (
        "This page needs a file of **orders** with an order number, a promised date and a ship or "
        "delivered date. Quantities ordered and sent add in full and OTIF."
    ),
    Direction.INBOUND: (
        "This page needs a file of **inbound orders** with a number, a supplier, a promised date "
        "and the day received. Quantities ordered and received add in full and OTIF."
    ),
}
RATES = ("on_time_pct", "in_full_pct", "otif_pct")
SCORECARD_COLUMNS = ("rated_orders", *RATES, "unit_fill_pct", "target_pct", "gap_pts", "change_pts")
ORDER_COLUMNS = (
    *("site_name", "carrier", "due_date", "outcome", "days_late"),
    *("is_in_full", "miss_reason", "ship_date", "delivered_date"),
)
LINE_COLUMNS = (
    *("lines", "lines_missed", "line_on_time_pct", "units_short", "line_fill_pct"),
    *("unit_fill_pct", "line_otif_pct"),
)
SUPPLIER_COLUMNS = (
    *("supplier_id", "orders", *RATES, "overdue"),
    *("median_lead_days", "p90_lead_days", "quoted_lead_days"),
)
MOST_HOT_SPOTS = 8


def render(view: View) -> None:
    context, total = view.context, view.context.total("otif")
    if not total:
        cards.nothing_selected(view, "otif", NEEDS[context.direction])
        return
    cards.headline(service.headline(context))
    is_judged = service.leading_rate(total) in total
    can_split = is_judged and bool(segments.available(context))
    has_products = bool(segments.of_lines(context))
    has_misses = bool(total[order_lists.of_misses(total)])
    has_before = bool(context.total_before("otif").get("judged_orders"))
    has_suppliers = suppliers.are_known(context)
    tabs = [
        Tab("suppliers", "Suppliers", _suppliers, has_suppliers),
        Tab("trend", "Trend", _trend, is_judged),
        Tab("hot_spots", "Hot spots", _hot_spots, has_misses and (can_split or has_products)),
        Tab("ranking", "Worst first", _ranking, can_split and not has_suppliers),
        Tab("scorecard", "Scorecard", _scorecard, can_split),
        Tab("how_late", "How late", _how_late, total["not_on_time"] > 0),
        Tab("reasons", "Reasons", _reasons, total["missed_orders"] > 0),
        Tab("orders", "Orders", _orders),
        Tab("products", "Products", _products, has_products),
        Tab("amounts", "Amounts", amounts_tab.show, bool(own_amounts.labels(context))),
        Tab("drivers", "Why it moved", _drivers, can_split and has_before),
        Tab("fines", "Fines", fines_tab.show, fines.are_known(context)),
        Tab(
            "review",
            vocabulary.of(context).review,
            review_tab.show,
            has_suppliers or not context.gateway.is_inbound,
        ),
    ]
    choices.tabs(view, tabs)


def _suppliers(view: View) -> None:
    if found := list(inbound.slow_suppliers(view.context)):
        st.markdown("  \n".join(markdown.of(finding.sentence) for finding in found))

    def to_orders(row: Row) -> Changes:
        listed = "missed" if row["missed_orders"] else "all"
        return {"tab": "orders", "bar": ["supplier_id", row["supplier_id"]], "list": listed}

    tick = tables.Tick(f"{suppliers.ORDER} Tick a row for its orders.", to_orders)
    sheet = Sheet("Suppliers", suppliers.worst_first(view.context), SUPPLIER_COLUMNS)
    tables.show(view, sheet, "suppliers", tick)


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
    sheet = Sheet(
        f"Service by {grain}", view.context.query("otif", grain), ("period", "orders", *RATES)
    )
    note = "By due date. Click a point for its orders. Hollow ones may still change."
    downloads.show(view, sheet, f"otif_by_{grain}", note)


def _hot_spots(view: View) -> None:
    found = list(islice(misses.hot_spots(view.context), MOST_HOT_SPOTS))
    if not found:
        st.write("Nothing has more misses than chance would give. A longer period may show more.")
        return
    with st.container(gap="xsmall"):
        finding_list.show(view, found, is_on_their_page=True)
    note = "Hot spots can share orders, so their gains do not add up."
    downloads.show(view, Sheet("Hot spots", view.context.query("hotspots")), "hotspots", note)


def _bars(ranking: Ranking, dimension: str, listed: str) -> None:
    def to_orders(point: dict[str, Any]) -> Changes:
        value = ranking.bars[point["point_index"]].key
        return {"tab": "orders", "bar": [dimension, value], "list": listed}

    charts.clickable(charts.ranking(ranking), f"bars_{dimension}", to_orders)


def _ranking(view: View) -> None:
    context, total = view.context, view.context.total("otif")
    dimension = choices.usual_dimension(view)
    ranking = service.ranking(context, dimension)
    _bars(ranking, dimension, order_lists.of_misses(total))
    by = segments.with_name(context, dimension)
    title = f"Service by {segments.label(context, dimension)}"
    sheet = Sheet(title, context.query("otif", *by), (by[-1], "orders", *RATES))
    hint = f"{catalogue.label(service.leading_rate(total))}. Click a bar for its orders."
    downloads.show(view, sheet, f"otif_by_{dimension}", hint, *ranking.notes)


def _scorecard(view: View) -> None:
    context, options = view.context, segments.available(view.context)
    with st.container(horizontal=True):
        dimension = choices.dimension(view, options)
        titles = {"nothing": "Nothing", scorecard.MONTHS: "Months"}
        titles |= {name: segments.label(context, name) for name in options if name != dimension}
        across = choices.from_list("across", "Across", list(titles), titles.__getitem__)
    title = f"Scorecard by {segments.label(context, dimension)}"
    if across != "nothing":
        matrix = scorecard.matrix(context, dimension, across)
        charts.show(charts.heat_map(matrix), "matrix")
        sheet = Sheet(
            f"{title} and {titles[across]}", scorecard.across_query(context, dimension, across)
        )
        downloads.show(view, sheet, "matrix", *matrix.notes)
        return
    listed = order_lists.of_misses(context.total("otif"))
    tick = tables.Tick(
        "Most misses first. Tick a row for its orders.",
        lambda row: {"tab": "orders", "bar": [dimension, row[dimension]], "list": listed},
    )
    columns = (*segments.naming(context, dimension), *SCORECARD_COLUMNS)
    if context.total("otif")["excused"]:
        columns += ("net_pct",)
    tables.show(view, Sheet(title, scorecard.table(context, dimension), columns), "scorecard", tick)


def _how_late(view: View) -> None:
    bands = scorecard.how_late(view.context)
    _bars(bands, "days_late_band", "not_on_time")
    sheet = Sheet(
        "How late", view.context.query("otif", "days_late_band"), ("days_late_band", "orders")
    )
    downloads.show(view, sheet, "how_late", "Click a bar for its orders.", *bands.notes)


def _reasons(view: View) -> None:
    context = view.context
    st.write(markdown.of(reasons.sentence(context)))
    bars, bridge = reasons.by_party(context), reasons.bridge(context)
    places = st.columns([3, 2] if bridge else 1)
    with places[0]:
        _bars(bars, "miss_reason", "missed")
    if bridge:
        with places[1]:
            charts.show(charts.bridge(bridge), "bridge")
    sheet = Sheet("Reasons for misses", context.query("reasons"))
    verb = (
        "list its orders, or to give them a reason" if view.user.may(Role.MANAGER) else "list them"
    )
    downloads.show(view, sheet, "reasons", f"Click a reason to {verb}.", *bars.notes)


def _orders(view: View) -> None:
    context, clicked = view.context, []
    if start := links.day_in(url_state.get("point")):
        grain = url_state.one_of("grain", GRAINS)
        if part := context.in_period(start, grain):
            context = part
            clicked.append(_period_name(start, grain))
    report, known = reports.get("otif"), context.gateway.dimensions
    of_a_line, segment = (
        _segment("pick", report.filters(known)),
        _segment("bar", report.groupings(known)),
    )
    context = context.narrowed(**{name: [value] for name, value in of_a_line.items()})
    clicked += [segments.described(context, *each) for each in (of_a_line | segment).items()]
    with st.container(horizontal=True, vertical_alignment="center"):
        titles = {name: each.title for name, each in order_lists.LISTS.items()}
        usual = "not_on_time" if view.context.total("otif")["not_on_time"] else "all"
        listed = choices.pills("list", "Which orders", titles, usual)
        if clicked:
            st.markdown(f"**{safe(', '.join(clicked))}**", width="content")
            cleared = dict.fromkeys(["point", "bar", "pick"])
            url_state.button("Clear", cleared, icon=":material/close:", type="tertiary")
        is_editing = annotation_editor.switch(view)
    query = order_lists.query(context, listed, segment)
    columns = ("order_id", *segments.naming(context, "client_id"), *ORDER_COLUMNS)
    sheet = Sheet(f"Orders: {titles[listed]}", query, columns)
    annotation_editor.orders(view, sheet, "orders", is_editing)


def _period_name(start: date, grain: str) -> str:
    return {"week": f"Week of {words.day(start)}", "month": f"{start:%B %Y}"}.get(
        grain, words.day(start)
    )


def _segment(key: str, dimensions: list[str]) -> dict[str, str]:
    """Reads a segment from a URL parameter that holds dimensions, each before its value."""
    parts = url_state.read().get(key, [])
    pairs = zip(parts[::2], parts[1::2], strict=False)
    asked = dict(pairs)
    if unknown := asked.keys() - dimensions:
        st.warning(filters.not_narrowed_by(sorted(unknown)))
    return {name: value for name, value in asked.items() if name in dimensions}


def _products(view: View) -> None:
    context = view.context
    with st.container(horizontal=True, vertical_alignment="bottom"):
        dimension = choices.dimension(view, segments.of_lines(context))
        listed = choices.pills("list", "Which lines", {"missed": "Late or short", "all": "All"})
        st.caption(service.fill_rates(context) or "", width="stretch")
    query = scorecard.products(context, dimension, with_misses_only=listed == "missed")

    def to_orders(row: Row) -> Changes:
        pairs = [part for name in query.by for part in (name, row[name])]
        return {"tab": "orders", "pick": pairs, "list": "all"}

    tick = tables.Tick("Tick a row for the orders that have such a line.", to_orders)
    columns = (*query.by, *LINE_COLUMNS)
    sheet = Sheet(f"Lines by {segments.label(context, dimension)}", query, columns)
    tables.show(view, sheet, "lines", tick)


def _drivers(view: View) -> None:
    context = view.context
    usual = drivers.telling_dimension(context)
    dimension = choices.dimension(view, segments.available(context), usual)
    found = drivers.explain(context, dimension)
    st.write(markdown.of(found.sentence))
    chart = charts.ranking_in_two_parts(found.by_rate, "Shift in the mix", found.by_mix)
    charts.show(chart, "drivers")
    sheet = Sheet("Why it moved", context.query("otif_drivers", dimension))
    downloads.show(view, sheet, "otif_drivers", *found.by_rate.notes)
