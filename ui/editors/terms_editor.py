"""The fields for the terms that each client's or supplier's orders are judged by."""

from functools import partial

import pandas as pd
import streamlit as st

from analysis import directions, segments
from ui.core.view import View
from ui.editors import list_editor
from workspace.directions import Direction
from workspace.settings import Settings

BASES = {"ship": "The promise to ship", "delivery": "The promise to deliver"}
PROMISES = {"latest": "The latest", "first": "As first given"}
DIRECTIONS = {each.value: each.capitalize() for each in Direction}
# These columns show only where there are inbound orders or terms.
OF_INBOUND = ["direction", "supplier_id"]
TYPES = {
    **dict.fromkeys(
        ["direction", "client_id", "supplier_id", "on_time_basis", "promise"], "string"
    ),
    **dict.fromkeys(["grace_days", "early_days"], "Int64"),
    "short_pct": "Float64",
}


def show(view: View, saved: Settings) -> dict[str, object]:
    basis = st.radio(
        "Unless its terms say otherwise, an order with both promises is judged on",
        BASES,
        list(BASES).index(saved.on_time_basis),
        BASES.__getitem__,
        horizontal=True,
    )
    st.caption(
        "A client's orders are judged by the first row that fits, also those of the past. A row "
        "without a client is for all the others. Click the empty row to add one. A client's own "
        "target comes from a file of clients, which you add on the Data page."
    )
    has_inbound = Direction.INBOUND in directions.seen(view.context) or any(
        each.direction == Direction.INBOUND.value or each.supplier_id for each in saved.terms
    )
    if has_inbound:
        st.caption(
            "A row without a direction is for outbound orders, unless it names a supplier. Inbound "
            "orders are always judged on the day on which they are received."
        )
    if view.context.gateway.build.is_sample and "terms" not in saved.model_fields_set:
        st.info("Two of the sample's clients have terms of their own, until you save some here.")
    entries = pd.DataFrame([each.model_dump() for each in saved.terms], columns=list(TYPES))
    days = partial(st.column_config.NumberColumn, min_value=0, max_value=365, step=1)
    clients = directions.clients(view.context)
    suppliers = segments.values(view.context.facing(Direction.INBOUND), "supplier_id")
    columns = {
        "direction": list_editor.among("Direction", DIRECTIONS),
        "client_id": list_editor.among_known("Client", clients, entries["client_id"].dropna()),
        "supplier_id": list_editor.among_known(
            "Supplier", suppliers, entries["supplier_id"].dropna()
        ),
        "on_time_basis": list_editor.among("Judged on", BASES),
        "promise": list_editor.among("If a promise moves", PROMISES),
        "grace_days": days("Days of grace", help="Calendar days after the promise."),
        "early_days": days(
            "Days early allowed", help="Any earlier is a miss. Leave it empty if early is on time."
        ),
        "short_pct": st.column_config.NumberColumn(
            "Shortfall allowed, %",
            help="A line that is short by no more than this is in full.",
            min_value=0,
            max_value=99.9,
            step=0.1,
        ),
    }
    shown = entries.astype(TYPES).drop(columns=[] if has_inbound else OF_INBOUND)
    rows = list_editor.as_setting(list_editor.edit(shown, columns, "terms"))
    for row in rows:
        if "supplier_id" in row:
            row.setdefault("direction", Direction.INBOUND.value)
    # A row for all clients or suppliers would hide the rows that were added below it.
    rows.sort(key=lambda row: ("client_id" not in row) + ("supplier_id" not in row))
    return {"on_time_basis": basis, "terms": rows or None}
