"""One uploaded file: its mapping, the questions that it cannot answer itself, and its preview."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from etl.log import Log
from etl.preview import Preview, preview
from etl.records import Reading
from ui import session, tables, upload_mapping, words
from ui.view import View, showing_refusals
from ui.words import safe
from warehouse.datasets import DATASETS
from workspace import settings
from workspace.accounts import Role
from workspace.errors import Unanswered
from workspace.work_folders import WorkFolder

QUESTIONS = {
    "date_order": (
        "How are the dates written?",
        {"dmy": "Day first: 03/04 is 3 April", "mdy": "Month first: 03/04 is March 4"},
    ),
    "decimal": (
        "How are the numbers written?",
        {"point": "Decimal point: 1,234.50", "comma": "Decimal comma: 1.234,50"},
    ),
}


@dataclass
class Upload:
    key: str
    path: Path
    # Outside the workspace, and deleted when the upload is let go of.
    folder: WorkFolder
    asked: Reading = field(default_factory=Reading)
    skips_bad_rows: bool = False
    is_imported: bool = False
    seen: Preview = field(default_factory=Preview)
    seen_for: str = ""

    @classmethod
    def of(cls, file: UploadedFile) -> "Upload":
        folder = WorkFolder()
        path = Path(
            folder.path,
            re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", file.name)[-80:].strip(". ") or "file",
        )
        path.write_bytes(file.getbuffer())
        return cls(file.file_id, path, folder)

    @property
    def is_ready(self) -> bool:
        return bool(self.seen.added and (self.skips_bad_rows or not self.seen.added.skipped))


def show(view: View, upload: Upload) -> None:
    log = Log.own(view.home)
    state = repr(
        (upload.asked, len(log.imports()), log.next_id(), settings.load(view.home).time_zone)
    )
    if upload.seen_for != state:
        with st.spinner("Reading the file"):
            upload.seen, upload.seen_for = preview(log, upload.path, upload.asked), state
    seen = upload.seen
    if seen.examples:
        _what_it_is(upload)
    if seen.reading.dataset:
        upload_mapping.show(upload.key, upload.asked, seen)
        _spelling(upload)
    if isinstance(seen.refusal, Unanswered) and seen.refusal.option == "time_zone":
        _time_zone(view, upload, seen.refusal)
    elif seen.examples and not seen.reading.dataset:
        st.warning("The header does not say what this file holds. Choose that above.")
    elif seen.refusal and not isinstance(seen.refusal, Unanswered):
        st.error(safe(words.without_options(str(seen.refusal))))
    if seen.added:
        _result(upload)


def _what_it_is(upload: Upload) -> None:
    def start_again(sheet: str | None, dataset: str | None) -> None:
        upload.asked = Reading(sheet=sheet, dataset=dataset)

    seen, sheet_key, dataset_key = upload.seen, f"sheet_{upload.key}", f"dataset_{upload.key}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(seen.sheets) > 1:
            st.session_state[sheet_key] = seen.reading.sheet
            st.selectbox(
                "Sheet",
                seen.sheets,
                key=sheet_key,
                width=240,
                on_change=lambda: start_again(st.session_state[sheet_key], None),
            )
        st.session_state[dataset_key] = seen.reading.dataset
        st.selectbox(
            "This file holds",
            DATASETS,
            index=None,
            format_func=lambda name: DATASETS[name].label,
            key=dataset_key,
            width=280,
            on_change=lambda: start_again(upload.asked.sheet, st.session_state[dataset_key]),
        )
        if seen.is_remembered:
            st.caption("Read as the last file with these columns was.")


def _spelling(upload: Upload) -> None:
    refusal = upload.seen.refusal
    for option, (question, choices) in QUESTIONS.items():
        is_open = isinstance(refusal, Unanswered) and refusal.option == option
        used = getattr(upload.asked, option) or getattr(upload.seen.reading, option)
        if isinstance(refusal, Unanswered) and is_open:
            st.warning(safe(refusal.problem))
        # Almost every file has a decimal mark, so that is shown only if it had to be asked.
        if is_open or getattr(upload.asked, option) or (used and option == "date_order"):
            key = f"{option}_{upload.key}"
            st.session_state[key] = used
            st.radio(
                question,
                choices,
                index=None,
                format_func=choices.__getitem__,
                key=key,
                horizontal=True,
                on_change=lambda option, key: setattr(upload.asked, option, st.session_state[key]),
                args=(option, key),
            )


def _time_zone(view: View, upload: Upload, question: Unanswered) -> None:
    is_admin = view.account.may(Role.ADMIN)
    st.warning(safe(question.problem) + " Ask an admin to set it under Settings." * (not is_admin))
    if is_admin:
        with st.form(f"zone_{upload.key}"), showing_refusals():
            zone = session.zone_picker(None)
            if st.form_submit_button("Use this time zone"):
                view.save_settings({"time_zone": zone})


def _result(upload: Upload) -> None:
    seen = upload.seen
    assert seen.added and seen.rows is not None
    counts = [
        f"{DATASETS[name].label}: **{new:,} new**, {updated:,} updated."
        for name, (new, updated) in seen.added.counts.items()
    ]
    st.markdown(
        "This file is already in, so importing it changes nothing."
        if seen.added.is_repeat
        else " ".join(counts)
    )
    for note in seen.added.notes:
        st.caption(safe(note))
    if seen.rows.num_rows:
        tables.grid(seen.rows.slice(0, 50).to_pandas(), seen.rows.column_names, visible_rows=5)
    if seen.bad_rows is not None:
        st.error(
            f"{words.count(seen.added.skipped, 'row')} cannot be stored. Correct the file, "
            "or import the rest."
        )
        bad_rows = seen.bad_rows.to_pandas()
        bad_rows["reason"] = bad_rows["reason"].map(words.without_options)
        tables.grid(bad_rows, ("line", "column", "value", "reason"), visible_rows=5)
        upload.skips_bad_rows = st.checkbox(
            "Import the rest, and keep a list of these", key=f"skip_{upload.key}"
        )
