"""Adding or changing a source: its connection, its query, and then what a file goes through."""

import uuid
from dataclasses import dataclass, field

import streamlit as st

from etl import add
from etl.connectors import database_client
from etl.connectors.address import Address
from etl.problems import problem_of
from etl.readers import pulled_file
from etl.reconcile import open_lists
from etl.store import saved_sources
from etl.store.log import Log
from etl.store.records import ImportConfig
from etl.store.saved_sources import Source
from etl.sync import manage
from ui.core import actions
from ui.core.actions import showing_refusals
from ui.core.markdown import safe
from ui.core.view import View
from ui.sources import source_connection
from ui.uploads import form, wording
from ui.uploads.upload import Upload
from workspace.accounts import Role
from workspace.errors import Refused
from workspace.plurals import counted
from workspace.work_folders import WorkFolder

DRAFT = "source_draft"
PULLS = {False: "Keep them", True: "Delete them, and start again from these"}


@dataclass
class Draft:
    # The source that is being changed.
    saved: Source | None
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    # The query as it stands in its field.
    typed: str = ""
    # Each of these is set by one step, and undone when an earlier step is taken again.
    address: Address | None = None
    tables: list[str] = field(default_factory=list)
    query: str = ""
    rows: Upload | None = None


def begin(saved: Source | None = None) -> None:
    st.session_state[DRAFT] = Draft(saved)


def is_open() -> bool:
    return DRAFT in st.session_state


def show(view: View) -> None:
    draft: Draft = st.session_state[DRAFT]
    if not source_connection.is_filled_in(draft.key):
        # Streamlit has emptied the fields, as it does while another page is open.
        draft.address = draft.rows = None
    with st.container(horizontal=True, vertical_alignment="center"):
        title = f"Change {safe(draft.saved.name)}" if draft.saved else "Add a source"
        st.subheader(title, anchor=False, width="stretch")
        st.button("Cancel", on_click=st.session_state.pop, args=(DRAFT, None))
    with st.container(border=True), showing_refusals():
        _connection(view, draft)
    if draft.address:
        with st.container(border=True), showing_refusals():
            _query(view, draft, draft.address)
    if draft.address and draft.rows:
        with st.container(border=True):
            _rows(view, draft, draft.address, draft.rows)


def _connection(view: View, draft: Draft) -> None:
    if sent := source_connection.show(draft.key, draft.saved.url if draft.saved else None):
        view.user.require(Role.ADMIN)
        draft.address = draft.rows = None
        address = manage.address_for(
            view.user.workspace, draft.saved.name if draft.saved else "", *sent
        )
        with st.spinner("Connecting"):
            draft.tables, draft.address = (
                database_client.tables(view.user.workspace, address),
                address,
            )
    if draft.address:
        st.success(f"Connected. It has {counted(len(draft.tables), 'table')} to read.")


def _query(view: View, draft: Draft, address: Address) -> None:
    saved, query_key, name_key = draft.saved, f"query_{draft.key}", f"name_{draft.key}"
    st.session_state.setdefault(query_key, draft.typed or (saved.query if saved else ""))

    def on_pick() -> None:
        if table := st.session_state[f"table_{draft.key}"]:
            st.session_state[query_key], draft.rows = f"select * from {table}", None
            if not (saved or st.session_state.get(name_key)):
                st.session_state[name_key] = table.rpartition(".")[2].strip('"`[]')

    with st.container(horizontal=True):
        st.selectbox(
            "Table",
            draft.tables,
            None,
            key=f"table_{draft.key}",
            on_change=on_pick,
            placeholder="Pick one, or write a query below",
        )
        name = saved.name if saved else st.text_input("Name of the source", key=name_key).strip()
    query = st.text_area(
        "Query",
        key=query_key,
        height=130,
        help="It should give finished orders too, and each order with all its lines.",
    )
    draft.typed = query
    if draft.rows and (query, name) != (draft.query, draft.rows.name):
        draft.rows = None
        st.info("The query or its name has changed. Preview it again before you save.")
    if st.button("Preview"):
        _fetch(view, draft, address, name, query)


def _fetch(view: View, draft: Draft, address: Address, name: str, query: str) -> None:
    view.user.require(Role.ADMIN)
    draft.rows, folder = None, WorkFolder()
    _check_name(view, draft, name)
    path = pulled_file.place(folder.path, name)
    with st.spinner("Running the query"):
        fetched = database_client.fetch(view.user.workspace, address, query, path)
    draft.query, draft.rows = query, Upload(uuid.uuid4().hex, path, folder)
    if draft.saved:
        draft.rows.asked = _as_far_as_it_fits(draft.saved.reading, fetched.columns)
        if query != draft.saved.query:
            # What another query lacks need not have been deleted, so that is asked again.
            draft.rows.asked.answers.pop(open_lists.NAME, None)
        draft.rows.skips_bad_rows = draft.saved.skips_bad_rows
        draft.rows.shows_columns = True


def _check_name(view: View, draft: Draft, name: str) -> None:
    saved_sources.check_name(name)
    if not draft.saved and name in saved_sources.load(view.user.workspace):
        raise Refused(f"There is a source named {name} already.")


def _as_far_as_it_fits(saved: ImportConfig, header: list[str]) -> ImportConfig:
    """Cuts a saved import config down to the columns that the query still has.

    A field whose column has gone is suggested anew.
    """
    import_config, columns = saved.model_copy(deep=True), set(header)
    import_config.mapping = {
        name: used for name, used in import_config.mapping.items() if set(used) <= columns
    }
    import_config.scales = {
        name: factor for name, factor in saved.scales.items() if name in import_config.mapping
    }
    import_config.kept = {
        each: name for each, name in (import_config.kept or {}).items() if each in columns
    }
    import_config.summed = {
        column: each for column, each in import_config.summed.items() if column in columns
    }
    import_config.filters = [each for each in import_config.filters or [] if each.column in columns]
    import_config.fill_down = [each for each in import_config.fill_down or [] if each in columns]
    return import_config


def _rows(view: View, draft: Draft, address: Address, rows: Upload) -> None:
    log = Log.own(view.user.workspace)
    if log.pulls(rows.name):
        rows.replaces_pulls = st.radio(
            "The rows that it has synced so far",
            PULLS,
            format_func=PULLS.__getitem__,
            key=f"pulls_{rows.key}",
            horizontal=True,
            help="Delete them if the query or the mapping was wrong.",
        )
    form.show(view, rows)
    columns = rows.preview.header
    before = draft.saved.since_column if draft.saved else None
    since_column = st.selectbox(
        "Which column says when a row last changed?",
        columns,
        columns.index(before) if before in columns else None,
        key=f"since_{rows.key}",
        placeholder="None: read everything each time",
        help="With one, a sync asks only for changes. Every change to a row must update it.",
        width=400,
    )
    if st.button(
        "Save and refresh", f"save_{rows.key}", type="primary", disabled=not rows.is_ready
    ):
        source = Source(
            name=rows.name,
            url=address.url,
            query=draft.query,
            since_column=since_column,
            reading=rows.as_previewed(),
            skips_bad_rows=rows.skips_bad_rows,
        )
        _save(view, draft, source, address, rows)


def _save(view: View, draft: Draft, source: Source, address: Address, rows: Upload) -> None:
    view.user.require(Role.ADMIN)
    _check_name(view, draft, source.name)
    if draft.saved and saved_sources.load(view.user.workspace).get(source.name) != draft.saved:
        raise Refused("This source was changed or removed meanwhile. Cancel, and begin again.")
    options = add.Options(
        rows.skips_bad_rows, added_by=view.user.name, replaces_pulls=rows.replaces_pulls
    )
    try:
        manage.save(Log.own(view.user.workspace), source, address.password, rows.path, options)
    except Refused as refusal:
        raise Refused(wording.of(problem_of(refusal))) from refusal
    del st.session_state[DRAFT]
    actions.refresh(view.user)
