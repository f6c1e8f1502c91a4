"""The Data page's first tab: files that are dropped in, and files that wait in the inbox."""

import streamlit as st

from analysis.links import Link
from etl import add, readers
from etl.inbox import state as inbox_state
from etl.problems import problem_of
from etl.questions import Unanswered
from etl.store.log import Log
from ui.core import actions
from ui.core.markdown import safe
from ui.core.view import View
from ui.uploads import form, inbox_list, wording
from ui.uploads.upload import Upload
from warehouse.catalogue.datasets import CHARGES, DATASETS, DAY_COUNTS, PROMISES
from workspace.accounts import Role
from workspace.errors import Refused


def show(view: View) -> bool:
    """Draws the files that are being added, and returns whether there are any."""
    log = Log.own(view.user.workspace)
    dropped = _dropped_in()
    from_inbox = inbox_list.show(view, has_other_files=bool(dropped))
    files = [each for each in [*dropped, *from_inbox] if not each.is_imported]
    if message := st.session_state.pop("batch_message", None):
        st.info(safe(message))
    for each in files:
        with st.container(border=True, gap="xsmall"):
            form.show(view, each)
    if not files:
        return False
    open_files = [each.name for each in files if not each.is_ready]
    if open_files:
        st.caption(f"Answer the points above, or take out the file: {safe(', '.join(open_files))}")
    if st.button("Import and refresh", type="primary", disabled=bool(open_files)):
        view.user.require(Role.MANAGER)
        _import_all(view, log, files)
        st.session_state.upload_round = st.session_state.get("upload_round", 0) + 1
        answered = st.session_state.pop("uploads_from_inbox")
        is_more_to_do = 0 < len(answered) < len(inbox_state.waiting(view.user.workspace))
        actions.refresh(view.user, then_open=None if is_more_to_do else _page_filled_by(files))
    return True


def _dropped_in() -> list[Upload]:
    files = st.file_uploader(
        "Drop in your exports as they are. Only the columns that have a meaning are stored.",
        type=list(readers.SUFFIXES),
        accept_multiple_files=True,
        key=f"files_{st.session_state.get('upload_round', 0)}",
    )
    kept: dict[str, Upload] = st.session_state.get("open_uploads", {})
    kept = {file.file_id: kept.get(file.file_id) or Upload.of(file) for file in files}
    st.session_state.open_uploads = kept
    return list(kept.values())


def _import_all(view: View, log: Log, files: list[Upload]) -> None:
    done: list[str] = []
    for each in sorted(files, key=lambda each: each.sort_key):
        try:
            _import(view, log, each)
        except Unanswered:
            # Each was previewed alone, and only now meets the files that came with it.
            before = f"Imported: {', '.join(done)}. " if done else ""
            st.session_state.batch_message = f"{before}{each.name} now has a question."
            st.rerun()
        except Refused as refusal:
            raise Refused(f"{each.name}: {wording.of(problem_of(refusal))}") from refusal
        each.is_imported = True
        done.append(each.name)


def _import(view: View, log: Log, each: Upload) -> None:
    exact = each.as_previewed()
    with st.spinner(f"Importing {safe(each.name)}"):
        add.add(log, each.path, exact, skip_bad_rows=each.skips_bad_rows, added_by=view.user.name)


def _page_filled_by(uploads: list[Upload]) -> Link:
    import_configs = [each.preview.import_config for each in uploads]
    fields = {name for each in import_configs for name in each.mapping}
    first = next(
        each for name, each in DATASETS.items() if any(r.dataset == name for r in import_configs)
    )
    if first.table == "orders" and fields.isdisjoint([*PROMISES, *DAY_COUNTS, "is_on_time"]):
        if "discount_code" in fields:
            return Link("discount-channels")
        if fields & {"order_date", "put_away_at"} and fields & {"ship_date", "delivered_date"}:
            return Link("cycle-time", direction=first.direction)
    if first.name == CHARGES:
        return Link(first.page, opened={"tab": "fines"})
    return Link(first.page, direction=first.direction)
