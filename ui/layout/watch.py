"""Redraws a tab that is left open as soon as its user's access or the build changes.

The browser asks over plain HTTP, and has the page run only when the answer differs. A fragment
with `run_every` would be shorter, but each of its runs carries the URL and the widgets as
they were when it set out, and so now and then undoes a click.
"""

from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from ui.core import session
from ui.core.user import User
from warehouse import builds
from warehouse.readers import Reader
from workspace import sessions
from workspace.accounts import Account
from workspace.errors import Refused
from workspace.fingerprints import fingerprint_of
from workspace.home import Workspace

PATH = "/version-shown"
EVERY_SECONDS = 3
SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def keep(user: User, reader: Reader) -> None:
    watcher = st.components.v2.component("watch", js=SCRIPT)
    data = {
        "path": PATH,
        "seconds": EVERY_SECONDS,
        # Not the cookie, which a sign-in in another tab may have replaced.
        "token": session.token(),
        "shown": _version(user.account, reader.pointer),
    }
    with st.container(key="unseen_watch"):
        watcher(key="watch", data=data, on_outdated_change=lambda: None)


def _answer(request: Request) -> PlainTextResponse:
    """Answers the browser with the version of the build and of the user's access.

    Whoever is not signed in gets nothing, which their page takes for a change.
    """
    token = request.headers.get("x-session", "")
    try:
        workspace = Workspace.open()
        account = sessions.account_of(workspace, token)
        version = _version(account, builds.pointer(workspace)) if account else ""
    except Refused:
        # The page will name the cause.
        version = ""
    return PlainTextResponse(version, headers={"Cache-Control": "no-store"})


def _version(account: Account, pointer: bytes) -> str:
    return fingerprint_of(account.role, account.clients, pointer)


ROUTE = Route(PATH, _answer)
