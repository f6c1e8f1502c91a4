"""Which fines are to be expected, and which of those that were charged can be disputed?"""

import streamlit as st

from analysis import fines, links, segments
from analysis.sheets import Sheet
from ui.core import url_state
from ui.core.view import View
from ui.widgets import cards, choices, tables
from workspace.accounts import Role

FIGURES = ("expected_fine", "charged", "to_dispute", "currency")
EVIDENCE = (
    *("fine_basis", "charge_reason", "outcome", "due_date", "ship_date", "delivered_date"),
    *("units_ordered", "units", "missed_value", "miss_reason", "charge_id", "charge_date"),
    *("days_late", "grace_days", "fine_pct", "fine_per_order"),
)


def show(top: choices.Place, view: View) -> None:
    """Draws the tab, and its own answer and cards at the top, in the place of the page's."""
    context = view.context
    headline = fines.headline(context)
    with top:
        cards.headline(headline)
    titles = fines.filled_lists(context)
    with st.container(horizontal=True, vertical_alignment="center"):
        usual = "dispute" if "dispute" in titles else "all"
        listed = choices.pills("list", "Which fines", titles, usual) if len(titles) > 1 else usual
        if fines.count(fines.outside_period(context), "charged_orders"):
            all_dates = dict.fromkeys([*links.PERIOD_KEYS, "list"]) | {"period": links.ALL_DATES}
            st.button("Show all dates", on_click=url_state.change, args=(all_dates,))
        _next_step(view)
    if not titles:
        return
    columns = ("order_id", *segments.naming(context, "client_id"), *FIGURES, *EVIDENCE)
    title, query = f"Fines: {titles[listed]}", fines.listed(context, listed)
    # The disputes go to the customer, who must not get the user's own columns and amounts.
    sheet = Sheet(title, query, columns, has_other_columns=listed != "dispute")
    tables.show(view, sheet, "fines", tables.OPENS_ORDER)


def _next_step(view: View) -> None:
    """Links to whichever of the two sides of a dispute is missing."""
    gateway = view.context.gateway
    if not gateway.has_fines and view.user.may(Role.ADMIN):
        page, opened = view.links["settings"], {"tab": "terms"}
        st.page_link(page, label="Set the fines", icon=":material/settings:", query_params=opened)
    elif not (gateway.has_charges or gateway.is_inbound) and view.user.may(Role.MANAGER):
        st.page_link(view.links["data"], label="Add what was charged", icon=":material/upload:")
