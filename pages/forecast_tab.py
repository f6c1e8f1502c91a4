"""The tab of the Stock page on the forecast."""

import streamlit as st

from analysis import stock
from ui.core import markdown
from ui.core.view import View
from ui.editors import promotion_editor
from ui.widgets import choices, tables
from workspace.accounts import Role

LISTS = {"month": "By month", "category_id": "By category", "variant_id": "By product"}


def show(view: View) -> None:
    st.write(markdown.of(stock.accuracy(view.context)))
    if stock.is_tested(view.context):
        by = choices.pills("list", "List", LISTS)
        tables.show(view, stock.accuracy_by(view.context, by), f"forecast_accuracy_{by}")
    st.caption(stock.counted_on(view.context))
    if view.user.may(Role.MANAGER):
        st.subheader("Promotions", anchor=False)
        promotion_editor.show(view)
