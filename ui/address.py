"""The address holds the whole view. Widgets show what is in it, and change it in one step.

Nothing writes to it while a page is drawn: each write is one entry in the browser's history, and
Back must undo what the user did, and nothing else.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import streamlit as st

# None, or nothing, takes a key out.
Changes = Mapping[str, str | Sequence[str] | None]
# Followed by a list's name. The names of dimensions have no dash.
SEARCH = "find-"
# What was clicked or chosen within one tab.
OF_A_TAB = ("list", "bar", "point", "pick", "across", "edit")
# Whose review is open. It outlasts a look at another tab.
REVIEW_FOR = "review-for"


def read() -> dict[str, list[str]]:
    return {key: st.query_params.get_all(key) for key in st.query_params}


def get(key: str) -> str:
    return st.query_params.get(key, "")


def one_of(key: str, options: Collection[str], usual: str | None = None) -> str:
    """What the address asks for if that is an option, or else the usual or the first one."""
    return next(each for each in (get(key), usual, *options) if each in options and each)


def change(changes: Changes) -> None:
    """Another tab starts afresh, but for what the changes themselves say."""
    wanted: dict[str, str | Sequence[str] | None] = dict(read())
    if "tab" in changes:
        wanted = {
            key: value
            for key, value in wanted.items()
            if key not in OF_A_TAB and not key.startswith(SEARCH)
        }
    st.query_params.from_dict({key: value for key, value in {**wanted, **changes}.items() if value})


def holds(changes: Changes) -> bool:
    """Whether making these changes would change nothing."""
    return all(
        st.query_params.get_all(key) == ([value] if isinstance(value, str) else list(value or []))
        for key, value in changes.items()
    )


def showing(widget: str, value: object, changes: Callable[[Any], Changes]) -> dict[str, Any]:
    """The arguments for a widget that shows `value`, and whose new value makes these changes."""
    is_touched = False

    def on_change() -> None:
        # A timer's run that set out just after a click still has the old address and the old tab's
        # widgets. Streamlit calls those changed, and to write then would undo the click.
        # Once it has really changed, every call counts, as the user may change it back at once.
        nonlocal is_touched
        is_touched = is_touched or st.session_state[widget] != value
        if is_touched:
            change(changes(st.session_state[widget]))

    # On every run: a new page has new widgets, which would otherwise start from their defaults.
    st.session_state[widget] = value
    return {"key": widget, "on_change": on_change}


def button(label: str, changes: Changes, **style: Any) -> None:
    st.button(label, on_click=change, args=(changes,), **style)
