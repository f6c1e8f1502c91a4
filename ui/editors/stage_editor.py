"""The fields for the statuses that mean each stage, and for the items that never ship."""

import streamlit as st

from analysis import directions, words
from ui.core.markdown import safe
from ui.core.view import View
from ui.editors import list_editor
from warehouse import filter_values
from workspace.plurals import some
from workspace.settings import Settings

NAMES = {"stages", "non_stock_items"}
MOST_NAMED = 40


def show(view: View, saved: Settings) -> dict[str, object]:
    found = directions.in_both(view.context, filter_values.states)
    st.subheader(
        "Which statuses mean which stage",
        anchor=False,
        help="Case, spaces and signs do not count, and \\* stands for any characters. The usual "
        "words of other languages apply too.",
    )
    if unmatched := [state for state, is_matched in found.items() if not is_matched]:
        st.info(f"In your data, and not a stage: {safe(some(unmatched, MOST_NAMED))}.")
    shown = saved.stages.without_foreign_defaults(found)
    chosen = {
        stage: list_editor.words(words.value("stage", stage), listed, list(found))
        for stage, listed in shown.items()
    }
    st.subheader("Items that never ship", anchor=False)
    items = list_editor.words(
        "Such as freight and fees, which are never short", saved.non_stock_items
    )
    return {"stages": saved.stages.edited(shown, chosen), "non_stock_items": items}
