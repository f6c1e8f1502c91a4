"""The export buttons under a table or a chart."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ui.user import User
from warehouse import export, sql
from warehouse.gateway import Gateway
from workspace.accounts import Role
from workspace.work_folders import WorkFolder

FORMATS = {
    "CSV": (".csv", "text/csv"),
    "Excel": (".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}
Source = Callable[[Gateway], sql.Relation]


def show(user: User, source: Source, name: str, *notes: str, role: Role = Role.VIEWER) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(" ".join(notes), width="stretch")
        for kind, (suffix, mime) in FORMATS.items():
            st.download_button(
                kind,
                partial(exported, user, source, suffix, role),
                f"{name}{suffix}",
                mime,
                key=f"export_{name}{suffix}",
                on_click="ignore",
                icon=":material/download:",
            )


def exported(user: User, source: Source, suffix: str, role: Role = Role.VIEWER) -> bytes:
    """Runs on the click, outside the page and its gate, so it checks the user again."""
    account = user.require(role)
    with WorkFolder() as folder, Gateway.open(user.home, account) as gateway:
        path = folder / f"table{suffix}"
        export.write(source(gateway), path)
        return path.read_bytes()
