"""The fields for the days and hours that are worked."""

from datetime import date
from typing import get_args

import pandas as pd
import streamlit as st

from analysis import words
from ui.core.view import View
from ui.widgets import choices
from workspace import public_holidays
from workspace.plurals import counted
from workspace.setting_kinds import Weekday
from workspace.settings import Settings

NAMES = {"working_days", "working_hours", "public_holidays", "holidays"}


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
    )
    place = _public_holidays(saved)
    holidays = st.data_editor(
        pd.DataFrame({"day": pd.to_datetime(saved.holidays)}),
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        column_config={
            "day": st.column_config.DateColumn("Other days off", format="ddd D MMM YYYY")
        },
    )
    chosen = sorted(set(pd.to_datetime(holidays["day"].dropna()).dt.date))
    return {
        "working_days": days,
        "working_hours": hours.strip() or None,
        "public_holidays": place or None,
        "holidays": chosen,
    }


def _public_holidays(saved: Settings) -> str:
    """Draws the choice of a country or region, with this year's holidays of the saved one."""
    titles = {"": "None"} | choices.distinct(public_holidays.places())
    place: str = st.selectbox(
        "Public holidays",
        titles,
        list(titles).index(saved.public_holidays or ""),
        titles.__getitem__,
        help="Type your country, and choose your region if it is listed: regions add their own.",
    )
    if saved.public_holidays:
        year = date.today().year
        days = public_holidays.named(saved.public_holidays, [year])
        with st.expander(f"{counted(len(days), 'public holiday')} in {year}"):
            st.text("\n".join(f"{day:%a} {words.day(day)}: {name}" for day, name in days.items()))
    return place
