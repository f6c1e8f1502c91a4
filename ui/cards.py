"""A page's opening sentence, its cards, and what it says when it has nothing to show."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import streamlit as st

from ui import words
from ui.labels import MEANINGS, label
from ui.view import Row, View
from workspace.accounts import Role

Better = Literal["higher", "lower", "neither"]
_DELTA_COLOURS: dict[Better, Literal["normal", "inverse", "off"]] = {
    "higher": "normal",
    "lower": "inverse",
    "neither": "off",
}


@dataclass(frozen=True)
class Card:
    column: str
    now: Row
    before: Row
    note: str = ""
    better: Better = "higher"
    title: str | None = None
    written: Callable[[float | None], str] | None = None


def answer(sentence: str) -> None:
    st.container(key="answer").markdown(sentence)


def row(*cards: Card) -> None:
    for place, card in zip(st.columns(len(cards)), cards, strict=True):
        with place.container(border=True, gap=None, height="stretch"):
            _show(card)


def rests_on(total: Row, column: str, noun: str = "order") -> str:
    return f"of {words.count(total.get(column, 0), noun)}"


def needs(view: View, what: str) -> None:
    """An empty state that names what would fill it."""
    st.info(
        "There is no data of this kind for you." if view.account.clients else what,
        icon=":material/info:",
    )
    if view.account.may(Role.MANAGER):
        st.page_link(view.links["data"], label="Add a file", icon=":material/upload:")


def nothing_selected(view: View, report: str, what_it_needs: str) -> None:
    if view.unfiltered().frame(report, limit=1).empty:
        needs(view, what_it_needs)
    else:
        st.info("Nothing falls within this period and these filters. Widen them in the sidebar.")


def _show(card: Card) -> None:
    value, before = card.now.get(card.column), card.before.get(card.column)
    is_rate, is_time = card.column.endswith("_pct"), card.column.endswith("_hrs")
    written = card.written or (
        words.percent if is_rate else words.duration if is_time else words.number
    )
    change = None
    if value is not None and before is not None:
        size = abs(value - before)
        change = f"{size:.1f} pts" if is_rate else written(size)
        is_zero = not any(digit in change for digit in "123456789")
        change = None if is_zero else f"{'+' if value > before else '-'}{change}"
    against = f" The change is against {written(before)} in the period before." if change else ""
    st.metric(
        card.title or label(card.column),
        words.safe(written(value)),
        change and change[0] + words.safe(change[1:]),
        _DELTA_COLOURS[card.better],
        help=(MEANINGS.get(card.column, "") + words.safe(against)) or None,
    )
    st.caption(card.note)
