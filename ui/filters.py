"""The period and the filters. They carry from page to page and live in the address."""

from contextlib import suppress
from datetime import date, timedelta

import streamlit as st

from analysis import segments, words
from ui.view import Page, View
from warehouse import filter_values
from warehouse.catalogue import label
from warehouse.catalogue.dimensions import ORDER_FILTERS, STOCK_DIMENSIONS
from warehouse.selection import DEFAULT_DAYS, Selection

Choices = dict[str, list[str]]
PERIODS = {
    "7": "Last 7 days",
    "30": "Last 30 days",
    "90": "Last 90 days",
    "365": "Last 365 days",
    "all": "All dates",
    "custom": "Choose dates",
}
KEYS = ("period", "from", "to", *ORDER_FILTERS, *STOCK_DIMENSIONS)
ALWAYS_SHOWN = 3
EARLIEST, LATEST = date(1900, 1, 1), date(2199, 12, 31)


def choose(view: View, page: Page) -> Selection:
    chosen = _from_address()
    days = _period(view, chosen) if page.has_period else (None, None)
    offered = [
        name
        for name in page.filters
        if chosen.get(name) or len(segments.values(view.figures, name)) > 1
    ]
    shown = len(offered) if len(offered) <= ALWAYS_SHOWN + 1 else ALWAYS_SHOWN
    for name in offered[:shown]:
        _filter(view, name, chosen)
    if more := offered[shown:]:
        active = sum(bool(chosen.get(name)) for name in more)
        title = f"More filters ({active} set)" if active else "More filters"
        with st.popover(title, width="stretch", key="more"):
            for name in more:
                _filter(view, name, chosen)
    _to_address(chosen)
    return Selection(*days, {name: chosen[name] for name in page.filters if chosen.get(name)})


def _from_address() -> Choices:
    """A link overrides what was chosen. A change of page, which empties the address, does not."""
    in_address = {key: st.query_params.get_all(key) for key in KEYS if key in st.query_params}
    if in_address and in_address != st.session_state.get("kept_address"):
        st.session_state.kept_choices = in_address
    chosen: Choices = st.session_state.setdefault("kept_choices", {})
    return chosen


def _to_address(chosen: Choices) -> None:
    written = {key: list(wanted) for key, wanted in chosen.items() if wanted}
    for key in KEYS:
        if st.query_params.get_all(key) == written.get(key, []):
            continue
        if key in written:
            st.query_params[key] = written[key]
        else:
            del st.query_params[key]
    st.session_state.kept_address = written


def _period(view: View, chosen: Choices) -> tuple[date | None, date | None]:
    def on_change() -> None:
        chosen.update({"period": [st.session_state.period], "from": [], "to": []})

    asked = (chosen.get("period") or ["custom" if chosen.get("from") else ""])[0]
    st.session_state.period = asked if asked in PERIODS else str(DEFAULT_DAYS)
    period = st.selectbox(
        "Period", PERIODS, format_func=PERIODS.__getitem__, key="period", on_change=on_change
    )
    if period == "all":
        return None, None
    length = DEFAULT_DAYS if period == "custom" else int(period)
    first_day, last_day = view.figures.today - timedelta(length - 1), view.figures.today
    if period == "custom":
        return _dates(chosen, first_day, last_day)
    st.caption(words.span(first_day, last_day))
    return first_day, last_day


def _dates(chosen: Choices, first_day: date, last_day: date) -> tuple[date, date]:
    def on_change() -> None:
        st.session_state.kept_half_range = len(st.session_state.dates) < 2
        if not st.session_state.kept_half_range:
            chosen["from"], chosen["to"] = ([str(day)] for day in st.session_state.dates)

    with suppress(KeyError, IndexError, ValueError):
        asked = (date.fromisoformat(chosen[key][0]) for key in ("from", "to"))
        first_day, last_day = sorted(min(max(day, EARLIEST), LATEST) for day in asked)
    is_half = st.session_state.get("kept_half_range") and "dates" in st.session_state
    if not is_half:
        st.session_state.dates = (first_day, last_day)
    st.date_input(
        "Dates",
        key="dates",
        min_value=EARLIEST,
        max_value=LATEST,
        on_change=on_change,
        format="YYYY-MM-DD",
    )
    if is_half:
        st.info(
            f"Choose the last day too. Until then this shows {words.span(first_day, last_day)}."
        )
    return first_day, last_day


def _filter(view: View, name: str, chosen: Choices) -> None:
    key, known = f"filter_{name}", segments.values(view.figures, name)

    def on_change() -> None:
        chosen[name] = st.session_state[key]

    # A value from a link stays even if it matches nothing: dropping it would widen the figures.
    st.session_state[key] = chosen.get(name, [])
    st.multiselect(
        label(name),
        list(dict.fromkeys([*known, *chosen.get(name, [])])),
        format_func=lambda value: words.value(name, known.get(value) or value),
        key=key,
        on_change=on_change,
        placeholder="All",
        accept_new_options=len(known) == filter_values.MOST_VALUES,
    )
