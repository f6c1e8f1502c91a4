"""The form that gives one order, or the ticked ones of a list, a reason, owner, snooze or note."""

from collections.abc import Callable, Sequence

import duckdb
import streamlit as st

from analysis import links, words
from analysis.query_context import Row
from analysis.sheets import Sheet
from etl import annotations, failures
from etl.annotations import Change, OrderName
from ui.core import url_state
from ui.core.markdown import safe
from ui.core.user import User
from ui.core.view import View
from ui.widgets import grids, tables
from warehouse.gateway import Gateway
from workspace.accounts import Role
from workspace.directions import Direction
from workspace.errors import Refused
from workspace.plurals import counted

AS_IT_IS = "Leave as it is"
LONGEST_QUOTE = 200
# In the session: how often this user has saved, which is in each field's key so that a save empties
# the form, and why the last try failed.
SAVES, PROBLEM = "note_saves", "note_problem"
# And the orders that are ticked, with their direction; and the ticks that the table began with.
TICKED, DRAWN_TICKS = "ticked_orders", "drawn_ticks"


def switch(view: View) -> bool:
    """Draws the switch that makes a tick choose a row for the form, in place of opening it.

    Returns whether it is on.
    """
    if not view.user.may(Role.MANAGER):
        return False
    is_on = url_state.get("edit") == "on"
    widget = url_state.showing("edit", is_on, lambda new: {"edit": "on" if new else None})
    st.toggle("Edit orders", help="Give several a reason, an owner, a snooze or a note.", **widget)
    return is_on


def orders(view: View, sheet: Sheet, name: str, is_editing: bool) -> None:
    """Draws a list of orders, with the form below it while they are being edited."""
    if not is_editing:
        st.session_state.pop(TICKED, None)
        tables.show(view, sheet, name, tables.OPENS_ORDER)
        return

    def draw(table: grids.Table, rows: list[Row], sorting: grids.Sorting | None) -> None:
        listed, sort = list(map(_name_of, rows)), sorting and sorting.sort
        shown = hash((view.context.direction, sort, *listed))
        key = f"ticks_{name}_{st.session_state.get(SAVES, 0)}_{shown}"

        def remember(places: list[int]) -> None:
            st.session_state[TICKED] = (view.context.direction, [listed[at] for at in places])

        def ticked() -> list[OrderName]:
            return [listed[at] for at in _ticked_places(view, listed)]

        if st.session_state.get(DRAWN_TICKS, [None])[0] != key or key not in st.session_state:
            st.session_state[DRAWN_TICKS] = (key, _ticked_places(view, listed))
        choosing = grids.Choosing(st.session_state[DRAWN_TICKS][1], remember)
        # Within a fragment, ticks do not redraw the page, so the list cannot shift under them.
        # A form would do that too, but would hold back the clicks on headings.
        clicks = grids.Clicks(key, sorting, choosing=choosing)
        st.fragment(grids.of_report)(*table, clicks, visible_rows=8)
        with st.form(f"notes_{name}", border=False, enter_to_submit=False):
            is_snoozed = any("snoozed_until" in row for row in rows)
            _fields(view, name, ticked, "Save for the ticked orders", is_snoozed)

    tables.show(view, sheet, name, draw=draw)


def _ticked_places(view: View, listed: list[OrderName]) -> list[int]:
    """Finds the ticked orders in a list, which a refresh or a colleague may have changed."""
    direction, ticked = st.session_state.get(TICKED, (None, []))
    wanted = set(ticked) if direction is view.context.direction else set()
    return [place for place, order in enumerate(listed) if order in wanted]


def of_one(view: View, order: Row) -> None:
    if view.user.may(Role.MANAGER):
        name = _name_of(order)
        with st.form("notes_of_one", border=False, enter_to_submit=False):
            _fields(view, str(hash(name)), lambda: [name], "Save", "snoozed_until" in order)


def removing_notes(view: View, order: Row) -> None:
    """Offers to remove each of an order's notes, for good."""
    gateway, name = view.context.gateway, _name_of(order)
    notes = annotations.notes(gateway, name) if view.user.may(Role.MANAGER) else {}
    if not notes:
        return
    with st.popover("Remove a note", icon=":material/delete:"), st.container(width=460):
        for number, text in notes.items():
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                st.markdown(safe(words.cut(text, LONGEST_QUOTE)), width="stretch")
                if st.button("Remove", key=f"remove_note_{number}_{hash(text)}"):
                    view.user.require(Role.MANAGER)
                    annotations.remove_note(gateway, name, number)
                    st.rerun()


def _name_of(row: Row) -> OrderName:
    return OrderName(row["company_id"], row["order_id"], row["client_id"])


def _fields(
    view: View, name: str, chosen: Callable[[], list[OrderName]], button: str, is_snoozed: bool
) -> None:
    """Draws the fields for a reason, an owner, a snooze and a note.

    Each starts empty, so that a save never takes back what somebody else has just changed.
    """
    prefix = f"note_{name}_{view.context.direction}_{st.session_state.get(SAVES, 0)}_"
    reason, owner, snooze, text = st.columns([3, 2.4, 2.2, 5])
    with reason:
        options = annotations.reasons(view.context.gateway)
        _choice("Reason", options, "(As its file or a rule says)", prefix + "reason")
    with owner:
        _choice("Owner", annotations.owners(view.user.workspace), "(Nobody)", prefix + "owner")
    snooze.date_input(
        "Snooze until",
        None,
        links.EARLIEST,
        links.LATEST,
        key=prefix + "snooze",
        format="YYYY-MM-DD",
    )
    text.text_input(
        "Note",
        key=prefix + "note",
        max_chars=annotations.LONGEST_NOTE,
        placeholder="Clients never see it",
    )

    def save() -> None:
        typed = st.session_state
        day = "" if typed.get(prefix + "wake") else typed[prefix + "snooze"]
        change = Change(
            typed[prefix + "reason"],
            typed[prefix + "note"].strip() or None,
            typed[prefix + "owner"],
            None if day is None else str(day),
        )
        _save(view.user, view.context.direction, chosen(), change)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.form_submit_button(button, type="primary", on_click=save)
        if is_snoozed:
            st.checkbox("End the snooze", key=prefix + "wake")
    if problem := st.session_state.pop(PROBLEM, None):
        st.error(safe(problem))


def _choice(label: str, options: Sequence[str], clearing: str, key: str) -> None:
    titles = {each: each for each in options} | {"": clearing}
    st.selectbox(label, titles, None, titles.__getitem__, key, placeholder=AS_IT_IS)


def _save(user: User, direction: Direction, chosen: list[OrderName], change: Change) -> None:
    """Saves the form. This runs before the page is drawn again, with the new figures."""
    try:
        if not chosen:
            raise Refused("Tick the orders first. The box in the heading ticks them all.")
        with Gateway.open(user.workspace, user.require(Role.MANAGER)).facing(direction) as gateway:
            if annotations.snoozes_nothing(gateway, change):
                raise Refused("The day to snooze until is past. Nothing was saved.")
            annotations.record(gateway, chosen, change, user.name)
    except (Refused, OSError, duckdb.Error) as error:
        st.session_state[PROBLEM] = failures.in_words(error)
        return
    st.session_state[SAVES] = st.session_state.get(SAVES, 0) + 1
    st.session_state.pop(TICKED, None)
    st.toast(f"Saved for {counted(len(chosen), 'order')}.")
