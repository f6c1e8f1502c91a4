"""The tab of the Stock page with the purchase orders, and all that is on its way."""

from functools import partial
from pathlib import Path

import streamlit as st

from analysis import purchasing
from analysis.query_context import QueryContext, Row
from analysis.sheets import Sheet
from etl import purchase_orders
from sending import purchase_order
from sending.review import sender
from ui.core import actions, markdown, url_state
from ui.core.markdown import safe
from ui.core.view import View
from ui.widgets import choices, downloads, grids, tables
from warehouse.gateway import Gateway
from workspace.accounts import Role

ORDER_COLUMNS = (
    *("po_id", "supplier_id", "status", "order_date", "expected_date", "days_late", "lines"),
    *("units_ordered", "units_to_come", "cost", "currency"),
)
LINE_COLUMNS = (
    *("variant_id", "product_name", "units_ordered", "units_received", "units_to_come"),
    *("received_by_counts", "received_on", "expected_date", "unit_cost", "cost", "for_shops"),
)
INCOMING_COLUMNS = (
    *("expected_date", "supplier_id", "variant_id", "product_name", "shop_id", "quantity"),
    *("delivery_kind", "po_id"),
)
LISTS = {"orders": "Purchase orders", "deliveries": "All that is on its way"}


def show(view: View) -> None:
    context = view.context
    has_orders = context.has_any("purchase_orders")
    if not has_orders or choices.pills("list", "List", LISTS, resets=["pick"]) == "deliveries":
        sheet = Sheet("On order", context.query("incoming"), INCOMING_COLUMNS)
        tables.show(view, sheet, "incoming")
        return
    st.markdown(markdown.of(purchasing.standing(context)))
    orders = purchasing.orders(context)
    tick = tables.picks("Tick an order to print, receive or cancel it.", "po_id")
    tables.show(view, Sheet("Purchase orders", orders, ORDER_COLUMNS), "purchase_orders", tick)
    picked = context.unfiltered().by_own(po_id=[url_state.get("pick")])
    if order := picked.total("purchase_orders"):
        _order(view, order)


def _order(view: View, order: Row) -> None:
    po_id = order["po_id"]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{safe(purchasing.described(order))}**", width="stretch")
        for label, suffix in {"PDF": ".pdf", "Excel": ".xlsx"}.items():
            downloads.one_file(view.user, label, po_id + suffix, partial(_write, po_id))
    query = purchasing.lines(view.context, po_id)
    result, known = view.context.fetch(query), query.columns(view.context.gateway)
    frame, columns = grids.as_frame(result), [known[name] for name in LINE_COLUMNS]
    if not view.user.may(Role.MANAGER):
        grids.of_report(frame, columns)
        return
    _receive(view, order, (frame, columns), [row["variant_id"] for row in result.rows])
    if order["status"] == "placed":
        with st.popover("Cancel the rest", type="tertiary"):
            st.write("What is still needed will be proposed again. Tell the supplier yourself.")
            if st.button("Cancel what has not come", key=f"cancel_{po_id}"):
                view.user.require(Role.MANAGER)
                purchase_orders.cancel(view.context.gateway, po_id, [], view.user.name)
                actions.refresh(view.user)


def _receive(view: View, order: Row, lines: grids.Table, products: list[str]) -> None:
    gateway, po_id = view.context.gateway, order["po_id"]
    key = f"{po_id}_{hash(gateway.build.built_at)}"
    with st.form(f"receive_{key}", border=False):
        typed = grids.editable(*lines, ["units_received"], f"lines_{key}")["units_received"]
        st.caption("If only a part has come, type all that has come so far under Units received.")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            usual = purchase_orders.usual_day(gateway, po_id)
            day = st.date_input("Came on", usual, format="YYYY-MM-DD", width=150)
            saves, receives = st.form_submit_button("Save what I typed"), False
            if order["status"] == "placed":
                receives = st.form_submit_button("All has come", type="primary")
            elif order["received_by_counts"]:
                receives = st.form_submit_button("Give the receipt this day")
    if not (saves or receives):
        return
    view.user.require(Role.MANAGER)
    totals = {products[place]: units or 0 for place, units in typed.items()}
    if bool(totals) != saves:
        st.error("Save what you have typed first." if totals else "No units received were changed.")
        return
    purchase_orders.receive(gateway, po_id, totals, day, view.user.name)
    actions.refresh(view.user)


def _write(po_id: str, gateway: Gateway, path: Path) -> None:
    order = purchasing.document(QueryContext(gateway), po_id)
    purchase_order.write(order, sender.of(gateway.workspace), path)
