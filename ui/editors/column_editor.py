"""Renaming, sharing and deleting the user's own columns."""

import streamlit as st

from etl.store import kept_columns
from etl.store.log import Log
from ui.core import actions
from ui.core.markdown import safe
from ui.core.view import View
from ui.widgets import choices
from warehouse.catalogue.kept import KeptColumn
from workspace import settings
from workspace.accounts import Role
from workspace.settings import Settings

NAMES = {"column_labels", "shared_columns"}


def stored(view: View) -> list[KeptColumn]:
    workspace = view.user.workspace
    return kept_columns.of(Log.own(workspace).imports(), settings.load(workspace))


def labels_and_sharing(columns: list[KeptColumn], saved: Settings) -> dict[str, object]:
    st.subheader(
        "Custom columns",
        anchor=False,
        help="A new label changes what pages show. Addresses, commands and CSV files keep the "
        "name. Users who are limited to clients see only the columns that are shared.",
    )
    labels, shared = {}, []
    for column in columns:
        name, label, sharing = st.columns([3, 4, 3], vertical_alignment="center")
        name.markdown(safe(column.name))
        title = f"Label of {safe(column.name)}"
        typed = label.text_input(title, column.label, label_visibility="collapsed").strip()
        if typed and (typed != column.label or column.name in saved.column_labels):
            labels[column.name] = typed
        key = f"share_{column.name}_{column.is_shared}"
        if sharing.checkbox("Share with clients", column.is_shared, key=key):
            shared.append(column.name)
    # A column may be shared ahead of the file that brings it.
    shared += sorted(set(saved.shared_columns) - {column.name for column in columns})
    return {"column_labels": labels or None, "shared_columns": shared or None}


def deleting(view: View, columns: list[KeptColumn]) -> None:
    titles = choices.distinct({column.name: column.label for column in columns})
    with st.popover("Delete a custom column", icon=":material/delete:"):
        name = st.selectbox("Column", titles, index=None, format_func=titles.__getitem__)
        st.write(
            "This deletes its values from every import for good. Later files will not keep it."
        )
        if st.button("Delete and refresh", type="primary", disabled=name is None) and name:
            view.user.require(Role.ADMIN)
            kept_columns.delete(Log.own(view.user.workspace), name)
            actions.refresh(view.user)
