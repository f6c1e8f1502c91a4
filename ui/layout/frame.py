"""What surrounds every page: the navigation, the sidebar and the sample's label."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from analysis import directions, scope, segments
from analysis.query_context import QueryContext
from ui.core import url_state
from ui.core.actions import showing_refusals
from ui.core.markdown import safe
from ui.core.user import User
from ui.core.view import Page, View
from ui.layout import direction_switch, filters, status, watch
from ui.widgets import clicked
from warehouse.gateway import Gateway, NotBuilt
from warehouse.metrics.dimensions import Level
from workspace.accounts import Role
from workspace.directions import Direction
from workspace.plurals import some

ORDER_PAGE = "order"


@contextmanager
def page_frame() -> Iterator[None]:
    st.set_page_config("Orderlens", layout="wide", page_icon="📦")
    st.html(Path(__file__).with_name("style.css"))
    script = Path(__file__).with_name("input_fixes.html")
    st.container(key="unseen_script").html(script, unsafe_allow_javascript=True)
    with showing_refusals():
        yield


def navigate(pages: Sequence[Page]) -> tuple[Page, dict[str, StreamlitPage]]:
    """The page in the URL, and a link to each. Drawing it is left until after the gate."""
    links = {
        page.path: st.Page(
            lambda: None, title=page.title, url_path=page.path, default=page is pages[0]
        )
        for page in pages
    }
    # Streamlit's own navigation would drop the period and the filters from the URL.
    chosen = st.navigation(list(links.values()), position="hidden")
    return next(page for page in pages if page.title == chosen.title), links


def show(pages: Sequence[Page], page: Page, links: dict[str, StreamlitPage], user: User) -> None:
    st.set_page_config(f"{page.title} · Orderlens")
    url_state.begin_page()
    try:
        gateway = Gateway.open(user.workspace, user.account)
    except NotBuilt:
        status.ask_for_first_build(user.workspace, user.account)
        return
    with gateway:
        context = QueryContext(gateway)
        without_data = [each for each in pages if not _has_data(context, each)]
        direction = direction_switch.chosen(context, page)
        view = View(user, context.facing(direction), links, without_data)
        watch.keep(user, gateway, shows_notes=page.has_directions or bool(url_state.get("order")))
        _navigation(view, pages, page)
        if page.about is Level.ORDER and url_state.get("order"):
            # An order opens over its list, as a change of page would take two steps to undo.
            back = {"order": None, "company": None}
            label = f"Back to {page.title}"
            url_state.button(label, back, icon=":material/arrow_back:", type="tertiary")
            order_page = next(each for each in pages if each.path == ORDER_PAGE)
            # It keeps the direction of its list, to which the button leads back.
            page = replace(order_page, has_directions=False)
        if page.has_period and not view.context.has_any("order_numbers"):
            # Without orders, a period and working hours would change nothing.
            page = replace(page, is_about_now=True, has_times=False)
        _draw(page, view)


def _navigation(view: View, pages: Sequence[Page], current: Page) -> None:
    """Links to the pages that have data. An order opens from a list, or from the search."""
    carried = filters.carried(view.context)
    with st.container(key="navigation", horizontal=True, gap="xsmall", wrap=False):
        for page in pages:
            is_listed = page not in view.without_data and page.path != ORDER_PAGE
            if view.user.may(page.role) and (is_listed or page is current):
                along = carried | direction_switch.carried(view.context, page)
                st.page_link(view.links[page.path], query_params=along)


def _has_data(context: QueryContext, page: Page) -> bool:
    sides = directions.seen(context) if page.has_directions else []
    return any(page.has_data(context.facing(side)) for side in sides or [Direction.OUTBOUND])


def _order_search() -> None:
    widget = url_state.showing("find_order", "", lambda typed: {"order": typed.strip()})
    st.text_input(
        "Find an order",
        placeholder="Find an order",
        label_visibility="collapsed",
        icon=":material/search:",
        **widget,
    )


def _draw(page: Page, view: View) -> None:
    user, gateway = view.user, view.context.gateway
    with st.sidebar:
        st.header("Orderlens")
        if page.about is Level.ORDER and view.context.has_any("order_numbers"):
            _order_search()
        view = replace(view, context=QueryContext(gateway, filters.choose(view.context, page)))
        status.show(view, page)
    with st.container(gap=None):
        _title(view.context, page)
        _scope(view, page)
    user.require(page.role)
    page.render(view)


def _title(context: QueryContext, page: Page) -> None:
    if not (page.has_directions and len(directions.seen(context)) > 1):
        st.title(page.title, anchor=False)
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.title(page.title, anchor=False, width="content")
        direction_switch.show(context)


def _scope(view: View, page: Page) -> None:
    """Names the period and filters on the page, as a phone and a printout have no sidebar."""
    context, set_aside = view.context, filters.set_aside(view.context, page)
    parts = [safe(scope.with_comparison(context, page.compared))] if page.has_period else []
    if page.about and (clients := context.gateway.clients):
        names = [segments.name_of(context, "client_id", client) for client in clients]
        parts.insert(0, f"**{safe(some(names, scope.MOST_VALUES_NAMED))}**")
    parts += [f"**{safe(each)}**" for each in scope.filters(context, page.about is Level.POSITION)]
    parts += [f"**{safe(each)}**" for each in scope.clock(context)]
    if page.about is Level.ORDER and scope.filters_lines(context):
        parts.append("Whole orders that have such a line or step")
    if page.about is Level.ORDER and scope.filters_outcomes(context):
        parts.append("Picked by how they turned out, which skews the rates")
    if context.gateway.build.is_sample:
        how = "Add a file on the Data page to see your own." if view.user.may(Role.MANAGER) else ""
        st.markdown(f":orange-badge[**Sample data**] :small[These figures are made up. {how}]")
    with st.container(horizontal=True, vertical_alignment="center"):
        if parts:
            st.markdown(" · ".join(parts), width="content")
        if cleared := dict.fromkeys([*context.selection.where, *set_aside]):
            url_state.button("Clear filters", cleared, icon=":material/close:", type="tertiary")
    if set_aside:
        st.warning(
            f"No {context.direction} order has a value for {safe(', '.join(set_aside.values()))}. "
            "What you see is not narrowed by that filter."
        )
    if page.about and (unknown := filters.unknown(context)):
        st.warning(clicked.not_narrowed_by(unknown))
