"""What should be reordered, moved and marked down today?"""

from functools import partial

import streamlit as st

from analysis import stock, words
from analysis.findings import to_do
from analysis.sheets import Sheet
from pages import buy_tab, forecast_tab, on_order_tab, position_charts
from ui.core import markdown, url_state
from ui.core.view import Tab, View
from ui.widgets import cards, choices, tables
from warehouse.catalogue.datasets import POSITION
from workspace.accounts import Role

NEEDS = (
    "This page needs a **stock count** (product, shop, units) and **sales** (product, shop, date, "
    "units). **Products** with cost, price and lead time add the money at stake."
)
PRODUCT = ("variant_id", "product_name")
PLACE = (*PRODUCT, "shop_id", "current_stock")
MOVE = (*PRODUCT, "from_shop_id", "to_shop_id", "quantity")
# By their reports: each list's title and columns.
LISTS = {
    "move": ("Move", (*MOVE, "rebalance_value", "reason")),
    "mark_down": (
        "Mark down",
        (*PLACE, "markdown_qty", "markdown_pct", "markdown_value", "reason"),
    ),
    "to_confirm": ("To confirm", (*PLACE, "reason")),
    "never_sold": ("No sale on record", (*PLACE, "stock_value")),
    "positions": ("All positions", (*PLACE, "status", "stock_value", "reason")),
}
STATUS_COLUMNS = ("status", "positions", "units", "stock_value")
CONTEXT_COLUMNS = (
    *("snapshot_date", "variant_id", "shop_id", "current_stock", "on_order_qty", "days_of_cover"),
    *("aged_stock_flag", "forecast_30d", "forecast_confidence", "forecast_source"),
)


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
        st.info(
            "Nothing says how fast these products sell. Add **sales** or **forecasts** to fill the "
            "lists."
        )
    has_rows = {name: total[name] > 0 for name in ("never_sold", "to_confirm")}
    if not stock.knows_demand(total):
        # A file's own targets can fill a list even so.
        has_rows = {name: name != "never_sold" and bool(context.total(name)) for name in LISTS}
    tabs = [
        Tab(name, title, partial(_list, name), has_rows.get(name, True))
        for name, (title, _) in LISTS.items()
    ]
    is_awaiting = bool(context.total("incoming")) or context.has_any("purchase_orders")
    can_buy = stock.knows_demand(total) or total["to_reorder"] > 0
    tabs[:0] = [
        Tab("buy", "Buy", buy_tab.show, can_buy),
        # It is there before the first order, as a tab that appears while it is being opened can
        # leave the browser on another.
        Tab("incoming", "On order", on_order_tab.show, can_buy or is_awaiting),
    ]
    tabs += [
        Tab("status", "By status", _by_status),
        Tab("history", "Day by day", _history),
        Tab("trust", "Forecast", forecast_tab.show),
    ]
    choices.tabs(view, tabs)


def _list(name: str, view: View) -> None:
    context, (title, columns) = view.context, LISTS[name]
    if "current_stock" in columns:
        place = columns.index("current_stock") + 1
        columns = (*columns[:place], *_unsellable_in(view, name), *columns[place:])
    # Two moves of one product to one shop differ in where they come from.
    keys = (*POSITION, "from_shop_id") if name == "move" else POSITION
    tick = tables.picks("Ranked by urgency and money. Tick a row for its chart.", *keys)
    tables.show(view, Sheet(title, context.query(name), columns), name, tick)
    position_charts.show(view, context.total(name))


def _unsellable_in(view: View, name: str) -> list[str]:
    """The list's columns for stock that cannot be sold. Elsewhere the reason names such stock."""
    kinds = stock.unsellable_kinds(view.context.total("stock_summary"))
    if name == "mark_down":
        return [kind for kind in kinds if kind != "unavailable_qty"]
    return kinds if name == "positions" else []


def _by_status(view: View) -> None:
    query = view.context.query("stock").largest_first("positions")
    tick = tables.picks("Tick a status for its positions.", "status")
    tables.show(view, Sheet("Stock by status", query, STATUS_COLUMNS), "stock", tick)
    if status := url_state.get("pick"):
        behind = view.context.narrowed(status=[status]).query("positions")
        sheet = Sheet(f"Positions: {words.value('status', status)}", behind, LISTS["positions"][1])
        tables.show(view, sheet, "positions_of_status")


def _history(view: View) -> None:
    sheet = Sheet("Each position, day by day", view.context.query("stock_history"), CONTEXT_COLUMNS)
    tables.show(view, sheet, "decision_context")
