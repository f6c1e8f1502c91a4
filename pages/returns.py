"""How much comes back, of which products, and why?"""

from functools import partial

import streamlit as st

from analysis import links, returns, words
from analysis.findings.returns import often_returned
from analysis.sheets import Sheet
from ui.core import url_state
from ui.core.markdown import safe
from ui.core.url_state import Changes
from ui.core.view import Tab, View
from ui.widgets import cards, charts, choices, downloads, tables
from warehouse import catalogue
from warehouse.selection import GRAINS

NEEDS = (
    "This page needs **returns** with an order number and, if you have them, a product, the units, "
    "a date and a reason. Negative lines in a file of orders are returns too."
)
FIGURES = ("returned_units", "return_rate_pct", "returned_orders")
LIST_COLUMNS = (
    *("return_date", "order_id", "return_id", "variant_id", "product_name", "quantity"),
    *("return_reason", "refunded_amount", "currency"),
)
# What returns are ranked by, with the columns that name a row.
RANKED = {"variant_id": ("variant_id", "product_name"), "return_reason": ("return_reason",)}


def render(view: View) -> None:
    context = view.context
    if not (context.has_any("return_list") and returns.has_returns(context)):
        cards.nothing_selected(view, "return_list", NEEDS)
        return
    cards.headline(returns.headline(context))
    cards.alerts(often_returned(context), ":material/undo:")
    has_products, has_reasons = (returns.knows(context, name) for name in RANKED)
    tabs = [
        Tab("trend", "Trend", _trend, bool(context.over_time("return_rates", "month"))),
        Tab("products", "Products", partial(_ranking, "variant_id"), has_products),
        Tab("reasons", "Reasons", partial(_ranking, "return_reason"), has_reasons),
        Tab("list", "Returns", _list),
    ]
    choices.tabs(view, tabs)


def _to_list(**chosen: str | list[str]) -> Changes:
    return {"tab": "list", "bar": None, "point": None, **chosen}


def _trend(view: View) -> None:
    grain = choices.grain(view.context.selection)
    chart = charts.over_time(returns.trend(view.context, grain))
    charts.clickable(chart, "returns_trend", lambda bar: _to_list(grain=grain, point=bar["x"][:10]))
    sheet = Sheet(f"Returns by {grain}", view.context.query("return_rates", grain))
    note = "By the day of the order. Click a bar for its returns. Pale bars are not complete yet."
    downloads.show(view, sheet, f"returns_by_{grain}", note)


def _ranking(dimension: str, view: View) -> None:
    ranking = returns.ranking(view.context, dimension)
    charts.clickable(
        charts.ranking(ranking),
        f"returns_{dimension}",
        lambda bar: _to_list(bar=[dimension, ranking.bars[bar["point_index"]].key]),
    )
    columns = (*RANKED[dimension], *FIGURES, *(["units_sent"] if dimension == "variant_id" else []))
    title = f"Returns by {catalogue.label(dimension)}"
    tick = tables.Tick(
        "Tick a row for its returns.", lambda row: _to_list(bar=[dimension, row[dimension]])
    )
    sheet = Sheet(title, returns.by(view.context, dimension), columns)
    tables.show(view, sheet, f"returns_by_{dimension}", tick)


def _list(view: View) -> None:
    """Lists the returns, or those of the bar that was clicked."""
    context, chosen = view.context, []
    match url_state.read().get("bar"):
        case [dimension, value] if dimension in RANKED:
            narrow = context.narrowed if dimension == "variant_id" else context.by_own
            context = narrow(**{dimension: [value]})
            chosen.append(f"{catalogue.label(dimension)}: {value}")
    day, grain = links.day_in(url_state.get("point")), url_state.get("grain")
    if day and grain in GRAINS and (within := context.in_period(day, grain)):
        context = within
        chosen += [f"Ordered {words.span(*span)}" for span in [within.selection.span] if span]
    if chosen:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{safe(' · '.join(chosen))}**", width="content")
            url_state.button("Show all", _to_list(), icon=":material/close:", type="tertiary")
    sheet = Sheet("Returns", context.query("return_list"), LIST_COLUMNS)
    tables.show(view, sheet, "return_list", tables.OPENS_ORDER)
