"""The controls that most files do not need: values for all rows, filters, and how it is opened."""

from datetime import date
from functools import partial

import streamlit as st

from etl.problems import Action
from etl.readers import code_pages
from etl.store.records import HASHED, RowFilter
from ui.uploads.upload import Control, Upload
from warehouse.catalogue.datasets import DATASETS, Dataset
from warehouse.catalogue.fields import FIELDS, Field

# What a file often does not say about itself, and can be given once for all its rows.
FOR_ALL_ROWS = {
    "snapshot_date": ("On which day was this stock counted?", None),
    "client_id": ("Whose orders are these?", "A client's id, if they are all one client's"),
    "company_id": ("Source system", "Set this if two shops or ERPs use the same order numbers"),
    "organization_id": ("Whose stock is this?", "A client's id, if you hold stock for several"),
}
ENCODINGS = code_pages.LABELS | {
    "cp1257": "Baltic",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp850": "Western European, DOS",
    "mac_roman": "Western European, old Mac",
    "utf-8": "Unicode",
}
KEEPS = {True: "Keep only rows where", False: "Leave out rows where"}
SCALES = {1: "As written", 0.01: "In cents", 1000: "In thousands"}
WIDTH = 420


def controls(upload: Upload) -> list[Control]:
    preview, shown = upload.preview, upload.preview.import_config

    def control(name: str, is_needed: bool, draw: partial[None]) -> Control:
        return Control(upload.has_needed(name, is_needed) and upload.shows_columns, draw)

    found = []
    if shown.dataset:
        found += _constants(upload, DATASETS[shown.dataset])
        found.append(Control(False, partial(_scales, upload)))
        found.append(Control(False, partial(_filters, upload)))
        found.append(
            control("fill_down", preview.offers(Action.FILL_DOWN), partial(_fill_down, upload))
        )
    if preview.header and not preview.is_pull:
        is_doubtful = shown.has_header is False or not preview.has_known_column
        found.append(control("header", is_doubtful, partial(_header, upload)))
    if upload.asked.encoding or shown.encoding or preview.may_be_in_another_encoding:
        is_needed = preview.may_be_in_another_encoding or not preview.header
        found.append(control("encoding", is_needed, partial(_encoding, upload)))
    return found


def _constants(upload: Upload, target: Dataset) -> list[Control]:
    preview, found = upload.preview, []
    remedied = {remedy.field for remedy in preview.remedies if remedy.action is Action.SET}
    for name, field in target.fields.items():
        is_missing = name in preview.missing and name not in target.required_columns
        is_needed = upload.has_needed(f"set_{name}", is_missing or name in remedied)
        is_usual = (
            name in FOR_ALL_ROWS and name not in target.order_fields and not field.kind.is_time
        )
        is_offered = is_needed or is_usual or name in upload.asked.constants
        is_declined = is_needed and upload.asked.mapping.get(name) == []
        if is_offered and name not in preview.import_config.mapping:
            draw = partial(_constant, upload, target, field)
            found.append(Control(is_needed and not is_declined, draw))
    return found


def _constant(upload: Upload, target: Dataset, field: Field) -> None:
    asked, is_missing = upload.asked, field.name in upload.preview.missing

    def on_change(value: str | date | None) -> None:
        asked.constants.pop(field.name, None)
        if text := str(value or "").strip():
            asked.constants[field.name] = text
            asked.mapping.pop(field.name, None)

    question, hint = FOR_ALL_ROWS.get(field.name, (f"{field.label}, for every row", None))
    name, given = f"set_{field.name}", asked.constants.get(field.name, "")
    label = f"**{question}**" if is_missing else question
    with st.container(key=f"asking_{name}_{upload.key}" if is_missing else None, gap="xsmall"):
        if field.kind.is_time:
            widget = upload.widget(name, date.fromisoformat(given) if given else None, on_change)
            st.date_input(label, None, date(1990, 1, 1), format="YYYY-MM-DD", width=WIDTH, **widget)
        else:
            st.text_input(
                label, placeholder=hint, width=WIDTH, **upload.widget(name, given, on_change)
            )
        if is_missing and field.name not in target.required:
            title = field.label.lower()
            st.markdown(f"Last time, the {title} was given by hand. Give it again for this file.")
            st.button(
                f"It has no {title}",
                key=f"none_{field.name}_{upload.key}",
                on_click=asked.mapping.update,
                args=({field.name: []},),
            )


def _scales(upload: Upload) -> None:
    shown = upload.preview.import_config
    unscaled = {name: 1.0 for name in shown.mapping if FIELDS[name].kind.can_be_scaled}
    with st.container(horizontal=True):
        # A source's saved scale is listed even if its column has gone, so that it can be undone.
        for name, factor in (unscaled | shown.scales | upload.asked.factors).items():
            st.selectbox(
                f"“{FIELDS[name].label}” is",
                list(dict.fromkeys([*SCALES, factor])),
                format_func=lambda each: SCALES.get(each, f"Multiplied by {each:g}"),
                width=205,
                **upload.widget(
                    f"scale_{name}", factor, partial(upload.asked.scales.__setitem__, name)
                ),
            )


def _encoding(upload: Upload) -> None:
    def on_change(encoding: str | None) -> None:
        upload.start_again(encoding=encoding, dataset=upload.asked.dataset)

    chosen = upload.asked.encoding or upload.preview.import_config.encoding
    shown = chosen or upload.preview.assumed_encoding
    st.selectbox(
        "Its letters are",
        list(dict.fromkeys(filter(None, [*ENCODINGS, chosen]))),
        index=None,
        format_func=lambda name: ENCODINGS.get(name, name),
        width=WIDTH,
        help="Change this if letters look wrong in the file's rows.",
        **upload.widget("encoding", shown, on_change),
    )


def _header(upload: Upload) -> None:
    def on_change(is_data: bool) -> None:
        upload.start_again(has_header=not is_data, dataset=upload.asked.dataset)

    st.checkbox(
        "The first row is data, not column names",
        **upload.widget("no_header", upload.preview.import_config.has_header is False, on_change),
    )


def _fill_down(upload: Upload) -> None:
    filled = upload.preview.import_config.fill_down or []
    st.multiselect(
        "In these columns, an empty cell means the same as the cell above",
        upload.preview.header,
        placeholder="No column",
        select_all=False,
        width=WIDTH,
        **upload.widget("fill_down", filled, partial(setattr, upload.asked, "fill_down")),
    )


def _filter_value(value: str) -> str:
    return f"Hidden customer {value[-4:]}" if value.startswith(HASHED) else value


def _filters(upload: Upload) -> None:
    asked, preview = upload.asked, upload.preview
    shown = list(preview.import_config.filters or [] if asked.filters is None else asked.filters)
    # The last row is empty, and starts another filter.
    rows = [*shown, RowFilter(column="", values=[], keeps=False)]

    def change(place: int, part: str, value: object) -> None:
        changes = {part: value, "values": []} if part == "column" else {part: value}
        rows[place] = rows[place].model_copy(update=changes)
        asked.filters = [each for each in rows if each.column]

    st.markdown("**Leave out some rows**")
    for place, each in enumerate(rows):
        keeps, column, values = st.columns([2, 2, 3])
        keeps.selectbox(
            "Keep or leave out",
            KEEPS,
            format_func=KEEPS.__getitem__,
            disabled=not each.column,
            label_visibility="collapsed",
            **upload.widget(f"filter_{place}_keeps", each.keeps, partial(change, place, "keeps")),
        )
        column.selectbox(
            "Column to filter by",
            preview.header,
            index=None,
            placeholder="Choose a column",
            label_visibility="collapsed",
            **upload.widget(
                f"filter_{place}", each.column or None, partial(change, place, "column")
            ),
        )
        values.multiselect(
            "Values to filter by",
            list(dict.fromkeys([*each.values, *preview.values.get(each.column, [])])),
            format_func=_filter_value,
            placeholder="is one of these; * stands for any characters",
            accept_new_options=True,
            select_all=False,
            disabled=not each.column,
            label_visibility="collapsed",
            **upload.widget(
                f"filter_{place}_values", each.values, partial(change, place, "values")
            ),
        )
