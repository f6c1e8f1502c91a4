"""The tabs of the Stock page for buying: each supplier's order, and what is on its way."""

import zipfile
from functools import partial
from pathlib import Path

import streamlit as st

from analysis import buying, words
from analysis.query_context import Row
from analysis.sheets import Sheet
from etl import purchase_orders
from ui.core import actions, markdown
from ui.core.markdown import safe
from ui.core.view import View
from ui.widgets import choices, downloads, grids, tables
from warehouse.gateway import Gateway
from warehouse.metrics.dimensions import UNKNOWN
from workspace.accounts import Role
from workspace.plurals import counted, some

LINE_COLUMNS = (
    *("variant_id", "product_name", "needed_qty", "order_qty", "pack_size", "min_order_qty"),
    *("unit_cost", "cost", "currency", "arrival_date"),
)
SHOP_COLUMNS = ("variant_id", "product_name", "shop_id", "current_stock", "restock_qty", "reason")
INCOMING_COLUMNS = (
    *("expected_date", "supplier_id", "variant_id", "product_name", "shop_id", "quantity"),
    "delivery_kind",
)
# In the session: the quantities that the user has changed, and what they have just marked.
EDITS, JUST_MARKED = "buy_edits", "just_marked"


def confirmation() -> None:
    if message := st.session_state.pop(JUST_MARKED, None):
        st.success(safe(message))


def buy(view: View) -> None:
    orders = {order.title: order for order in buying.orders(view.context)}
    edits: dict[buying.Line, float] = st.session_state.setdefault(EDITS, {})
    everything = markdown.of(buying.sentence(view.context, edits))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        order = orders[choices.from_list("pick", "Supplier", list(orders), str)]
        if len(orders) > 1:
            st.markdown(f"All {len(orders)} orders: {everything}", width="stretch")
            write = partial(
                _write_all, [buying.to_send(view.context, each, edits) for each in orders.values()]
            )
            downloads.one_file(view.user, "Export all", "Purchase orders.zip", write)
    context = order.of(view.context)
    _lines(view, order, edits)
    if order.supplier_id == UNKNOWN and view.user.may(Role.MANAGER):
        st.caption("Add a file of products to give each its supplier, cost and lead time.")
    if off_terms := buying.off_terms(context, edits):
        st.warning(f"Below the minimum, or not in whole packs: {safe(some(off_terms, 10))}.")
    hint = (
        "Double-click a quantity to change it; a reload forgets changes. The export is this "
        "supplier's order: take it before you mark it."
    )
    downloads.show(view, buying.to_send(view.context, order, edits), "purchase_order", hint)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(markdown.of(buying.sentence(context, edits)), width="stretch")
        if edits:
            st.button(
                f"Undo my {counted(len(edits), 'change')}", on_click=edits.clear, type="tertiary"
            )
        # With this key, a click on an order that somebody has marked meanwhile marks no other.
        key = f"mark_{hash((order, view.context.gateway.build.built_at))}"
        if view.user.may(Role.MANAGER) and st.button("Mark as ordered", key, type="primary"):
            _mark(view, order, edits)
    with st.expander("For which shops"):
        by_shop = context.query("reorder").refined(
            "from report where restock_qty > 0 order by variant_id, shop_id"
        )
        tables.show(view, Sheet("Needs by shop", by_shop, SHOP_COLUMNS), "needs")


def _lines(view: View, order: buying.Order, edits: dict[buying.Line, float]) -> None:
    query = buying.lines(order.of(view.context), edits)
    result, known = view.context.fetch(query), query.columns(view.context.gateway)
    products = list(map(buying.line_of, result.rows))

    def on_edit(place: int, quantity: float | None) -> None:
        if quantity is None:
            edits.pop(products[place], None)
        else:
            edits[products[place]] = quantity

    columns = [known[name] for name in LINE_COLUMNS]
    # An edit is known by its row's place, so other rows need another editor.
    key = f"quantities_{hash((view.context.gateway.build.built_at, bool(edits), *products))}"
    grids.with_quantities(grids.as_frame(result), columns, "order_qty", key, on_edit)


def _mark(view: View, order: buying.Order, edits: dict[buying.Line, float]) -> None:
    view.user.require(Role.MANAGER)
    context, gateway = order.of(view.context), view.context.gateway
    lines = buying.lines(context, edits)
    purchase_orders.mark(
        gateway, lines.run(gateway), context.query("reorder").run(gateway), view.user.name
    )
    ordered = "".join(buying.sentence(context, edits))
    st.session_state[JUST_MARKED] = f"Marked as ordered from {order.title}: {ordered}"
    for row in context.fetch(lines).rows:
        edits.pop(buying.line_of(row), None)
    actions.refresh(view.user)


def _write_all(sheets: list[Sheet], gateway: Gateway, path: Path) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for number, sheet in enumerate(sheets, start=1):
            sheet.write(gateway, draft := path.with_name("order.xlsx"))
            archive.write(draft, f"{number} {sheet.file_name(gateway)}")


def incoming(view: View) -> None:
    numbers = ["po_id"] if view.context.gateway.published.inbound else []
    sheet = Sheet("On order", view.context.query("incoming"), (*INCOMING_COLUMNS, *numbers))
    tables.show(view, sheet, "incoming")
    marked = buying.marked(view.context.unfiltered())
    if marked and view.user.may(Role.MANAGER):
        with st.popover("Take back an order", icon=":material/undo:"):
            chosen = st.selectbox("Marked as ordered", marked, format_func=_described)
            st.write(safe("It will be proposed again. Nothing is sent to the supplier."))
            if st.button("Take it back", type="primary"):
                view.user.require(Role.MANAGER)
                purchase_orders.take_back(view.context.gateway, chosen["order_no"])
                actions.refresh(view.user)


def _described(order: Row) -> str:
    return (
        f"{order['order_no']}: {order.get('supplier_id', 'No supplier')}, "
        f"{counted(order['units'], 'unit')} by {words.day(order['expected_date'])}"
    )
