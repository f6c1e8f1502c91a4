"""The tab of Discount channels that has all partners in one table."""

import streamlit as st

from analysis import links, partners
from analysis.sheets import Sheet
from ui.core import url_state
from ui.core.markdown import safe
from ui.core.view import View
from ui.widgets import tables
from warehouse.metrics.dimensions import UNKNOWN

FIGURES = (
    *("orders", "net_revenue", "refund_pct", "new_customers", "repeat_pct", "partner_cost"),
    *("cost_per_new_customer", "return_on_cost"),
)
ORDER_COLUMNS = (
    *("order_id", "ordered_on", "code", "order_value", "refunds", "net_revenue"),
    *("partner_commission", "is_new_customer", "has_repeated"),
)


def show(view: View, currency: str) -> None:
    """Draws the partners of one currency, and the orders of the one that is ticked.

    The view has all currencies, as a fee may be in one that no order has.
    """
    others = sorted(each or UNKNOWN for each in partners.currencies_of_fees_alone(view.context))
    context = view.context.narrowed(currency=[currency, *others])
    rows = context.rows("partners")
    st.write(" ".join([partners.CAUTION, *partners.why_costs_are_empty(rows)]))
    columns = ("vendor", *(["currency"] if others else []), *FIGURES)
    tick = tables.picks("Tick a row to see its orders.", "vendor")
    tables.show(view, Sheet("Partners", context.query("partners"), columns), "partners", tick)
    if partners.are_customers_too_new(rows) and context.selection.span:
        url_state.button(
            "These customers are too new for a repeat rate. Show all dates",
            {"period": links.ALL_DATES, "from": None, "to": None},
            icon=":material/date_range:",
            type="tertiary",
        )
    vendor = url_state.get("pick")
    if any(row["vendor"] == vendor for row in rows):
        st.markdown(f"**{safe(vendor)}**")
        orders = context.by_own(vendor=[vendor]).query("partner_orders")
        sheet = Sheet(f"Orders / {vendor}", orders, ORDER_COLUMNS)
        tables.show(view, sheet, "partner_orders", tables.OPENS_ORDER)
