"""Making and removing the tokens with which other programs read feeds."""

import streamlit as st

from analysis import words
from ui.core.actions import showing_refusals
from ui.core.markdown import safe
from ui.core.user import User
from workspace import accounts, tokens
from workspace.accounts import Role


def own(user: User) -> None:
    # A new token takes the form's place, as below it the menu would cut it off.
    place = st.empty()
    with place.form("own_token", clear_on_submit=True, border=False):
        st.caption("With a token, Excel or Power BI can read the feed under any table's Export.")
        name = st.text_input("What it is for", placeholder="Such as Power BI")
        is_sent = st.form_submit_button("Make a token")
    if is_sent:
        with showing_refusals():
            user.require(Role.VIEWER)
            secret = tokens.add(user.workspace, user.name, name)
            with place.container():
                st.markdown("Copy the token now, as it is not shown again.")
                st.code(secret, language=None, wrap_lines=True)
                st.button("Done")
    listed(user, user.name, "own")


def listed(user: User, owner: str, place: str) -> None:
    """Lists a user's tokens, each with a button that ends it."""
    for name, token in accounts.get(user.workspace, owner).tokens.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            made_on = words.day(token.made_at)
            st.markdown(f"Token **{safe(name)}**, made on {made_on}", width="stretch")
            is_clicked = st.button("Remove", key=f"remove_token_{place}_{token.made_at}")
        if is_clicked:
            user.require(Role.VIEWER if owner == user.name else Role.ADMIN)
            tokens.remove(user.workspace, owner, name)
            st.rerun()
