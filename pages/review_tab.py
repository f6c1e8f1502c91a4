"""The tab of Service level that shows the contract, and writes a review or a scorecard."""

import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import streamlit as st

from analysis import contract, scope, segments, terms
from analysis.cards import Headline
from analysis.review import LONGEST_COMMENT, Review
from analysis.review.tables import Table
from analysis.sheets import Sheet
from analysis.words import Strong
from sending import review
from sending.review import comments
from sending.review.comments import Subject
from ui.core import url_state
from ui.core.markdown import safe
from ui.core.view import View
from ui.widgets import cards, choices, downloads, grids
from warehouse.gateway import NOT_ONE_SUPPLIER, Gateway
from warehouse.metrics.dimensions import UNKNOWN
from warehouse.selection import Selection
from workspace import settings
from workspace.accounts import Role
from workspace.errors import Refused
from workspace.work_folders import WorkFolder

# No review is for the client of this name.
ALL_ORDERS = UNKNOWN
LABELS = {".pdf": "PDF", ".xlsx": "Excel, with every order"}
CONTRACT_ROWS = 21
EDITING = "review_editing"


def show(top: choices.Place, view: View) -> None:
    """Draws the tab, and the review's own verdict and cards at the top of the page."""
    # By its days, so that the review has the period of the page even for a client whose data lags.
    days = replace(view.context.selection, where={}, period=None, counts_working_hours=False)
    with st.container(horizontal=True):
        supplier = _supplier(view) if view.context.gateway.is_inbound else None
        client, period = _client(view, supplier), scope.period(view.context)
    is_of_all = client is None and supplier is None
    holds = f"It holds only what this {'client' if supplier is None else 'supplier'} may see."
    if is_of_all and not view.user.is_limited:
        holds = "**It is internal:** it holds all orders, and all your custom columns."
    st.caption(f"For the sidebar's period, {period}, and without its filters. {holds}")
    about = Subject(view.context.gateway.build.is_sample, supplier, client, period)
    comment = _comment(view, about)

    def make(gateway: Gateway) -> Review:
        if supplier is None:
            return review.for_client(gateway, client, days, comment)
        return review.for_supplier(gateway, supplier, client, days, comment)

    made = make(view.context.gateway)
    with top:
        remarks = [*terms.remarks(made.context), *made.remarks]
        cards.headline(Headline([*_whose(made), *made.verdict], made.cards, remarks))
    if st.session_state.get(EDITING) == about:
        # Without the downloads, which would lack the text that is still being typed.
        _edit_comment(view, about)
        return
    if comment:
        st.info(safe(comment), icon=":material/comment:")

    def write(gateway: Gateway, path: Path) -> None:
        review.write(make(gateway), path)

    def comment_for(each: str) -> str:
        return _comment(view, about._replace(client=each))

    def write_for_each(gateway: Gateway, path: Path) -> None:
        with WorkFolder() as folder:
            list(review.write_for_each_client(gateway, days, comment_for, folder))
            shutil.make_archive(str(path.with_suffix("")), "zip", folder)

    with st.container(horizontal=True):
        if view.user.may(Role.MANAGER):
            label = "Change the comment" if comment else "Add a comment"
            st.button(label, on_click=st.session_state.update, args=({EDITING: about},))
        for suffix, label in LABELS.items():
            downloads.one_file(view.user, label, review.file_name(made, suffix), write)
        if is_of_all and len(review.clients(view.context.gateway)) > 1:
            name = f"Service reviews, {period}.zip"
            downloads.one_file(view.user, "Each client's own, as a zip", name, write_for_each)
    if made.contract:
        whose = {"client_id": [client]} if client else {}
        _contract(view, made.contract, replace(view.context.selection, where=whose))
    if view.user.may(Role.ADMIN):
        with st.container(horizontal=True):
            _links_to_settings(view, made, client)


def _whose(made: Review) -> list[str]:
    return [Strong(made.name), ": "] if made.name else []


def _contract(view: View, table: Table, selection: Selection) -> None:
    grids.of_report(pd.DataFrame(table.rows), table.columns, visible_rows=CONTRACT_ROWS)
    query = contract.query(replace(view.context, selection=selection))
    downloads.show(view, Sheet(table.title, query), "contract", table.note)


def _links_to_settings(view: View, made: Review, client: str | None) -> None:
    if not view.context.gateway.is_inbound:
        st.page_link(
            view.links["settings"],
            label="Change the contract" if made.contract else "Enter targets and credits",
            icon=":material/contract:",
            query_params={"tab": "terms", url_state.REVIEW_FOR: client or ALL_ORDERS},
        )
    if not settings.load(view.user.workspace).sender_name:
        st.page_link(
            view.links["settings"],
            label="Put your name and logo on it",
            icon=":material/badge:",
            query_params={"tab": "sending"},
        )


def _supplier(view: View) -> str:
    """Draws the choice of a supplier. At first it is the one with most of the page's orders."""
    every = segments.values(view.context, "supplier_id")
    names = {each: name for each, name in every.items() if each not in NOT_ONE_SUPPLIER}
    if not names:
        raise Refused("A scorecard is for one supplier, and no inbound order names just one.")
    on_page = (row["supplier_id"] for row in view.context.rows("suppliers"))
    usual = next((each for each in on_page if each in names), None)
    return choices.from_list(url_state.REVIEW_OF, "Supplier", list(names), names.__getitem__, usual)


def _client(view: View, supplier: str | None) -> str | None:
    names = dict(segments.values(view.context, "client_id"))
    if supplier is not None:
        limited = view.context.gateway.limited_to_clients_of(supplier)
        if limited is None or len(limited.clients) == 1:
            return None
        names = {client: name for client, name in names.items() if client in limited.clients}
    names.pop(UNKNOWN, None)
    if not names or len(view.user.account.clients) == 1:
        return None
    filtered = view.context.selection.where.get("client_id", [])
    usual = filtered[0] if len(filtered) == 1 and filtered[0] in names else ALL_ORDERS
    titles = {ALL_ORDERS: "All clients together"} | names
    chosen = choices.from_list(url_state.REVIEW_FOR, "For", list(titles), titles.__getitem__, usual)
    return None if chosen == ALL_ORDERS else chosen


def _comment(view: View, about: Subject) -> str:
    """Returns the saved comment. It is a draft until it is sent, so viewers do not see it."""
    return comments.saved(view.user.workspace, about) if view.user.may(Role.MANAGER) else ""


def _edit_comment(view: View, about: Subject) -> None:
    with st.form(f"comment_{hash(about)}", border=False):
        text = st.text_area("Your comment", _comment(view, about), max_chars=LONGEST_COMMENT)
        if st.form_submit_button("Save the comment", type="primary"):
            view.user.require(Role.MANAGER)
            comments.save(view.user.workspace, about, text)
            del st.session_state[EDITING]
            st.rerun()
