"""The URL holds the whole view. Widgets show what is in it, and change it in one step.

Nothing writes to it while a page is drawn: each write is one entry in the browser's history, and
Back must undo what the user did, and nothing else.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

# None, or nothing, takes a key out.
Changes = Mapping[str, str | Sequence[str] | None]
# Followed by a list's name. The names of dimensions have no dash.
SEARCH, SORT = OF_A_LIST = ("find-", "sort-")
# What was clicked or chosen within one tab.
OF_A_TAB = ("list", "bar", "point", "pick", "across", "edit")
# The client and the supplier whose review is open. They outlast a look at another tab.
REVIEW_FOR, REVIEW_OF = "review-for", "review-of"
# In the session: the URLs that the browser may still have, and that of the last change.
LAST_CHANGE = "last_change"
Value = TypeVar("Value")


def read() -> dict[str, list[str]]:
    return {key: st.query_params.get_all(key) for key in st.query_params}


def get(key: str) -> str:
    return st.query_params.get(key, "")


def one_of(key: str, options: Collection[str], usual: str | None = None) -> str:
    """Returns what the URL asks for if that is an option, else the usual or the first one."""
    return next(each for each in (get(key), usual, *options) if each in options and each)


def change(changes: Changes) -> None:
    """Writes changes to the URL.

    Another tab starts afresh, but for what the changes themselves say.
    """
    sent = read()
    # A quick click sets out before the last one's URL has reached the browser.
    outdated, latest = st.session_state.get(LAST_CHANGE, ([], sent))
    if sent not in outdated:
        outdated, latest = [], sent
    wanted: dict[str, str | Sequence[str] | None] = dict(latest)
    if "tab" in changes:
        wanted = {
            key: value
            for key, value in wanted.items()
            if key not in OF_A_TAB and not key.startswith(OF_A_LIST)
        }
    st.query_params.from_dict({key: value for key, value in {**wanted, **changes}.items() if value})
    st.session_state[LAST_CHANGE] = ([*outdated, latest], read())


def begin_page() -> None:
    """Forgets the last change after Back or a link, so the next click builds on this URL."""
    if LAST_CHANGE in st.session_state and st.session_state[LAST_CHANGE][1] != read():
        del st.session_state[LAST_CHANGE]


def holds(changes: Changes) -> bool:
    """Whether making these changes would change nothing."""
    return all(
        st.query_params.get_all(key) == ([value] if isinstance(value, str) else list(value or []))
        for key, value in changes.items()
    )


def showing(widget: str, value: object, changes: Callable[[Any], Changes]) -> dict[str, Any]:
    """The arguments for a widget that shows `value`, and whose new value makes these changes."""
    # On every run: a new page has new widgets, which would otherwise start from their defaults.
    st.session_state[widget] = value
    on_change = when_changed(
        value, lambda: st.session_state[widget], lambda new: change(changes(new))
    )
    return {"key": widget, "on_change": on_change}


def when_changed(
    shown: Value, read_widget: Callable[[], Value], act: Callable[[Value], None]
) -> Callable[[], None]:
    """A widget's callback that acts only if the user has touched it.

    A quick second click still carries the widgets that the first has taken off the page, and
    Streamlit calls those changed.
    """
    is_touched = False

    def callback() -> None:
        nonlocal is_touched
        value = read_widget()
        # From then on every call counts, as the user may change it back at once.
        is_touched = is_touched or value != shown
        if is_touched:
            act(value)

    return callback


def button(label: str, changes: Changes, **style: Any) -> None:
    st.button(label, on_click=change, args=(changes,), **style)
