"""Editing the fixed fees of partners."""

from dataclasses import astuple

import pandas as pd
import streamlit as st

from etl import partner_fees
from etl.partner_fees import Fee
from ui.core import actions
from ui.core.view import View
from ui.editors import list_editor
from warehouse import rules
from warehouse.catalogue import label
from workspace.accounts import Role

TYPES = {"vendor": "string", "cost_date": "object", "amount": "float64", "currency": "string"}


def show(view: View) -> None:
    gateway = view.context.gateway
    saved, partners = partner_fees.saved(gateway), rules.partners(gateway)
    if not (partners or saved):
        st.info("Fees belong to the vendors of your rules, so add a rule first.")
        return
    st.caption(
        "A fee counts in the period that holds its date. Without a currency, it is in that of its "
        "vendor's orders. Click the empty row to add one."
    )
    vendors = [*partners, *(str(fee.vendor) for fee in saved)]
    config = st.column_config
    columns = {
        "vendor": list_editor.among(label("vendor"), {each: each for each in vendors}),
        "cost_date": config.DateColumn(label("cost_date"), format="D MMM YYYY"),
        "amount": config.NumberColumn(label("amount"), format="%,.2f", step=0.01),
        "currency": config.TextColumn(label("currency")),
    }
    frame = pd.DataFrame(list(map(astuple, saved)), columns=list(TYPES)).astype(TYPES)
    frame["cost_date"] = pd.to_datetime(frame["cost_date"])
    edited = list_editor.edit(frame, columns, "fees")
    days = pd.to_datetime(edited["cost_date"]).dt.date
    fees = [Fee(**row) for row in list_editor.as_setting(edited.assign(cost_date=days))]
    if st.button("Save fees and refresh", type="primary", disabled=fees == saved):
        view.user.require(Role.MANAGER)
        partner_fees.save(view.user.workspace, saved, fees, view.user.name)
        actions.refresh(view.user)
