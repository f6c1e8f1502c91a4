"""The table of the buy list, in which quantities are typed and products are skipped."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import Any

import streamlit as st

from analysis import stock
from analysis.query_context import Result
from etl import drafts
from etl.drafts import Product
from ui.core import url_state
from ui.core.view import View
from ui.widgets import grids
from warehouse.catalogue.datasets import POSITION
from warehouse.metrics.columns import Column
from warehouse.purchase_rows import DRAFT_EDITS
from workspace.accounts import Role

# No column follows what is typed, or a list that is sorted by it would move under the cursor.
SHOWN = (
    *("variant_id", "product_name", "supplier_id", "order_qty", "proposed_qty", "stockout_date"),
    *("days_of_cover", "on_order_qty", "skipped_until", "reason", "current_stock", "pack_size"),
    *("min_order_qty", "unit_cost", "proposed_cost", "currency", "restock_value"),
)
# Here a row is a product over all its shops.
OF_ALL_SHOPS: dict[str, dict[str, Any]] = {
    "days_of_cover": {
        "label": "Cover, all shops",
        "meaning": "All shops' stock over their demand a day, in days",
    },
    "stockout_date": {"label": "First shop runs out"},
}
OF_ONE_SHOP: dict[str, dict[str, Any]] = {"days_of_cover": {"label": "Cover, days"}}
# In the session: the edits as this user last left them, and the ones that the table was drawn with.
OWN_VERSION, DRAWN_WITH = "draft_version", "draft_drawn_with"
# And the table's key, with the rows that it began with. It shows the user's typing above them.
FIRST_DRAWN = "draft_first_drawn"


def show(view: View, result: Result, known: Mapping[str, Column], shows_supplier: bool) -> None:
    gateway, rows = view.context.gateway, result.rows
    # A table keeps its place and sorting through the user's own typing, and no other change.
    if st.session_state.get(OWN_VERSION) != gateway.drafted.version:
        st.session_state[DRAWN_WITH] = st.session_state.get(DRAWN_WITH, 0) + 1
        st.session_state[OWN_VERSION] = gateway.drafted.version
    products = [
        Product(row["organization_id"], row["variant_id"], row["needed_qty"] > 0) for row in rows
    ]

    def on_edit(changes: grids.Changes) -> None:
        view.user.require(Role.MANAGER)
        typed = {products[place]: value for place, value in changes["order_qty"].items()}
        until = {
            products[place]: date.fromisoformat(value[:10]) if value else None
            for place, value in changes["skipped_until"].items()
        }
        workspace, is_sample = gateway.workspace, gateway.build.is_sample
        with workspace.state.transaction():
            is_alone = DRAFT_EDITS.version(workspace, is_sample) == st.session_state[OWN_VERSION]
            drafts.set_quantities(gateway, typed, view.user.name)
            drafts.skip(gateway, until, view.user.name)
            if is_alone and not until and None not in typed.values():
                st.session_state[OWN_VERSION] = DRAFT_EDITS.version(workspace, is_sample)

    def on_open(place: int) -> None:
        url_state.change({"pick": [rows[place][name] for name in POSITION]})

    names = [name for name in SHOWN if shows_supplier or name != "supplier_id"]
    headings = OF_ALL_SHOPS if stock.has_several_shops(view.context) else OF_ONE_SHOP
    columns = [replace(known[name], **headings.get(name, {})) for name in names]
    # An edit is known by its row's place, so other rows need another table.
    key = f"draft_{hash((gateway.build.built_at, st.session_state[DRAWN_WITH], *products))}"
    edited = ["order_qty", "skipped_until"] if view.user.may(Role.MANAGER) else []
    if key not in st.session_state or st.session_state.get(FIRST_DRAWN, [None])[0] != key:
        st.session_state[FIRST_DRAWN] = (key, grids.as_frame(result))
    grids.editable(st.session_state[FIRST_DRAWN][1], columns, edited, key, on_edit, on_open)
