"""Editing the discount rules, with what each would match shown before it is saved."""

import pandas as pd
import streamlit as st

from etl import rules as stored_rules
from ui import actions, downloads, tables
from ui.actions import showing_refusals
from ui.markdown import safe
from ui.view import View
from warehouse import rules
from warehouse.catalogue import label
from warehouse.gateway import Gateway
from warehouse.rules import Rule
from workspace.accounts import Role
from workspace.plurals import counted


def quick_rule(view: View, code: str) -> None:
    saved = rules.saved(view.figures.gateway).df()
    with st.form(f"quick_rule_{code}"), st.container(horizontal=True, vertical_alignment="bottom"):
        known = sorted(set(saved["channel"]))
        chosen = st.selectbox(f"Channel for {safe(code)}", known, index=None) if known else None
        typed = st.text_input("Or a new channel" if known else f"Channel for {safe(code)}").strip()
        vendor = st.text_input("Vendor (optional)")
        is_sent = st.form_submit_button("Add rule", type="primary")
    if is_sent and not (typed or chosen):
        st.error("Choose or type a channel.")
    elif is_sent:
        _save(view, [*_listed(saved), {"code": code, "channel": typed or chosen, "vendor": vendor}])


def show(view: View) -> None:
    st.subheader("Rules", anchor=False)
    st.caption(
        "In a code, \\* stands for any characters. An exact rule beats a wildcard, a longer "
        "wildcard beats a shorter, and of equals the later wins. Rules apply to all "
        "history. Click the empty row to add one."
    )
    saved = rules.saved(view.figures.gateway).df().astype("string")
    edited = st.data_editor(
        saved,
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        column_config={name: st.column_config.TextColumn(label(name)) for name in saved},
        key=f"rules_{view.figures.gateway.build.files['stg_rules']}",
    )
    draft = _listed(edited)
    preview = _preview(
        repr(view.figures.gateway.view_key),
        view.figures.gateway,
        [rule for rule in draft if rule["code"]],
    )
    if not preview.empty:
        idle = (preview["codes_won"] == 0).sum()
        note = f" {counted(idle, 'rule')} would have no effect." if idle else ""
        st.write(f"What the rules above match, before you save them.{note}")
        tables.grid(
            preview, ("rule", "channel", "rule_state", "codes_won", "matched_orders", "examples")
        )
    if st.button("Save rules and refresh", type="primary", disabled=draft == _listed(saved)):
        _save(view, draft)
    downloads.show(view.user, rules.saved, "discount_rules", role=Role.MANAGER)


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


def _save(view: View, draft: list[Rule]) -> None:
    with showing_refusals():
        view.user.require(Role.MANAGER)
        stored_rules.save(
            view.user.home, draft, view.figures.gateway.build.built_at, view.user.name
        )
        actions.refresh(view.user)
