"""The table of a client's SLAs."""

from datetime import datetime
from typing import Any

import pandas as pd
import pyarrow as pa
import streamlit as st

from ui.core.view import View
from ui.editors import list_editor
from workspace.service_settings import Sla

CUT_OFF = "%H:%M"
CONDITIONS = ("site_id", "service_level")
TYPES = dict.fromkeys(CONDITIONS, "string") | {"ship_within_days": "Int64"}


def show(view: View, client: str | None, saved: list[Sla]) -> list[dict[Any, Any]] | None:
    """Draws the table, which has an empty row to type in if there is no SLA yet."""
    rows = [sla.model_dump() for sla in saved] or [{}]
    times = [sla.cut_off and datetime.strptime(sla.cut_off, CUT_OFF).time() for sla in saved]
    entries = pd.DataFrame(rows, columns=list(TYPES)).astype(TYPES)
    entries["cut_off"] = pd.Series(times or [None], dtype=pd.ArrowDtype(pa.time64("us")))
    columns = {
        name: list_editor.among_values(view, title, name, entries[name].dropna())
        for name, title in [("site_id", "Site"), ("service_level", "Shipping service")]
    }
    columns["ship_within_days"] = st.column_config.NumberColumn(
        "Ship within, working days", min_value=0, max_value=365, step=1
    )
    columns["cut_off"] = st.column_config.TimeColumn(
        "Cut-off",
        help="An order from then on counts from the next working day.",
        format="HH:mm",
        step=60,
    )
    edited = list_editor.changed(entries, columns, f"slas_{client}", CONDITIONS)
    for entry in edited or []:
        if "cut_off" in entry:
            entry["cut_off"] = str(entry["cut_off"])[: len("14:00")]
    return edited
