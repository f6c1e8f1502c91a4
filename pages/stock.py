"""What should be reordered, moved and marked down today?"""

import streamlit as st

from analysis import stock, words
from analysis.findings import to_do
from analysis.sheets import Sheet
from pages import buy_tab, forecast_tab, on_order_tab, position_charts
from ui.core import markdown
from ui.core.view import Tab, View
from ui.widgets import cards, choices, tables
from warehouse.catalogue.datasets import POSITION
from workspace.accounts import Role

NEEDS = (
    "Add a **stock count** (product, shop, units) and **sales** (product, shop, date, units). "
    "**Products** with cost, price and lead time add the money at stake."
)
PRODUCT = ("variant_id", "product_name")
PLACE = (*PRODUCT, "shop_id", "current_stock")
MOVE_COLUMNS = (*PRODUCT, "from_shop_id", "to_shop_id", "quantity", "rebalance_value", "reason")
MARK_DOWN_COLUMNS = ("markdown_qty", "markdown_pct", "markdown_value", "reason")
HISTORY_COLUMNS = (
    *("snapshot_date", "variant_id", "shop_id", "current_stock", "on_order_qty", "days_of_cover"),
    *("aged_stock_flag", "forecast_30d", "forecast_confidence", "forecast_source"),
)
ALL, HISTORY, NEVER_SOLD = "all", "history", "never_sold"
HINT = "Most urgent first. Tick a row for its chart."


def render(view: View) -> None:
    context, total = view.context, view.context.total("stock_summary")
    if not total:
        cards.nothing_selected(view, "stock", NEEDS)
        return
    cards.headline(stock.headline(context))
    warnings = [markdown.warning(each) for each in stock.warnings(context)]
    if view.user.may(Role.MANAGER):
        warnings += [markdown.of(each.sentence) for each in to_do.possible_hubs(context)]
    if warnings:
        st.warning("  \n".join(warnings))
    if not stock.knows_demand(total):
        st.info("Add **sales** or **forecasts** to see what to buy, move and mark down.")
    is_awaiting = bool(context.total("incoming")) or context.has_any("purchase_orders")
    # A file's own targets can fill a list even without sales.
    can_buy = stock.knows_demand(total) or total["to_reorder"] > 0
    to_move, to_mark_down = total["to_receive"] > 0, total["to_mark_down"] > 0
    if context.selection.where.get("shop_id"):
        # The total counts only what a shop gets, and the list has what it sends too.
        to_move = bool(context.total("move"))
    tabs = [
        Tab("buy", "Buy", buy_tab.show, can_buy),
        # It is there before the first order, as a tab that appears while it is being opened can
        # leave the browser on another.
        Tab("incoming", "On order", on_order_tab.show, can_buy or is_awaiting),
        Tab(
            "move",
            "Move and mark down" if to_move else "Mark down",
            _move_and_mark_down,
            to_move or to_mark_down,
        ),
        Tab("positions", "Products", _products),
        Tab("trust", "Forecast", forecast_tab.show, stock.knows_demand(total)),
    ]
    choices.tabs(view, tabs)


def _move_and_mark_down(view: View) -> None:
    context = view.context
    first_move, first_mark_down = context.total("move"), context.total("mark_down")
    if first_move:
        st.markdown("**Move between shops**")
        # Two moves of one product to one shop differ in where they come from.
        tick = tables.picks(HINT, *POSITION, "from_shop_id")
        tables.show(view, Sheet("Move", context.query("move"), MOVE_COLUMNS), "move", tick)
    if first_mark_down:
        st.markdown("**Mark down**")
        kinds = stock.unsellable_kinds(context.total("stock_summary"))
        expiry = [kind for kind in kinds if kind != "unavailable_qty"]
        columns = (*PLACE, *expiry, *MARK_DOWN_COLUMNS)
        sheet = Sheet("Mark down", context.query("mark_down"), columns)
        tables.show(view, sheet, "mark_down", tables.picks(HINT, *POSITION))
    position_charts.show(view, first_move or first_mark_down)


def _products(view: View) -> None:
    context, total = view.context, view.context.total("stock_summary")
    statuses = context.fetch(context.query("stock").largest_first("positions")).rows
    titles = {ALL: f"All ({total['positions']:,})"}
    titles |= {
        row["status"]: f"{words.value('status', row['status'])} ({row['positions']:,})"
        for row in statuses
    }
    if total[NEVER_SOLD] and stock.knows_demand(total):
        titles[NEVER_SOLD] = f"No sale on record ({total[NEVER_SOLD]:,})"
    titles[HISTORY] = "Every count, day by day"
    listed = choices.from_list("list", "Show", list(titles), titles.__getitem__)
    if listed == HISTORY:
        sheet = Sheet("Stock, day by day", context.query("stock_history"), HISTORY_COLUMNS)
        tables.show(view, sheet, "decision_context")
        return
    report = NEVER_SOLD if listed == NEVER_SOLD else "positions"
    if listed not in (ALL, NEVER_SOLD):
        context = context.narrowed(status=[listed])
    columns = (*PLACE, *stock.unsellable_kinds(total), "status", "stock_value", "reason")
    sheet = Sheet(f"Products: {titles[listed]}", context.query(report), columns)
    tables.show(view, sheet, report, tables.picks(HINT, *POSITION))
    position_charts.show(view, context.total(report))
