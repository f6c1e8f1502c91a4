"""Settings and accounts."""

from collections.abc import Sequence
from datetime import date
from typing import Any, get_args

import pandas as pd
import streamlit as st

from analysis import words
from ui import account_editor, actions, session
from ui.actions import showing_refusals
from ui.markdown import safe
from ui.view import View
from warehouse import filter_values
from workspace import settings
from workspace.plurals import counted, some
from workspace.settings import Settings, Sla, Weekday

BASES = {"ship": "The promise to ship", "delivery": "The promise to deliver"}
STOCK_LABELS = {
    "lead_time_days": "Lead time where a product has none, days",
    "review_days": "Days between one order and the next",
    "cover_days": "Days of stock to hold beyond the lead time",
    "excess_days": "Stock is excess beyond this many days",
    "aged_stock_threshold_days": "Stock is aged after this many days without a sale",
    "stock_fresh_days": "Warn if the last count is older than, days",
    "row_drift_pct": "Warn if a count's size changes by more than, %",
}
SAVE = "Save and refresh"


def render(view: View) -> None:
    saved = settings.load(view.user.home)
    sections = {
        "General": _general,
        "Stages": _stages,
        "Manual or system": _origins,
        "SLAs": _slas,
        "Stock": _stock,
    }
    *tabs, accounts_tab = st.tabs([*sections, "Accounts"])
    for tab, (title, section) in zip(tabs, sections.items(), strict=True):
        # The form's key changes with what is saved, so that it never shows stale values.
        with (
            tab,
            showing_refusals(),
            st.form(f"{title}_{hash(saved.model_dump_json())}", border=False),
        ):
            changes = section(view, saved)
            if st.form_submit_button(SAVE, type="primary"):
                actions.save_settings(view.user, changes)
    with accounts_tab, showing_refusals():
        account_editor.show(view)


def _general(_view: View, saved: Settings) -> dict[str, object]:
    with st.container(width=520):
        return {
            "time_zone": session.zone_picker(saved.time_zone),
            "on_time_basis": st.radio(
                "An order with both promises is judged on",
                BASES,
                list(BASES).index(saved.on_time_basis),
                BASES.__getitem__,
            ),
            "otif_target_pct": st.number_input(
                "OTIF target for clients without their own, %",
                0.0,
                100.0,
                float(saved.otif_target_pct),
                0.5,
            ),
            "non_stock_items": _words(
                "Items that never ship, such as freight and fees", saved.non_stock_items
            ),
            "inbox_dir": st.text_input(
                "Inbox folder",
                saved.inbox_dir or "",
                help="A folder on the machine that runs Orderlens. Each refresh adds the "
                "new files in it.",
            ).strip()
            or None,
        }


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
    found = filter_values.states(view.figures.gateway)
    st.caption(
        "Which states and order statuses mean which stage. Case, spaces and signs do not "
        "count, and \\* stands for any characters."
    )
    if unmatched := [state for state, is_matched in found.items() if not is_matched]:
        st.info(f"In your data, and not a stage: {safe(some(unmatched, 40))}.")
    return {
        "stages": {
            stage: _words(words.value("stage", stage), chosen, list(found))
            for stage, chosen in saved.stages.model_dump().items()
        }
    }


def _origins(view: View, saved: Settings) -> dict[str, object]:
    st.caption(
        "\\* stands for any characters. Once there is a system user, every other named user "
        "counts as a person."
    )
    return {
        "system_users": _words("System users", saved.system_users),
        "system_messages": _words("System messages", saved.system_messages),
        "routine_states": _words(
            "Routine steps, which people always do",
            saved.routine_states,
            list(filter_values.states(view.figures.gateway)),
        ),
    }


def _slas(view: View, saved: Settings) -> dict[str, object]:
    st.caption(
        "An order with no promise gets one from the first row that fits it. An empty cell "
        "fits every order. Click the empty row to add one."
    )
    if saved.sla:
        judged = view.figures.narrowed(promise_basis=["sla"]).total("otif").get("orders", 0)
        st.write(f"These give a promise to {counted(judged, 'order')}.")
    slas = pd.DataFrame([sla.model_dump() for sla in saved.sla], columns=list(Sla.model_fields))
    config = st.column_config

    def choice(title: str, name: str) -> Any:
        known = filter_values.of(view.figures.gateway, name)
        options = list(dict.fromkeys([*known, *slas[name].dropna()]))
        return config.SelectboxColumn(
            title, options=options, format_func=lambda value: known.get(str(value), str(value))
        )

    edited = st.data_editor(
        slas.astype("string").astype({"ship_within_days": "Int64"}),
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        column_config={
            "client_id": choice("Client", "client_id"),
            "site_id": choice("Site", "site_id"),
            "service_level": choice("Service level", "service_level"),
            "ship_within_days": config.NumberColumn(
                "Ship within, working days",
                min_value=0,
                max_value=365,
                step=1,
                default=1,
                required=True,
            ),
            "cut_off": config.TextColumn(
                "Cut-off, such as 14:00",
                help="An order from then on counts from the next working day.",
            ),
        },
    )
    days = st.pills(
        "Working days",
        get_args(Weekday),
        selection_mode="multi",
        default=saved.working_days,
        format_func=str.capitalize,
    )
    holidays = st.text_area(
        "Holidays, one a line, as 2026-12-25", "\n".join(map(date.isoformat, saved.holidays))
    )
    rows = [
        {name: value for name, value in row.items() if value not in (None, "")}
        for row in edited.to_dict("records")
    ]
    return {
        "sla": [row for row in rows if row] or None,
        "working_days": days,
        "holidays": holidays.replace(",", " ").split(),
    }


def _stock(_view: View, saved: Settings) -> dict[str, object]:
    with st.container(width=520):
        return {
            "stock": {
                name: st.number_input(title, value=getattr(saved.stock, name))
                for name, title in STOCK_LABELS.items()
            }
        }
