"""Who is signed in to this tab, and the cookie that lets their next tab in."""

import hashlib
from urllib.parse import quote

import streamlit as st

from workspace import accounts, sessions
from workspace.accounts import Account
from workspace.home import Workspace


def current(workspace: Workspace) -> Account | None:
    """The account as it is stored now. Also keeps the browser's cookie up to date."""
    if "token" not in st.session_state:
        st.session_state.token = st.context.cookies.get(_cookie_name(workspace), "")
    account = sessions.account_of(workspace, token())
    if account:
        _set_cookie(workspace)
    elif token():
        # Whoever signs in next must not inherit the last user's uploads, drafts or messages.
        st.session_state.clear()
        st.session_state.token = ""
    return account


def begin(workspace: Workspace, account: Account) -> None:
    st.session_state.token = sessions.new_token(workspace, account)


def end(workspace: Workspace, account: Account) -> None:
    accounts.end_sessions(workspace, account.name)
    st.query_params.clear()


def token() -> str:
    return str(st.session_state.token)


def _cookie_name(workspace: Workspace) -> str:
    # Browsers share cookies between ports, so each workspace names its own.
    return f"orderlens_{hashlib.sha256(workspace.secret('cookie').encode()).hexdigest()[:8]}"


def _set_cookie(workspace: Workspace) -> None:
    # By a script, as a run has no HTTP response. The token itself says when the session ends.
    seconds = int(sessions.LENGTH.total_seconds())
    cookie = f"{_cookie_name(workspace)}={quote(token())}; path=/; max-age={seconds}; samesite=lax"
    if (st.context.url or "").startswith("https:"):
        cookie += "; secure"
    script = f'<script>document.cookie = "{cookie}"</script>'
    st.container(key="unseen_cookie").html(script, unsafe_allow_javascript=True)
