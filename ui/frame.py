"""What surrounds every page: the navigation, the sidebar and the sample's label."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from analysis.figures import Figures
from ui import filters, session, status
from ui.actions import showing_refusals
from ui.user import User
from ui.view import Page, View
from warehouse.gateway import Gateway, NotBuilt
from workspace.accounts import Account, Role
from workspace.home import Home

STYLE = """<style>
.st-key-cookie, div:has(> .st-key-cookie) {display: none}
[data-testid="stMainBlockContainer"] {padding: 4rem 2.5rem 4rem}
[data-testid="stSidebarHeader"] {height: 2.5rem; margin-bottom: 0}
[data-testid="stMain"] h1 {font-size: 1.9rem; padding: 0.5rem 0 0.4rem}
[data-testid="stMain"] h3 {font-size: 1.25rem; padding-bottom: 0.55rem}
.st-key-answer p {font-size: 1.12rem}
</style>"""


@contextmanager
def page_frame() -> Iterator[None]:
    st.set_page_config("Orderlens", layout="wide", page_icon="📦")
    st.html(STYLE)
    with showing_refusals():
        yield


def navigate(
    pages: Sequence[Page], account: Account | None
) -> tuple[Page, dict[str, StreamlitPage]]:
    """The page in the address, and a link to each. Drawing it is left until after the gate."""
    links = {
        page.path: st.Page(
            lambda: None,
            title=page.title,
            url_path=page.path,
            default=page is pages[0],
            visibility="visible" if account and account.may(page.role) else "hidden",
        )
        for page in pages
    }
    chosen = st.navigation(list(links.values()), position="top" if account else "hidden")
    return next(page for page in pages if page.title == chosen.title), links


def show(page: Page, links: dict[str, StreamlitPage], home: Home, account: Account) -> None:
    st.set_page_config(f"{page.title} · Orderlens")
    try:
        gateway = Gateway.open(home, account)
    except NotBuilt:
        status.ask_for_first_build(home, account)
        return
    with gateway:
        _draw(page, View(User(home, account), Figures(gateway), links))


def _draw(page: Page, view: View) -> None:
    user, gateway = view.user, view.figures.gateway
    with st.sidebar:
        st.header("Orderlens")
        view = replace(view, figures=Figures(gateway, filters.choose(view, page)))
        status.show(view, page)
        session.watch(user.home, user.account, gateway.reader)
    st.title(page.title, anchor=False)
    if gateway.build.is_sample:
        how = " Add a file on the Data page to see your own." if user.may(Role.MANAGER) else ""
        st.markdown(f":orange-badge[**Sample data**] :small[These figures are made up.{how}]")
    user.require(page.role)
    page.render(view)
