"""Editing the promotions that the forecast allows for."""

from dataclasses import replace
from typing import Any

import streamlit as st

from etl import promotions
from etl.promotions import Promotion
from ui.core import actions
from ui.core.view import View
from ui.editors import list_editor
from ui.widgets import small_print
from warehouse import filter_values
from warehouse.catalogue import label
from workspace.accounts import Role

NAMES = ("organization_id", "variant_id", "category_id", "shop_id")
# A product is chosen by its name, and not by its SKU.
TITLES = {name: label(name) for name in NAMES} | {"variant_id": label("product_name")}
RULES = [
    "A promotion without a shop is for all shops.",
    "An uplift of 100% doubles the sales. Without one, it is taken to do what past promotions did.",
    "Enter past promotions too, so that they do not raise the forecast.",
]
TYPES = dict.fromkeys(NAMES, "string") | {
    "start_date": list_editor.DAY,
    "end_date": list_editor.DAY,
    "uplift_pct": "float64",
}


def show(view: View) -> None:
    saved = promotions.saved(view.context.gateway)
    with st.container(horizontal=True, vertical_alignment="center"):
        small_print.show("Click the empty row to add one, for a product or a category.", RULES)
    choices = {name: _choices(view, name, saved) for name in NAMES}
    columns: dict[str, Any] = {
        name: list_editor.among_known(TITLES[name], known, []) for name, known in choices.items()
    }
    columns |= {name: list_editor.day(label(name)) for name in ("start_date", "end_date")}
    columns["uplift_pct"] = st.column_config.NumberColumn(label("uplift_pct"), min_value=-100)
    if len(choices["variant_id"]) >= filter_values.MOST_VALUES:
        # The list would lack some of the products.
        columns["variant_id"] = st.column_config.TextColumn(label("variant_id"))
    only, *others = choices["organization_id"]
    if not others:
        columns["organization_id"] = None
    rows = list_editor.edit_rows(saved, TYPES, columns, "promotions")
    edited = [Promotion(**row) for row in rows]
    if not others:
        edited = [replace(each, organization_id=only) for each in edited]
    if list_editor.save_button("Save promotions and refresh", is_changed=edited != saved):
        view.user.require(Role.MANAGER)
        promotions.save(view.user.workspace, saved, edited, view.user.name)
        actions.refresh(view.user)


def _choices(view: View, name: str, saved: list[Promotion]) -> dict[str, str]:
    """What the positions have in a column, and what the saved promotions have."""
    known = filter_values.of(view.context.gateway, name, is_of_stock=True)
    stands_for_none = {"category_id": "unknown", "shop_id": "default"}.get(name)
    used = filter(None, (getattr(each, name) for each in saved))
    return {each: known.get(each, each) for each in [*known, *used] if each != stands_for_none}
