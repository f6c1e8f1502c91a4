"""What did each channel's codes bring in and cost, and which codes have no rule?"""

import streamlit as st

from ui import cards, charts, rule_editor, tables, words
from ui.cards import Card
from ui.view import Query, Row, View
from ui.words import safe
from workspace.accounts import Role

NO_CODE, UNMAPPED = "No code", "Unmapped"
FIGURES = ("orders", "revenue", "discount", "refunds", "avg_order_value", "on_time_pct", "otif_pct")
ORDER_COLUMNS = ("order_id", "ordered_on", "code", "order_value", "discount", "refunds", "outcome")


def render(view: View) -> None:
    totals = {row.get("currency", "unknown"): row for row in view.rows("revenue")}
    if any(total["coded_orders"] for total in totals.values()):
        currency = next(iter(totals))
        if len(totals) > 1:
            currency = (
                st.segmented_control("Currency", totals, default=currency, format_func=safe)
                or currency
            )
        _figures(view.narrowed(currency=[currency]), totals[currency])
    else:
        cards.nothing_selected(
            view,
            "order_codes",
            "This page needs **orders** with a discount code, an order date and a value, such as "
            "Shopify's order export, and **rules** that say which codes belong to which channel.",
        )
    if view.account.may(Role.MANAGER):
        rule_editor.show(view)


def _figures(view: View, total: Row) -> None:
    measure = "revenue" if "revenue" in total else "orders"
    query = view.query("channels", largest_first=(measure,))
    channels = view.fetch(query, tables.SHOWN_ROWS)
    mapped = channels[~channels["channel"].isin([NO_CODE, UNMAPPED])]
    amount = (
        f", worth {safe(words.money(total['coded_revenue'], total.get('currency')))}"
        if "coded_revenue" in total
        else ""
    )
    leader = (
        f"**{safe(mapped['channel'].iloc[0])}** brought most."
        if len(mapped)
        else "No rule gives them a channel yet."
    )
    cards.answer(
        f"**{words.count(total['coded_orders'], 'order')}** of {total['orders']:,} came with "
        f"a code{amount}. {leader}"
    )
    before, currency = view.total_before("revenue"), safe(total.get("currency", ""))
    cards.row(
        Card(
            "revenue",
            total,
            before,
            f"{currency} from {words.count(total['orders'], 'order')}",
            written=words.money,
        ),
        Card("discount", total, before, currency, "neither", written=words.money),
        Card("refunds", total, before, currency, "lower", written=words.money),
        Card("avg_order_value", total, before, currency, written=words.money),
    )
    _drill_down(view, query)
    _trend(view, measure, mapped["channel"].tolist())
    _unmapped(view)


def _drill_down(view: View, query: Query) -> None:
    st.subheader("By channel", anchor=False)
    hint = "Tick a channel for its vendors, codes and orders."
    row = tables.show(view, query, ("channel", *FIGURES), "channels", hint)
    if not row:
        return
    view = view.narrowed(channel=[row["channel"]])
    st.subheader(safe(row["channel"]), anchor=False)
    levels = {NO_CODE: [], UNMAPPED: ["code"]}.get(row["channel"], ["vendor", "code"])
    for level in levels:
        query = view.query("channels", level, largest_first=("revenue", "orders"))
        if view.fetch(query, tables.SHOWN_ROWS)[level].isna().all():
            continue
        if row := tables.show(
            view, query, (level, *FIGURES), f"channels_by_{level}", "Tick one to narrow down."
        ):
            view = view.narrowed(**{level: [row.get(level, "unknown")]})
    tables.orders(view, view.query("channel_orders"), ORDER_COLUMNS, "channel_orders")


def _trend(view: View, measure: str, ranked: list[str]) -> None:
    grain = charts.heading_with_grain(
        view, f"{measure.capitalize()} with a code, over time", "channels_grain"
    )
    frame = charts.dated(view.frame("channels", grain))
    frame = frame[frame["channel"] != NO_CODE]
    colours = dict(zip(ranked, charts.SERIES, strict=False)) | {UNMAPPED: charts.BAD}
    frame["channel"] = frame["channel"].where(frame["channel"].isin(list(colours)), "All others")
    chart = charts.over_time(frame["period"], grain, barmode="stack")
    for channel, colour in (colours | {"All others": charts.MUTED}).items():
        bars = frame[frame["channel"] == channel].groupby("period")[[measure]].sum().reset_index()
        if len(bars):
            opacity = charts.is_partial(view, bars, grain).map({True: 0.45, False: 1.0})
            chart.add_bar(
                x=bars["period"],
                y=bars[measure],
                name=charts.short(channel),
                marker={"color": colour, "opacity": opacity},
                hovertemplate="%{y:,.0f}",
            )
    charts.show(chart, "channels_trend")
    note = "By order date. Pale bars are incomplete periods."
    tables.downloads(view, view.query("channels", grain).run, f"channels_by_{grain}", note)


def _unmapped(view: View) -> None:
    st.subheader("Codes without a rule", anchor=False)
    hint = "Tick one to give it a channel." if view.account.may(Role.MANAGER) else None
    columns = ("code", "orders", "revenue", "first_used", "last_used")
    if row := tables.show(view, view.query("unmapped_codes"), columns, "unmapped_codes", hint):
        rule_editor.quick_rule(view, row["code"])
