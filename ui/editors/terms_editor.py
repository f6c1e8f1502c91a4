"""The fields for the terms that each client's orders are judged by."""

from functools import partial

import pandas as pd
import streamlit as st

from ui.core.view import View
from ui.editors import list_editor
from workspace.settings import Settings

BASES = {"ship": "The promise to ship", "delivery": "The promise to deliver"}
PROMISES = {"latest": "The latest", "first": "As first given"}
TYPES = {
    **dict.fromkeys(["client_id", "on_time_basis", "promise"], "string"),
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
    if view.context.gateway.build.is_sample and "terms" not in saved.model_fields_set:
        st.info("Two of the sample's clients have terms of their own, until you save some here.")
    entries = pd.DataFrame([each.model_dump() for each in saved.terms], columns=list(TYPES))
    days = partial(st.column_config.NumberColumn, min_value=0, max_value=365, step=1)
    columns = {
        "client_id": list_editor.among_values(
            view, "Client", "client_id", entries["client_id"].dropna()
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
    rows = list_editor.as_setting(list_editor.edit(entries.astype(TYPES), columns, "terms"))
    # A row for all clients would hide the rows that were added below it.
    rows.sort(key=lambda row: "client_id" not in row)
    return {"on_time_basis": basis, "terms": rows or None}
