"""Editing the fixed fees of partners."""

import streamlit as st

from etl import partner_fees
from etl.partner_fees import Fee
from ui.core import actions
from ui.core.view import View
from ui.editors import list_editor
from warehouse import rules
from warehouse.catalogue import label
from workspace.accounts import Role

TYPES = {
    "vendor": "string",
    "cost_date": list_editor.DAY,
    "amount": "float64",
    "currency": "string",
}


def show(view: View) -> None:
    gateway = view.context.gateway
    saved, partners = partner_fees.saved(gateway), rules.partners(gateway)
    if not (partners or saved):
        return
    st.subheader("Fees", anchor=False)
    st.caption("Click the empty row to add a fee. It counts in the period that holds its date.")
    vendors = [*partners, *(str(fee.vendor) for fee in saved)]
    config = st.column_config
    columns = {
        "vendor": list_editor.among(label("vendor"), {each: each for each in vendors}),
        "cost_date": list_editor.day(label("cost_date")),
        "amount": config.NumberColumn(label("amount"), format="%,.2f", step=0.01),
        "currency": config.TextColumn(label("currency"), help="Empty means that of its orders."),
    }
    fees = [Fee(**row) for row in list_editor.edit_rows(saved, TYPES, columns, "fees")]
    if list_editor.save_button("Save fees and refresh", is_changed=fees != saved):
        view.user.require(Role.MANAGER)
        partner_fees.save(view.user.workspace, saved, fees, view.user.name)
        actions.refresh(view.user)
