"""The period and the filters in the sidebar. They carry from page to page."""

from dataclasses import replace
from datetime import date
from itertools import islice

import streamlit as st

from analysis import directions, links, segments
from analysis.query_context import QueryContext
from ui.core import url_state
from ui.core.markdown import safe
from ui.core.url_state import Changes
from ui.core.view import Page
from ui.widgets import choices, clicked
from warehouse import clock, filter_values, periods
from warehouse.catalogue import kept
from warehouse.metrics.dimensions import Level
from warehouse.selection import Selection
from workspace.directions import Direction

PERIODS = {
    **{days: f"Last {days} days" for days in periods.ROLLING},
    **{name: name.replace("_", " ").capitalize() for name in periods.CALENDAR},
    links.ALL_DATES: "All dates",
    links.CUSTOM: "Choose dates",
}
ALWAYS_SHOWN = 3


def choose(context: QueryContext, page: Page) -> Selection:
    if not page.about:
        return Selection()
    is_of_stock = page.about is Level.POSITION
    names = segments.stock_filters(context) if is_of_stock else segments.order_filters(context)
    elsewhere = set_aside(context, page)
    names = [name for name in names if name not in elsewhere]
    selection = links.filters_in(url_state.read(), names)
    if page.has_period:
        selection = links.with_period(selection, url_state.read(), context.today)
        _period(selection, context.today)
    if page.has_times:
        selection = replace(selection, counts_working_hours=_clock(context))
    _filters(context, names, selection, is_of_stock)
    return selection


def set_aside(context: QueryContext, page: Page) -> dict[str, str]:
    """The URL's filters that only the other direction has, with their labels.

    They would empty the page, so they wait in the URL for the way back.
    """
    is_of_orders = page.about is Level.ORDER
    return directions.filters_elsewhere(context, url_state.read()) if is_of_orders else {}


def _of_any_page(context: QueryContext) -> set[str]:
    outbound = context.facing(Direction.OUTBOUND)
    sides = [outbound, *map(context.facing, directions.seen(context))]
    of_orders = [name for side in sides for name in segments.order_filters(side)]
    return {*of_orders, *segments.stock_filters(outbound)}


def carried(context: QueryContext) -> dict[str, list[str]]:
    """The part of the URL that goes with the user to another page."""
    keys = {*links.PERIOD_KEYS, "clock", *_of_any_page(context)}
    return {key: values for key, values in url_state.read().items() if key in keys}


def unknown(context: QueryContext) -> list[str]:
    """What the URL asks for and this user has no filter for, such as a deleted column."""
    known = {*kept.URL_KEYS, url_state.REVIEW_FOR, url_state.REVIEW_OF, *_of_any_page(context)}
    return [
        key for key in url_state.read() if not (key in known or key.startswith(url_state.OF_A_LIST))
    ]


def _period(selection: Selection, today: date) -> None:
    first_day, last_day = selection.span or periods.named(str(periods.DEFAULT_DAYS), today)

    def to_period(name: str) -> Changes:
        if name == links.CUSTOM:
            return _dates(first_day, last_day)
        return {"period": name, "from": None, "to": None, "point": None}

    name = selection.period or (links.CUSTOM if selection.span else links.ALL_DATES)
    widget = url_state.showing("period", name, to_period)
    st.selectbox("Period", PERIODS, format_func=PERIODS.__getitem__, **widget)
    if name == links.CUSTOM:
        _date_fields(first_day, last_day)
    if selection.span and (last_day - first_day).days < 366:
        widget = url_state.showing(
            "compare",
            selection.compares_with_last_year,
            lambda is_on: {"compare": links.LAST_YEAR if is_on else None},
        )
        st.toggle("Compare with a year earlier", **widget)


def _clock(context: QueryContext) -> bool:
    is_on = url_state.get("clock") == clock.WORKING
    widget = url_state.showing(
        "clock", is_on, lambda new: {"clock": clock.WORKING if new else None}
    )
    hint = f"{context.gateway.build.working_time}. An admin sets them under Settings."
    st.toggle("Count working hours only", help=hint, **widget)
    return is_on


def _date_fields(first_day: date, last_day: date) -> None:
    # A day that passes the other takes it along.
    widgets = {
        "From": url_state.showing(
            "first_day", first_day, lambda day: _dates(day, max(day, last_day))
        ),
        "To": url_state.showing("last_day", last_day, lambda day: _dates(min(day, first_day), day)),
    }
    for label, widget in widgets.items():
        st.date_input(label, "today", links.EARLIEST, links.LATEST, format="YYYY-MM-DD", **widget)


def _dates(first_day: date, last_day: date) -> Changes:
    return {"period": links.CUSTOM, "from": str(first_day), "to": str(last_day), "point": None}


def _filters(
    context: QueryContext, names: list[str], selection: Selection, is_of_stock: bool
) -> None:
    # Finding a dimension's values takes a query, so most wait until they are asked for.
    offered = (
        name
        for name in names
        if name in selection.where or segments.is_offered(context, name, is_of_stock)
    )
    first = list(islice(offered, ALWAYS_SHOWN + 1))
    for name in first[:ALWAYS_SHOWN]:
        _filter(context, name, selection, is_of_stock)
    if first[ALWAYS_SHOWN:]:
        with (more := st.popover("More filters", width="stretch", key="more", on_change="rerun")):
            for name in [*first[ALWAYS_SHOWN:], *offered] if more.open else []:
                _filter(context, name, selection, is_of_stock)


def _filter(context: QueryContext, name: str, selection: Selection, is_of_stock: bool) -> None:
    known, chosen = segments.values(context, name, is_of_stock), list(selection.where.get(name, []))
    # A value from a link stays even if it matches nothing: dropping it would widen the figures.
    titles = choices.distinct(
        {value: segments.name_of(context, name, value, is_of_stock) for value in [*known, *chosen]}
    )
    st.multiselect(
        safe(segments.label(context, name)),
        titles,
        format_func=lambda value: titles.get(value, value),
        placeholder="All",
        accept_new_options=len(known) == filter_values.MOST_VALUES,
        **url_state.showing(
            f"filter_{name}", chosen, lambda values: {name: values} | clicked.without(name)
        ),
    )
