"""Choosing the dimension that a chart or table is split by."""

from collections.abc import Sequence

import streamlit as st

from ui import filters
from ui.labels import label
from ui.view import View
from warehouse.filter_values import NAMES

NOT_CAUSES = ("outcome", "promise_basis")


def available(view: View) -> list[str]:
    """The dimensions in which the orders differ."""
    return [
        name
        for name in filters.ORDER_FILTERS
        if name not in NOT_CAUSES and len(filters.values(view, name)) > 1
    ]


def choose(options: Sequence[str], key: str, first: str | None = None) -> str:
    index = options.index(first) if first in options else 0
    return st.selectbox(
        "Split by",
        options,
        index,
        label,
        key=f"{key}_{first}",
        label_visibility="collapsed",
        width=200,
    )


def heading(title: str, options: Sequence[str], key: str, first: str | None = None) -> str:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(title, anchor=False)
        return choose(options, key, first)


def name_of(view: View, dimension: str, value: str) -> str:
    return filters.values(view, dimension).get(value, value)


def with_name(dimension: str) -> tuple[str, ...]:
    """Clients and sites are grouped by id and shown by name, which is the last of these."""
    return (dimension, NAMES[dimension]) if dimension in NAMES else (dimension,)
