"""Findings, each with a link to what is behind it."""

from collections.abc import Sequence

import streamlit as st

from analysis.findings.finding import Finding, FindingKind
from ui.core import markdown, url_state
from ui.core.view import View
from workspace.plurals import counted

BADGES = {
    FindingKind.BELOW_TARGET: ":red-badge[Below target]",
    FindingKind.HOT_SPOT: ":violet-badge[Hot spot]",
    FindingKind.CHANGE: ":red-badge[Change]",
    FindingKind.PATTERN: ":violet-badge[Pattern]",
    FindingKind.TO_DO: ":orange-badge[To do]",
}
ARROW = ":material/arrow_forward:"


def show(
    view: View, found: Sequence[Finding], first: int, more: str, is_on_their_page: bool = False
) -> None:
    """Draws the first few findings, and folds the others away under a title that counts `more`."""
    _each(view, found[:first], is_on_their_page)
    if others := found[first:]:
        with st.expander(counted(len(others), more)):
            _each(view, others, is_on_their_page)


def _each(view: View, found: Sequence[Finding], is_on_their_page: bool) -> None:
    for finding in found:
        with st.container(border=True, horizontal=True, wrap=False, vertical_alignment="center"):
            badge = ":green-badge[Better]" if finding.is_good else BADGES[finding.kind]
            st.markdown(f"{badge} {markdown.of(finding.sentence)}", width="stretch")
            link = finding.link
            if is_on_their_page:
                url_state.button(
                    "Open", link.parameters, key=finding.finding_id, type="tertiary", icon=ARROW
                )
            else:
                st.page_link(
                    view.links[link.page], label="Open", icon=ARROW, query_params=link.parameters
                )
