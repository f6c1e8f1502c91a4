"""What did each channel's codes bring in and cost, and which codes have no rule?"""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from analysis import channels, partners, scope, terms
from analysis.sheets import Sheet
from pages import partners_tab
from ui.core import url_state
from ui.core.markdown import safe
from ui.core.url_state import Changes
from ui.core.view import Tab, View
from ui.editors import fee_editor, rule_editor
from ui.widgets import cards, charts, choices, downloads, tables
from warehouse.metrics.dimensions import UNKNOWN
from workspace.accounts import Role

NEEDS = (
    "Add **orders** with a discount code, an order date and a value, such as Shopify's order "
    "export. Rules then say which codes belong to which channel."
)
FIGURES = ("orders", "revenue", "discount", "refunds", "avg_order_value", "on_time_pct", "otif_pct")
ORDER_COLUMNS = ("order_id", "ordered_on", "code", "order_value", "discount", "refunds", "outcome")
UNMAPPED_COLUMNS = ("code", "orders", "revenue", "first_used", "last_used")


def render(view: View) -> None:
    context, tabs = view.context, []
    if channels.has_anything_to_show(context):
        currency = _currency(channels.currencies(context))
        table = Tab("channels", "By channel", _drill_down)
        if partners.are_known(context):
            table = Tab("channels", "Partners", partial(_partners, view, currency))
        view = view.narrowed(currency=[currency])
        headline = channels.headline(view.context)
        remarks = [*scope.cancelled(context), *terms.remarks(context)]
        cards.headline(replace(headline, remarks=remarks))
        has_codes = view.context.total("revenue")["coded_orders"] > 0
        tabs = [Tab("trend", "Trend", _trend, has_codes), table]
    else:
        cards.nothing_selected(view, "order_codes", NEEDS)
    may_edit = view.user.may(Role.MANAGER)
    title = "Rules and fees" if may_edit else "Codes without a rule"
    choices.tabs(view, [*tabs, Tab("rules", title, _rules, may_edit or _has_unmapped(view))])


def _currency(currencies: list[str]) -> str:
    if len(currencies) == 1:
        return currencies[0]
    return choices.pills(
        "currency", "Currency", {each: each for each in currencies}, resets=["pick"]
    )


def _trend(view: View) -> None:
    context = view.context
    grain = choices.grain(context.selection)
    trend = channels.trend(context, grain)

    def to_channel(point: dict[str, Any]) -> Changes:
        channel = trend.series[point["curve_number"]].name
        picked = None if channel == channels.OTHERS else channel
        return {"tab": "channels", "list": "channels", "pick": picked}

    charts.clickable(charts.over_time(trend), "channels_trend", to_channel)
    what = channels.measure(context).capitalize()
    note = f"{what} with a code, by order date. Click a channel. Pale bars are not complete yet."
    sheet = Sheet(f"Channels by {grain}", context.query("channels", grain))
    downloads.show(view, sheet, f"channels_by_{grain}", note)


def _partners(in_all_currencies: View, currency: str, view: View) -> None:
    lists = {"partners": "By partner", "channels": "By channel"}
    if choices.pills("list", "List", lists, resets=["pick"]) == "partners":
        partners_tab.show(in_all_currencies, currency)
    else:
        _drill_down(view)


def _has_unmapped(view: View) -> bool:
    return bool(view.context.total("unmapped_codes"))


def _rules(view: View) -> None:
    if _has_unmapped(view):
        st.subheader("Codes without a rule", anchor=False)
        _unmapped(view)
    if view.user.may(Role.MANAGER):
        st.subheader("Rules", anchor=False)
        rule_editor.show(view)
        fee_editor.show(view)


def _drill_down(view: View) -> None:
    """Draws the table of channels, where a tick goes down to vendors, codes and orders."""
    context, path = view.context, url_state.read().get("pick", [])
    levels = ["channel", *(channels.levels_below(context, path[0]) if path else [])]
    context = context.by_own(**{level: [value] for level, value in zip(levels, path, strict=False)})
    if path:
        with st.container(horizontal=True, vertical_alignment="center"):
            url_state.button(
                "Up", {"pick": path[:-1]}, icon=":material/arrow_upward:", type="tertiary"
            )
            st.markdown(f"**{safe(' / '.join(path))}**")
    for level in levels[len(path) :][:1]:
        by = [] if level == "channel" else [level]
        query = context.query("channels", *by).largest_first("revenue", "orders")
        sheet = Sheet(" / ".join(["Discount channels", *path]), query, (level, *FIGURES))
        tables.show(view, sheet, "_by_".join(["channels", *by]), _one_level_down(path, level))
    if path:
        st.markdown("**Orders**")
        sheet = Sheet(" / ".join(["Orders", *path]), context.query("channel_orders"), ORDER_COLUMNS)
        tables.show(view, sheet, "channel_orders", tables.OPENS_ORDER)


def _one_level_down(path: list[str], level: str) -> tables.Tick:
    return tables.Tick(
        "Tick a row to look into it.", lambda row: {"pick": [*path, row.get(level, UNKNOWN)]}
    )


def _unmapped(view: View) -> None:
    may_edit = view.user.may(Role.MANAGER)
    tick = tables.picks("Tick one to give it a channel.", "code") if may_edit else None
    sheet = Sheet("Codes without a rule", view.context.query("unmapped_codes"), UNMAPPED_COLUMNS)
    tables.show(view, sheet, "unmapped_codes", tick)
    code = url_state.get("pick")
    if may_edit and code and view.context.by_own(code=[code]).total("unmapped_codes"):
        rule_editor.quick_rule(view, code)
