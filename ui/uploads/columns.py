"""A few rows of the user's file, with each column's meaning above it."""

from functools import partial
from html import escape

import streamlit as st

from analysis import column_meanings, dry_run_facts, words
from etl.preview import Preview
from ui.core.markdown import safe
from ui.uploads.upload import Upload
from workspace.plurals import some

# Each column is a widget, and a browser is slow to draw hundreds. The others can be searched for.
MOST_DRAWN, SEARCHED_FROM = 80, 15
MOST_NAMED, LONGEST_NAME, LONGEST_CELL = 8, 40, 24
# In pixels. ROOM is what the form has in a window of 1280.
ROOM, LETTER, AROUND_TEXT, AROUND_LABEL = 890, 7, 20, 56


def show(upload: Upload) -> None:
    preview = upload.preview
    if not preview.header:
        return
    if set(upload.column_order) != set(preview.header):
        upload.column_order = (
            preview.header if _fit(preview) else column_meanings.by_importance(preview)
        )
    if not _fit(preview):
        _how_many(upload)
    doubts = column_meanings.to_check(preview)
    with st.container(horizontal=True, wrap=False, gap=None, key=f"columns_{upload.key}"):
        for column in upload.column_order[:MOST_DRAWN]:
            _column(upload, column, column in doubts)
    for column, why in doubts.items():
        st.markdown(
            f":orange-badge[Check this] {_named([column])} is read as "
            f"“{safe(_label(preview, column))}”. {safe(why)}"
        )
    for figures in ("dates", "numbers"):
        unused = [name for name, kind in preview.unused_figures.items() if kind == figures]
        if unused := [name for name in unused if name not in preview.could_sum]:
            st.markdown(
                f":blue-badge[Unused {figures}] {_named(unused)}. "
                "If you need them, choose a meaning above the column."
            )
    _how_it_is_read(upload)


def _label(preview: Preview, column: str) -> str:
    meaning = column_meanings.of(preview.import_config, column)
    if column in preview.import_config.read_in_place:
        return column_meanings.choices(preview, column)[meaning]
    return column_meanings.label(meaning)


def _named(columns: list[str]) -> str:
    return some([f"**{safe(words.cut(each, LONGEST_NAME))}**" for each in columns], MOST_NAMED)


def _width(preview: Preview, column: str) -> int:
    cells = [min(len(cell), LONGEST_CELL) for cell in preview.first_rows[column]]
    text = LETTER * max([min(len(column), LONGEST_NAME), *cells]) + AROUND_TEXT
    return max(text, LETTER * min(len(_label(preview, column)), LONGEST_NAME) + AROUND_LABEL)


def _fit(preview: Preview) -> bool:
    """Whether all columns can be seen without scrolling sideways."""
    return sum(_width(preview, column) for column in preview.header) <= ROOM


def _how_many(upload: Upload) -> None:
    def bring_to_front(column: str) -> None:
        upload.column_order.sort(key=lambda each: each != column)

    count = len(upload.column_order)
    which = f"all {count} columns" if count <= MOST_DRAWN else f"{MOST_DRAWN} of {count:,} columns"
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="right"):
        st.markdown(f"Scroll sideways for {which} :material/arrow_forward:", width="content")
        if count >= SEARCHED_FROM:
            st.selectbox(
                "Find a column",
                upload.preview.header,
                index=None,
                placeholder="Find a column",
                label_visibility="collapsed",
                width=220,
                **upload.widget("find", None, bring_to_front),
            )


def _column(upload: Upload, column: str, is_doubtful: bool) -> None:
    preview, shown = upload.preview, upload.preview.import_config
    meaning, place = column_meanings.of(shown, column), preview.header.index(column)
    with st.container(width=_width(preview, column), gap=None, key=f"column_{place}_{upload.key}"):
        if shown.dataset:
            choices = column_meanings.choices(preview, column)
            choose = partial(column_meanings.choose, upload.asked, shown, column)
            st.selectbox(
                f"Meaning of {safe(column)}",
                choices,
                format_func=choices.__getitem__,
                label_visibility="collapsed",
                **upload.widget(f"meaning_{place}", meaning, choose),
            )
        is_read = meaning or column in shown.read_in_place
        look = "used" if is_read or not shown.dataset else "unused"
        if is_doubtful or column in preview.unused_figures:
            look = "doubtful" if is_doubtful else "figures"
        cells = "".join(
            f'<div title="{escape(text)}">{escape(text)}</div>'
            for text in [column, *preview.first_rows[column]]
        )
        st.html(f'<div class="file-column {look}">{cells}</div>')


def _how_it_is_read(upload: Upload) -> None:
    preview, notes = upload.preview, []
    if preview.is_unpivoted:
        notes.append("The columns for days, weeks or months are read as rows of date and value.")
    if any(columns[1:] for columns in upload.asked.mapping.values()):
        notes.append("Choose the columns of a date in this order: year, month, day, time.")
    if preview.added:
        notes += map(dry_run_facts.worked_out, preview.added.worked_out)
    if preview.is_pull and "snapshot_date" in preview.import_config.constants:
        notes.append("With no column for its date, each run of the query is that day's count.")
    if notes:
        st.caption(safe(" ".join(notes)))
