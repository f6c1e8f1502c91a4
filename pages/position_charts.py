"""The charts below a list of the Stock page, for the position that is picked in it."""

from collections.abc import Sequence

import streamlit as st

from analysis import position
from analysis.query_context import Row
from ui.core import markdown, url_state
from ui.core.markdown import safe
from ui.core.view import View
from ui.widgets import charts
from warehouse.catalogue.datasets import POSITION


def show(view: View, first_row: Row, buy_lines: Sequence[Row] = ()) -> None:
    """Draws the position in the URL, or else that of the list's first row.

    If it has one of the `buy_lines`, that line's reason is given, which knows packs and minimums.
    """
    picked = dict(zip(POSITION, url_state.read().get("pick", []), strict=False))
    ticked = view.context.unfiltered().narrowed(**{key: [value] for key, value in picked.items()})
    chosen = (picked and ticked.total("positions")) or first_row
    if not chosen:
        return
    its_lines = [row for row in buy_lines if all(row[name] == chosen[name] for name in POSITION)]
    shown = position.of(view.context, chosen, its_lines[0]["reason"] if its_lines else None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(safe(shown.title), anchor=False, width="stretch")
        _other_shops(view, chosen)
    st.write(markdown.of(shown.sentence))
    left, right = st.columns(2, gap="medium")
    with left:
        charts.show(charts.over_time(shown.stock, 290), "position_stock")
    with right:
        if shown.sales:
            charts.show(charts.over_time(shown.sales, 290), "position_sales")
        else:
            st.caption("No sales are on record for the last 26 weeks.")


def _other_shops(view: View, chosen: Row) -> None:
    shops, product = (
        position.shops_of(view.context, chosen),
        [chosen[name] for name in POSITION[:2]],
    )
    if len(shops) > 1:
        widget = url_state.showing(
            f"shop_of_{hash(tuple(product))}",
            chosen["shop_id"],
            lambda new: {"pick": [*product, new]},
        )
        st.selectbox(
            "Shop",
            shops,
            format_func=shops.__getitem__,
            label_visibility="collapsed",
            width=230,
            **widget,
        )
