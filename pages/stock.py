"""What should be reordered, moved and marked down today?"""

import streamlit as st

from analysis import stock
from analysis.figures import Row
from ui import cards, charts, markdown, tables
from ui.markdown import safe
from ui.view import View

NEEDS = (
    "This page needs a **stock count** (product, shop, units) and **sales** (product, shop, date, "
    "units). **Products** with cost, price and lead time add the money at stake."
)
PRODUCT = ("variant_id", "product_name")
PLACE = (*PRODUCT, "shop_id", "current_stock")
MOVE = (*PRODUCT, "from_shop_id", "to_shop_id", "quantity")
# By their reports: each list's title and columns.
LISTS = {
    "reorder": ("Reorder", (*PLACE, "restock_qty", "restock_value", "reason")),
    "move": ("Move", (*MOVE, "rebalance_value", "reason")),
    "mark_down": (
        "Mark down",
        (*PLACE, "markdown_qty", "markdown_pct", "markdown_value", "reason"),
    ),
    "never_sold": ("No sale on record", (*PLACE, "stock_value")),
    "positions": ("All positions", (*PLACE, "status", "stock_value", "reason")),
}
STATUS_COLUMNS = ("status", "positions", "units", "stock_value")
CONTEXT_COLUMNS = (
    *("snapshot_date", "variant_id", "shop_id", "current_stock", "on_order_qty", "days_of_cover"),
    *("aged_stock_flag", "forecast_30d", "forecast_confidence", "forecast_source"),
)


def render(view: View) -> None:
    figures, total = view.figures, view.figures.total("stock_summary")
    if not total:
        cards.nothing_selected(view, "stock", NEEDS)
        return
    cards.headline(stock.headline(figures))
    if "demand_30d" not in total:
        st.info(
            "Nothing says how fast these products sell. Add **sales** or **forecasts** to fill the "
            "lists."
        )
    name = _choose_list([name for name in LISTS if name != "never_sold" or total["never_sold"]])
    hint = "Ranked by urgency and money. Tick a row for its chart."
    row = tables.show(view, figures.query(name), LISTS[name][1], name, hint)
    _position(view, row or figures.total(name) or figures.total("positions"))
    _by_status(view)
    st.subheader("How far to trust this", anchor=False)
    for sentence in stock.trust(figures):
        st.write(markdown.of(sentence))
    for warning in stock.warnings(figures):
        st.warning(markdown.warning(warning))
    st.subheader("Each position, day by day", anchor=False)
    tables.show(view, figures.query("stock_history"), CONTEXT_COLUMNS, "decision_context")


def _choose_list(names: list[str]) -> str:
    asked = st.query_params.get("list")
    chosen = st.segmented_control(
        "List",
        names,
        default=asked if asked in names else "reorder",
        format_func=lambda name: LISTS[name][0],
        label_visibility="collapsed",
    )
    return chosen or "reorder"


def _position(view: View, chosen: Row) -> None:
    position = stock.position(view.figures, chosen)
    st.subheader(safe(position.title), anchor=False)
    st.write(markdown.of(position.sentence))
    left, right = st.columns(2, gap="medium")
    with left:
        charts.show(charts.over_time(position.stock, 260), "position_stock")
    with right:
        if position.sales:
            charts.show(charts.over_time(position.sales, 260), "position_sales")
        else:
            st.caption("No sales are on record for the last 26 weeks.")


def _by_status(view: View) -> None:
    st.subheader("By status", anchor=False)
    query = view.figures.query("stock").largest_first("positions")
    if row := tables.show(view, query, STATUS_COLUMNS, "stock", "Tick a status for its positions."):
        behind = view.figures.narrowed(status=[row["status"]]).query("positions")
        tables.show(view, behind, LISTS["positions"][1], "positions_of_status")
