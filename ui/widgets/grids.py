"""Draws a table of values, each column in the format of its unit."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from analysis import cell_text, chart_data, words
from analysis.list_queries import Sort
from analysis.query_context import Result
from ui.core import url_state
from ui.core.markdown import safe
from warehouse.catalogue.fields import MOST_UNITS
from warehouse.metrics.columns import Column, Unit

Table = tuple[pd.DataFrame, Sequence[Column]]
# For each column, its edited cells by their row's place.
Changes = dict[str, dict[int, Any]]
VISIBLE_ROWS = 10
HANDLED_EDITS = "handled_edits"
# The columns that hold sentences, each with its greatest width in pixels.
SENTENCES = {"note": 320, "noted_value": 600, "reason": 900}
PIXELS_A_LETTER = 6
# By DuckDB's name for a type. Each of these can hold an empty value.
PANDAS_TYPES = {
    **dict.fromkeys(cell_text.TIMES, "datetime64[us]"),
    "boolean": "boolean",
    **dict.fromkeys(cell_text.FRACTIONS, "float64"),
    **dict.fromkeys(cell_text.INTEGERS, "Int64"),
}


@dataclass(frozen=True)
class Sorting:
    """Hands the clicks on headings to the server. A browser can sort only the rows that it has."""

    sort: Sort | None
    on_click: Callable[[str], None]


@dataclass(frozen=True)
class Ticking:
    # The place of the row that is ticked.
    ticked: int | None
    on_tick: Callable[[int | None], None]


@dataclass(frozen=True)
class Choosing:
    # The places of the rows that are ticked.
    ticked: list[int]
    on_change: Callable[[list[int]], None]


@dataclass(frozen=True)
class Clicks:
    """What a list does with clicks on its headings and rows."""

    # Only a table with a new key lets go of the clicked heading, and takes its tick from `ticking`.
    key: str
    sorting: Sorting | None
    ticking: Ticking | None = None
    # In place of `ticking`, for a list in which several rows can be ticked.
    choosing: Choosing | None = None


def as_frame(result: Result) -> pd.DataFrame:
    frame = pd.DataFrame(result.values, columns=list(result.types), dtype=object)
    types: dict[str, Any] = {
        name: PANDAS_TYPES.get(kind, "str") for name, kind in result.types.items()
    }
    return frame.astype(types)


def plain(frame: pd.DataFrame, titles: Mapping[str, str], visible_rows: int = VISIBLE_ROWS) -> None:
    """Draws a table that is no report's, and so is not in the catalogue."""
    columns = [Column(name, Unit.NUMBER, title, "") for name, title in titles.items()]
    of_report(frame, columns, visible_rows=visible_rows)


def of_report(
    frame: pd.DataFrame,
    columns: Sequence[Column],
    clicks: Clicks | None = None,
    visible_rows: int = VISIBLE_ROWS,
) -> None:
    """Draws a report's rows, without the columns that are empty."""
    sort = clicks.sorting.sort if clicks and clicks.sorting else None
    # The sorted column stays even if its top is empty, or its heading could not be clicked again.
    always = (columns[0].name, sort and sort.column)
    filled = [each for each in columns if each.name in always or _is_filled(frame[each.name])]
    labels = words.headings(filled)
    if sort:
        labels[sort.column] = f"{'↓' if sort.is_descending else '↑'} {labels[sort.column]}"
    filled = [replace(column, label=labels[column.name]) for column in filled]
    shown = frame[[column.name for column in filled]].copy()
    for column in filled:
        if column.unit is Unit.CODE:
            in_words = partial(words.in_column, column)
            shown[column.name] = shown[column.name].map(in_words, na_action="ignore")
    for name in shown.select_dtypes(["bool", "boolean"]).columns:
        shown[name] = shown[name].map({True: "Yes", False: "No"})
    # Durations are shown in words and still sort as numbers.
    written: dict[Any, Any] = {
        column.name: partial(words.duration, is_working="clock" in frame)
        for column in filled
        if column.unit is Unit.HOURS
    }
    st.dataframe(
        shown.style.format(written) if written else shown,
        hide_index=True,
        column_config={column.name: _config(column, shown[column.name]) for column in filled},
        height=35 + 32 * min(len(shown), visible_rows),
        row_height=32,
        placeholder="",
        **(_selection(clicks) if clicks else {}),
    )


def editable(
    frame: pd.DataFrame,
    columns: Sequence[Column],
    edited: Sequence[str],
    key: str,
    on_edit: Callable[[Changes], None] | None = None,
    on_open: Callable[[int], None] | None = None,
) -> Changes:
    """Draws a table in which some quantities or days can be edited, and returns all the edits.

    `on_edit` gets those that are new. With `on_open`, each row has a button for its chart.
    """
    filled = [each for each in columns if each.name in edited or _is_filled(frame[each.name])]
    config = {each.name: _config(each, frame[each.name]) for each in filled}
    for name in edited:
        label, meaning = f"{config[name]['label']} ✎", config[name]["help"]
        if pd.api.types.is_numeric_dtype(frame[name]):
            config[name] = st.column_config.NumberColumn(
                label, help=meaning, min_value=0, max_value=MOST_UNITS - 1, format="localized"
            )
        else:
            config[name] = st.column_config.DateColumn(label, help=meaning, format="D MMM YYYY")
    shown = frame[list(config)].copy()
    if on_open:
        shown.insert(0, "chart", ":material/show_chart:")
        config["chart"] = st.column_config.ButtonColumn(
            "",
            width=36,
            help="Show its chart below",
            type="tertiary",
            on_click=lambda: on_open(st.session_state[f"{key}_chart"]["row"]),
            key=f"{key}_chart",
        )

    def all_edits() -> Changes:
        rows = st.session_state[key]["edited_rows"].items()
        return {name: {int(at): row[name] for at, row in rows if name in row} for name in edited}

    # The table reports every edit since it was first drawn.
    handled = st.session_state.get(HANDLED_EDITS, {}).get(key) if key in st.session_state else None
    st.session_state[HANDLED_EDITS] = {key: (handled := handled or {name: {} for name in edited})}

    def on_change() -> None:
        new = {
            name: {
                at: value for at, value in cells.items() if (at, value) not in handled[name].items()
            }
            for name, cells in all_edits().items()
        }
        handled.update(all_edits())
        if on_edit:
            on_edit(new)

    st.data_editor(
        shown,
        hide_index=True,
        column_config=config,
        disabled=[each.name for each in filled if each.name not in edited],
        height=35 + 32 * min(len(frame), VISIBLE_ROWS),
        row_height=32,
        placeholder="",
        key=key,
        on_change=on_change if on_edit else None,
    )
    return all_edits()


def _is_filled(values: "pd.Series[Any]") -> bool:
    return bool((values.notna() & ~values.isin(["unknown", "default"])).any())


def _selection(clicks: Clicks) -> dict[str, Any]:
    """Returns the arguments that make a table report clicks on rows and headings.

    Where columns can be selected, Streamlit reports a click on a heading and does not sort.
    """
    key, sorting, ticking = clicks.key, clicks.sorting, clicks.ticking
    choosing = clicks.choosing
    modes = ["multi-row"] if choosing else ["single-row"] if ticking else []
    modes += ["single-column"] if sorting else []
    if not modes:
        return {}
    rows = [ticking.ticked] if ticking and ticking.ticked is not None else []
    rows = choosing.ticked if choosing else rows

    def ticked_now() -> int | None:
        return next(iter(st.session_state[key]["selection"]["rows"]), None)

    on_tick = ticking and url_state.when_changed(ticking.ticked, ticked_now, ticking.on_tick)

    def on_select() -> None:
        if sorting and (columns := st.session_state[key]["selection"]["columns"]):
            sorting.on_click(columns[0])
        elif choosing:
            choosing.on_change(st.session_state[key]["selection"]["rows"])
        elif on_tick:
            on_tick()

    return {
        "key": key,
        "on_select": on_select,
        "selection_mode": modes,
        "selection_default": {"selection": {"rows": rows}} if rows else None,
    }


def _config(column: Column, values: "pd.Series[Any]") -> Any:
    config, title, unit = st.column_config, column.label, column.unit
    meaning = safe(f"{column.meaning}.") if column.meaning else None
    if pd.api.types.is_datetime64_any_dtype(values):
        has_times = (values.dropna() != values.dropna().dt.normalize()).any()
        pattern = "D MMM YYYY, HH:mm" if has_times else "D MMM YYYY"
        return config.DatetimeColumn(title, help=meaning, format=pattern)
    if not pd.api.types.is_numeric_dtype(values):
        return config.TextColumn(title, help=meaning, width=_width(column, values))
    if unit is Unit.SHARE:
        bar = partial(config.ProgressColumn, title, help=meaning, min_value=0, max_value=1)
        if column.name == cell_text.SHOWN_AS_PERCENT:
            return bar(format="percent", step=0.01, width=130, color=chart_data.BAD)
        return bar(format=cell_text.NUMBER_FORMATS[unit], width="small")
    if column.name in cell_text.MULTIPLIED and (values.dropna().round(2) != values.dropna()).any():
        return config.NumberColumn(title, help=meaning, format="plain")
    return config.NumberColumn(title, help=meaning, format=_number_format(unit, values))


def _width(column: Column, values: "pd.Series[Any]") -> int | None:
    """Gives a column of sentences room for its longest, as Streamlit would squeeze it."""
    if column.name not in SENTENCES:
        return None
    longest = max(values.dropna().map(len), default=0)
    return min(max(30 + PIXELS_A_LETTER * longest, 80), SENTENCES[column.name])


def _number_format(unit: Unit, values: "pd.Series[Any]") -> str | None:
    if unit is Unit.HOURS:
        return None
    if unit not in cell_text.WITH_FIXED_DECIMALS and (values.dropna() % 1 == 0).all():
        return cell_text.WHOLE_FORMAT
    return cell_text.NUMBER_FORMATS.get(unit, cell_text.USUAL_FORMAT)
