"""Tabs, and the choices at the top of one. Each is a key of the URL."""

from collections.abc import Callable, Mapping, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from analysis import segments, vocabulary
from ui.core import url_state
from ui.core.actions import showing_refusals
from ui.core.markdown import safe
from ui.core.view import Tab, View
from warehouse.selection import GRAINS, Selection

Place = DeltaGenerator


def key_of_optional(name: str, saved: float | None) -> str:
    """Returns the key of a number field that starts at `saved`.

    The field must have no value of its own, or it could not be emptied again.
    """
    key = f"{name}_{saved}"
    st.session_state.setdefault(key, saved)
    return key


def open_tab(offered: Sequence[Tab]) -> Tab | None:
    """Returns the tab that the URL names, or else the first that has data."""
    shown = [tab for tab in offered if tab.has_data]
    return next((tab for tab in shown if tab.name == url_state.get("tab")), next(iter(shown), None))


def tabs(view: View, offered: Sequence[Tab], draws_all: bool = False) -> None:
    """Draws the tabs that have data, and the content of the open one.

    `draws_all` is for tabs that hold what would be lost, such as a form.
    """
    shown, chosen = {tab.title: tab for tab in offered if tab.has_data}, open_tab(offered)
    if chosen is None:
        return
    # Other tabs are another widget to Streamlit, which must be told again which one is open.
    key = "_".join(["tabs", *(tab.name for tab in shown.values())])
    widget = url_state.showing(key, chosen.title, lambda title: {"tab": shown[title].name})
    for place, tab in zip(st.tabs(list(shown), **widget), shown.values(), strict=True):
        if draws_all or tab is chosen:
            with place, showing_refusals():
                tab.render(view)


def pills(
    key: str,
    label: str,
    titles: Mapping[str, str],
    usual: str | None = None,
    resets: Sequence[str] = (),
) -> str:
    """Draws a choice of buttons, and returns the chosen one.

    `resets` are the keys that lose their meaning with another choice.
    """
    chosen = url_state.one_of(key, titles, usual)
    st.segmented_control(
        label,
        titles,
        format_func=lambda name: safe(titles[name]),
        required=True,
        label_visibility="collapsed",
        **url_state.showing(
            f"{key}_{label}", chosen, lambda new: {key: new} | dict.fromkeys(resets)
        ),
    )
    return chosen


def grain(selection: Selection) -> str:
    titles = {each: each.capitalize() for each in GRAINS}
    return pills("grain", "By", titles, usual_grain(selection))


def usual_grain(selection: Selection) -> str:
    if not selection.span:
        return "month"
    first_day, last_day = selection.span
    days = (last_day - first_day).days
    if days <= 45:
        return "day"
    return "week" if days <= 400 else "month"


def dimension(view: View, options: Sequence[str], usual: str | None = None) -> str:
    return from_list("by", "By", options, lambda name: segments.label(view.context, name), usual)


def usual_dimension(view: View) -> str:
    """Draws the choice among all that orders differ in, which opens on the site or the supplier."""
    context = view.context
    return dimension(view, segments.available(context), vocabulary.of(context).usual_split)


def from_list(
    key: str,
    label: str,
    options: Sequence[str],
    title_of: Callable[[str], str],
    usual: str | None = None,
) -> str:
    chosen = url_state.one_of(key, options, usual)
    titles = distinct({name: title_of(name) for name in options})
    widget = url_state.showing(f"{key}_choice", chosen, lambda new: {key: new})
    st.selectbox(label, options, format_func=titles.__getitem__, width=230, **widget)
    return chosen


def distinct(titles: Mapping[str, str]) -> dict[str, str]:
    """Makes titles unique, as Streamlit knows an option by its title."""
    first_with = {title: name for name, title in reversed(list(titles.items()))}
    return {
        name: title if first_with[title] == name else f"{title} ({name})"
        for name, title in titles.items()
    }
