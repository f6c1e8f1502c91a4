"""Setting up a digest, previewing it and trying it."""

from email.utils import getaddresses
from typing import Any

import streamlit as st
from pydantic import ValidationError

from sending import delivering, layouts, pauses, webhooks
from ui.core.actions import showing_refusals
from ui.core.markdown import safe
from ui.core.view import View
from workspace import accounts, digest_clients, passwords, settings
from workspace.accounts import Role
from workspace.digest_clients import Scope
from workspace.errors import Refused
from workspace.home import Workspace
from workspace.sending_settings import AFTER_REFRESH, Digest

EDITING = "edited_digest"
EXAMPLES = f"mon 07:30, daily 07:30, monthly 3 08:00 or {AFTER_REFRESH}"
WEBHOOKS = {None: "None", "slack": "Slack", "teams": "Teams"}


def show(view: View) -> None:
    if EDITING in st.session_state:
        _form(view, st.session_state[EDITING])
        return
    digests = settings.load(view.user.workspace).digest
    if not digests:
        st.write(
            "A digest brings the figures, the findings and today's orders by mail, Slack or Teams. "
            "An alert brings only what is new, and is silent otherwise."
        )
    causes = pauses.causes(view.user.workspace)
    for digest in digests:
        with st.container(border=True), showing_refusals():
            _one(view, digest, causes.get(digest.name))
    config = settings.load(view.user.workspace)
    if any(each.to for each in digests) and not config.mail:
        st.warning("Mail cannot go until you have set the mail server.")
    if digests and not config.public_url:
        st.info("Digests have no links until you enter the address of Orderlens below.")
    st.button("Add a digest", on_click=_edit, args=(None,), type="primary")


def _edit(digest: Digest | None) -> None:
    st.session_state[EDITING] = digest


def _one(view: View, digest: Digest, pause_cause: str | None) -> None:
    workspace, name = view.user.workspace, digest.name
    is_paused = bool(digest.paused or pause_cause)
    when = "Paused" if is_paused else digest.when.replace("_", " ").capitalize()
    what = "what is new for" if digest.only_new else "the figures of"
    account = accounts.load(workspace).get(digest.user)
    seen = Scope.of(account.clients) if account else None
    with st.container(horizontal=True, vertical_alignment="center"):
        said = f"{when}: {what} {seen or 'nobody'} (user {digest.user}), to {digest.recipients}"
        st.markdown(f"**{safe(name)}**  \n:gray[{safe(said)}]", width="stretch")
        is_previewed = st.button("Preview", f"preview_{name}")
        is_sent = st.button("Send now", f"send_{name}", disabled=is_paused)
        st.button("Change", f"change_digest_{name}", on_click=_edit, args=(digest,))
    if pause_cause:
        _offer_to_resume(view, digest, pause_cause, seen)
    if is_previewed or is_sent:
        view.user.require(Role.ADMIN)
    if is_previewed and (content := delivering.preview(workspace, digest)):
        st.caption(safe(f"Subject: {content.subject}"))
        st.html(layouts.as_html(content))
    elif is_previewed:
        st.info(delivering.NOTHING_NEW)
    if is_sent:
        with st.spinner("Sending"):
            deliveries = delivering.send_now(workspace, digest, view.user.name)
        for each in deliveries:
            (st.error if each.has_failed else st.success)(safe(each.message))


def _offer_to_resume(view: View, digest: Digest, cause: str, seen: Scope | None) -> None:
    if seen is None:
        st.warning(safe(f"{cause} Choose another user under Change, or remove the digest there."))
        return
    advice = f"Resume it only if {digest.recipients} may get the figures of {seen}."
    st.warning(safe(f"{cause} {advice} If not, change its user or its recipients first."))
    # With this key, a click resumes nothing if the digest or its account has changed meanwhile.
    if st.button("Resume", f"resume_{hash((repr(digest), str(seen)))}"):
        view.user.require(Role.ADMIN)
        pauses.resume(view.user.workspace, digest, seen)
        st.rerun()


def _form(view: View, saved: Digest | None) -> None:
    with st.form(f"digest_{saved and saved.name}", border=False, width=620):
        typed, address = _fields(view, saved.model_dump() if saved else {})
        with st.container(horizontal=True):
            is_saved = st.form_submit_button("Save the digest", type="primary")
            is_cancelled = st.form_submit_button("Cancel")
            is_removed = bool(saved) and st.form_submit_button("Remove it", type="tertiary")
    if is_saved or is_removed:
        view.user.require(Role.ADMIN)
        _replace(view, saved, _checked(typed) if is_saved else None, address)
    if is_saved or is_removed or is_cancelled:
        del st.session_state[EDITING]
        st.rerun()


def _fields(view: View, given: dict[str, Any]) -> tuple[dict[str, Any], str]:
    everyone = accounts.load(view.user.workspace)
    typed: dict[str, Any] = {"name": st.text_input("Name", given.get("name", "")).strip()}
    typed["user"] = st.selectbox(
        "It holds what this user may see",
        everyone,
        list(everyone).index(given["user"]) if given.get("user") in everyone else None,
        lambda name: f"{name}: {', '.join(everyone[name].clients) or 'every client'}",
        placeholder="For a client, choose a viewer who is limited to that client",
    )
    typed["when"] = st.text_input(f"When, such as {EXAMPLES}", given.get("when", "mon-fri 07:30"))
    to = st.text_input("Mail addresses, with commas between them", ", ".join(given.get("to", [])))
    typed["to"] = [
        each or to for _, each in getaddresses([to.replace(";", ",").strip(" ,")]) if to.strip()
    ]
    with st.container(horizontal=True):
        place = list(WEBHOOKS).index(given.get("webhook"))
        typed["webhook"] = st.selectbox("Webhook", WEBHOOKS, place, WEBHOOKS.__getitem__, width=140)
        address = st.text_input(
            "Its address",
            type="password",
            placeholder="As saved" if given.get("webhook") else "",
            autocomplete="new-password",
        )
    for name, label in [
        ("only_new", "Make it an alert: send only what is new"),
        ("attach_review", "Attach last month's review to the mail"),
        ("paused", "Pause it"),
    ]:
        typed[name] = st.checkbox(label, given.get(name, False))
    return typed, address


def _checked(typed: dict[str, Any]) -> Digest:
    if not typed["user"]:
        raise Refused("Choose the user whose figures it holds.")
    try:
        return Digest.model_validate(typed)
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise Refused(f"It was not saved: {cause}.") from None


def _scope_after_saving(workspace: Workspace, old: Digest | None, new: Digest) -> Scope:
    """Returns the clients that a digest may hold once it is saved.

    Choosing a user allows that user's clients. A new name or time allows no more than before.
    """
    if old and old.user == new.user:
        return pauses.scope_of(workspace, old)
    return Scope.of(accounts.get(workspace, new.user).clients)


def _replace(view: View, old: Digest | None, new: Digest | None, address: str) -> None:
    workspace = view.user.workspace
    if new and new.webhook:
        is_for_same_user = old and (old.user, old.webhook) == (new.user, new.webhook)
        kept = passwords.get(workspace, old.webhook_key) if old and is_for_same_user else None
        address = webhooks.checked(address or kept or "")

    def change(digests: list[Digest]) -> list[Digest]:
        if old and old not in digests:
            raise Refused("This digest was changed elsewhere meanwhile. Cancel, and begin again.")
        others = [each for each in digests if not (old and each.name == old.name)]
        return sorted([*others, *([new] if new else [])], key=lambda each: each.name.lower())

    with workspace.state.transaction():
        scope = _scope_after_saving(workspace, old, new) if new else Scope()
        settings.change_digests(workspace, change)
        if new:
            digest_clients.set_scope(workspace, new, scope)
    if old:
        passwords.keep(workspace, old.webhook_key, None)
    if new and new.webhook:
        passwords.keep(workspace, new.webhook_key, address)
