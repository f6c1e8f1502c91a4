"""The Settings page's tab for digests, the mail server, the sender, and what was sent."""

from typing import Literal
from zoneinfo import ZoneInfo

import streamlit as st

from analysis import words
from sending import outbox
from sending.outbox import Delivery
from sending.review import sender
from ui.core.actions import showing_refusals
from ui.core.markdown import safe
from ui.core.view import View
from ui.editors import digest_editor
from workspace import passwords, settings
from workspace.accounts import Role
from workspace.sending_settings import Mail

SECURITIES = {"starttls": "STARTTLS", "tls": "TLS", "none": "None, for a local relay"}
COLOURS = {"sent": "green", "failed": "red"}


def show(view: View) -> None:
    with showing_refusals():
        digest_editor.show(view)
    _sent(view)
    left, right = st.columns(2, gap="large")
    with left, showing_refusals():
        st.subheader("Your name and logo", anchor=False)
        _sender(view)
    with right, showing_refusals():
        st.subheader("Mail server", anchor=False)
        _mail(view)


def _mail(view: View) -> None:
    workspace = view.user.workspace
    saved = settings.load(workspace).mail
    given = saved.model_dump() if saved else {"security": "starttls"}
    has_password = bool(saved and passwords.get(workspace, saved.password_key))
    with st.form(f"mail_{hash(saved)}", border=False, width=620):
        with st.container(horizontal=True):
            host = st.text_input("Server", given.get("host", "")).strip()
            port = st.text_input(
                "Port", str(given.get("port") or ""), placeholder="Usual", width=90
            )
            security = st.selectbox(
                "Encryption",
                SECURITIES,
                list(SECURITIES).index(given["security"]),
                SECURITIES.__getitem__,
            )
        address = st.text_input("Send from this address", given.get("sender", "")).strip()
        with st.container(horizontal=True):
            user = st.text_input(
                "User, if it needs one", given.get("user") or "", autocomplete="off"
            )
            password = st.text_input(
                "Its password",
                type="password",
                placeholder="As saved" if has_password else "",
                autocomplete="new-password",
            )
        if not st.form_submit_button("Save the mail server", type="primary"):
            return
    view.user.require(Role.ADMIN)
    typed = {"host": host, "security": security, "sender": address, "user": user.strip()}
    typed["port"] = int(port) if port.strip().isdecimal() else port.strip()
    settings.save(workspace, {"mail": {k: v for k, v in typed.items() if v} if host else None})
    _keep_password(view, saved, password)
    st.toast("Saved. Try it with a digest.")
    st.rerun()


def _keep_password(view: View, before: Mail | None, password: str) -> None:
    workspace, server = view.user.workspace, settings.load(view.user.workspace).mail
    if before and not (server and server.password_key == before.password_key):
        passwords.keep(workspace, before.password_key, None)
    if server and server.user and password:
        passwords.keep(workspace, server.password_key, password)


def _sender(view: View) -> None:
    workspace = view.user.workspace
    saved = settings.load(workspace)
    with st.form(
        f"sender_{hash((saved.sender_name, saved.public_url, saved.logo_file))}",
        border=False,
        width=620,
    ):
        name = st.text_input("Your company's name, for reviews and mail", saved.sender_name)
        url = st.text_input(
            "The address at which people open Orderlens, for the links in digests",
            saved.public_url or "",
            placeholder="https://orderlens.example.com",
        )
        picture = st.file_uploader("Logo", ["png", "jpg", "jpeg"], max_upload_size=10)
        drops_logo = bool(saved.logo_file) and st.checkbox("Go without a logo")
        is_sent = st.form_submit_button("Save these", type="primary")
    if is_sent:
        view.user.require(Role.ADMIN)
        logo_file = None if drops_logo else saved.logo_file
        if picture:
            sender.keep_logo(workspace, picture.getvalue())
            logo_file = sender.LOGO_FILE
        changes = {"sender_name": name.strip(), "public_url": url.strip(), "logo_file": logo_file}
        settings.save(workspace, {key: value or None for key, value in changes.items()})
        st.toast("Saved.")
        st.rerun()
    if logo := sender.of(workspace).logo:
        st.image(logo, width=160)


def _sent(view: View) -> None:
    zone = ZoneInfo(settings.load(view.user.workspace).zone)
    lines = [_described(each, zone) for each in reversed(outbox.deliveries(view.user.workspace))]
    if lines:
        height: int | Literal["content"] = 400 if lines[10:] else "content"
        with st.expander("What was sent"), st.container(height=height, border=False):
            st.markdown("\n\n".join(lines))


def _described(delivery: Delivery, zone: ZoneInfo) -> str:
    result, colour = delivery.result.capitalize(), COLOURS.get(delivery.result, "gray")
    if delivery.has_failed and delivery.result == "waiting":
        result, colour = "Failed, and will be tried again", "orange"
    return (
        f"{words.moment(delivery.due_at.astimezone(zone))} · **{safe(delivery.digest)}** by "
        f"{delivery.channel} :{colour}-badge[{result}] {safe(delivery.message)}"
    )
