"""The forms for signing in and for the first admin, and the fields that other forms share."""

from html import escape
from urllib.parse import urlencode, urlsplit

import streamlit as st

from etl.build.background import Job
from ui.core import identity_provider, session
from ui.core.markdown import safe
from workspace import accounts, settings, sign_in
from workspace.errors import Refused
from workspace.home import Workspace


def ask(workspace: Workspace) -> None:
    _, middle, _ = st.columns([1, 1.3, 1])
    with middle:
        st.title("Orderlens")
        try:
            if accounts.load(workspace):
                _offer_identity_provider(workspace)
                _ask_password(workspace)
            elif sign_in.is_setup_code(workspace, st.query_params.get("setup", "")):
                _ask_first_admin(workspace)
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
    """Draws the choice of time zone, which proposes the browser's while none is saved."""
    zones = sorted(settings.time_zones())
    proposed = saved or st.context.timezone
    return st.selectbox(
        "Time zone",
        zones,
        index=zones.index(proposed if proposed in zones else "UTC"),
        help="Days, weeks and months begin at midnight here, and times without an offset are "
        "taken to be local to it.",
    )


def _offer_identity_provider(workspace: Workspace) -> None:
    if identity_provider.FAILURE in st.query_params:
        st.session_state.sso_failure = st.query_params.pop(identity_provider.FAILURE)
    try:
        config = settings.load(workspace)
    except Refused:
        # The password form must still work, and a stranger is not told what the settings say.
        return
    if config.sso is None:
        return
    try:
        identity_provider.client_secret(workspace, config.sso)
    except Refused as error:
        st.warning(safe(error))
        return
    opened_at = st.context.url or ""
    view = urlencode({key: st.query_params.get_all(key) for key in st.query_params}, doseq=True)
    parameters = {"next": f"{urlsplit(opened_at).path}?{view}"}
    if message := identity_provider.MESSAGES.get(st.session_state.get("sso_failure", "")):
        st.error(message)
        parameters["again"] = "1"
    start = identity_provider.address(config.public_url, opened_at, identity_provider.START)
    # Streamlit's own link button would open a second tab.
    link = escape(f"{start}?{urlencode(parameters)}")
    st.html(f'<a class="sso-button" href="{link}">Sign in with your company account</a>')
    st.caption("Or with a password:")


def _ask_password(workspace: Workspace) -> None:
    with st.form("sign_in"):
        name = st.text_input("User name", autocomplete="username")
        password = st.text_input("Password", type="password", autocomplete="current-password")
        is_sent = st.form_submit_button("Sign in", type="primary", width="stretch")
    if is_sent:
        session.begin(workspace, sign_in.by_password(workspace, name, password))
        st.rerun()


def _ask_first_admin(workspace: Workspace) -> None:
    saved_zone = settings.load(workspace).time_zone
    with st.form("first_admin"):
        st.write("Create the first admin. You can add other users later.")
        name = st.text_input("User name", autocomplete="username")
        typed = new_password()
        zone = zone_picker(saved_zone)
        is_sent = st.form_submit_button("Create admin", type="primary", width="stretch")
    if is_sent:
        account = sign_in.create_first_admin(
            workspace, st.query_params["setup"], name, confirmed(typed)
        )
        session.begin(workspace, account)
        if zone != saved_zone:
            settings.save(workspace, {"time_zone": zone})
            st.session_state.refresh_job = Job(workspace, account.name)
        st.query_params.clear()
        st.rerun()
