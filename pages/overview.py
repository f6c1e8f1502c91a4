"""How are we doing, and what needs me today?"""

import streamlit as st

from analysis import findings, overview
from ui.core.view import View
from ui.widgets import cards, charts, choices, finding_list

NEEDS = (
    "There is nothing to show yet. Start with any export of **orders**, an **order history**, or a "
    "**stock count** with **sales**."
)
FIRST_FINDINGS = 6


def render(view: View) -> None:
    context = view.context
    headline = overview.headline(context)
    if not (headline.cards or headline.sentence):
        cards.nothing_selected(view, "cohorts", NEEDS)
        return
    cards.headline(headline)
    if trend := overview.trend(context, choices.usual_grain(context.selection)):
        charts.show(charts.over_time(trend, 190), "overview_trend")
    st.subheader("What stands out" if view.user.is_limited else "What needs you", anchor=False)
    with st.spinner("Looking through the figures…"):
        found = findings.ranked(context)
    if not found:
        st.write("Nothing stands out in this period.")
    with st.container(gap="xsmall"):
        finding_list.show(view, found, FIRST_FINDINGS, "more finding")
