"""Add files, see and remove imports, read the checks, and see what each page still lacks."""

from zoneinfo import ZoneInfo

import duckdb
import pandas as pd
import streamlit as st

from etl import inbox, reading, refresh_history
from etl.add import add
from etl.log import SKIPPED, Log
from etl.records import Import
from ui import needs, tables, upload, words
from ui.upload import Upload
from ui.view import View, showing_refusals
from ui.words import safe
from warehouse.datasets import DATASETS
from workspace.accounts import Role
from workspace.errors import Refused


def render(view: View) -> None:
    log = Log.own(view.home)
    sections = {
        "Add files": _add_files,
        "Imports": _imports,
        "Checks": _checks,
        "What pages need": _needs,
        "Templates": _templates,
        "Refreshes": _refreshes,
    }
    for tab, section in zip(st.tabs(list(sections)), sections.values(), strict=True):
        with tab, showing_refusals():
            section(view, log)


def _add_files(view: View, log: Log) -> None:
    files = st.file_uploader(
        "Drop in your exports as they are. Only the columns that you map are stored.",
        type=list(reading.SUFFIXES),
        accept_multiple_files=True,
        key=f"files_{st.session_state.get('upload_round', 0)}",
    )
    kept: dict[str, Upload] = st.session_state.get("kept_uploads", {})
    kept = st.session_state.kept_uploads = {
        file.file_id: kept.get(file.file_id) or Upload.of(file) for file in files
    }
    waiting = [each for each in kept.values() if not each.is_imported]
    for each in waiting:
        with st.container(border=True):
            st.subheader(safe(each.path.name), anchor=False)
            upload.show(view, each)
    if not waiting:
        return
    open_files = [each.path.name for each in waiting if not each.is_ready]
    if open_files:
        st.caption(f"Answer the points above, or take out the file: {safe(', '.join(open_files))}")
    if st.button("Import and refresh", type="primary", disabled=bool(open_files)):
        view.require(Role.MANAGER)
        for each in waiting:
            _import(view, log, each)
        st.session_state.upload_round = st.session_state.get("upload_round", 0) + 1
        view.refresh(then_open=_page_filled_by(waiting))


def _import(view: View, log: Log, each: Upload) -> None:
    # Exactly what was previewed, even if an earlier file of this batch would change a suggestion.
    shown = each.seen.reading
    unmapped: dict[str, list[str]] = {name: [] for name in DATASETS[str(shown.dataset)].fields}
    exact = shown.model_copy(update={"mapping": unmapped | shown.mapping})
    try:
        with st.spinner(f"Importing {safe(each.path.name)}"):
            add(
                log, each.path, exact, skip_bad_rows=each.skips_bad_rows, added_by=view.account.name
            )
    except Refused as refusal:
        raise Refused(f"{each.path.name}: {words.without_options(str(refusal))}") from refusal
    each.is_imported = True


def _page_filled_by(uploads: list[Upload]) -> str:
    readings = [each.seen.reading for each in uploads]
    fields = {name for each in readings for name in each.mapping}
    first = next(
        each for name, each in DATASETS.items() if any(r.dataset == name for r in readings)
    )
    if first.name == "orders" and fields.isdisjoint(
        ["promised_date", "promised_delivery_date", "is_on_time"]
    ):
        if "discount_code" in fields:
            return "discount-channels"
        if "order_date" in fields and fields & {"ship_date", "delivered_date"}:
            return "cycle-time"
    return first.page


def _imports(view: View, log: Log) -> None:
    for damage in log.damage():
        st.error(
            f"{safe(damage)} No refresh runs until its folder is restored from a backup, or it is "
            "removed. Add its file again after that."
        )
        if st.button(f"Remove import {damage.import_id} and refresh"):
            _remove(view, log, damage.import_id)
    records = log.imports()[::-1]
    if not records:
        st.info("You have imported nothing yet.")
        return
    zone = view.gateway.build.zone
    frame = pd.DataFrame(
        {
            "import_id": record.import_id,
            "file": record.file,
            "dataset": DATASETS[record.dataset].label,
            "rows": record.rows,
            "skipped_rows": record.skipped_rows,
            "added_at": record.added_in(zone),
            "added_by": record.added_by,
        }
        for record in records
    )
    tables.grid(frame, list(frame.columns))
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
    if record.skipped_rows:
        rows = f"{log.rows(record, SKIPPED)} order by line"
        st.write("Skipped rows")
        skipped = duckdb.connect().sql(rows).limit(tables.SHOWN_ROWS).df()
        tables.grid(skipped, ("line", "column", "value", "reason"))
        tables.downloads(
            view, lambda _gateway: duckdb.connect().sql(rows), "skipped_rows", role=Role.MANAGER
        )
    with st.popover("Remove this import", icon=":material/delete:"):
        st.write(
            f"This deletes the {words.count(record.rows, 'row')} from {safe(record.file)} for good."
        )
        if len(log.imports()) == 1 and Log.sample(view.home).imports():
            st.write("It is your only import, so the sample data will show again.")
        if st.button("Remove and refresh", type="primary", key=f"remove_{record.import_id}"):
            _remove(view, log, record.import_id)


def _remove(view: View, log: Log, import_id: int) -> None:
    view.require(Role.MANAGER)
    log.remove(import_id)
    view.refresh()


def _checks(view: View, _log: Log) -> None:
    for finding in view.gateway.findings:
        if finding.check != "inbox":
            st.warning(words.finding(finding))
    for file in inbox.seen(view.home):
        if file.problem:
            st.warning(f"Left in the inbox: **{safe(file.file)}**. {safe(file.problem)}")
    if not view.gateway.findings:
        st.success("The checks found nothing in the last refresh.")


def _needs(view: View, _log: Log) -> None:
    imports = Log.shown(view.home).imports()
    for page, parts in needs.NEEDS.items():
        lines = []
        for part, groups in parts.items():
            lacking = needs.lacking(imports, groups)
            lines.append(
                f":orange-badge[Lacks] {part}: add {safe(' and '.join(lacking))}"
                if lacking
                else f":green-badge[Has] {part}"
            )
        st.markdown(f"**{page}**  \n" + "  \n".join(lines))


def _templates(_view: View, _log: Log) -> None:
    st.caption(
        "Your own exports need no template. Use one to type up something that no system exports."
    )
    target = DATASETS[
        st.selectbox(
            "Template for", DATASETS, format_func=lambda name: DATASETS[name].label, width=280
        )
    ]
    st.download_button(
        "Download the template",
        "\ufeff" + ",".join(target.fields) + "\n",
        f"{target.name}.csv",
        "text/csv",
        icon=":material/download:",
    )
    st.write(f"One row per {target.grain}. Leave out any column that is not required.")
    st.dataframe(
        [
            {
                "Column": name,
                "Holds": field.kind.value,
                "Required": "Yes" * (name in target.required),
                "Meaning": field.meaning,
            }
            for name, field in target.fields.items()
        ],
        hide_index=True,
    )


def _refreshes(view: View, _log: Log) -> None:
    zone = ZoneInfo(view.gateway.build.zone)
    frame = pd.DataFrame(
        run.model_dump() | {"started_at": run.started_at.astimezone(zone).replace(tzinfo=None)}
        for run in refresh_history.runs(view.home)
    )
    if not frame.empty:
        tables.grid(frame, ("started_at", "by", "result", "seconds", "message"))
