"""One line of small print, with everything else behind a button."""

from collections.abc import Sequence

import streamlit as st

from ui.core.markdown import safe


def show(line: str, details: Sequence[str]) -> None:
    """Draws the line and the button side by side. It belongs in a horizontal container."""
    if line:
        st.caption(safe(line), width="content")
    if details := list(filter(None, details)):
        with st.popover("How this is calculated", type="tertiary"), st.container(width=460):
            st.markdown("\n\n".join(map(safe, details)))
