"""Are we on time and in full, where are we not, and which orders are they?"""

from datetime import date

import streamlit as st

from ui import cards, charts, drivers, splits, tables, words
from ui.cards import Card
from ui.labels import label
from ui.view import Row, View
from ui.words import safe

# For each rate: the column with the orders that it rests on, its target's, and its colour.
RATES = {
    "otif_pct": ("otif_judged_orders", "otif_target_pct", charts.MAIN),
    "on_time_pct": ("judged_orders", "on_time_target_pct", charts.SECOND),
    "in_full_pct": ("in_full_judged_orders", "in_full_target_pct", charts.THIRD),
}
BASES = {"ship": "shipping", "delivery": "delivery"}
ENOUGH_TO_RANK = 20
RANKED = 12
ORDER_COLUMNS = (
    *("order_id", "client_name", "site_name", "carrier", "due_date", "outcome", "days_late"),
    *("is_in_full", "ship_date", "delivered_date"),
)
LISTS: dict[str, dict[str, list[str]]] = {
    "Not on time": {"outcome": ["late", "overdue"]},
    "Overdue": {"outcome": ["overdue"]},
    "Not in full": {"is_in_full": ["false"]},
    "Not OTIF": {"is_otif": ["false"]},
    "Promise moved": {"is_promise_moved": ["true"]},
    "All": {},
}


def render(view: View) -> None:
    total = view.total("otif")
    if not total:
        cards.nothing_selected(
            view,
            "otif",
            "This page needs a file of **orders** with an order number, a promised date and a ship "
            "or delivered date. Quantities ordered and sent add in full and OTIF.",
        )
        return
    rate = headline_rate(total)
    cards.answer(sentence(total, view.total_before("otif")))
    _cards(view, total)
    _what_is_missing(total, BASES[view.gateway.build.on_time_basis])
    behind, chosen = view, []
    if rate in total:
        if period := _trend(view, total):
            behind = view.in_period(*period)
            chosen.append(f"{period[1]} of {words.day(period[0])}")
        if group := _ranking(view, rate):
            behind = behind.narrowed(**{group[0]: [group[1]]})
            chosen.append(group[2])
    _orders(behind, chosen, "Not on time" if total["not_on_time"] else "All")
    drivers.show(view)
    _at_risk(view)
    if "line_fill_pct" in total:
        _fill(view, total)


def headline_rate(total: Row) -> str:
    return f"{total['leading_measure']}_pct"


def sentence(total: Row, before: Row) -> str:
    rate = headline_rate(total)
    if rate not in total:
        return (
            f"None of the {words.count(total['orders'], 'order')} can be judged yet. That takes a "
            "promised date, or an SLA under Settings, and the ship or delivered date that "
            "goes with it."
        )
    judged, target, _ = RATES[rate]
    what = "on time and in full" if rate == "otif_pct" else "on time"
    text = f"**{words.percent(total[rate])}** of {words.count(total[judged], 'order')} were {what}"
    if target in total:
        gap = total[rate] - total[target]
        side = f"{abs(gap):.1f} points {'below' if gap < 0 else 'above'}" if gap else "at"
        text += f", {side} the target of {words.percent(total[target])}"
    earlier = (
        f" In the period before it was {words.percent(before[rate])}." if rate in before else ""
    )
    return f"{text}.{earlier}{_why_not_otif(total)}"


def _why_not_otif(total: Row) -> str:
    if headline_rate(total) == "otif_pct" or total.keys().isdisjoint(["otif_pct", "in_full_pct"]):
        return ""
    return (
        f" OTIF is known for only {total['otif_judged_orders']:,} of them, because for too many "
        "nothing says whether they were complete."
    )


def _cards(view: View, total: Row) -> None:
    before = view.total_before("otif")

    def note(rate: str) -> str:
        judged, target, _ = RATES[rate]
        if rate not in total:
            return "Not known"
        aim = f"  \nTarget {words.percent(total[target])}" if target in total else ""
        moved = total["promises_moved"] if rate == "on_time_pct" else 0
        flattered = f"  \n:orange[{words.count(moved, 'promise')} moved]" if moved else ""
        return cards.rests_on(total, judged) + aim + flattered

    others = [
        f"{total[name]:,} {name}"
        for name in ("late", "pending", "cancelled", "unknown")
        if total[name]
    ]
    rates = dict.fromkeys([headline_rate(total), *RATES])
    cards.row(
        *(Card(rate, total, before, note(rate)) for rate in rates),
        Card("overdue", total, {}, f"Also {', '.join(others)}" if others else "", "lower"),
    )


def _what_is_missing(total: Row, basis: str) -> None:
    if total["unknown"] and "on_time_pct" in total:
        st.caption(
            f"{words.count(total['unknown'], 'order')} cannot be judged: they need a promised "
            "date (or an SLA in Settings) and the ship or delivered date that goes with it."
        )
    if "otif_pct" not in total and "in_full_pct" not in total:
        st.caption(
            "OTIF is empty because nothing says whether orders were complete. Add the units "
            "ordered and sent on each line, or an in-full column."
        )
    if "shipped_on_time_pct" in total and "delivered_on_time_pct" in total:
        st.caption(
            f"Shipped on time: {words.percent(total['shipped_on_time_pct'])}. Delivered on time: "
            f"{words.percent(total['delivered_on_time_pct'])}. Of the {total['late_deliveries']:,} "
            f"late deliveries, {total['left_late']:,} had already missed their ship promise. "
            f"An order with both promises is judged on {basis}."
        )


def _trend(view: View, total: Row) -> tuple[date, str] | None:
    grain = charts.heading_with_grain(view, "Over time, by due date", "service_grain")
    frame = charts.dated(view.frame("otif", grain))
    if frame.empty:
        st.caption("The orders have no dates.")
        return None
    provisional = charts.is_partial(view, frame, grain) | (frame["pending"] > 0)
    chart = charts.over_time(frame["period"], grain, yaxis={"ticksuffix": "%"})
    for rate, (judged, _, colour) in RATES.items():
        if rate in total:
            hover = (
                frame[rate].map(words.percent) + " of " + frame[judged].map("{:,} orders".format)
            )
            chart.add_trace(
                charts.line(frame, frame[rate], label(rate), colour, provisional, hover)
            )
    target = RATES[headline_rate(total)][1]
    if target in total:
        chart.add_scatter(
            x=frame["period"],
            y=frame[target],
            name="Target",
            mode="lines",
            line={"color": charts.MUTED, "dash": "dash", "width": 1.5},
            hovertemplate="%{y:.1f}%",
        )
    point = charts.choose(chart, f"service_trend_{_clears()}")
    tables.downloads(view, view.query("otif", grain).run, f"otif_by_{grain}", charts.PROVISIONAL)
    return (date.fromisoformat(point["x"][:10]), grain) if point else None


def _ranking(view: View, rate: str) -> tuple[str, str, str] | None:
    """Returns the dimension, value and name of the bar that was clicked."""
    options = splits.available(view)
    if not options:
        return None
    dimension = splits.heading(f"{label(rate)}, worst first", options, "service_split", "site_id")
    by, (judged, target, _) = splits.with_name(dimension), RATES[rate]
    frame = view.frame("otif", *by).dropna(subset=rate)
    frame["is_small"] = frame[judged] < ENOUGH_TO_RANK
    frame = frame.sort_values(["is_small", rate, judged], ascending=[True, True, False]).head(
        RANKED
    )
    colours = (frame[rate] < frame[target]).map({True: charts.BAD, False: charts.MAIN})
    texts = frame[rate].map(words.percent) + " of " + frame[judged].map("{:,}".format)
    chart = charts.ranking(
        frame[by[-1]].tolist(),
        frame[rate].tolist(),
        texts.tolist(),
        colours.mask(frame["is_small"], charts.MUTED).tolist(),
        range=[0, 118],
        tickvals=[0, 25, 50, 75, 100],
        ticksuffix="%",
    )
    point = charts.choose(chart, f"service_ranking_{dimension}_{_clears()}")
    note = (
        "Click a bar to list its orders below. "
        + "Orange is below its target. " * (charts.BAD in colours.tolist())
        + f"Grey rests on fewer than {ENOUGH_TO_RANK} orders, and is ranked last."
        * bool(frame["is_small"].any())
    )
    tables.downloads(view, view.query("otif", *by).run, f"otif_by_{dimension}", note)
    if not point or point["point_index"] >= len(frame):
        return None
    row = frame.iloc[point["point_index"]]
    return dimension, row[dimension], row[by[-1]]


def _at_risk(view: View) -> None:
    outlook = view.total("outlook")
    if not outlook:
        return
    st.subheader("About to miss", anchor="about-to-miss")
    pending = words.count(outlook["pending"], "pending order")
    if "expected_late" in outlook:
        st.write(
            f"Of all {pending}, whenever they are due, about "
            f"**{outlook['expected_late']:,.0f}** are expected to miss."
        )
    else:
        st.write(
            f"There is too little history to give chances. Here are the {pending} by time left."
        )
    columns = ("order_id", "client_name", "due_date", "late_risk", "reason")
    tables.orders(view, view.query("at_risk"), columns, "at_risk")


def _clears() -> int:
    """Part of the charts' keys, as only a new chart has nothing chosen."""
    return int(st.session_state.get("service_clears", 0))


def _orders(view: View, chosen: list[str], usual: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(f"Orders: {safe(', '.join(chosen))}" if chosen else "Orders", anchor=False)
        if chosen:
            st.button(
                "Clear", on_click=st.session_state.update, args=({"service_clears": _clears() + 1},)
            )
    which = st.pills("Which orders", LISTS, default=usual, label_visibility="collapsed") or "All"
    tables.orders(view, view.narrowed(**LISTS[which]).query("orders"), ORDER_COLUMNS, "orders")


def _fill(view: View, total: Row) -> None:
    st.subheader("Products that went out short", anchor=False)
    rates = ("line_fill_pct", "unit_fill_pct", "line_accuracy_pct")
    st.caption(
        " ".join(f"{label(rate)}: {words.percent(total[rate])}." for rate in rates if rate in total)
    )
    columns = (
        "variant_id",
        "lines",
        "units_ordered",
        "units_short",
        "line_fill_pct",
        "unit_fill_pct",
    )
    tables.show(view, view.query("fill"), columns, "fill")
