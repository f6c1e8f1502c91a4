"""Who is signed in: the forms, the cookie, and the check that every run and action repeats."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import jwt
import streamlit as st

from etl.build.background import Job
from ui.markdown import safe
from warehouse.readers import Reader
from workspace import accounts, settings, sign_in
from workspace.accounts import Account
from workspace.errors import Refused
from workspace.home import Home

SESSION_DAYS = 14
WATCH_SECONDS = 3


@dataclass(frozen=True)
class Session:
    name: str
    stamp: str
    ends_at: datetime


def current(home: Home) -> Account | None:
    """The account as it is stored now. Also keeps the browser's cookie up to date."""
    # Imported within a run: otherwise its component is not registered, and sets no cookie.
    from streamlit_authenticator.controllers import CookieController

    key = home.secret("cookie")
    # Browsers share cookies between ports, so each workspace names its own.
    name = f"orderlens_{hashlib.sha256(key.encode()).hexdigest()[:8]}"
    with st.container(key="cookie"):
        cookies = CookieController(name, key, SESSION_DAYS)
        if "session" not in st.session_state:
            st.session_state.logout = None
            try:
                token = cookies.get_cookie()
            except jwt.PyJWTError:
                token = None
            st.session_state.session = token and Session(
                token["username"], token["stamp"], datetime.fromtimestamp(token["exp_date"], UTC)
            )
        session: Session | None = st.session_state.session
        account = _account(home, session)
        if session and account:
            claims = {"username": session.name, "stamp": session.stamp}
            cookies.cookie_model.cookie_manager.set(
                name,
                jwt.encode(claims | {"exp_date": session.ends_at.timestamp()}, key),
                expires_at=session.ends_at,
                secure=(st.context.url or "").startswith("https:") or None,
                same_site="lax",
            )
    return account


def begin(account: Account) -> None:
    ends_at = datetime.now(UTC) + timedelta(SESSION_DAYS)
    st.session_state.session = Session(account.name, account.stamp, ends_at)


def end(home: Home, account: Account) -> None:
    accounts.end_sessions(home, account.name)
    st.session_state.clear()
    st.session_state.session = None
    st.query_params.clear()


@st.fragment(run_every=WATCH_SECONDS)
def watch(home: Home, shown_to: Account, reader: Reader) -> None:
    """Redraws a tab that is left open as soon as its user's access or the build changes."""
    if reader.is_outdated or _account(home, st.session_state.get("session")) != shown_to:
        st.rerun()


def ask(home: Home) -> None:
    # Whoever signs in next must not inherit the last user's uploads, drafts or messages.
    for key in [key for key in st.session_state if str(key).startswith("kept_")]:
        del st.session_state[key]
    _, middle, _ = st.columns([1, 1.3, 1])
    with middle:
        st.title("Orderlens")
        try:
            if accounts.load(home):
                _ask_password(home)
            elif sign_in.is_setup_code(home, st.query_params.get("setup", "")):
                _ask_first_admin(home)
            else:
                st.info(
                    "There is no account yet. To create the first, open the link that was printed "
                    "in the terminal where Orderlens was started."
                )
        except Refused as error:
            st.error(safe(error))


def new_password() -> tuple[str, str]:
    hint = f"At least {accounts.MIN_PASSWORD_LENGTH} characters"
    return (
        st.text_input(
            "New password", type="password", placeholder=hint, autocomplete="new-password"
        ),
        st.text_input("New password again", type="password", autocomplete="new-password"),
    )


def confirmed(typed: tuple[str, str]) -> str:
    if typed[0] != typed[1]:
        raise Refused("The two passwords differ.")
    return typed[0]


def zone_picker(saved: str | None) -> str:
    """Proposes the browser's zone while none is saved."""
    zones = sorted(settings.time_zones())
    proposed = saved or st.context.timezone
    return st.selectbox(
        "Time zone",
        zones,
        index=zones.index(proposed if proposed in zones else "UTC"),
        help="Days, weeks and months begin at midnight here, and times without an offset are "
        "taken to be local to it.",
    )


def _account(home: Home, session: Session | None) -> Account | None:
    if not session or session.ends_at < datetime.now(UTC):
        return None
    return sign_in.by_session(home, session.name, session.stamp)


def _ask_password(home: Home) -> None:
    with st.form("sign_in"):
        name = st.text_input("User name", autocomplete="username")
        password = st.text_input("Password", type="password", autocomplete="current-password")
        is_sent = st.form_submit_button("Sign in", type="primary", width="stretch")
    if is_sent:
        begin(sign_in.by_password(home, name, password))
        st.rerun()


def _ask_first_admin(home: Home) -> None:
    saved_zone = settings.load(home).time_zone
    with st.form("first_admin"):
        st.write("Create the first admin. You can add other users later.")
        name = st.text_input("User name", autocomplete="username")
        typed = new_password()
        zone = zone_picker(saved_zone)
        is_sent = st.form_submit_button("Create admin", type="primary", width="stretch")
    if is_sent:
        account = sign_in.create_first_admin(home, st.query_params["setup"], name, confirmed(typed))
        begin(account)
        if zone != saved_zone:
            settings.save(home, {"time_zone": zone})
            st.session_state.kept_job = Job(home, account.name)
        st.query_params.clear()
        st.rerun()
