"""Who is signed in to this tab, and the cookie that lets their next tab in."""

import hashlib
from datetime import datetime
from email.utils import format_datetime

import streamlit as st

from workspace import accounts, sessions
from workspace.accounts import Account
from workspace.home import Home


def current(home: Home) -> Account | None:
    """The account as it is stored now. Also keeps the browser's cookie up to date."""
    if "session" not in st.session_state:
        saved = st.context.cookies.get(_cookie_name(home), "")
        st.session_state.session = sessions.from_token(home, saved)
    account = sessions.account_of(home, st.session_state.session)
    if account:
        _set_cookie(home)
    elif st.session_state.session:
        # Whoever signs in next must not inherit the last user's uploads, drafts or messages.
        st.session_state.clear()
        st.session_state.session = None
    return account


def begin(account: Account) -> None:
    st.session_state.session = sessions.begin(account)


def end(home: Home, account: Account) -> None:
    accounts.end_sessions(home, account.name)
    st.query_params.clear()


def token(home: Home) -> str:
    return sessions.as_token(home, st.session_state.session)


def _cookie_name(home: Home) -> str:
    # Browsers share cookies between ports, so each workspace names its own.
    return f"orderlens_{hashlib.sha256(home.secret('cookie').encode()).hexdigest()[:8]}"


def _set_cookie(home: Home) -> None:
    # By a script, as a run has no HTTP response. A token is only letters, digits and . _ -
    ends_at: datetime = st.session_state.session.ends_at
    expires = format_datetime(ends_at, usegmt=True)
    cookie = f"{_cookie_name(home)}={token(home)}; path=/; expires={expires}; samesite=lax"
    if (st.context.url or "").startswith("https:"):
        cookie += "; secure"
    script = f'<script>document.cookie = "{cookie}"</script>'
    st.container(key="unseen_cookie").html(script, unsafe_allow_javascript=True)
