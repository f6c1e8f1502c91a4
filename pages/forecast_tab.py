"""The tab of the Stock page on the forecast."""

import streamlit as st

from analysis import stock
from ui.core import markdown
from ui.core.view import View


def show(view: View) -> None:
    for sentence in stock.trust(view.context):
        st.write(markdown.of(sentence))
