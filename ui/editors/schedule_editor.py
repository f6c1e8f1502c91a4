"""When the server refreshes by itself."""

import streamlit as st

from ui.core.markdown import safe
from ui.core.view import View
from ui.widgets import choices
from workspace.settings import Settings

NAMES = {"refresh_at", "refresh_every_minutes", "pull_limit_seconds"}
HALF_HOURS = [f"{hour:02}:{minute:02}" for hour in range(24) for minute in (0, 30)]


def show(_view: View, saved: Settings) -> dict[str, object]:
    times = st.multiselect(
        "Refresh every day at",
        sorted({*HALF_HOURS, *saved.refresh_at}),
        saved.refresh_at,
        help="A refresh syncs the sources and takes the inbox's files. Orderlens must be running, "
        f"but nobody needs to have it open. Times are in {safe(saved.zone)}.",
        accept_new_options=True,
        placeholder="Choose or type times",
        select_all=False,
    )
    key = choices.key_of_optional("minutes", saved.refresh_every_minutes)
    left, right = st.columns(2)
    minutes = left.number_input("Or every so many minutes", 1, 24 * 60, None, 15, key=key)
    seconds = right.number_input(
        "Wait for a database, seconds", 1, 24 * 3600, saved.pull_limit_seconds, 60
    )
    return {
        "refresh_at": sorted(times) or None,
        "refresh_every_minutes": minutes,
        "pull_limit_seconds": seconds,
    }
