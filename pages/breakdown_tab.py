"""The tab of Service level that shows where the misses are, by any one dimension."""

from itertools import islice

import streamlit as st

from analysis import (
    drivers,
    order_lists,
    own_amounts,
    scorecard,
    segments,
    service,
    suppliers,
    vocabulary,
)
from analysis.findings import inbound, misses
from analysis.query_context import QueryContext, Row
from analysis.scorecard import MONTHS
from analysis.sheets import Sheet
from ui.core import markdown
from ui.core.url_state import Changes
from ui.core.view import View
from ui.widgets import charts, choices, downloads, finding_list, tables
from warehouse import catalogue

RATES = ("on_time_pct", "in_full_pct", "otif_pct")
SCORECARD_COLUMNS = ("rated_orders", *RATES, "unit_fill_pct", "target_pct", "gap_pts", "change_pts")
LINE_COLUMNS = (
    *("lines", "lines_missed", "line_on_time_pct", "units_short", "line_fill_pct"),
    *("unit_fill_pct", "line_otif_pct"),
)
SUPPLIER_COLUMNS = (
    *("supplier_id", "orders", *RATES, "overdue"),
    *("median_lead_days", "p90_lead_days", "quoted_lead_days"),
)
AMOUNT_COLUMNS = ("total", "per_order", "currency", "orders")
# No amount has a name with a dash.
SERVICE = "service-level"
FIRST_HOT_SPOTS, MOST_HOT_SPOTS = 2, 8


def has_data(context: QueryContext) -> bool:
    return bool(_dimensions(context) or own_amounts.labels(context))


def _dimensions(context: QueryContext) -> list[str]:
    """Lists what service can be split by. Suppliers have lead times even without promises."""
    of_orders = segments.available(context) if service.is_judged(context) else []
    by_supplier = ["supplier_id"] if suppliers.are_known(context) else []
    return list(dict.fromkeys([*by_supplier, *of_orders, *segments.of_lines(context)]))


def show(view: View) -> None:
    context, dimensions = view.context, _dimensions(view.context)
    # The hot spots come first on the page, and last here, as they take longest.
    hot_spots = st.container(gap="xsmall")
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    measures = ({SERVICE: "Service"} if dimensions else {}) | own_amounts.labels(context)
    measure = next(iter(measures))
    if len(measures) > 1:
        with controls:
            measure = choices.from_list("sum", "Show", list(measures), measures.__getitem__)
    if measure != SERVICE:
        _amount(view, controls, measure)
        return
    with controls:
        dimension = choices.dimension(view, dimensions, vocabulary.of(context).usual_split)
    if dimension in segments.of_lines(context):
        _lines(view, controls, dimension)
    else:
        _orders(view, controls, dimension)
    with hot_spots:
        _hot_spots(view)


def _hot_spots(view: View) -> None:
    context = view.context
    found = misses.hot_spots(context)
    if suppliers.are_known(context):
        found = iter([*inbound.slow_suppliers(context), *inbound.other_hot_spots(context)])
    shown = list(islice(found, MOST_HOT_SPOTS))
    finding_list.show(view, shown, FIRST_HOT_SPOTS, "more hot spot", is_on_their_page=True)


def _to_misses(view: View, *segment: str) -> Changes:
    listed = order_lists.of_misses(view.context.total("otif"))
    return {"tab": "orders", "bar": segment, "list": listed}


def _orders(view: View, controls: choices.Place, dimension: str) -> None:
    context, across = view.context, "nothing"
    titles = {across: "Nothing", MONTHS: "Months"}
    titles |= {name: segments.label(context, name) for name in segments.available(context)}
    titles.pop(dimension, None)
    if service.is_judged(context):
        with controls:
            across = choices.from_list("across", "And by", list(titles), titles.__getitem__)
    if across != "nothing":
        _matrix(view, dimension, across, titles[across])
    elif dimension == "supplier_id" and suppliers.are_known(context):
        _suppliers(view)
    else:
        _charts(view, dimension)
        _scorecard(view, dimension)


def _charts(view: View, dimension: str) -> None:
    """Draws the worst values and, beside them, what each did to the change in the rate."""
    context, ranking = view.context, service.ranking(view.context, dimension)
    has_before = bool(context.total_before("otif").get("judged_orders"))
    places = st.columns(2 if has_before else 1, gap="medium")
    with places[0]:
        st.markdown(
            f"**{catalogue.label(service.leading_rate(context.total('otif')))}, worst first**"
        )
        charts.clickable_bars(ranking, "worst", lambda key: _to_misses(view, dimension, key))
        st.caption(" ".join(ranking.notes))
    if has_before:
        with places[1]:
            found = drivers.explain(context, dimension)
            st.markdown("**Why it moved**")
            chart = charts.ranking_in_two_parts(found.by_rate, "Shift in the mix", found.by_mix)
            charts.clickable_bars(
                found.by_rate, "drivers", lambda key: _to_misses(view, dimension, key), chart
            )
            st.caption(markdown.of(found.sentence))


def _scorecard(view: View, dimension: str) -> None:
    context = view.context
    tick = tables.Tick(
        "Most misses first. Tick a row, or click a bar, for its orders.",
        lambda row: _to_misses(view, dimension, row[dimension]),
    )
    columns = (*segments.naming(context, dimension), *SCORECARD_COLUMNS)
    if context.total("otif")["excused"]:
        columns += ("net_pct",)
    title = f"Scorecard by {segments.label(context, dimension)}"
    tables.show(view, Sheet(title, scorecard.table(context, dimension), columns), "scorecard", tick)


def _matrix(view: View, dimension: str, across: str, across_title: str) -> None:
    context = view.context
    matrix = scorecard.matrix(context, dimension, across)

    def to_orders(value: str, column: str) -> Changes:
        if across == MONTHS:
            return {**_to_misses(view, dimension, value), "grain": MONTHS, "point": column}
        return _to_misses(view, dimension, value, across, column)

    charts.clickable_heat_map(matrix, "matrix", to_orders)
    title = f"Scorecard by {segments.label(context, dimension)} and {across_title}"
    sheet = Sheet(title, scorecard.across_query(context, dimension, across))
    downloads.show(view, sheet, "matrix", " ".join([*matrix.notes, "Click a cell for its orders."]))


def _suppliers(view: View) -> None:
    def to_orders(row: Row) -> Changes:
        listed = "missed" if row["missed_orders"] else "all"
        return {"tab": "orders", "bar": ["supplier_id", row["supplier_id"]], "list": listed}

    tick = tables.Tick("Worst first. Tick a row for its orders.", to_orders)
    sheet = Sheet("Suppliers", suppliers.worst_first(view.context), SUPPLIER_COLUMNS)
    tables.show(view, sheet, "suppliers", tick, details=[suppliers.ORDER])


def _lines(view: View, controls: choices.Place, dimension: str) -> None:
    context = view.context
    with controls:
        listed = choices.pills("list", "Which lines", {"missed": "Late or short", "all": "All"})
    st.write(service.fill_rates(context) or "")
    query = scorecard.products(context, dimension, with_misses_only=listed == "missed")

    def to_orders(row: Row) -> Changes:
        pairs = [part for name in query.by for part in (name, row[name])]
        return {"tab": "orders", "pick": pairs, "list": "all"}

    tick = tables.Tick("Tick a row for the orders that have such a line.", to_orders)
    columns = (*query.by, *LINE_COLUMNS)
    sheet = Sheet(f"Lines by {segments.label(context, dimension)}", query, columns)
    tables.show(view, sheet, "lines", tick)


def _amount(view: View, controls: choices.Place, name: str) -> None:
    """Totals one of the user's own amounts, such as freight."""
    context = view.context
    splits = {each: segments.label(context, each) for each in segments.available(context)}
    splits[MONTHS] = "Month"
    if len(segments.values(context, "outcome")) > 1:
        splits["outcome"] = segments.label(context, "outcome")
    with controls:
        split = choices.from_list("by", "By", list(splits), splits.__getitem__)
    st.write(markdown.of(own_amounts.sentence(context, name)))

    def to_orders(row: Row) -> Changes:
        if split == MONTHS:
            point = str(row.get("period", ""))
            return {"tab": "orders", "grain": MONTHS, "point": point, "list": "all"}
        return {"tab": "orders", "bar": [split, row[split]], "list": "all"}

    named = ("period",) if split == MONTHS else segments.naming(context, split)
    title = f"{own_amounts.labels(context)[name]} by {splits[split]}"
    sheet = Sheet(title, own_amounts.breakdown(context, name, split), (*named, *AMOUNT_COLUMNS))
    tick = tables.Tick("By due date. Tick a row for its orders.", to_orders)
    tables.show(view, sheet, "amounts", tick)
