"""The form for one file: its columns, what it leaves open, and what it would mean."""

from functools import partial

import pandas as pd
import streamlit as st

from analysis import dry_run_facts
from etl.preview import Preview, preview_of
from etl.store.log import Log
from ui.core.markdown import safe
from ui.core.view import View
from ui.uploads import columns, options, own_amounts, questions, word_meanings, wording
from ui.uploads.upload import Control, Upload
from ui.widgets import grids
from warehouse.catalogue.datasets import DATASETS, MERGED
from warehouse.catalogue.fields import FIELDS, Kind
from warehouse.metrics.columns import Column, Unit
from workspace import settings
from workspace.plurals import counted


def show(view: View, upload: Upload) -> None:
    # Each part has a container, so that one which grows does not redraw those below it.
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(f"**{safe(upload.name)}**", width="content")
        _update_preview(view, upload)
        _what_it_is(upload)
    with st.container(gap="xsmall"):
        if upload.shows_columns:
            columns.show(upload)
    controls = [
        *own_amounts.controls(upload),
        *word_meanings.controls(upload),
        *options.controls(upload),
    ]
    with st.container(gap="xsmall"):
        for control in controls:
            if control.is_needed:
                control.draw()
    with st.container(gap="xsmall"):
        questions.show(view, upload)
    with st.container():
        if upload.shows_columns and upload.preview.header:
            _more_options(upload, controls)
    if upload.preview.added:
        with st.container(gap="xsmall"):
            _result(upload)
            _bad_rows(upload)


def _update_preview(view: View, upload: Upload) -> None:
    log = Log.own(view.user.workspace)
    zone = settings.load(view.user.workspace).time_zone
    state = repr((upload.asked, upload.replaces_pulls, len(log.imports()), log.next_id(), zone))
    place = st.empty()
    if upload.previewed_for != state:
        with place, st.spinner("Reading the rows"):
            upload.preview = preview_of(log, upload.path, upload.asked, upload.replaces_pulls)
        upload.previewed_for = state
        upload.shows_columns |= upload.preview.needs_a_look


def _what_it_is(upload: Upload) -> None:
    preview, shown = upload.preview, upload.preview.import_config
    if upload.shows_columns and preview.header:
        st.markdown("holds", width="content")
        st.selectbox(
            f"This {preview.noun} holds",
            DATASETS,
            format_func=lambda name: DATASETS[name].label,
            placeholder="Choose what it holds",
            label_visibility="collapsed",
            width=220,
            **upload.widget("dataset", shown.dataset, lambda to: upload.start_again(dataset=to)),
        )
    if len(preview.sheets) > 1:
        st.selectbox(
            "Sheet",
            preview.sheets,
            format_func="Sheet: {}".format,
            label_visibility="collapsed",
            width=220,
            **upload.widget("sheet", shown.sheet, lambda to: upload.start_again(sheet=to)),
        )
    if preview.is_known:
        source = f"This is {preview.system}." if preview.system else "Read the same way as before."
        st.markdown(safe(source), width="stretch")
        on_change = partial(setattr, upload, "shows_columns")
        st.toggle("Show the columns", **upload.widget("shows", upload.shows_columns, on_change))


def _more_options(upload: Upload, controls: list[Control]) -> None:
    more = st.expander("More options", key=f"more_{upload.key}", type="compact", on_change="rerun")
    if not more.open:
        return
    with more, st.container(border=True):
        for control in controls:
            if not control.is_needed:
                control.draw()
        if rows := upload.preview.rows:
            st.markdown("**The first rows, as they will be stored**")
            headings = [
                Column(
                    name,
                    Unit.MONEY if FIELDS[name].kind is Kind.MONEY else Unit.NUMBER,
                    FIELDS[name].label,
                    "",
                )
                for name in rows.column_names
            ]
            grids.of_report(rows.to_pandas(), headings, visible_rows=5)


def _result(upload: Upload) -> None:
    preview, added = upload.preview, upload.preview.added
    assert added and added.dry_run_result
    if facts := dry_run_facts.facts(added.dry_run_result):
        st.markdown(f"**By itself, the {preview.noun} would mean**")
        with st.container(horizontal=True, border=True, gap="medium"):
            for label, value in facts.items():
                st.markdown(f":gray[{label}]  \n**{safe(value)}**", width="content")
    st.markdown(_what_is_new(preview))
    if custom_columns := preview.import_config.kept_names:
        # They may be only a suggestion, and be out of sight.
        st.caption(safe(f"Custom columns: {', '.join(custom_columns)}."))
    for effect in added.effects:
        st.info(safe(effect))
    for warning in added.record.warnings():
        # A remedy names controls, and they are there only with the columns.
        if upload.shows_columns and (remedies := wording.remedies(warning.remedies)):
            st.markdown(f":orange-badge[Check this] {safe(' '.join([str(warning), *remedies]))}")
        else:
            st.caption(safe(warning))


def _what_is_new(preview: Preview) -> str:
    assert preview.added
    if preview.added.is_repeat and preview.is_pull:
        return "The query gives nothing new."
    if preview.added.is_repeat:
        return "This file is already in, so importing it changes nothing."
    own = preview.added.record
    labels = {name: MERGED[name].label for name in MERGED} | {
        own.table: DATASETS[own.dataset].label
    }
    return " ".join(
        f"{labels[name]}: **{new:,} new**{f', {known:,} known already' if known else ''}."
        for name, (new, known) in preview.added.counts.items()
    )


def _bad_rows(upload: Upload) -> None:
    preview = upload.preview
    if not preview.added or preview.bad_rows is None:
        return
    facts = (
        f"{counted(preview.added.skipped, 'row')} cannot be stored. Correct the {preview.noun}, "
        "or import the rest."
    )
    st.error(safe("\n".join([facts, *wording.remedies(preview.added.remedies)])))
    show_bad_rows(preview.bad_rows.to_pandas(), visible_rows=5)
    st.checkbox(
        "Import the rest, and keep a list of these",
        **upload.widget("skip", upload.skips_bad_rows, partial(setattr, upload, "skips_bad_rows")),
    )


def show_bad_rows(rows: pd.DataFrame, visible_rows: int) -> None:
    titles = {"line": "Line", "column": "Column", "value": "Value", "reason": "Why"}
    grids.plain(rows, titles, visible_rows)
