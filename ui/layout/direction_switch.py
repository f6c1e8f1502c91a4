"""The switch between outbound and inbound orders. The URL holds it, and only inbound is named."""

import streamlit as st

from analysis import directions, links
from analysis.query_context import QueryContext
from ui.core import url_state
from ui.core.url_state import Changes
from ui.core.view import Page
from workspace.directions import Direction


def chosen(context: QueryContext, page: Page) -> Direction:
    """The direction that a page shows.

    One that the URL names holds even without such orders, or a link to an inbound order could open
    the outbound one of that number.
    """
    if page.has_directions:
        # The URL may mean a custom column of that name.
        is_a_filter = links.DIRECTION in context.gateway.dimensions
        known = directions.seen(context) if is_a_filter else [*Direction]
        return Direction(url_state.one_of(links.DIRECTION, known, directions.usual(context)))
    return directions.usual(context) if page.follows_orders else Direction.OUTBOUND


def show(context: QueryContext) -> None:
    def to_direction(name: str) -> Changes:
        # Naming the tab keeps it open, and forgets what was clicked in it.
        return {
            links.DIRECTION: name if name == Direction.INBOUND else None,
            "tab": url_state.get("tab"),
            **dict.fromkeys(["company", url_state.REVIEW_FOR, url_state.REVIEW_OF]),
        }

    st.segmented_control(
        "Direction",
        [each.value for each in Direction],
        format_func=str.capitalize,
        required=True,
        label_visibility="collapsed",
        **url_state.showing("direction", context.direction.value, to_direction),
    )


def carried(context: QueryContext, to: Page) -> dict[str, list[str]]:
    """The part of the URL that takes the direction along to another page."""
    goes_along = to.has_directions and len(directions.seen(context)) > 1
    return links.Link(to.path, direction=context.direction).parameters if goes_along else {}
