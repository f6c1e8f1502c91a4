"""The tab of the Service level page that totals the user's own amounts."""

import streamlit as st

from analysis import own_amounts, segments
from analysis.own_amounts import MONTHS
from analysis.query_context import Row
from analysis.sheets import Sheet
from ui.core import markdown
from ui.core.url_state import Changes
from ui.core.view import View
from ui.widgets import choices, tables

FIGURES = ("total", "per_order", "currency", "orders")


def show(view: View) -> None:
    context, labels = view.context, own_amounts.labels(view.context)
    splits = {name: segments.label(context, name) for name in segments.available(context)}
    splits[MONTHS] = "Month"
    if len(segments.values(context, "outcome")) > 1:
        splits["outcome"] = segments.label(context, "outcome")
    with st.container(horizontal=True):
        name = next(iter(labels))
        if len(labels) > 1:
            name = choices.from_list("sum", "Amount", list(labels), labels.__getitem__)
        split = choices.from_list("by", "By", list(splits), splits.__getitem__)
    st.write(markdown.of(own_amounts.sentence(context, name)))

    def to_orders(row: Row) -> Changes:
        if split == MONTHS:
            point = str(row.get("period", ""))
            return {"tab": "orders", "grain": MONTHS, "point": point, "list": "all"}
        return {"tab": "orders", "bar": [split, row[split]], "list": "all"}

    named = ("period",) if split == MONTHS else segments.naming(context, split)
    query = own_amounts.breakdown(context, name, split)
    sheet = Sheet(f"{labels[name]} by {splits[split]}", query, (*named, *FIGURES))
    tables.show(
        view, sheet, "amounts", tables.Tick("By due date. Tick a row for its orders.", to_orders)
    )
