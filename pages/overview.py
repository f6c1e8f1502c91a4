"""How are we doing, and what needs me today?"""

import streamlit as st

from analysis import findings, overview
from analysis.findings.finding import Finding, FindingKind
from ui import cards, markdown
from ui.view import View

BADGES = {
    FindingKind.CHANGE: ":red-badge[Change]",
    FindingKind.PATTERN: ":violet-badge[Pattern]",
    FindingKind.TO_DO: ":orange-badge[To do]",
}
NEEDS = (
    "There is nothing to show yet. Start with any export of **orders**, an **order history**, or a "
    "**stock count** with **sales**."
)


def render(view: View) -> None:
    headline = overview.headline(view.figures)
    if not headline.cards:
        cards.nothing_selected(view, "cohorts", NEEDS)
        return
    cards.headline(headline)
    st.subheader("What needs you", anchor=False)
    found = findings.top(view.figures)
    for finding in found:
        _finding(view, finding)
    if found:
        st.caption("Ranked by the share of orders or money at stake.")
    else:
        st.write("Nothing stands out: no change is larger than chance, and no list is waiting.")


def _finding(view: View, finding: Finding) -> None:
    page = view.links[finding.link.page]
    with st.container(border=True):
        kind, text, link = st.columns([1.1, 8, 2.3], vertical_alignment="center")
        kind.markdown(":green-badge[Better]" if finding.is_good else BADGES[finding.kind])
        text.markdown(markdown.of(finding.sentence))
        link.page_link(
            page,
            label=page.title,
            icon=":material/arrow_forward:",
            query_params=finding.link.parameters,
        )
