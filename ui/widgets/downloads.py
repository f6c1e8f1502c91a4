"""The export menu under a table or a chart."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.parse import urljoin

import streamlit as st

from analysis import feed_urls
from analysis.query_context import Query
from analysis.sheets import Sheet
from ui.core.user import User
from ui.core.view import View
from ui.widgets import small_print
from warehouse import export, sql
from warehouse.gateway import Gateway
from workspace.accounts import Role
from workspace.work_folders import WorkFolder

TYPES = {
    ".xlsx": ("Excel", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    ".csv": ("CSV", "text/csv"),
}
Source = Callable[[Gateway], sql.Relation]
Writer = Callable[[Gateway, Path], None]


def show(view: View, sheet: Sheet, name: str, line: str = "", *details: str) -> None:
    """Draws the export menu for a sheet, beside a line of small print and its details.

    The Excel file is for people, and the CSV file keeps the columns' names for programs.
    """
    prefix = "inbound_" if view.context.gateway.is_inbound else ""
    files: dict[str, Writer] = {
        sheet.file_name(view.context.gateway): sheet.write,
        f"{prefix}{name}.csv": as_it_is(sheet.rows),
    }
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        with st.container(horizontal=True, vertical_alignment="center"):
            small_print.show(line, details)
        _menu(view.user, Role.VIEWER, name, files, sheet.query)


def for_managers(user: User, source: Source, name: str) -> None:
    """Draws an export menu for rows that a manager can add again as a file.

    So the Excel file keeps the columns' names too.
    """
    _menu(user, Role.MANAGER, name, {name + suffix: as_it_is(source) for suffix in TYPES})


def one_file(
    user: User, label: str, file_name: str, write: Writer, role: Role = Role.VIEWER
) -> None:
    content = partial(exported, user, write, Path(file_name).suffix, role)
    st.download_button(label, content, file_name, on_click="ignore", icon=":material/download:")


def as_it_is(source: Source) -> Writer:
    return lambda gateway, path: export.write(source(gateway), path)


def _menu(
    user: User, role: Role, name: str, files: dict[str, Writer], query: Query | None = None
) -> None:
    with st.popover("Export", icon=":material/download:", key=f"menu_{name}"):
        for file_name, write in files.items():
            suffix = Path(file_name).suffix
            label, mime = TYPES[suffix]
            st.download_button(
                label,
                partial(exported, user, write, suffix, role),
                file_name,
                mime,
                key=f"export_{name}{suffix}",
                on_click="ignore",
                width="stretch",
            )
        if query:
            _feed(query)


def _feed(query: Query) -> None:
    address = feed_urls.of(query)
    if address is None:
        return
    said = (
        "Excel or Power BI can keep this up to date from the address below, as the manual shows. "
        "They need a token. To make one, click your name in the sidebar."
    )
    if query.refinements:
        said += " The feed has the whole report, from which this page makes its table."
    with st.container(width=380):
        st.caption(said)
        st.code(urljoin(st.context.url or "", address), language=None, wrap_lines=True)


def exported(user: User, write: Writer, suffix: str, role: Role = Role.VIEWER) -> bytes:
    """Writes a download, and returns its bytes.

    This runs on the click, outside the page and its gate, so it checks the user again.
    """
    account = user.require(role)
    with WorkFolder() as folder, Gateway.open(user.workspace, account) as gateway:
        path = folder / f"table{suffix}"
        write(gateway, path)
        return path.read_bytes()
