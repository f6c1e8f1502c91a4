"""The fields for the days and hours that are worked."""

from typing import get_args

import pandas as pd
import streamlit as st

from ui.core.view import View
from workspace.setting_kinds import Weekday
from workspace.settings import Settings

NAMES = {"working_days", "working_hours", "holidays"}


def show(_view: View, saved: Settings) -> dict[str, object]:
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
    return {"working_days": days, "working_hours": hours.strip() or None, "holidays": chosen}
