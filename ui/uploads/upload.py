"""One uploaded file: its mapping, the questions that it cannot answer itself, and its preview."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from analysis import dry_run_facts
from etl import add
from etl.dry_runs import DryRunResult
from etl.preview import Preview, preview_of
from etl.problems import Action
from etl.readers import name_of, pulled_file
from etl.store.log import Log
from etl.store.records import ImportConfig
from ui.core.markdown import safe
from ui.core.view import View
from ui.uploads import upload_mapping, upload_questions, upload_shaping, upload_words, wording
from ui.widgets import grids
from warehouse.catalogue.datasets import DATASETS
from warehouse.catalogue.fields import FIELDS
from workspace import settings
from workspace.plurals import counted
from workspace.work_folders import WorkFolder


@dataclass
class Upload:
    key: str
    path: Path
    # Holds the copy of a file that was dropped in, and is deleted when the upload is let go of.
    folder: WorkFolder | None = None
    asked: ImportConfig = field(default_factory=ImportConfig)
    skips_bad_rows: bool = False
    replaces_pulls: bool = False
    is_imported: bool = False
    preview: Preview = field(default_factory=Preview)
    previewed_for: str = ""
    # Why a column was an unsure suggestion for a field. It outlasts changes to other fields.
    unsure: dict[tuple[str, str], str] = field(default_factory=dict)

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
    def name(self) -> str:
        return name_of(self.path).removesuffix(pulled_file.SUFFIX)

    def as_previewed(self) -> ImportConfig:
        """Returns the import config that reads the file just as its preview did.

        That holds even if a file that is added before it would change a suggestion.
        """
        shown = self.preview.import_config.pinned(list(self.preview.examples))
        given = {"answers": self.asked.answers, "constants": self.asked.constants}
        return shown.model_copy(update=given)

    @property
    def sort_key(self) -> add.SortKey:
        assert self.preview.added
        return add.SortKey.of(
            self.preview.import_config.dataset, self.preview.added.watermark, self.name
        )

    @property
    def is_ready(self) -> bool:
        return bool(self.preview.added and (self.skips_bad_rows or not self.preview.added.skipped))


def show(view: View, upload: Upload) -> None:
    log = Log.own(view.user.workspace)
    zone = settings.load(view.user.workspace).time_zone
    state = repr((upload.asked, upload.replaces_pulls, len(log.imports()), log.next_id(), zone))
    if upload.previewed_for != state:
        with st.spinner("Reading the rows"):
            upload.preview = preview_of(log, upload.path, upload.asked, upload.replaces_pulls)
        upload.previewed_for = state
    preview = upload.preview
    key, asked, mapping = upload.key, upload.asked, preview.import_config.mapping
    upload.unsure |= {
        (name, mapping[name][0]): why for name, why in preview.unsure.items() if name in mapping
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if preview.examples:
            _what_it_is(upload)
            upload_shaping.header(key, asked, preview)
        upload_shaping.encoding(key, asked, preview)
    _how_it_is_read(preview)
    upload_questions.show(view, key, asked, preview)
    if preview.import_config.dataset:
        upload_mapping.show(key, asked, preview, upload.unsure)
        upload_shaping.filters(key, asked, preview)
        upload_shaping.fill_down(key, asked, preview)
    upload_words.flags_and_numbers(key, asked, preview)
    if (
        preview.examples
        and preview.offers(Action.CHOOSE_DATASET)
        and not preview.import_config.dataset
    ):
        st.warning("The columns' names do not say what it holds. Choose that above.")
    elif preview.problem and not upload_questions.is_shown_here(preview.problem):
        st.error(safe(wording.of(preview.problem)))
    if preview.added and preview.added.dry_run_result:
        upload_words.statuses(key, asked, preview.added.dry_run_result.words)
        _what_it_would_mean(preview.added.dry_run_result, preview.noun)
        _result(upload)


def _what_it_is(upload: Upload) -> None:
    def start_again(sheet: str | None, dataset: str | None) -> None:
        saved_as = {"encoding": upload.asked.encoding, "has_header": upload.asked.has_header}
        upload.asked = ImportConfig(sheet=sheet, dataset=dataset).model_copy(update=saved_as)

    preview, sheet_key, dataset_key = upload.preview, f"sheet_{upload.key}", f"dataset_{upload.key}"
    if len(preview.sheets) > 1:
        st.session_state[sheet_key] = preview.import_config.sheet
        st.selectbox(
            "Sheet",
            preview.sheets,
            key=sheet_key,
            width=240,
            on_change=lambda: start_again(st.session_state[sheet_key], None),
        )
    st.session_state[dataset_key] = preview.import_config.dataset
    st.selectbox(
        f"This {preview.noun} holds",
        DATASETS,
        index=None,
        format_func=lambda name: DATASETS[name].label,
        key=dataset_key,
        width=280,
        on_change=lambda: start_again(upload.asked.sheet, st.session_state[dataset_key]),
    )


def _how_it_is_read(preview: Preview) -> None:
    if preview.is_remembered and not preview.is_pull:
        st.caption("Read as the last file with these columns was.")
    elif preview.system:
        st.caption(f"This is {safe(preview.system)}.")
    if preview.is_unpivoted:
        st.caption(
            "Its columns for days, weeks or months are read as rows, with a date and a value."
        )
    needs_a_look = preview.import_config.has_header is False or not preview.has_known_column
    if needs_a_look and preview.first_rows is not None:
        # Where the names say nothing, only the values show which column is which.
        titles = dict(zip(preview.first_rows.column_names, preview.examples, strict=True))
        grids.plain(preview.first_rows.to_pandas(), titles, visible_rows=3)


def _what_it_would_mean(dry_run_result: DryRunResult, noun: str) -> None:
    if facts := dry_run_facts.facts(dry_run_result):
        st.markdown(f"**By itself, the {noun} would mean**")
        with st.container(horizontal=True, border=True, gap="large"):
            for label, value in facts.items():
                st.markdown(f":gray[{label}]  \n**{safe(value)}**", width="content")


def _result(upload: Upload) -> None:
    preview = upload.preview
    assert preview.added and preview.rows is not None
    counts = [
        f"{DATASETS[name].label}: **{new:,} new**, {updated:,} known already."
        for name, (new, updated) in preview.added.counts.items()
    ]
    unchanged = "This file is already in, so importing it changes nothing."
    if preview.is_pull:
        unchanged = "The query gives nothing new."
    st.markdown(unchanged if preview.added.is_repeat else " ".join(counts))
    for effect in preview.added.effects:
        st.info(safe(effect))
    for warning in preview.added.record.warnings():
        st.caption(safe(" ".join([str(warning), *wording.remedies(warning.remedies)])))
    if preview.rows.num_rows:
        titles = {name: FIELDS[name].label for name in preview.rows.column_names}
        grids.plain(preview.rows.slice(0, 50).to_pandas(), titles, visible_rows=5)
    if preview.bad_rows is not None:
        st.error(
            f"{counted(preview.added.skipped, 'row')} cannot be stored. Correct the "
            f"{preview.noun}, or import the rest."
        )
        for remedy in wording.remedies(preview.added.remedies):
            st.caption(safe(remedy))
        show_bad_rows(preview.bad_rows.to_pandas(), visible_rows=5)
        upload.skips_bad_rows = st.checkbox(
            "Import the rest, and keep a list of these",
            upload.skips_bad_rows,
            key=f"skip_{upload.key}",
        )


def show_bad_rows(rows: pd.DataFrame, visible_rows: int) -> None:
    titles = {"line": "Line", "column": "Column", "value": "Value", "reason": "Why"}
    grids.plain(rows, titles, visible_rows)
