"""A setting that is a list of entries, edited as a table with a row for each."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import astuple
from typing import Any

import pandas as pd
import streamlit as st

from ui.core.view import View
from ui.widgets import choices
from warehouse import filter_values

DAY = "datetime64[s]"


def edit(
    entries: pd.DataFrame, columns: dict[str, Any], key: str, is_fixed: bool = False
) -> pd.DataFrame:
    return st.data_editor(
        entries.reset_index(drop=True),
        num_rows="fixed" if is_fixed else "dynamic",
        hide_index=True,
        placeholder="",
        column_config=columns,
        key=f"{key}_{hash(entries.to_csv())}",
    )


def edit_rows(
    saved: Sequence[Any], types: dict[str, str], columns: dict[str, Any], key: str
) -> list[dict[Any, Any]]:
    """Draws dataclasses as a table with these types, and returns its rows as they are now."""
    frame = pd.DataFrame(list(map(astuple, saved)), columns=list(types)).astype(types)
    edited = edit(frame, columns, key)
    days = {name: pd.to_datetime(edited[name]).dt.date for name in types if types[name] == DAY}
    return as_setting(edited.assign(**days))


def save_button(label: str, is_changed: bool) -> bool:
    """Draws the button below a table, and returns whether there is something to save now.

    It is never disabled, as the server does not know of a cell that is still being typed in.
    """
    is_clicked = st.button(label, type="primary")
    if is_clicked and not is_changed:
        st.toast("Nothing has changed.")
    return is_clicked and is_changed


def changed(
    entries: pd.DataFrame,
    columns: dict[str, Any],
    key: str,
    conditions: Collection[str] = (),
    is_fixed: bool = False,
) -> list[dict[Any, Any]] | None:
    """Draws the table, and returns its entries if they were edited.

    Those with more of the `conditions` come first, as the first entry that fits is taken.
    """
    edited = as_setting(edit(entries, columns, key, is_fixed))
    if edited == as_setting(entries):
        return None
    return sorted(edited, key=lambda entry: -len(entry.keys() & conditions))


def as_setting(edited: pd.DataFrame) -> list[dict[Any, Any]]:
    """Turns an edited table into the entries of a setting.

    Empty cells are left out, and so are rows that have nothing but boxes that are not ticked.
    """
    rows = [
        {name: value for name, value in row.items() if not pd.isna(value) and value != ""}
        for row in edited.to_dict("records")
    ]
    return [row for row in rows if any(value is not False for value in row.values())]


def words(title: str, chosen: Sequence[str], found: Sequence[str] = ()) -> list[str]:
    """Draws a list of words, which offers those that were found and takes any that is typed."""
    return st.multiselect(
        title,
        list(dict.fromkeys([*found, *chosen])),
        chosen,
        accept_new_options=True,
        placeholder="Choose or type",
        select_all=False,
    )


def number(title: str, **options: Any) -> Any:
    """A column without limits. Streamlit would turn 980 into the limit of 100 without a word."""
    return st.column_config.NumberColumn(title, **options)


def day(title: str) -> Any:
    return st.column_config.DateColumn(title, format="D MMM YYYY")


def among_values(view: View, title: str, dimension: str, saved: Iterable[str]) -> Any:
    """A column that offers a dimension's values, and keeps saved ones that no order has."""
    return among_known(title, filter_values.of(view.context.gateway, dimension), saved)


def among_known(title: str, known: dict[str, str], saved: Iterable[str]) -> Any:
    return among(title, choices.distinct(known | {each: known.get(each, each) for each in saved}))


def among(title: str, titles: dict[str, str], **options: Any) -> Any:
    return st.column_config.SelectboxColumn(
        title, options=list(titles), format_func=lambda value: titles[str(value)], **options
    )
