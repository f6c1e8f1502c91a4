"""Redraws a tab that is left open as soon as its user's access, the build or a note changes.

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
from warehouse.annotation_rows import ANNOTATIONS
from warehouse.gateway import Gateway
from workspace import sessions
from workspace.accounts import Account
from workspace.errors import Refused
from workspace.fingerprints import fingerprint_of
from workspace.home import Workspace

PATH = "/version-shown"
EVERY_SECONDS = 3
SAMPLE = "sample"
SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def keep(user: User, gateway: Gateway, shows_notes: bool) -> None:
    watcher = st.components.v2.component("watch", js=SCRIPT)
    notes = gateway.noted.version if shows_notes else ()
    data = {
        "path": f"{PATH}?notes={SAMPLE if gateway.build.is_sample else 'own'}"
        if shows_notes
        else PATH,
        "seconds": EVERY_SECONDS,
        # Not the cookie, which a sign-in in another tab may have replaced.
        "token": session.token(),
        "shown": _version(user.account, gateway.reader.pointer, notes),
    }
    with st.container(key="unseen_watch"):
        watcher(key="watch", data=data, on_outdated_change=lambda: None)


def _answer(request: Request) -> PlainTextResponse:
    """Answers the browser with the version of the build, the notes and the user's access.

    Whoever is not signed in gets nothing, which their page takes for a change.
    """
    token = request.headers.get("x-session", "")
    try:
        workspace = Workspace.open()
        account = sessions.account_of(workspace, token)
        whose = request.query_params.get("notes")
        notes = ANNOTATIONS.version(workspace, whose == SAMPLE) if account and whose else ()
        version = _version(account, builds.pointer(workspace), notes) if account else ""
    except Refused:
        # The page will name the cause.
        version = ""
    return PlainTextResponse(version, headers={"Cache-Control": "no-store"})


def _version(account: Account, pointer: bytes, notes: tuple[object, ...]) -> str:
    return fingerprint_of(account.role, account.clients, pointer, notes)


ROUTE = Route(PATH, _answer)
