"""Tables with their exports. The screen shows the top, and the export has every row."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from analysis import chart_data, words
from analysis.figures import Query, Result, Row
from ui import downloads
from ui.markdown import safe
from ui.view import View
from warehouse import catalogue
from warehouse.catalogue.columns import Unit
from workspace.plurals import counted

SHOWN_ROWS = 500
VISIBLE_ROWS = 10
# By DuckDB's name for a type. Each of these can hold an empty value.
PANDAS_TYPES = {
    "date": "datetime64[us]",
    "timestamp": "datetime64[us]",
    "boolean": "boolean",
    **dict.fromkeys(["double", "float", "decimal"], "float64"),
    **dict.fromkeys(["tinyint", "integer", "bigint", "hugeint"], "Int64"),
}


def show(
    view: View, query: Query, columns: Sequence[str], name: str, choosing: str | None = None
) -> Row:
    """With `choosing`, which says what choosing a row does, returns the chosen row."""
    result = view.figures.fetch(query, SHOWN_ROWS)
    shown = len(result.values)
    if not shown:
        st.caption("There are none.")
        return {}
    key = f"{name}_{hash((view.figures.gateway, query))}" if choosing else None
    place = grid(as_frame(result), columns, key)
    rows = view.figures.count(query) if shown == SHOWN_ROWS else shown
    note = f"{counted(rows, 'row')}."
    if rows > shown:
        note = f"The first {shown} of {rows:,} rows. The export has them all."
    downloads.show(view.user, query.run, name, note, choosing or "")
    return {} if place is None else result.rows[place]


def orders(view: View, query: Query, columns: Sequence[str], name: str) -> None:
    """A list of orders, from which each can be opened."""
    if row := show(view, query, columns, name, "Tick a row to open its order."):
        address = {"order": row["order_id"], "company": row["company_id"]}
        st.switch_page(view.links["order"], query_params=address)


def as_frame(result: Result) -> pd.DataFrame:
    frame = pd.DataFrame(result.values, columns=list(result.types), dtype=object)
    types: dict[str, Any] = {
        name: PANDAS_TYPES.get(kind, "str") for name, kind in result.types.items()
    }
    return frame.astype(types)


def grid(
    frame: pd.DataFrame,
    columns: Sequence[str],
    key: str | None = None,
    visible_rows: int = VISIBLE_ROWS,
    titles: Mapping[str, str] | None = None,
) -> int | None:
    """With a key, a row can be chosen, and its place is returned. Empty columns are left out.

    `titles` are for a table that is no report's, and so is not in the catalogue.
    """
    filled = [
        column
        for place, column in enumerate(columns)
        if place == 0 or (frame[column].notna() & ~frame[column].isin(["unknown", "default"])).any()
    ]
    shown = frame[filled].copy()
    units = {} if titles else {name: catalogue.unit(name) for name in filled}
    for name in [name for name, unit in units.items() if unit is Unit.CODE]:
        shown[name] = shown[name].map(partial(words.value, name), na_action="ignore")
    for name in shown.select_dtypes(["bool", "boolean"]).columns:
        shown[name] = shown[name].map({True: "Yes", False: "No"})
    # Durations are shown in words and still sort as numbers.
    written: dict[Any, Any] = {name: words.duration for name in units if units[name] is Unit.HOURS}
    event: Any = st.dataframe(
        shown.style.format(written) if written else shown,
        hide_index=True,
        column_config={name: _column(name, shown[name], titles) for name in filled},
        height=35 + 32 * min(len(shown), visible_rows),
        row_height=32,
        placeholder="",
        key=key,
        on_select="rerun" if key else "ignore",
        selection_mode="single-row",
    )
    chosen: list[int] = event.selection.rows if key else []
    return next((place for place in chosen if place < len(frame)), None)


def _column(name: str, values: "pd.Series[Any]", titles: Mapping[str, str] | None) -> Any:
    config = st.column_config
    entry = None if titles else catalogue.COLUMNS[name]
    title = titles[name] if titles else catalogue.label(name)
    meaning, unit = (safe(f"{entry.meaning}."), entry.unit) if entry else (None, None)
    if pd.api.types.is_datetime64_any_dtype(values):
        has_times = (values.dropna() != values.dropna().dt.normalize()).any()
        pattern = "D MMM YYYY, HH:mm" if has_times else "D MMM YYYY"
        return config.DatetimeColumn(title, help=meaning, format=pattern)
    if not pd.api.types.is_numeric_dtype(values):
        return config.TextColumn(title, help=meaning)
    if unit is Unit.SHARE:
        bar = partial(config.ProgressColumn, title, help=meaning, min_value=0, max_value=1)
        if name == "late_risk":
            return bar(format="percent", step=0.01, width=130, color=chart_data.BAD)
        return bar(format="%.2f", width="small")
    return config.NumberColumn(title, help=meaning, format=_number_format(unit, values))


def _number_format(unit: Unit | None, values: "pd.Series[Any]") -> str | None:
    formats = {Unit.HOURS: None, Unit.PERCENT: "%.1f%%", Unit.MONEY: "%,.2f"}
    if unit is not None and unit in formats:
        return formats[unit]
    if (values.dropna() % 1 == 0).all():
        return "%,.0f"
    return "%,.2f" if unit is Unit.QUANTITY else "%,.1f"
