"""Add files, see and remove imports, read the checks, and see what each page still lacks."""

from zoneinfo import ZoneInfo

import pandas as pd
import streamlit as st

from analysis import directions, service, staleness
from etl.build import refresh_history
from etl.inbox import state as inbox_state
from etl.store import damage, removal, saved_sources
from etl.store.log import SKIPPED, Log
from etl.store.records import Import
from pages import service_level
from sending import outbox
from ui.core import actions, markdown
from ui.core.markdown import safe
from ui.core.view import Tab, View
from ui.sources import source_list
from ui.uploads import add_files, form
from ui.widgets import choices, downloads, grids
from warehouse import database_file, sql
from warehouse.catalogue.datasets import DATASETS
from workspace import settings
from workspace.accounts import Role
from workspace.directions import Direction
from workspace.plurals import counted

# Of each source. One that is pulled every hour would soon bury the files.
LISTED_PULLS = 50
# A download is held in the server's memory, and these are about a million orders.
MOST_PARTITIONS_TO_DOWNLOAD = 9
CHARGES = "Add your customers' **deductions** with an order number and an amount."
IMPORT_TITLES = {
    "import_id": "Import",
    "file": "File",
    "dataset": "Holds",
    "rows": "Rows",
    "skipped_rows": "Skipped",
    "added_at": "Added",
    "added_by": "By",
    "notes": "Noticed",
}
REFRESH_TITLES = {
    "started_at": "Started",
    "by": "By",
    "result": "Result",
    "seconds": "Seconds",
    "message": "Message",
}


def render(view: View) -> None:
    tabs = [
        Tab("add", "Add", _add),
        Tab("sources", "Sources", source_list.show),
        Tab("imports", "History", _history),
        Tab("checks", "Checks", _checks),
    ]
    choices.tabs(view, tabs, draws_all=True)


def _add(view: View) -> None:
    if add_files.show(view):
        return
    context = view.context
    lacking = {page.title: page.needs for page in view.without_data}
    if Direction.INBOUND not in directions.seen(context):
        lacking["Suppliers"] = service_level.NEEDS[Direction.INBOUND]
    if service.has_data(context) and not context.gateway.has_charges:
        lacking["Fines to dispute"] = CHARGES
    if lacking:
        st.subheader("What more files would show", anchor=False)
        st.markdown("\n".join(f"- **{title}**: {needs}" for title, needs in lacking.items()))
    with st.popover("Templates", icon=":material/table:"), st.container(width=380):
        _templates()


def _history(view: View) -> None:
    st.subheader("Imports", anchor=False)
    _stored(view)
    st.subheader("Refreshes", anchor=False)
    _refreshes(view)


def _stored(view: View) -> None:
    _imports(view)
    if not view.user.may(Role.ADMIN):
        return
    if len(view.context.gateway.build.partition_days) > MOST_PARTITIONS_TO_DOWNLOAD:
        st.caption("`orderlens export --all` writes all orders and stock as a DuckDB file.")
        return
    label, name = "All orders and stock as a DuckDB file", f"orderlens{database_file.SUFFIX}"
    downloads.one_file(view.user, label, name, database_file.write, Role.ADMIN)


def _imports(view: View) -> None:
    log = Log.own(view.user.workspace)
    unlisted = log.earlier_pulls(LISTED_PULLS)
    # Each refresh looks at all of them, and fails if one is damaged.
    has_failed = staleness.unfinished_refresh(view.user.workspace) is not None
    for damaged in damage.found(log, skipped=() if has_failed else unlisted):
        st.error(
            f"{safe(damaged)} No refresh runs until its folder is restored from a backup, or it is "
            "removed. Add its file again after that."
        )
        with_it = f" with {len(damaged.dependants)} more" if damaged.dependants else ""
        if st.button(f"Remove import {damaged.import_id}{with_it} and refresh"):
            _remove(view, log, damaged.import_id)
    records = [each for each in reversed(log.imports()) if each.import_id not in unlisted]
    if not records:
        st.info("You have imported nothing yet.")
        return
    zone = view.context.gateway.build.zone
    frame = pd.DataFrame(
        {
            "import_id": record.import_id,
            "file": record.file,
            "dataset": DATASETS[record.dataset].label,
            "rows": record.rows,
            "skipped_rows": record.skipped_rows,
            "added_at": record.added_in(zone),
            "added_by": record.added_by,
            "notes": " ".join(map(str, record.warnings())) or None,
        }
        for record in records
    )
    grids.plain(frame, IMPORT_TITLES)
    if unlisted:
        earlier = counted(len(unlisted), "earlier sync")
        st.caption(f"The list leaves out {earlier}. `orderlens imports` lists them all.")
    record = st.selectbox(
        "Look into or remove",
        records,
        index=None,
        format_func=lambda each: f"{each.import_id}: {each.file}",
        placeholder="Choose an import",
    )
    if record:
        _one_import(view, log, record)


def _one_import(view: View, log: Log, record: Import) -> None:
    mapping = [
        f"{DATASETS[record.dataset].fields[name].label} from {' + '.join(columns)}"
        for name, columns in record.reading.mapping.items()
    ]
    st.caption(safe("; ".join(mapping)))
    if record.reading.kept_names:
        st.caption(safe(f"Custom columns: {', '.join(record.reading.kept_names)}"))
    if record.reading.amounts:
        st.caption(safe(f"Added up: {', '.join(record.reading.amounts)}"))
    for warning in record.warnings():
        st.info(safe(warning))
    if answers := [f"{name} = {choice}" for name, choice in record.reading.answers.items()]:
        st.caption(safe(f"Answers: {'; '.join(answers)}"))
    if record.skipped_rows:
        rows = f"{log.rows(record, SKIPPED)} order by line"
        st.write("Skipped rows")
        # All of them, so that a heading sorts them all. Streamlit sends a long table in pieces.
        skipped = sql.connect().sql(rows).df()
        form.show_bad_rows(skipped, grids.VISIBLE_ROWS)
        downloads.for_managers(view.user, lambda _: sql.connect().sql(rows), "skipped_rows")
    if record.source in saved_sources.load(view.user.workspace):
        st.caption("A sync is removed only with its source, under **Sources**.")
        return
    with st.popover("Remove this import", icon=":material/delete:"):
        st.write(
            f"This deletes the {counted(record.rows, 'row')} from {safe(record.file)} for good."
        )
        if settings.load(view.user.workspace).judges_first_promises:
            st.write("Some terms judge the first promise. Those that this file gave will be lost.")
        if len(log.imports()) == 1 and Log.sample(view.user.workspace).imports():
            st.write("It is your only import, so the sample data will show again.")
        if st.button("Remove and refresh", type="primary", key=f"remove_{record.import_id}"):
            _remove(view, log, record.import_id)


def _remove(view: View, log: Log, import_id: int) -> None:
    view.user.require(Role.MANAGER)
    removal.remove(log, import_id)
    actions.refresh(view.user)


def _checks(view: View) -> None:
    findings = outbox.with_failures(view.context.gateway)
    for finding in findings:
        if finding.check != "inbox":
            st.warning(markdown.warning(finding))
    if waiting := inbox_state.waiting(view.user.workspace):
        names = safe(", ".join(file.file for file in waiting))
        st.warning(f"Left in the inbox: {names}. The tab **Add** gives the reasons.")
    if not findings:
        st.success("The checks found nothing in the last refresh.")


def _templates() -> None:
    st.write("Your own exports need no template. Use one to type up what no system exports.")
    target = DATASETS[
        st.selectbox("Template for", DATASETS, format_func=lambda name: DATASETS[name].label)
    ]
    required = ", ".join(f"`{name}`" for name in target.required)
    st.write(f"Type one row per {target.grain}. You can leave out any column but {required}.")
    st.download_button(
        "Download the template",
        "\ufeff" + ",".join(target.fields) + "\n",
        f"{target.name}.csv",
        "text/csv",
        icon=":material/download:",
    )


def _refreshes(view: View) -> None:
    zone = ZoneInfo(view.context.gateway.build.zone)
    frame = pd.DataFrame(
        run.model_dump() | {"started_at": run.started_at.astimezone(zone).replace(tzinfo=None)}
        for run in refresh_history.runs(view.user.workspace)
    )
    if not frame.empty:
        grids.plain(frame, REFRESH_TITLES)
