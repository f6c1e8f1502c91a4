"""The fields that say where a source's database is."""

import streamlit as st
from sqlalchemy import URL, make_url

from etl.connectors import sessions, tls
from workspace.errors import Refused

KINDS = {
    **{name: kind.label for name, kind in sessions.KINDS.items()},
    "url": "A URL, with any options",
}
MODES = {
    "": "Check the certificate, unless the server is this machine",
    "verify-full": "Always check the certificate (verify-full)",
    "verify-ca": "Check its authority, but not its name (verify-ca)",
    "require": "Encrypt without checking (require)",
    "prefer": "Encrypt if offered, without checking (prefer)",
    "allow": "Encrypt only if the server insists (allow)",
    "disable": "Do not encrypt (disable)",
}


def is_filled_in(key: str) -> bool:
    return f"kind_{key}" in st.session_state


def show(key: str, saved_url: str | None) -> tuple[str, str | None] | None:
    """Draws the connection's fields, and returns the URL and password once they are sent."""
    saved = make_url(saved_url or "postgresql://")
    fits_the_fields = saved.drivername in KINDS and not tls.without_choice(saved).query
    kind = saved.drivername if fits_the_fields else "url"
    kind = st.selectbox(
        "Kind", KINDS, list(KINDS).index(kind), KINDS.__getitem__, key=f"kind_{key}", width=280
    )
    with st.form(f"connection_{key}_{kind}", border=False):
        with st.container(horizontal=True):
            if kind == "sqlite":
                url = _file(saved)
            elif kind == "url":
                example = "postgresql://USER@HOST/DATABASE?sslrootcert=/etc/company-ca.pem"
                url = st.text_input("URL", saved_url or "", placeholder=example)
            else:
                url = _server(kind, saved)
            password = None if kind == "sqlite" else _password(is_saved=bool(saved_url))
        if kind != "url" and tls.is_managed(URL.create(kind)):
            choice = _encryption(tls.chosen(saved))
            url = url and tls.with_choice(make_url(url), choice).render_as_string()
        if not st.form_submit_button("Test the connection"):
            return None
    if not url:
        raise Refused("Say where the database is.")
    return url, password or None


def _file(saved: URL) -> str:
    path = st.text_input(
        "File", saved.database or "", help="Its path on the machine that runs Orderlens."
    )
    path = _unquoted(path)
    return path and URL.create("sqlite", database=path).render_as_string()


def _server(kind: str, saved: URL) -> str:
    host = st.text_input("Server", saved.host or "").strip()
    port = st.text_input("Port", str(saved.port or ""), placeholder="Usual", width=90).strip()
    database = st.text_input("Database", saved.database or "").strip()
    user = st.text_input("User", saved.username or "", autocomplete="off").strip()
    if not host or (port and not port.isdecimal()):
        return ""
    url = URL.create(kind, user or None, None, host, int(port) if port else None, database or None)
    return url.render_as_string()


def _encryption(saved: tls.Choice) -> tls.Choice:
    with st.container(horizontal=True):
        mode = st.selectbox(
            "Encryption (sslmode)", MODES, list(MODES).index(saved.mode or ""), MODES.__getitem__
        )
        authority = st.text_input(
            "Your own authority's file (sslrootcert)",
            saved.authority or "",
            placeholder="None: trust the public authorities",
            help="If your company or your database's host issued the server's certificate, give "
            "the path of its PEM file on the machine that runs Orderlens.",
        )
    choice = tls.Choice(mode or None, _unquoted(authority) or None)
    # Beside `require`, a file that was left in its field would turn the check on again.
    return choice if choice.verifies or not mode else tls.Choice(mode)


def _unquoted(path: str) -> str:
    # Windows puts a copied path in quotes.
    return path.strip().strip("\"'")


def _password(is_saved: bool) -> str:
    # Otherwise a browser fills in the password for Orderlens itself.
    return st.text_input(
        "Password",
        type="password",
        placeholder="As saved" if is_saved else "",
        autocomplete="new-password",
    )
