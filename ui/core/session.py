"""Who is signed in to this tab, and the cookie that lets their next tab in."""

from datetime import UTC, datetime

import streamlit as st

from workspace import accounts, sessions
from workspace.accounts import Account
from workspace.home import Workspace

# The key under which the cookie's component says that it has done its work.
COOKIE_IS_SET = "cookie_is_set"


def current(workspace: Workspace) -> Account | None:
    """The account as it is stored now."""
    if "token" not in st.session_state:
        st.session_state.token = st.context.cookies.get(sessions.cookie_name(workspace), "")
    account = sessions.account_of(workspace, token())
    if token() and not account:
        # Whoever signs in next must not inherit the last user's uploads, drafts or messages.
        st.session_state.clear()
        st.session_state.token = ""
    return account


def begin(workspace: Workspace, account: Account) -> None:
    st.session_state.token = sessions.new_token(workspace, account)
    st.session_state.lacks_cookie = True


def end(workspace: Workspace, account: Account) -> None:
    accounts.end_sessions(workspace, account.name)
    st.query_params.clear()


def token() -> str:
    return str(st.session_state.token)


def waits_for_cookie(workspace: Workspace) -> bool:
    """Has the browser keep a session that has just begun, and says whether that is still to do.

    No page is drawn meanwhile. Each reply of the component starts a run, which could undo a click.
    """
    if st.session_state.get(COOKIE_IS_SET) or st.session_state.get("go_on_without_cookie"):
        st.session_state.lacks_cookie = False
    if not st.session_state.get("lacks_cookie"):
        return False
    with st.container(key="unseen_cookie"):
        _set_cookie(workspace)
    st.caption("Signing in…")
    # For a proxy that forbids frames, in one of which the component runs.
    st.button("Go on without staying signed in", key="go_on_without_cookie", type="tertiary")
    return True


def _set_cookie(workspace: Workspace) -> None:
    # Its import declares the component, which a server learns of only within a run.
    from streamlit_authenticator.models import CookieModel

    # Its own set_cookie() would make a token that outlives a sign-out, and is not kept to TLS.
    CookieModel().cookie_manager.set(
        sessions.cookie_name(workspace),
        token(),
        key=COOKIE_IS_SET,
        expires_at=datetime.now(UTC) + sessions.LENGTH,
        secure=(st.context.url or "").startswith("https:"),
        same_site="lax",
    )
