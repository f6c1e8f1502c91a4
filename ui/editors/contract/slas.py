"""The table of a client's SLAs."""

from typing import Any

import pandas as pd
import streamlit as st

from ui.core.view import View
from ui.editors import list_editor
from workspace.service_settings import Sla

CONDITIONS = ("site_id", "service_level")
TYPES = dict.fromkeys(CONDITIONS, "string") | {"ship_within_days": "Int64", "cut_off": "string"}


def show(view: View, client: str | None, saved: list[Sla]) -> list[dict[Any, Any]] | None:
    """Draws the table, which has an empty row to type in if there is no SLA yet."""
    rows = [sla.model_dump() for sla in saved] or [{}]
    entries = pd.DataFrame(rows, columns=list(TYPES)).astype(TYPES)
    columns = {
        name: list_editor.among_values(view, title, name, entries[name].dropna())
        for name, title in [("site_id", "Site"), ("service_level", "Shipping service")]
    }
    columns["ship_within_days"] = list_editor.number("Ship within, working days")
    # A column of times would drop what it cannot read, such as 2pm.
    columns["cut_off"] = st.column_config.TextColumn(
        "Cut-off", help="Such as 14:00. An order from then on counts from the next working day."
    )
    return list_editor.changed(entries, columns, f"slas_{client}", CONDITIONS)
