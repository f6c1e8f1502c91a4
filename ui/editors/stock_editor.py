"""The fields for how stock is judged and planned."""

import streamlit as st

from ui.core.view import View
from ui.editors import list_editor
from ui.widgets import choices
from warehouse import filter_values
from workspace.settings import Settings

NAMES = {"stock"}
LABELS = {
    "lead_time_days": "Lead time where a product has none, days",
    "review_days": "Days between one order and the next",
    "cover_days": "Days of stock to hold when an order arrives",
    "service_level_pct": "In-stock target: order cycles without a stock-out, %",
    "min_move_qty": "Fewest units worth moving",
    "excess_days": "Stock is excess beyond this many days",
    "aged_stock_threshold_days": "Stock is aged after this many days without a sale",
    "row_drift_pct": "Warn if a count's size changes by more than, %",
}
LEAD_TIMES = {"measured": "As measured on receipts, where there are enough", "quoted": "As quoted"}
UNMET = {"lost": "Goes elsewhere", "backordered": "Waits for it"}


def show(view: View, saved: Settings) -> dict[str, object]:
    numbers, others = st.columns(2, gap="large")
    chosen: dict[str, object] = {
        name: numbers.number_input(title, value=getattr(saved.stock, name))
        for name, title in LABELS.items()
    }
    with others:
        chosen["unmet_demand"] = _one_of(
            "A customer who finds no stock", UNMET, saved.stock.unmet_demand
        )
        chosen["lead_times"] = saved.stock.lead_times
        if view.context.gateway.published.inbound:
            chosen["lead_times"] = _one_of("Lead times", LEAD_TIMES, saved.stock.lead_times)
        chosen["transfers"] = st.checkbox("Propose moves between shops", saved.stock.transfers)
        shops = list(filter_values.of(view.context.gateway, "shop_id"))
        title = "Hubs, which hold stock for the other shops and order for them"
        chosen["hubs"] = list_editor.words(title, saved.stock.hubs, shops)
        if (days := _fresh_days(saved)) is not None:
            chosen["stock_fresh_days"] = days
    return {"stock": chosen}


def _one_of(label: str, titles: dict[str, str], saved: str) -> str:
    return st.radio(label, titles, list(titles).index(saved), titles.__getitem__)


def _fresh_days(saved: Settings) -> int | None:
    key = choices.key_of_optional("fresh_days", saved.stock.stock_fresh_days)
    return st.number_input(
        "Warn if the last count is older than, days",
        0,
        value=None,
        key=key,
        placeholder="A day more than you usually leave between counts",
    )
