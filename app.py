"""Navigation and the sign-in gate."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from etl import first_run
from sending import schedule
from ui.layout import watch
from ui.routes import feeds, sso
from workspace import sign_in
from workspace.home import Workspace


def main() -> None:
    # Imported within a run, when Streamlit's caches have a server to belong to.
    from pages import PAGES
    from ui.core import session
    from ui.core.user import User
    from ui.layout import frame
    from ui.widgets import sign_in_forms

    with frame.page_frame():
        workspace = Workspace.open()
        account = session.current(workspace)
        # Before the gate, or a link to a page would be lost on the way through it.
        page, links = frame.navigate(PAGES)
        if account is None:
            sign_in_forms.ask(workspace)
        elif not session.waits_for_cookie(workspace):
            frame.show(PAGES, page, links, User(workspace, account))


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    workspace = Workspace.open()
    first_run.prepare(workspace)
    if sign_in.setup_code(workspace):
        host = st.get_option("server.address")
        link = first_run.url(workspace, host, st.get_option("server.port"))
        print(f"\n  Open this link to create the first admin:\n  {link}\n", flush=True)
    with schedule.running(workspace):
        yield


# With a callable entry point Streamlit does not serve pages/*.py on their own, past the gate.
app = st.App(main, lifespan=lifespan, routes=[watch.ROUTE, *feeds.ROUTES, *sso.ROUTES])
