"""What needs someone today, and who looks after it?"""

import streamlit as st

from analysis import fines, order_lists, segments, staleness, suppliers, terms, today, words
from analysis.query_context import Row
from analysis.sheets import Sheet
from analysis.today import EVERYONE, NOBODY
from ui.core import markdown, url_state
from ui.core.url_state import Changes
from ui.core.view import Tab, View
from ui.editors import annotation_editor
from ui.widgets import cards, choices, tables
from warehouse import catalogue
from workspace.directions import Direction

NEEDS = {
    Direction.OUTBOUND: (
        "Add a file of **orders** that has the open ones too, each with a promised date to ship or "
        "to deliver."
    ),
    Direction.INBOUND: (
        "Add a file of **inbound orders** that has the open ones too, each with a promised date."
    ),
}
COLUMNS = (
    *("order_id", "need", "next_step", "needed_by", "owner", "note", "late_risk", "grace_until"),
    *("client_name", "site_name", "stage", "miss_reason"),
)
SNOOZED = "snoozed"
FIGURES = ("orders", "savable_orders", "due_today", "likely_to_miss", "was_due", "overdue_orders")
PENDING_COLUMNS = ("order_id", "client_name", "due_date", "late_risk", "reason")


def render(view: View) -> None:
    context = view.context
    # The first reads only the open orders, and nearly always settles it.
    if not (context.total("workload") or terms.has_promises(context)):
        cards.nothing_selected(view, "at_risk", NEEDS[context.direction])
        return
    if alerts := [*today.data_ends(context), *staleness.causes(context.gateway).values()]:
        st.warning("  \n".join(map(markdown.of, alerts)), icon=":material/schedule:")
    cards.headline(today.headline(context))
    total = context.total("workload")
    has_orders = bool(total.get("orders"))
    tabs = [
        Tab("to_do", "To do", _to_do, has_orders or bool(total.get("snoozed_orders"))),
        Tab("workload", "Workload", _workload, has_orders and bool(_splits(view))),
        Tab("pending", "All pending", _pending, bool(context.total("outlook"))),
    ]
    choices.tabs(view, tabs)


def _splits(view: View) -> dict[str, str]:
    """Lists what today's orders can be counted by, each with its title."""
    is_known = {
        "supplier_id": suppliers.are_known(view.context),
        "site_id": len(segments.values(view.context, "site_id")) > 1,
        "owner": bool(_owners(view)),
    }
    return {name: f"By {catalogue.label(name).lower()}" for name in is_known if is_known[name]}


def _owners(view: View) -> list[str]:
    return [row["owner"] for row in view.context.rows("workload", "owner") if "owner" in row]


def _to_do(view: View) -> None:
    total, owner = view.context.total("workload"), EVERYONE
    titles = {"all": "All"} | {
        need: words.value("need", need)
        for need, (measure, _) in today.NEEDS.items()
        if total[measure] or url_state.get("list") == need
    }
    if total["snoozed_orders"]:
        titles[SNOOZED] = "Snoozed"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        need = choices.pills("list", "Which orders", titles)
        # An owner from a link stays even without orders: dropping it would widen the list.
        if owners := list(dict.fromkeys(filter(None, [*_owners(view), url_state.get("pick")]))):
            options = list(dict.fromkeys([EVERYONE, *owners, NOBODY]))
            owner = choices.from_list("pick", "Owner", options, str)
        is_editing = annotation_editor.switch(view)
    query = today.to_do(view.context, None if need == "all" else need, owner)
    columns: tuple[str, ...] = COLUMNS
    if need == SNOOZED:
        query = today.snoozed(view.context, owner)
        columns = ("order_id", "snoozed_until", *COLUMNS[1:])
    sheet = Sheet(f"Today: {titles[need]}", query, _with_fines(view, columns))
    annotation_editor.orders(view, sheet, query.report, is_editing)


def _with_fines(view: View, columns: tuple[str, ...]) -> tuple[str, ...]:
    """Puts the fine at stake beside the chance of a miss, for a user who may see fines."""
    if not view.context.gateway.has_fines:
        return columns
    place = columns.index("late_risk") + 1
    return (*columns[:place], "fine_at_stake", "currency", *columns[place:])


def _workload(view: View) -> None:
    splits = _splits(view)
    dimension = choices.pills("by", "By", splits) if len(splits) > 1 else next(iter(splits))

    def to_orders(row: Row) -> Changes:
        key = "pick" if dimension == "owner" else dimension
        return {"tab": "to_do", key: row[dimension]}

    query = today.by(view.context, dimension)
    names = query.by if dimension == "owner" else segments.naming(view.context, dimension)
    title = f"Today by {catalogue.label(dimension)}"
    tick = tables.Tick("Tick a row for its orders.", to_orders)
    tables.show(view, Sheet(title, query, (*names, *FIGURES)), f"workload_{dimension}", tick)


def _pending(view: View) -> None:
    if outlook := today.outlook(view.context):
        st.write(markdown.of([*outlook, *fines.sentence_at_stake(view.context)]))
    titles = {"all": "All pending", "likely": "More likely than not to miss"}
    with st.container(horizontal=True, vertical_alignment="center"):
        listed = choices.pills("list", "Which pending orders", titles)
        is_editing = annotation_editor.switch(view)
    query = order_lists.at_risk(view.context, only_likely=listed == "likely")
    sheet = Sheet("Pending orders", query, _with_fines(view, PENDING_COLUMNS))
    annotation_editor.orders(view, sheet, "at_risk", is_editing)
