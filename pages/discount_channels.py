"""What did each channel's codes bring in and cost, and which codes have no rule?"""

import streamlit as st

from analysis import channels
from ui import cards, charts, downloads, headings, rule_editor, tables
from ui.markdown import safe
from ui.view import View
from workspace.accounts import Role

NEEDS = (
    "This page needs **orders** with a discount code, an order date and a value, such as Shopify's "
    "order export, and **rules** that say which codes belong to which channel."
)
FIGURES = ("orders", "revenue", "discount", "refunds", "avg_order_value", "on_time_pct", "otif_pct")
ORDER_COLUMNS = ("order_id", "ordered_on", "code", "order_value", "discount", "refunds", "outcome")
UNMAPPED_COLUMNS = ("code", "orders", "revenue", "first_used", "last_used")


def render(view: View) -> None:
    if currencies := channels.currencies(view.figures):
        in_one_currency = view.narrowed(currency=[_currency(currencies)])
        cards.headline(channels.headline(in_one_currency.figures))
        _drill_down(in_one_currency)
        _trend(in_one_currency)
        _unmapped(in_one_currency)
    else:
        cards.nothing_selected(view, "order_codes", NEEDS)
    if view.user.may(Role.MANAGER):
        rule_editor.show(view)


def _currency(currencies: list[str]) -> str:
    usual = currencies[0]
    if len(currencies) == 1:
        return usual
    return st.segmented_control("Currency", currencies, default=usual, format_func=safe) or usual


def _drill_down(view: View) -> None:
    st.subheader("By channel", anchor=False)
    query, hint = (
        channels.largest_first(view.figures),
        "Tick a channel for its vendors, codes and orders.",
    )
    row = tables.show(view, query, ("channel", *FIGURES), "channels", hint)
    if not row:
        return
    view = view.narrowed(channel=[row["channel"]])
    st.subheader(safe(row["channel"]), anchor=False)
    for level in channels.levels_below(row["channel"]):
        if not channels.has_values(view.figures, level):
            continue
        query = view.figures.query("channels", level).largest_first("revenue", "orders")
        hint = "Tick one to narrow down."
        if row := tables.show(view, query, (level, *FIGURES), f"channels_by_{level}", hint):
            view = view.narrowed(**{level: [row.get(level, "unknown")]})
    tables.orders(view, view.figures.query("channel_orders"), ORDER_COLUMNS, "channel_orders")


def _trend(view: View) -> None:
    figures = view.figures
    title = f"{channels.measure(figures).capitalize()} with a code, over time"
    grain = headings.with_grain(title, "channels_grain", figures.selection)
    charts.show(charts.over_time(channels.trend(figures, grain)), "channels_trend")
    note = "By order date. Pale bars are incomplete periods."
    downloads.show(view.user, figures.query("channels", grain).run, f"channels_by_{grain}", note)


def _unmapped(view: View) -> None:
    st.subheader("Codes without a rule", anchor=False)
    hint = "Tick one to give it a channel." if view.user.may(Role.MANAGER) else None
    query = view.figures.query("unmapped_codes")
    if row := tables.show(view, query, UNMAPPED_COLUMNS, "unmapped_codes", hint):
        rule_editor.quick_rule(view, row["code"])
