"""Settings and users."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages import sending_tab
from ui.core import actions
from ui.core.view import Tab, View
from ui.editors import (
    account_editor,
    column_editor,
    contract,
    general_editor,
    reason_editor,
    schedule_editor,
    stage_editor,
    stock_editor,
    working_time_editor,
)
from ui.widgets import choices
from workspace import settings
from workspace.settings import Settings

# Draws the fields of a form, and returns the settings as they stand in them.
Section = Callable[[View, Settings], dict[str, object]]

GENERAL = {
    "inbox_dir",
    *general_editor.NAMES,
    *working_time_editor.NAMES,
    *schedule_editor.NAMES,
    *column_editor.NAMES,
}
PROCESS = {*reason_editor.NAMES, *stage_editor.NAMES}
SAVE = "Save and refresh"


def render(view: View) -> None:
    tabs = [
        Tab("general", "General", _general_tab),
        Tab("terms", "Clients", _contracts),
        Tab("stages", "Process", partial(_form, _process, PROCESS)),
        Tab("stock", "Stock", partial(_form, stock_editor.show, stock_editor.NAMES)),
        Tab("sending", "Sending", sending_tab.show),
        Tab("accounts", "Users", account_editor.show),
    ]
    choices.tabs(view, tabs, draws_all=True)


def _general_tab(view: View) -> None:
    _form(_general, GENERAL, view)
    if columns := column_editor.stored(view):
        column_editor.deleting(view, columns)


def _general(view: View, saved: Settings) -> dict[str, object]:
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Time zone and targets", anchor=False)
        changes = general_editor.show(saved)
        st.subheader("Refreshing by itself", anchor=False)
        changes["inbox_dir"] = general_editor.inbox(saved)
        changes |= schedule_editor.show(view, saved)
    with right:
        st.subheader("Working time", anchor=False)
        changes |= working_time_editor.show(view, saved)
    if columns := column_editor.stored(view):
        changes |= column_editor.labels_and_sharing(columns, saved)
    return changes


def _process(view: View, saved: Settings) -> dict[str, object]:
    return reason_editor.show(view, saved) | stage_editor.show(view, saved)


def _contracts(view: View) -> None:
    whose = contract.choose(view, settings.load(view.user.workspace))
    _form(partial(contract.show, whose), contract.NAMES, view, whose)


def _form(section: Section, names: set[str], view: View, whose: str = "") -> None:
    """Draws and saves the form of one tab, which edits the settings in `names`."""
    saved = settings.load(view.user.workspace)
    # The key changes when these are saved, so that the form is never stale. A save of any other
    # setting leaves its edits alone.
    key = f"settings_{hash((whose, saved.model_dump_json(include=names)))}"
    memory = f"form_of_{min(names)}_{whose}"
    if _was_replaced(memory, key):
        st.warning("These settings were saved elsewhere meanwhile, which undid any edits here.")
    with st.form(key, border=False):
        changes = section(view, saved)
        with st.container(horizontal=True, vertical_alignment="center"):
            is_sent = st.form_submit_button(SAVE, type="primary", key=f"save_{key}")
            st.caption(f"This saves only {'the contract shown' if whose else 'the open tab'}.")
        if is_sent:
            del st.session_state[memory]
            general_editor.check_inbox(view, saved, changes.get("inbox_dir"))
            actions.save_settings(view.user, changes)


def _was_replaced(memory: str, key: str) -> bool:
    """Whether the form's key has changed while it was on the screen."""
    last_key, was_replaced = st.session_state.get(memory, (key, False))
    # Streamlit forgets a button once it is no longer drawn.
    was_replaced = f"save_{last_key}" in st.session_state and (was_replaced or last_key != key)
    st.session_state[memory] = (key, was_replaced)
    return bool(was_replaced)
