"""The tab of the Stock page with the buy list, from which each supplier's order is placed."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from analysis import buying, list_queries, purchasing
from analysis.buying import Draft
from analysis.query_context import QueryContext, Row
from analysis.sheets import Sheet
from etl import drafts, purchase_orders
from etl.drafts import Product
from pages import position_charts
from ui.core import actions, markdown, url_state
from ui.core.markdown import safe
from ui.core.view import View
from ui.editors import draft_editor
from ui.widgets import choices, downloads, tables
from warehouse.metrics.dimensions import UNKNOWN
from workspace import settings
from workspace.accounts import Role

ALL = "All suppliers"
MOST_LINES = 5000
SEARCHED = ("variant_id", "product_name", "supplier_id")
EXPORTED = (
    *("supplier_id", "variant_id", "product_name", "order_qty", "pack_size", "unit_cost", "cost"),
    *("currency", "expected_date", "reason"),
)


def show(view: View) -> None:
    known = {draft.title: draft for draft in buying.drafts(view.context)}
    may_edit = view.user.may(Role.MANAGER)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        titles = list(known) if len(known) == 1 else [ALL, *known]
        draft = known.get(choices.from_list("list", "Supplier", titles, str))
        context = draft.of(view.context) if draft else view.context
        text = tables.search_box("buy", "Search, also for a product to add")
        if may_edit:
            with st.popover("Budget", icon=":material/savings:"):
                _budget(view, context)
    lines = _lines(view, context, text, shows_supplier=draft is None)
    if not (lines or text):
        return
    _remarks(view, context, draft)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(markdown.of(buying.sentence(context)), width="stretch")
        if may_edit and buying.is_edited(context):
            undo = partial(drafts.discard, context.gateway, context.selection, view.user.name)
            with st.popover("Start again", type="tertiary"):
                st.write("This takes back the budget, and what anyone has typed here.")
                _button(view, "Go back to the proposal", undo)
        if may_edit and draft and buying.totals(context):
            with st.popover("Place order", type="primary"):
                _place(view, context, draft)
    hint = "Double-click a quantity to change it, or paste several. Changes are kept for everyone."
    hints = [hint, "" if draft else "Choose a supplier to place its order."] if may_edit else []
    downloads.show(
        view, Sheet("To buy", context.query("buy"), EXPORTED), "buy", " ".join(hints).strip()
    )
    position_charts.show(view, lines[0] if lines else {}, lines)


def _lines(view: View, context: QueryContext, text: str, shows_supplier: bool) -> list[Row]:
    """Draws the list, and returns its lines."""
    query = buying.listed(context)
    result, known = context.fetch(query, MOST_LINES), query.columns(context.gateway)
    if text:
        columns = [known[name] for name in SEARCHED]
        query = list_queries.searched(context.query("buy_list"), text, columns, result.types)
        result = context.fetch(query, MOST_LINES)
    if not result.values:
        st.caption("No product has that." if text else "Nothing needs to be ordered now.")
        return []
    draft_editor.show(view, result, known, shows_supplier)
    if len(result.values) == MOST_LINES:
        st.caption(f"These are the {MOST_LINES:,} most urgent. Choose a supplier for the others.")
    return result.rows


def _budget(view: View, context: QueryContext) -> None:
    with st.form("budget", border=False):
        amount = st.number_input("Spend at most", min_value=0.0, value=None, format="%.2f")
        st.caption("The lines with the most sales at stake for their cost stay. Empty lifts it.")
        if st.form_submit_button("Apply", type="primary"):
            view.user.require(Role.MANAGER)
            chosen = buying.with_budget(context, amount).selection
            drafts.apply_budget(context.gateway, chosen, view.user.name)
            st.rerun()


def _remarks(view: View, context: QueryContext, draft: Draft | None) -> None:
    if said := list(filter(None, [buying.given_up(context), *buying.cautions(context)])):
        st.warning("  \n".join(map(safe, said)))
    if draft and draft.supplier_id == UNKNOWN and view.user.may(Role.MANAGER):
        st.caption("Add a file of products to give each its supplier, cost and lead time.")
    if short := draft and buying.below_minimum(context, draft):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(safe(short.said), width="stretch")
            early = {
                Product(row["organization_id"], row["variant_id"]): row["early_qty"]
                for row in short.due_next
            }
            if early and view.user.may(Role.MANAGER):
                add = partial(drafts.set_quantities, context.gateway, early, view.user.name)
                _button(view, "Add these", add)


def _button(view: View, label: str, change: Callable[[], None]) -> None:
    if st.button(label):
        view.user.require(Role.MANAGER)
        change()
        st.rerun()


def _place(view: View, context: QueryContext, draft: Draft) -> None:
    gateway = context.gateway
    buyer, place = purchasing.usual_heading(context, settings.load(gateway.workspace).sender_name)
    # With this key, a click on a draft that somebody has changed meanwhile places nothing.
    seen = hash((draft, gateway.build.built_at, gateway.drafted.version))
    with st.form(f"place_{seen}", border=False):
        buyer = st.text_area("Buyer", buyer, height=90, placeholder="Your company and address")
        place = st.text_area("Deliver to", place, height=90)
        st.caption("The order then counts as on its way. You send its PDF to the supplier.")
        if not st.form_submit_button("Place it", type="primary"):
            return
    view.user.require(Role.MANAGER)
    parties = purchase_orders.Parties(
        buyer.strip(), place.strip(), draft.supplier_name, draft.supplier_address
    )
    po_id = purchase_orders.place(gateway, context.selection, parties, view.user.name)
    url_state.change({"tab": "incoming", "pick": po_id})
    actions.refresh(view.user)
