"""The signed-in user's name in the sidebar, with their password and tokens."""

import streamlit as st

from ui.core import session
from ui.core.actions import showing_refusals
from ui.core.markdown import safe
from ui.core.user import User
from ui.editors import token_editor
from ui.widgets import sign_in_forms
from workspace import accounts, sign_in


def show(user: User) -> None:
    account = user.account
    with st.container(horizontal=True):
        with st.popover(safe(account.name), icon=":material/person:"), st.container(width=380):
            clients = f" for {', '.join(account.clients)}" if account.clients else ""
            st.caption(safe(f"Signed in as {account.role}{clients}"))
            if account.password_hash:
                with st.expander("Password"), showing_refusals():
                    _change_password(user)
            with st.expander("Tokens for feeds"), showing_refusals():
                token_editor.own(user)
        st.button("Sign out", type="tertiary", on_click=session.end, args=(user.workspace, account))


def _change_password(user: User) -> None:
    with st.form("own_password", clear_on_submit=True, border=False):
        old = st.text_input("Current password", type="password")
        typed = sign_in_forms.new_password()
        is_sent = st.form_submit_button("Change password")
    if is_sent:
        sign_in.by_password(user.workspace, user.name, old)
        changed = accounts.set_password(user.workspace, user.name, sign_in_forms.confirmed(typed))
        session.begin(user.workspace, changed)
        st.toast("Password changed. Your other sessions are signed out.")
        st.rerun()
