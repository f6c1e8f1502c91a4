"""One order: its promise, outcome, lines, codes and history."""

from dataclasses import replace

import streamlit as st

from analysis import order as one_order
from analysis.figures import Row
from ui import cards, tables
from ui.markdown import safe
from ui.view import View

LINE_COLUMNS = (
    *("line_id", "variant_id", "units_ordered", "units_picked", "line_value", "promised_date"),
    *("promised_delivery_date", "ship_date", "delivered_date", "is_cancelled"),
)


def render(view: View) -> None:
    # Not bound to the address: that would keep signing out from clearing it.
    st.session_state.order = st.query_params.get("order", "")
    number = st.text_input(
        "Order number",
        key="order",
        width=360,
        on_change=lambda: st.query_params.update(order=st.session_state.order),
    ).strip()
    if not number:
        st.info("Type an order number, or tick an order in a list on any page.")
        return
    view = replace(view, figures=view.figures.unfiltered().narrowed(order_id=[number]))
    found = {row["company_id"]: row for row in view.figures.rows("order_summary")}
    if not found:
        st.info(f"There is no order {safe(number)}. Type the number exactly as it is in the file.")
        return
    companies, asked = list(found), st.query_params.get("company", "")
    company = asked if asked in found else companies[0]
    if len(companies) > 1:
        company = st.selectbox(
            "Several companies have this number", companies, companies.index(company), width=360
        )
        st.query_params["company"] = company
    view = view.narrowed(company_id=[company])
    _summary(found[company])
    for title, report, columns in [
        ("Lines", "order_lines", LINE_COLUMNS),
        ("Discount codes", "order_codes", ("code", "code_channel", "vendor", "discount_amount")),
        ("History", "order_history", ("event_ts", "state", "user_id", "message", "origin")),
    ]:
        if view.figures.rows(report, limit=tables.SHOWN_ROWS):
            st.subheader(title, anchor=False)
            tables.show(view, view.figures.query(report), columns, report)


def _summary(order: Row) -> None:
    cards.answer(one_order.verdict(order))
    details = one_order.details(order).items()
    st.markdown(" · ".join(f"{label}: **{safe(value)}**" for label, value in details))
    stages = one_order.stages(order)
    for place, stage in zip(st.columns(len(stages)), stages, strict=True):
        with place.container(border=True, height="stretch", gap="xsmall"):
            st.caption(stage.name)
            st.markdown(f"**{stage.reached}**")
            if stage.promised:
                st.caption(f"Promised {stage.promised}")
                st.markdown(f":{'red' if stage.is_missed else 'gray'}-badge[{stage.outcome}]")
