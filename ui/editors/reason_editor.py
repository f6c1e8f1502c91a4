"""The fields for the reasons that a miss can have, and for their rules."""

from typing import get_args

import pandas as pd
import streamlit as st

from analysis import directions, words
from etl import annotations
from ui.core.markdown import safe
from ui.core.view import View
from ui.editors import list_editor
from warehouse import filter_values
from workspace.plurals import some
from workspace.service_settings import Party
from workspace.settings import Settings

NAMES = {"reason"}
TYPES = {
    "name": "string",
    "party": "string",
    "excused": "boolean",
    "when_state": "string",
    "when_left_on_time": "boolean",
}


def show(view: View, saved: Settings) -> dict[str, object]:
    gateway, config = view.context.gateway, st.column_config
    st.subheader(
        "Reasons for misses",
        anchor=False,
        help="A miss takes the reason given by hand, else its file's, else that of the first row "
        "whose rule fits. Excused misses are left out of the net rates, and the gross ones never "
        "change. Orders keep a reason's old name if you rename it.",
    )
    listed = {each.name.lower() for each in saved.reason}
    offered = directions.in_both(
        view.context, lambda each: dict.fromkeys(annotations.reasons(each))
    )
    if gateway.build.is_sample and "reason" not in saved.model_fields_set:
        st.info("The sample has reasons of its own, until you save some here.")
    elif unlisted := [name for name in offered if name.lower() not in listed]:
        st.info(f"In your files, and not listed here: {safe(some(unlisted, 20))}.")
    entries = pd.DataFrame([each.model_dump() for each in saved.reason], columns=list(TYPES))
    states = [*filter_values.states(gateway), *entries["when_state"].dropna()]
    parties = {party: words.value("party", party) for party in get_args(Party)}
    columns = {
        "name": config.TextColumn("Reason", help="Clients who sign in see it."),
        "party": list_editor.among("Party", parties),
        "excused": config.CheckboxColumn("Excused", default=False),
        "when_state": list_editor.among(
            "Rule: it had the status", {state: state for state in states}
        ),
        "when_left_on_time": config.CheckboxColumn(
            "Rule: it left on time", help="And then missed its promise to deliver.", default=False
        ),
    }
    edited = list_editor.edit(entries.astype(TYPES), columns, "reasons")
    reasons = list_editor.as_setting(edited)
    # Saving other fields must not end the sample's own reasons.
    return {"reason": reasons} if reasons != list_editor.as_setting(entries.astype(TYPES)) else {}
