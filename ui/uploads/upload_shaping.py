"""The controls for an upload's rows and letters. Each shows only where the file may need it."""

from functools import partial

import streamlit as st

from etl.preview import Preview
from etl.problems import Action
from etl.store.records import ImportConfig, RowFilter

ENCODINGS = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
    "cp850": "Western European, DOS",
    "mac_roman": "Western European, old Mac",
    "utf-8": "Unicode",
}
KEEPS = {True: "Keep only rows where", False: "Leave out rows where"}


def encoding(key: str, asked: ImportConfig, preview: Preview) -> None:
    chosen = asked.encoding or preview.import_config.encoding
    if not (chosen or preview.is_encoding_assumed or preview.offers(Action.NAME_ENCODING)):
        return
    widget = f"encoding_{key}"

    def on_change() -> None:
        # The columns' names may change with it.
        asked.encoding, asked.mapping = st.session_state[widget], {}

    st.session_state[widget] = chosen or ("cp1252" if preview.is_encoding_assumed else None)
    st.selectbox(
        "Its letters are",
        list(dict.fromkeys(filter(None, [*ENCODINGS, chosen]))),
        index=None,
        format_func=lambda name: ENCODINGS.get(name, name),
        key=widget,
        on_change=on_change,
        width=240,
        help="Change this if letters look wrong in the examples below.",
    )


def header(key: str, asked: ImportConfig, preview: Preview) -> None:
    has_header = preview.import_config.has_header is not False
    is_plain = has_header and asked.has_header is None and preview.has_known_column
    if is_plain or preview.is_pull:
        return
    widget = f"no_header_{key}"

    def on_change() -> None:
        asked.has_header, asked.mapping = not st.session_state[widget], {}
        asked.filters = asked.fill_down = None

    st.session_state[widget] = not has_header
    st.checkbox("The first row is data, not column names", key=widget, on_change=on_change)


def fill_down(key: str, asked: ImportConfig, preview: Preview) -> None:
    if not (
        preview.import_config.fill_down
        or asked.fill_down is not None
        or preview.offers(Action.FILL_DOWN)
    ):
        return
    widget = f"fill_down_{key}"
    st.session_state[widget] = preview.import_config.fill_down or []
    st.multiselect(
        "In these columns, an empty cell means the same as the cell above",
        preview.examples,
        key=widget,
        on_change=lambda: setattr(asked, "fill_down", st.session_state[widget]),
        placeholder="No column",
        select_all=False,
        width=520,
    )


def filters(key: str, asked: ImportConfig, preview: Preview) -> None:
    shown = list(preview.import_config.filters or [] if asked.filters is None else asked.filters)
    with st.expander("Leave out some rows", expanded=bool(shown), key=f"filters_{key}"):
        # The last row is empty, and starts another filter.
        for place, each in enumerate([*shown, RowFilter(column="", values=[], keeps=False)]):
            widget = f"filter_{key}_{place}"
            on_change = partial(_change_filter, asked, shown, place, widget)
            st.session_state[f"{widget}_keeps"] = each.keeps
            st.session_state[f"{widget}_column"] = each.column or None
            st.session_state[f"{widget}_values"] = each.values
            keeps, column, values = st.columns([2, 2, 3])
            keeps.selectbox(
                "Keep or leave out",
                KEEPS,
                format_func=KEEPS.__getitem__,
                key=f"{widget}_keeps",
                on_change=on_change,
                disabled=not each.column,
                label_visibility="collapsed",
            )
            column.selectbox(
                "Column to filter by",
                preview.examples,
                index=None,
                placeholder="Choose a column",
                key=f"{widget}_column",
                on_change=on_change,
                label_visibility="collapsed",
            )
            values.multiselect(
                "Values to filter by",
                list(dict.fromkeys([*each.values, *preview.values.get(each.column, [])])),
                placeholder="is one of these; * stands for any characters",
                accept_new_options=True,
                select_all=False,
                key=f"{widget}_values",
                on_change=on_change,
                disabled=not each.column,
                label_visibility="collapsed",
            )


def _change_filter(asked: ImportConfig, shown: list[RowFilter], place: int, widget: str) -> None:
    keeps, column, values = (
        st.session_state[f"{widget}_{n}"] for n in ("keeps", "column", "values")
    )
    is_same_column = place < len(shown) and shown[place].column == column
    changed = RowFilter(column=column or "", values=values if is_same_column else [], keeps=keeps)
    asked.filters = [each for each in [*shown[:place], changed, *shown[place + 1 :]] if each.column]
