"""Headings with the choice that goes with their chart."""

from collections.abc import Sequence

import streamlit as st

from warehouse import catalogue
from warehouse.selection import GRAINS, Selection


def with_grain(title: str, key: str, selection: Selection) -> str:
    usual = _usual_grain(selection)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(title, anchor=False)
        chosen = st.segmented_control(
            "By",
            GRAINS,
            default=usual,
            format_func=str.capitalize,
            key=f"{key}_{usual}",
            label_visibility="collapsed",
        )
    return chosen or usual


def with_dimension(title: str, key: str, options: Sequence[str], usual: str) -> str:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(title, anchor=False)
        return st.selectbox(
            "Split by",
            options,
            options.index(usual) if usual in options else 0,
            catalogue.label,
            key=f"{key}_{usual}",
            label_visibility="collapsed",
            width=200,
        )


def _usual_grain(selection: Selection) -> str:
    if not (selection.first_day and selection.last_day):
        return "month"
    days = (selection.last_day - selection.first_day).days
    if days <= 45:
        return "day"
    return "week" if days <= 400 else "month"
