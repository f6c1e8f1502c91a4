"""The table of a client's targets and credits, with a row for each measure."""

from typing import Any, get_args

import pandas as pd
import streamlit as st

from analysis import contract, words
from ui.core.markdown import safe
from ui.core.view import View
from ui.editors import list_editor
from workspace.service_settings import Target, TargetMeasure

MEASURES = {name: words.value("measure", name) for name in get_args(TargetMeasure)}
TYPES = {
    "measure": "string",
    **dict.fromkeys(["target_pct", "within_hours", "credit_per_point", "credit_cap"], "Float64"),
    "currency": "string",
}


def show(view: View, client: str | None, saved: list[Target]) -> list[dict[Any, Any]] | None:
    given = {each.measure: each.model_dump() for each in saved}
    rows = [given.get(name, {"measure": name}) for name in MEASURES]
    columns = {
        "measure": list_editor.among("Measure", MEASURES, disabled=True),
        "target_pct": list_editor.number("Target, %"),
        "within_hours": list_editor.number(
            "Within, hours", help="From arrival. For the last two measures."
        ),
        "credit_per_point": list_editor.number(
            "Credit per point", help="For each point, or part of a point, below the target."
        ),
        "credit_cap": list_editor.number(
            "Cap per month", help="The most that this row can cost in a month."
        ),
        "currency": st.column_config.TextColumn("Currency", help="Such as EUR."),
    }
    entries = pd.DataFrame(rows, columns=list(TYPES)).astype(TYPES)
    in_force = contract.in_force(view.context, client)
    if inherited := {name: text for name, text in in_force.items() if name not in given}:
        named = "; ".join(f"{MEASURES[name]} {text}" for name, text in inherited.items())
        st.caption(safe(f"From a file of clients or from All clients, it has: {named}."))
    edited = list_editor.changed(entries, columns, f"targets_{client}", is_fixed=True)
    if edited is None:
        return None
    # Whoever types the currency once means it for all credits.
    currency = next((entry["currency"] for entry in edited if "currency" in entry), None)
    return [
        {"currency": currency} | entry if currency and "credit_per_point" in entry else entry
        for entry in edited
        if entry.keys() - {"measure", "currency"}
    ]
