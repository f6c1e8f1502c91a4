"""Tables with their exports. The screen shows the top, and the export has every row."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from ui import charts, words
from ui.labels import MEANINGS, label
from ui.view import Query, Row, View, first_row
from warehouse import export, sql
from warehouse.catalogue.fields import FIELDS, Kind
from warehouse.gateway import Gateway
from workspace import sign_in
from workspace.accounts import Role
from workspace.work_folders import WorkFolder

SHOWN_ROWS = 500
VISIBLE_ROWS = 10
MONEY_COLUMNS = (
    *(name for name, field in FIELDS.items() if field.kind is Kind.MONEY),
    *("revenue", "discount", "refunds", "avg_order_value"),
    *("stock_value", "restock_value", "rebalance_value", "markdown_value"),
)
FORMATS = {
    "CSV": (".csv", "text/csv"),
    "Excel": (".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}
Source = Callable[[Gateway], sql.Relation]


def show(
    view: View, query: Query, columns: Sequence[str], name: str, choosing: str | None = None
) -> Row:
    """With `choosing`, which says what choosing a row does, returns the chosen row."""
    frame = view.fetch(query, SHOWN_ROWS)
    if frame.empty:
        st.caption("There are none.")
        return {}
    chosen = grid(
        frame, columns, f"{name}_{hash((view.gateway, repr(query)))}" if choosing else None
    )
    rows = view.count(query) if len(frame) == SHOWN_ROWS else len(frame)
    note = words.count(rows, "row") + "."
    if rows > len(frame):
        note = f"The first {len(frame)} of {rows:,} rows. The export has them all."
    downloads(view, query.run, name, f"{note} {choosing or ''}")
    return chosen


def orders(view: View, query: Query, columns: Sequence[str], name: str) -> None:
    """A list of orders, from which each can be opened."""
    if row := show(view, query, columns, name, "Tick a row to open its order."):
        address = {"order": row["order_id"], "company": row["company_id"]}
        st.switch_page(view.links["order"], query_params=address)


def grid(
    frame: pd.DataFrame,
    columns: Sequence[str],
    key: str | None = None,
    visible_rows: int = VISIBLE_ROWS,
) -> Row:
    """With a key, a row can be chosen. Columns that hold nothing are left out."""
    filled = [
        column
        for place, column in enumerate(columns)
        if place == 0 or (frame[column].notna() & ~frame[column].isin(["unknown", "default"])).any()
    ]
    shown = frame[filled].copy()
    for column in set(filled) & set(words.CODED_COLUMNS):
        shown[column] = shown[column].map(partial(words.value, column), na_action="ignore")
    for column in shown.select_dtypes(["bool", "boolean"]).columns:
        shown[column] = shown[column].map({True: "Yes", False: "No"})
    # Durations are shown in words and still sort as numbers.
    written: dict[Any, Any] = {name: words.duration for name in filled if name.endswith("_hrs")}
    event: Any = st.dataframe(
        shown.style.format(written) if written else shown,
        hide_index=True,
        column_config={column: _column(column, shown[column]) for column in filled},
        height=35 + 32 * min(len(shown), visible_rows),
        row_height=32,
        placeholder="",
        key=key,
        on_select="rerun" if key else "ignore",
        selection_mode="single-row",
    )
    rows = event.selection.rows if key else []
    return first_row(frame.iloc[[row for row in rows if row < len(frame)]])


def downloads(
    view: View, source: Source, name: str, note: str = "", role: Role = Role.VIEWER
) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(note, width="stretch")
        for kind, (suffix, mime) in FORMATS.items():
            st.download_button(
                kind,
                partial(exported, view, source, suffix, role),
                f"{name}{suffix}",
                mime,
                key=f"export_{name}{suffix}",
                on_click="ignore",
                icon=":material/download:",
            )


def exported(view: View, source: Source, suffix: str, role: Role = Role.VIEWER) -> bytes:
    """Runs on the click, outside the page and its gate, so it checks the user again."""
    account = sign_in.require(view.home, view.account, role)
    with WorkFolder() as folder, Gateway.open(view.home, account) as gateway:
        path = Path(folder, f"table{suffix}")
        export.write(source(gateway), path)
        return path.read_bytes()


def _column(name: str, values: "pd.Series[Any]") -> Any:
    config, title, meaning = st.column_config, label(name), MEANINGS.get(name)
    if pd.api.types.is_datetime64_any_dtype(values):
        has_times = (values.dropna() != values.dropna().dt.normalize()).any()
        return config.DatetimeColumn(title, format="D MMM YYYY" + ", HH:mm" * bool(has_times))
    if not pd.api.types.is_numeric_dtype(values):
        return config.TextColumn(title, help=meaning)
    if name == "late_risk":
        return config.ProgressColumn(
            title,
            help=meaning,
            min_value=0,
            max_value=1,
            format="percent",
            step=0.01,
            width=130,
            color=charts.BAD,
        )
    if name.endswith("_hrs"):
        return config.NumberColumn(title, help=meaning)
    if name == "forecast_confidence":
        return config.ProgressColumn(
            title, help=meaning, min_value=0, max_value=1, format="%.2f", width="small"
        )
    if name.endswith("_pct"):
        return config.NumberColumn(title, help=meaning, format="%.1f%%")
    is_whole = (values.dropna() % 1 == 0).all()
    decimals = 2 if name in MONEY_COLUMNS else 0 if is_whole else 2 if name in FIELDS else 1
    return config.NumberColumn(title, help=meaning, format=f"%,.{decimals}f")
