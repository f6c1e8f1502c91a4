"""Editing the discount rules, with what each would match shown before it is saved."""

from collections.abc import Callable
from dataclasses import dataclass, field
from uuid import uuid4

import pandas as pd
import streamlit as st

from etl import rules as stored_rules
from ui.core import actions, url_state
from ui.core.actions import showing_refusals
from ui.core.markdown import safe
from ui.core.view import View
from ui.editors import list_editor
from ui.widgets import downloads, grids, small_print
from warehouse import rules
from warehouse.catalogue import COLUMNS, label
from warehouse.gateway import Gateway
from warehouse.rules import Rule
from workspace.accounts import Role
from workspace.plurals import counted

PRECEDENCE = (
    "An exact rule beats a wildcard, a longer wildcard beats a shorter, and of equals the later "
    "wins. Rules apply to past orders too."
)
PREVIEW_COLUMNS = ("rule", "channel", "rule_state", "codes_won", "matched_orders", "examples")


@dataclass
class Draft:
    # What was saved when the edits were made.
    saved: list[Rule]
    # What the table was given, and what it holds now.
    opened_with: list[Rule]
    rules: list[Rule]
    has_met_a_change: bool = False
    key: str = field(default_factory=lambda: f"rules_{uuid4()}")


def quick_rule(view: View, code: str) -> None:
    saved = rules.saved(view.context.gateway).df()
    with st.form(f"quick_rule_{code}"), st.container(horizontal=True, vertical_alignment="bottom"):
        known = sorted(set(saved["channel"]))
        chosen = st.selectbox(f"Channel for {safe(code)}", known, index=None) if known else None
        typed = st.text_input("Or a new channel" if known else f"Channel for {safe(code)}").strip()
        vendor = st.text_input("Vendor (optional)")
        commission = st.text_input("Commission, % (optional)")
        is_sent = st.form_submit_button("Add rule", type="primary")
    if is_sent and not (typed or chosen):
        st.error("Choose or type a channel.")
    elif is_sent:
        rule = {"code": code, "channel": typed or chosen, "vendor": vendor}
        rule["commission_pct"] = commission.strip()
        _save(view, [*_listed(saved), rule], on_saved=lambda: url_state.change({"pick": None}))


def show(view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        small_print.show(
            "Click the empty row to add a rule. In a code, * stands for any characters.",
            [PRECEDENCE],
        )
    gateway = view.context.gateway
    saved = rules.saved(gateway).df()
    draft = _draft(_listed(saved))
    if draft.has_met_a_change:
        st.info(
            "The rules were changed while you were editing. This list has that change and your "
            "unsaved edits, so look it over before you save."
        )
    edited = st.data_editor(
        pd.DataFrame(draft.opened_with, columns=saved.columns, dtype="string"),
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        column_config={name: st.column_config.TextColumn(label(name)) for name in saved},
        key=draft.key,
    )
    draft.rules = _listed(edited)
    with st.container(horizontal=True):
        is_saved = list_editor.save_button("Save rules and refresh", draft.rules != draft.saved)
        downloads.for_managers(view.user, rules.saved, "discount_rules")
    if is_saved:
        _save(view, draft.rules, on_saved=lambda: st.session_state.pop("rules_draft"))
    _matches(gateway, draft)


def _matches(gateway: Gateway, draft: Draft) -> None:
    """Shows what each rule matches. It is folded away until the rules are edited."""
    preview = _preview(
        repr(gateway.view_key), gateway, [rule for rule in draft.rules if rule["code"]]
    )
    if not preview.empty:
        idle = (preview["codes_won"] == 0).sum()
        note = f" ({counted(idle, 'rule')} without effect)" if idle else ""
        with st.expander(f"What these rules match{note}", expanded=draft.rules != draft.saved):
            grids.of_report(preview, [COLUMNS[name] for name in PREVIEW_COLUMNS])


def _draft(saved: list[Rule]) -> Draft:
    """Returns the user's unsaved edits.

    They outlast a visit to another tab, and a save by anyone.
    """
    draft: Draft = st.session_state.get("rules_draft") or Draft(saved, saved, saved)
    if draft.saved != saved:
        removed = [rule for rule in draft.saved if rule not in draft.rules]
        added = [rule for rule in draft.rules if rule not in draft.saved and rule not in saved]
        merged = [rule for rule in saved if rule not in removed] + added
        draft = Draft(saved, merged, merged, has_met_a_change=merged != saved)
    elif draft.key not in st.session_state:
        # Streamlit forgets the edits in a table that was not drawn.
        draft.opened_with = draft.rules
    st.session_state.rules_draft = draft
    return draft


@st.cache_data(max_entries=20, show_spinner=False)
def _preview(view_key: str, _gateway: Gateway, draft: list[Rule]) -> pd.DataFrame:
    frame: pd.DataFrame = rules.preview(_gateway, draft).df()
    return frame


def _listed(frame: pd.DataFrame) -> list[Rule]:
    tidy = frame.astype("string").fillna("").map(str.strip)
    filled = tidy[(tidy != "").any(axis="columns")]
    return [
        {str(name): text or None for name, text in rule.items()}
        for rule in filled.to_dict("records")
    ]


def _save(view: View, draft: list[Rule], on_saved: Callable[[], object]) -> None:
    with showing_refusals():
        view.user.require(Role.MANAGER)
        stored_rules.save(
            view.user.workspace, draft, view.context.gateway.build.built_at, view.user.name
        )
        on_saved()
        actions.refresh(view.user)
