"""Adding, changing and removing accounts."""

import streamlit as st

from analysis import directions
from sending import pauses
from ui.core.markdown import safe
from ui.core.view import View
from ui.editors import token_editor
from ui.widgets import sign_in_forms
from warehouse import filter_values
from workspace import accounts, settings, sign_in
from workspace.accounts import Account, Role

ROLES = {
    Role.VIEWER: "Viewer: sees pages and exports",
    Role.MANAGER: "Manager: also adds files, edits rules and refreshes",
    Role.ADMIN: "Admin: also changes settings and accounts",
}


def show(view: View) -> None:
    everyone = accounts.load(view.user.workspace)
    has_addresses = any(each.email for each in everyone.values())
    st.dataframe(
        [
            {
                "User": each.name,
                "Role": each.role.capitalize(),
                "Sees": ", ".join(each.clients) or "Every client",
            }
            | ({"E-mail address": each.email} if has_addresses else {})
            for each in everyone.values()
        ],
        hide_index=True,
    )
    if message := st.session_state.pop("account_message", None):
        st.success(safe(message))
    for notice in pauses.notices(view.user.workspace):
        st.warning(safe(notice))
    left, right = st.columns(2, gap="large")
    with left:
        _add(view, len(everyone))
    with right:
        st.subheader("Change a user", anchor=False)
        if name := st.selectbox("User", everyone, index=None, placeholder="Choose a user"):
            _change(view, everyone[name])


def _access(view: View, account: Account | None) -> tuple[Role, list[str]]:
    organizations = filter_values.of(view.context.gateway, "organization_id")
    known = organizations | directions.clients(view.context)
    known.pop("unknown", None)
    has = account.clients if account else ()
    role = st.selectbox(
        "Role", ROLES, list(ROLES).index(account.role) if account else 0, ROLES.__getitem__
    )
    clients = st.multiselect(
        "Limit a viewer to these clients",
        list(dict.fromkeys([*known, *has])),
        has,
        lambda client: (
            client if known.get(client, client) == client else f"{known[client]} ({client})"
        ),
        placeholder="Every client",
        accept_new_options=True,
        select_all=False,
    )
    return role, clients


def _email(view: View, saved: str = "") -> str:
    """Draws the field for the address, which only single sign-on needs."""
    if not (saved or settings.load(view.user.workspace).sso):
        return ""
    label = "E-mail address of their company account, which then needs no password"
    return st.text_input(label, saved, autocomplete="off")


def _add(view: View, number: int) -> None:
    st.subheader("Add a user", anchor=False)
    with st.form(f"add_user_{number}", border=False):
        name = st.text_input("User name", autocomplete="off")
        role, clients = _access(view, None)
        email = _email(view)
        typed = sign_in_forms.new_password()
        is_sent = st.form_submit_button("Add user", type="primary")
    if is_sent:
        view.user.require(Role.ADMIN)
        added = accounts.add(
            view.user.workspace, name, sign_in_forms.confirmed(typed), role, clients, email
        )
        _done(f"Added {added.name}.")


def _change(view: View, account: Account) -> None:
    # A new key gives a new form: with no password left in it, and no access that is out of date.
    with st.form(f"change_{hash(account.model_dump_json())}", border=False):
        role, clients = _access(view, account)
        email = _email(view, account.email)
        password = st.text_input(
            "New password",
            type="password",
            placeholder="Leave empty to keep it",
            autocomplete="new-password",
        )
        is_sent = st.form_submit_button("Save user", type="primary")
    if is_sent:
        view.user.require(Role.ADMIN)
        accounts.set_access(
            view.user.workspace, account.name, role, clients, password or None, email
        )
        if password:
            sign_in.forget_attempts(view.user.workspace, account.name)
        _done(f"Saved {account.name}.")
    token_editor.listed(view.user, account.name, "admin")
    with st.popover("Remove this user", icon=":material/delete:"):
        is_confirmed = st.button(f"Remove {safe(account.name)} for good", type="primary")
    if is_confirmed:
        view.user.require(Role.ADMIN)
        accounts.remove(view.user.workspace, account.name)
        _done(f"Removed {account.name}.")


def _done(message: str) -> None:
    st.session_state.account_message = message
    st.rerun()
