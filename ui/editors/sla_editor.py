"""The fields for SLAs, and for the days that they count."""

from datetime import datetime
from typing import Any, get_args

import pandas as pd
import pyarrow as pa
import streamlit as st

from ui.core.view import View
from ui.editors import list_editor
from workspace.plurals import counted
from workspace.service_settings import Sla
from workspace.setting_kinds import Weekday
from workspace.settings import Settings

CUT_OFF = "%H:%M"


def show(view: View, saved: Settings) -> dict[str, object]:
    st.caption(
        "An order with no promise gets one from the first row that fits it. An empty cell "
        "fits every order. Click the empty row to add one."
    )
    if saved.sla:
        judged = view.context.narrowed(promise_basis=["sla"]).total("otif").get("orders", 0)
        st.write(f"These give a promise to {counted(judged, 'order')}.")
    slas = _slas(view, saved)
    days = st.pills(
        "Working days",
        get_args(Weekday),
        selection_mode="multi",
        default=saved.working_days,
        format_func=str.capitalize,
    )
    hours = st.text_input(
        "Working hours",
        saved.working_hours or "",
        placeholder="All day, or such as 08:00-17:00",
        help="For times in working hours, and the chance of a miss. A night shift such as "
        "22:00-06:00 belongs to the day on which it begins, also for SLAs and their cut-offs.",
        width=260,
    )
    holidays = st.data_editor(
        pd.DataFrame({"day": pd.to_datetime(saved.holidays)}),
        num_rows="dynamic",
        hide_index=True,
        width=260,
        placeholder="",
        column_config={"day": st.column_config.DateColumn("Holidays", format="ddd D MMM YYYY")},
    )
    chosen = sorted(set(pd.to_datetime(holidays["day"].dropna()).dt.date))
    return {
        "sla": slas or None,
        "working_days": days,
        "working_hours": hours.strip() or None,
        "holidays": chosen,
    }


def _slas(view: View, saved: Settings) -> list[dict[Any, Any]]:
    slas = pd.DataFrame([sla.model_dump() for sla in saved.sla], columns=list(Sla.model_fields))
    times = [sla.cut_off and datetime.strptime(sla.cut_off, CUT_OFF).time() for sla in saved.sla]
    config = st.column_config

    def choice(title: str, name: str) -> Any:
        return list_editor.among_values(view, title, name, slas[name].dropna())

    typed = slas.astype("string").astype({"ship_within_days": "Int64"})
    edited = list_editor.edit(
        typed.assign(cut_off=pd.Series(times, dtype=pd.ArrowDtype(pa.time64("us")))),
        {
            "client_id": choice("Client", "client_id"),
            "site_id": choice("Site", "site_id"),
            "service_level": choice("Service level", "service_level"),
            "ship_within_days": config.NumberColumn(
                "Ship within, working days", min_value=0, max_value=365, step=1
            ),
            "cut_off": config.TimeColumn(
                "Cut-off",
                help="An order from then on counts from the next working day.",
                format="HH:mm",
                step=60,
            ),
        },
        "slas",
    )
    edited["cut_off"] = edited["cut_off"].astype("string").str[: len("14:00")]
    return list_editor.as_setting(edited)
