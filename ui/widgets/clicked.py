"""What was clicked in a chart or a table, which narrows the list that the click opens.

The URL's `bar` holds names, each before its value, and its `point` the first day of a period.
"""

from collections.abc import Collection, Sequence
from datetime import date

import streamlit as st

from analysis import links, words
from analysis.query_context import QueryContext
from ui.core import url_state
from ui.core.markdown import safe
from warehouse.selection import GRAINS


def pairs(key: str = "bar") -> list[tuple[str, str]]:
    parts = url_state.read().get(key, [])
    return list(zip(parts[::2], parts[1::2], strict=False))


def segment(asked: Sequence[tuple[str, str]], dimensions: Collection[str]) -> dict[str, str]:
    """Keeps the pairs that name one of these dimensions, and warns of any other."""
    if unknown := sorted({name for name, _ in asked if name not in dimensions}):
        st.warning(not_narrowed_by(unknown))
    return {name: value for name, value in asked if name in dimensions}


def not_narrowed_by(names: Sequence[str]) -> str:
    return (
        f"The address asks for {safe(', '.join(names))}, which is not one of your filters. "
        "What you see is not narrowed by it."
    )


def period(context: QueryContext) -> tuple[QueryContext, list[str]]:
    """Narrows to the day, week or month that was clicked, if any, and gives its name."""
    start, grain = links.day_in(url_state.get("point")), url_state.one_of("grain", GRAINS)
    if start and (within := context.in_period(start, grain)):
        return within, [_period_name(start, grain)]
    return context, []


def _period_name(start: date, grain: str) -> str:
    names = {"week": f"Week of {words.day(start)}", "month": f"{start:%B %Y}"}
    return names.get(grain, words.day(start))


def show(names: Sequence[str]) -> None:
    """Names what was clicked, beside a button that clears it."""
    if names:
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            st.markdown(f"**{safe(', '.join(names))}**", width="content")
            cleared = dict.fromkeys(["point", "bar", "pick"])
            url_state.button("Clear", cleared, icon=":material/close:", type="tertiary")


def without(dimension: str) -> dict[str, None]:
    """The changes that forget a click on this dimension, which a new filter could contradict."""
    return {key: None for key in ("bar", "pick") if dimension in dict(pairs(key))}
