"""One order: its promise, outcome, lines, codes and history."""

import streamlit as st

from ui import cards, tables, words
from ui.labels import label
from ui.view import Row, View
from ui.words import safe

DETAILS = ("client_name", "site_name", "carrier", "service_level", "dest_region", "order_status")
TIMES = ("order_date", "picked_at", "packed_at", "ship_date", "delivered_date")
PROMISES = {
    "ship_date": ("promised_date", "ship_outcome"),
    "delivered_date": ("promised_delivery_date", "delivery_outcome"),
}
VERDICTS = {
    "on_time": "was **on time**",
    "late": "was **late**",
    "overdue": "is **overdue**",
    "pending": "is **pending**",
    "cancelled": "was **cancelled**",
    "unknown": "**cannot be judged**: it lacks a promise, or the date that goes with it",
}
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
    view = view.unfiltered().narrowed(order_id=[number])
    found = {row["company_id"]: row for row in view.rows("order_summary")}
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
        if not view.frame(report, limit=1).empty:
            st.subheader(title, anchor=False)
            tables.show(view, view.query(report), columns, report)


def _summary(order: Row) -> None:
    late = f" by {words.count(order['days_late'], 'day')}" if order.get("days_late") else ""
    in_full = {True: " It was in full.", False: " It was **not in full**.", None: ""}[
        order.get("is_in_full")
    ]
    moved = " Its promise was moved to a later day." * bool(order.get("is_promise_moved"))
    by_sla = " Its promise comes from an SLA." * (order["promise_basis"] == "sla")
    cards.answer(
        f"Order {safe(order['order_id'])} "
        f"{VERDICTS[order['outcome']]}{late}.{in_full}{moved}{by_sla}"
    )
    details = [
        f"{label(name)}: **{safe(order[name])}**"
        for name in DETAILS
        if order.get(name, "unknown") != "unknown"
    ]
    if "order_value" in order:
        details.append(
            f"Value: **{safe(words.money(order['order_value'], order.get('currency')))}**"
        )
    st.markdown(" · ".join(details))
    for place, name in zip(st.columns(len(TIMES)), TIMES, strict=True):
        with place.container(border=True, height="stretch", gap="xsmall"):
            st.caption(label(name))
            st.markdown(f"**{words.moment(order.get(name))}**")
            promise, outcome = PROMISES.get(name, ("", ""))
            if promise in order:
                colour = "red" if order[outcome] in ("late", "overdue") else "gray"
                st.caption(f"Promised {words.moment(order[promise])}")
                st.markdown(f":{colour}-badge[{words.value('outcome', order[outcome])}]")
