"""The Service level page's tab that writes a review."""

import shutil
from dataclasses import replace
from pathlib import Path

import streamlit as st

from analysis import scope, segments
from analysis.review import LONGEST_COMMENT
from sending import review
from ui import choices, downloads, markdown
from ui.markdown import safe
from ui.view import View
from warehouse.catalogue.dimensions import UNKNOWN
from warehouse.gateway import Gateway
from workspace import settings
from workspace.accounts import Role
from workspace.work_folders import WorkFolder

# No review is for the client of this name.
ALL_ORDERS = UNKNOWN
LABELS = {".pdf": "PDF", ".xlsx": "Excel, with every order"}


def show(view: View) -> None:
    chosen = view.figures.selection
    # By its days, so that the review has the period of the page even for a client whose data lags.
    days = replace(chosen, where={}, period=None, counts_working_hours=False)
    st.caption(
        f"To send to a client, for the sidebar's period: {scope.period(view.figures)}."
        " It holds only what that client may see, and the other filters do not apply."
    )
    client = _client(view)
    comment = _comment(view, client)
    made = review.for_client(view.figures.gateway, client, days, comment)
    st.write(markdown.of(made.verdict))

    def write(gateway: Gateway, path: Path) -> None:
        review.write(review.for_client(gateway, client, days, comment), path)

    def write_for_each(gateway: Gateway, path: Path) -> None:
        with WorkFolder() as folder:
            list(review.write_for_each_client(gateway, days, "", folder))
            shutil.make_archive(str(path.with_suffix("")), "zip", folder)

    with st.container(horizontal=True):
        for suffix, label in LABELS.items():
            downloads.one_file(view.user, label, review.file_name(made, suffix), write)
        if client is None and len(review.clients(view.figures.gateway)) > 1:
            name = f"Service reviews, {made.period}.zip"
            downloads.one_file(
                view.user, "Both for each client, without the comment", name, write_for_each
            )
    if view.user.may(Role.ADMIN) and not settings.load(view.user.home).sender_name:
        opened = {"tab": "sending", "part": "sender"}
        st.page_link(
            view.links["settings"], label="Put your name and logo on it", query_params=opened
        )


def _client(view: View) -> str | None:
    names = dict(segments.values(view.figures, "client_id"))
    names.pop(UNKNOWN, None)
    if not names:
        return None
    filtered = view.figures.selection.where.get("client_id", [])
    usual = filtered[0] if len(filtered) == 1 and filtered[0] in names else ALL_ORDERS
    titles = {ALL_ORDERS: "All orders together"} | names
    chosen = choices.from_list("review-for", "For", list(titles), titles.__getitem__, usual)
    return None if chosen == ALL_ORDERS else chosen


def _comment(view: View, client: str | None) -> str:
    """In a form, as a download would begin before the text being typed had reached the page."""
    if not view.user.may(Role.MANAGER):
        return ""
    # Its key has the client, so that what was written for one never goes to the next.
    with st.form(f"review_comment_{client}", border=False):
        comment = st.text_area(
            "Your comment", key=f"comment_{client}", max_chars=LONGEST_COMMENT, height=90
        )
        st.form_submit_button("Put it in")
    if comment.strip():
        st.caption(safe(f"In the review: {comment}"))
    return comment
