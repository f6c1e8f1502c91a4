"""A page's opening sentence, its cards, and what it says when it has nothing to show."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Literal

import streamlit as st

from analysis import links
from analysis.cards import Card, Headline
from analysis.findings.finding import Finding
from analysis.words import Sentence
from ui.core import markdown, url_state
from ui.core.markdown import safe
from ui.core.view import View
from ui.widgets import small_print
from warehouse.metrics.measures import Better
from workspace.accounts import Role

_CHANGE_COLOURS: dict[Better, Literal["normal", "inverse", "off"]] = {
    Better.HIGHER: "normal",
    Better.LOWER: "inverse",
    Better.NEITHER: "off",
}

MOST_ALERTS = 2


def headline(shown: Headline) -> None:
    """Draws a page's opening sentence, then the cards and the small print."""
    if shown.sentence:
        answer(shown.sentence)
    row(shown.cards)
    if shown.caution or shown.remarks:
        with st.container(horizontal=True, vertical_alignment="center"):
            small_print.show(shown.caution, shown.remarks)


def alerts(found: Iterable[Finding], icon: str) -> None:
    """Draws a page's first findings. They take longest, and so come after its headline."""
    if sentences := [markdown.of(each.sentence) for each in islice(found, MOST_ALERTS)]:
        st.warning("  \n".join(sentences), icon=icon)


def answer(sentence: Sentence) -> None:
    st.container(key="answer").markdown(markdown.of(sentence))


def row(cards: Sequence[Card]) -> None:
    if not cards:
        return
    places = st.container(key=f"cards_{cards[0].title}").columns(len(cards))
    for place, card in zip(places, cards, strict=True):
        with place.container(border=True, gap=None, height="stretch"):
            _show(card)


def nothing_selected(view: View, report: str, what_it_needs: str) -> None:
    """Says to widen the selection or, if the report is empty anyway, what would fill it."""
    if view.context.unfiltered().rows(report, limit=1):
        st.info("Nothing falls within this period and these filters. Widen them in the sidebar.")
        if view.context.selection.span:
            url_state.button(
                "Show all dates", {"period": links.ALL_DATES, "from": None, "to": None}
            )
        return
    text = "There is no data of this kind for you." if view.user.is_limited else what_it_needs
    st.info(text, icon=":material/info:")
    if view.user.may(Role.MANAGER):
        st.page_link(view.links["data"], label="Add a file", icon=":material/upload:")


def _show(card: Card) -> None:
    # Streamlit tells up from down by the bare sign.
    change = card.change[0] + safe(card.change[1:]) if card.change else None
    is_better = (card.change or "").startswith("+")
    colour = "off" if card.shortfall and is_better else _CHANGE_COLOURS[card.better]
    st.metric(card.title, safe(card.value), change, colour, help=safe(card.meaning))
    lines = list(map(safe, card.notes))
    if card.shortfall:
        lines.insert(0, f":red[**{safe(card.shortfall)}**]")
    if card.caution:
        lines.append(f":orange[{safe(card.caution)}]")
    st.caption("  \n".join(lines))
    if card.opens:
        url_state.button("List them", card.opens, type="tertiary", key=f"opens_{card.title}")
