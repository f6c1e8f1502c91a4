"""Settings and accounts."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from analysis import directions, words
from pages import sending_tab
from ui.core import actions
from ui.core.markdown import safe
from ui.core.view import Tab, View
from ui.editors import (
    account_editor,
    column_editor,
    contract,
    reason_editor,
    schedule_editor,
    working_time_editor,
)
from ui.widgets import choices, sign_in_forms
from warehouse import filter_values
from workspace import settings
from workspace.errors import Refused
from workspace.plurals import some
from workspace.settings import Settings

# Draws the fields of a form, and returns the settings as they stand in them.
Section = Callable[[View, Settings], dict[str, object]]
TARGETS = {
    "otif_target_pct": "OTIF target, %",
    "on_time_target_pct": "On-time target, %",
    "in_full_target_pct": "In-full target, %",
}
GENERAL = {"time_zone", *TARGETS, "non_stock_items", "inbox_dir"}
STOCK_LABELS = {
    "lead_time_days": "Lead time where a product has none, days",
    "review_days": "Days between one order and the next",
    "cover_days": "Days of stock to hold when an order arrives",
    "service_level_pct": "Service level: review periods without a stock-out, %",
    "min_move_qty": "Fewest units worth moving",
    "excess_days": "Stock is excess beyond this many days",
    "aged_stock_threshold_days": "Stock is aged after this many days without a sale",
    "stock_fresh_days": "Warn if the last count is older than, days",
    "row_drift_pct": "Warn if a count's size changes by more than, %",
}
LEAD_TIMES = {"measured": "As measured on receipts, where there are enough", "quoted": "As quoted"}
UNMET = {"lost": "Goes elsewhere", "backordered": "Waits for it"}
SAVE = "Save and refresh"


def render(view: View) -> None:
    tabs = [
        Tab("general", "General", partial(_form, _general, GENERAL)),
        Tab("schedule", "Schedule", partial(_form, schedule_editor.show, schedule_editor.NAMES)),
        Tab("terms", "Contracts", _contracts),
        Tab("reasons", "Reasons", partial(_form, reason_editor.show, {"reason"})),
        Tab("stages", "Stages", partial(_form, _stages, {"stages"})),
        Tab(
            "slas",
            "Working time",
            partial(_form, working_time_editor.show, working_time_editor.NAMES),
        ),
        Tab("stock", "Stock", partial(_form, _stock, {"stock"})),
        Tab("columns", "Your columns", _columns),
        Tab("sending", "Sending", sending_tab.show),
        Tab("accounts", "Accounts", account_editor.show),
    ]
    choices.tabs(view, tabs, draws_all=True)


def _contracts(view: View) -> None:
    whose = contract.choose(view, settings.load(view.user.workspace))
    _form(partial(contract.show, whose), contract.NAMES, view, whose)


def _form(section: Section, names: set[str], view: View, whose: str = "") -> None:
    """Draws and saves the form of one section, which edits the settings in `names`."""
    saved = settings.load(view.user.workspace)
    # The key changes when these are saved, so that the form is never stale. A save of any other
    # setting leaves its edits alone.
    key = f"settings_{hash((whose, saved.model_dump_json(include=names)))}"
    memory = f"form_of_{min(names)}_{whose}"
    if _was_replaced(memory, key):
        st.warning("These settings were saved elsewhere meanwhile, which undid any edits here.")
    with st.form(key, border=False):
        changes = section(view, saved)
        with st.container(horizontal=True, vertical_alignment="center"):
            is_sent = st.form_submit_button(SAVE, type="primary", key=f"save_{key}")
            st.caption(f"This saves only {'the contract shown' if whose else 'the open tab'}.")
        if is_sent:
            del st.session_state[memory]
            _check_inbox(view, saved, changes.get("inbox_dir"))
            actions.save_settings(view.user, changes)


def _was_replaced(memory: str, key: str) -> bool:
    """Whether the form's key has changed while it was on the screen."""
    last_key, was_replaced = st.session_state.get(memory, (key, False))
    # Streamlit forgets a button once it is no longer drawn.
    was_replaced = f"save_{last_key}" in st.session_state and (was_replaced or last_key != key)
    st.session_state[memory] = (key, was_replaced)
    return bool(was_replaced)


def _check_inbox(view: View, saved: Settings, typed: object) -> None:
    if typed and typed != saved.inbox_dir:
        folder = saved.model_copy(update={"inbox_dir": typed}).inbox(view.user.workspace)
        if not (folder and folder.is_dir()):
            raise Refused(f"There is no folder {folder} on the machine that runs Orderlens.")


def _general(_view: View, saved: Settings) -> dict[str, object]:
    with st.container(width=620):
        changes: dict[str, object] = {"time_zone": sign_in_forms.zone_picker(saved.time_zone)}
        for place, name in zip(st.columns(len(TARGETS)), TARGETS, strict=True):
            changes[name] = _target(place, name, getattr(saved, name))
        changes["non_stock_items"] = _words(
            "Items that never ship, such as freight and fees", saved.non_stock_items
        )
        folder = st.text_input(
            "Inbox folder",
            saved.inbox_dir or "",
            help="A folder on the machine that runs Orderlens. Each refresh adds its new files.",
        )
    # Windows puts a copied path in quotes.
    return changes | {"inbox_dir": folder.strip().strip("\"'") or None}


def _target(place: DeltaGenerator, name: str, saved: float | None) -> float | None:
    is_otif = name == "otif_target_pct"
    key = f"{name}_{saved}"
    # With a value of its own, the field could not be emptied again.
    st.session_state.setdefault(key, None if saved is None else float(saved))
    return place.number_input(
        TARGETS[name],
        0.0,
        100.0,
        None,
        0.5,
        key=key,
        placeholder="95" if is_otif else "As for OTIF",
        help="For clients without one in their contract." if is_otif else None,
    )


def _columns(view: View) -> None:
    if columns := column_editor.stored(view):
        _form(
            partial(column_editor.labels_and_sharing, columns),
            {"column_labels", "shared_columns"},
            view,
        )
        column_editor.deleting(view, columns)
    else:
        st.info("When you add a file, you can keep its other columns to filter by or to add up.")


def _words(title: str, chosen: Sequence[str], found: Sequence[str] = ()) -> list[str]:
    options = list(dict.fromkeys([*found, *chosen]))
    return st.multiselect(
        title,
        options,
        chosen,
        accept_new_options=True,
        placeholder="Choose or type",
        select_all=False,
    )


def _stages(view: View, saved: Settings) -> dict[str, object]:
    found = directions.in_both(view.context, filter_values.states)
    st.caption(
        "Which states and order statuses mean which stage. Case, spaces and signs do not "
        "count, and \\* stands for any characters. The usual words of other languages apply too."
    )
    if unmatched := [state for state, is_matched in found.items() if not is_matched]:
        st.info(f"In your data, and not a stage: {safe(some(unmatched, 40))}.")
    shown = saved.stages.without_foreign_defaults(found)
    chosen = {
        stage: _words(words.value("stage", stage), listed, list(found))
        for stage, listed in shown.items()
    }
    return {"stages": saved.stages.edited(shown, chosen)}


def _stock(view: View, saved: Settings) -> dict[str, object]:
    numbers, others = st.columns(2, gap="large")
    chosen: dict[str, object] = {
        name: numbers.number_input(title, value=getattr(saved.stock, name))
        for name, title in STOCK_LABELS.items()
    }
    with others:
        chosen["unmet_demand"] = st.radio(
            "A customer who finds no stock",
            UNMET,
            list(UNMET).index(saved.stock.unmet_demand),
            UNMET.__getitem__,
        )
        chosen["lead_times"] = saved.stock.lead_times
        if view.context.gateway.published.inbound:
            chosen["lead_times"] = st.radio(
                "Lead times",
                LEAD_TIMES,
                list(LEAD_TIMES).index(saved.stock.lead_times),
                LEAD_TIMES.__getitem__,
            )
        chosen["transfers"] = st.checkbox("Propose moves between shops", saved.stock.transfers)
        shops = list(filter_values.of(view.context.gateway, "shop_id"))
        title = "Hubs, which hold stock for the other shops and order for them"
        chosen["hubs"] = _words(title, saved.stock.hubs, shops)
    return {"stock": chosen}
