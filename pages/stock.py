"""What should be reordered, moved and marked down today?"""

from datetime import timedelta

import pandas as pd
import streamlit as st

from ui import cards, charts, tables, words
from ui.cards import Card
from ui.view import Row, View
from ui.words import safe

PRODUCT = ("variant_id", "product_name")
PLACE = (*PRODUCT, "shop_id", "current_stock")
LISTS = {
    "reorder": ("Reorder", (*PLACE, "restock_qty", "restock_value", "reason")),
    "move": (
        "Move",
        (*PRODUCT, "from_shop_id", "to_shop_id", "quantity", "rebalance_value", "reason"),
    ),
    "mark_down": (
        "Mark down",
        (*PLACE, "markdown_qty", "markdown_pct", "markdown_value", "reason"),
    ),
    "never_sold": ("No sale on record", (*PLACE, "stock_value")),
    "positions": ("All positions", (*PLACE, "status", "stock_value", "reason")),
}
CONTEXT_COLUMNS = (
    *("snapshot_date", "variant_id", "shop_id", "current_stock", "on_order_qty", "days_of_cover"),
    *("aged_stock_flag", "forecast_30d", "forecast_confidence", "forecast_source"),
)
STOCK_CHECKS = ("freshness", "row_count_drift", "sold_without_stock_row", "negative_")
POSITION = ("organization_id", "variant_id", "shop_id")
DAYS_AHEAD = 60


def render(view: View) -> None:
    total = view.total("stock_summary")
    if not total:
        cards.nothing_selected(
            view,
            "stock",
            "This page needs a **stock count** (product, shop, units) and **sales** "
            "(product, shop, "
            "date, units). **Products** with cost, price and lead time add the money at stake.",
        )
        return
    _headline(total)
    names = [name for name in LISTS if name != "never_sold" or total["never_sold"]]
    asked = st.query_params.get("list")
    name = (
        st.segmented_control(
            "List",
            names,
            default=asked if asked in names else "reorder",
            format_func=lambda name: LISTS[name][0],
            label_visibility="collapsed",
        )
        or "reorder"
    )
    row = tables.show(
        view,
        view.query(name),
        LISTS[name][1],
        name,
        "Ranked by urgency and money. Tick a row for its chart.",
    )
    _position(view, row or view.total(name) or view.total("positions"))
    st.subheader("By status", anchor=False)
    query = view.query("stock", largest_first=("positions",))
    columns = ("status", "positions", "units", "stock_value")
    if row := tables.show(view, query, columns, "stock", "Tick a status for its positions."):
        behind = view.narrowed(status=[row["status"]]).query("positions")
        tables.show(view, behind, LISTS["positions"][1], "positions_of_status")
    _health(view, total)
    st.subheader("Each position, day by day", anchor=False)
    tables.show(view, view.query("stock_history"), CONTEXT_COLUMNS, "decision_context")


def _headline(total: Row) -> None:
    cards.answer(
        f"**{total['stocked_out']:,}** of {words.count(total['positions'], 'position')} are out of "
        f"stock on {words.day(total['snapshot_date'])}. Reorder {total['to_reorder']:,}, fill "
        f"{total['to_receive']:,} from other shops, and mark down {total['to_mark_down']:,}."
    )

    def worth(column: str, what: str) -> str:
        return f"{words.money(total[column])} {what}" if column in total else ""

    unvalued = total["unvalued_positions"]
    note = (
        f"{words.count(unvalued, 'position')} without a cost"
        if unvalued
        else f"in {words.count(total['positions'], 'position')}"
    )
    cards.row(
        Card("to_reorder", total, {}, worth("restock_value", "of sales at stake")),
        Card("to_receive", total, {}, worth("rebalance_value", "of sales at stake")),
        Card("to_mark_down", total, {}, worth("markdown_value", "of cost tied up")),
        Card("stock_value", total, {}, note, written=words.money),
    )
    if "demand_30d" not in total:
        st.info(
            "Nothing says how fast these products sell. Add **sales** or **forecasts** to "
            "fill the lists."
        )
    elif total["never_sold"]:
        value = (
            f", worth {words.money(total['never_sold_value'])} at cost,"
            if "never_sold_value" in total
            else ""
        )
        st.caption(
            f"Stock in {words.count(total['never_sold'], 'position')}{value} has no sale on record."
        )


def _position(view: View, chosen: Row) -> None:
    view = view.unfiltered().narrowed(**{name: [chosen[name]] for name in POSITION})
    signal, history, weeks = (
        view.total("positions"),
        view.frame("stock_history"),
        view.frame("weekly_sales"),
    )
    shop = f" in {words.shop(signal['shop_id'])}" * (signal["shop_id"] != "default")
    st.subheader(safe(f"{signal.get('product_name', signal['variant_id'])}{shop}"), anchor=False)
    runs_out = (
        f" It runs out on **{words.day(signal['stockout_date'])}**."
        if signal["available"] > 0 and "stockout_date" in signal
        else ""
    )
    st.write(safe(signal["reason"]) + runs_out)
    today, demand = signal["snapshot_date"], signal.get("daily_demand")
    stock = charts.over_time(
        pd.Series(), "day", 260, yaxis={"title": "Units", "rangemode": "tozero"}
    )
    stock.add_scatter(
        x=history["snapshot_date"],
        y=history["current_stock"],
        name="In stock",
        mode="lines+markers",
        line_color=charts.MAIN,
        marker_size=5,
    )
    sales = charts.over_time(
        pd.Series(), "day", 260, yaxis={"title": "Units a week", "rangemode": "tozero"}
    )
    sales.add_bar(x=weeks["week_end"], y=weeks["quantity"], name="Sold", marker_color=charts.SECOND)
    if demand is not None:
        days = min(signal["available"] / demand, DAYS_AHEAD) if demand else DAYS_AHEAD
        left = [
            signal["available"],
            max(signal["available"] - demand * days, 0),
            max(signal["available"] - demand * DAYS_AHEAD, 0),
        ]
        dashed = {"mode": "lines", "hovertemplate": "%{y:,.0f}"}
        stock.add_scatter(
            x=[today, today + timedelta(days), today + timedelta(DAYS_AHEAD)],
            y=left,
            name="If nothing more is ordered",
            line={"color": charts.MAIN, "dash": "dash"},
            **dashed,
        )
        sales.add_scatter(
            x=[today + timedelta(4), today + timedelta(30)],
            y=[7 * demand] * 2,
            name="Forecast",
            line={"color": charts.SECOND, "dash": "dash"},
            **dashed,
        )
    for place, chart, key in zip(
        st.columns(2, gap="medium"),
        [stock, sales],
        ["position_stock", "position_sales"],
        strict=True,
    ):
        with place:
            if key == "position_sales" and weeks.empty:
                st.caption("No sales are on record for the last 26 weeks.")
            else:
                charts.show(chart, key)


def _health(view: View, total: Row) -> None:
    st.subheader("How far to trust this", anchor=False)
    if "forecast_error_pct" in total:
        st.write(
            "Tried on your last twelve weeks, the built-in forecast of four weeks' sales "
            "was off by "
            f"**{words.percent(total['forecast_error_pct'])}** of the units sold, over "
            f"{words.count(total['tested_positions'], 'position')}. The mean of the 28 days before "
            f"was off by {words.percent(total['mean_error_pct'])}."
        )
    else:
        st.write(
            "The built-in forecast can be tested once there are more than four weeks of sales."
        )
    counts = view.unfiltered().frame("snapshots", limit=tables.SHOWN_ROWS)
    first_day, last_day = counts["snapshot_date"].min(), counts["snapshot_date"].max()
    st.write(
        f"Stock was counted on {words.count(counts['snapshot_date'].nunique(), 'day')}: "
        f"{words.span(first_day, last_day)}."
    )
    for finding in view.gateway.findings:
        if finding.check.startswith(STOCK_CHECKS):
            st.warning(words.finding(finding))
