"""How long do orders take, where does the time go, and what is waiting now?"""

import pandas as pd
import streamlit as st

from ui import cards, charts, findings, flow, splits, tables, words
from ui.cards import Card
from ui.view import Row, View, as_rows
from ui.words import safe

HEAT_ROWS = 15
# For time to ship and, where nothing ships, time to deliver: median, 90th percentile and count.
TO_SHIP = ("median_hrs", "p90_hrs", "shipped_orders")
TO_DELIVER = ("median_delivery_hrs", "p90_delivery_hrs", "delivered_orders")


def render(view: View) -> None:
    total, legs, states = (
        view.total("cycle_time"),
        view.frame("stages"),
        view.frame("states", limit=tables.SHOWN_ROWS),
    )
    backlog = view.frame("backlog")
    if legs.empty and states.empty and backlog.empty:
        cards.nothing_selected(
            view,
            "stages",
            "This page needs **orders** with an order date and a picked, packed, ship or "
            "delivered date, or an **order history** with an order number, a time and a state.",
        )
        return
    measures = TO_SHIP if "median_hrs" in total else TO_DELIVER
    _answer(view, total, measures, _named(legs), states)
    if not (legs.empty and backlog.empty):
        _cards(view, total, backlog)
    if measures[0] in total:
        _trend_and_spread(view, measures)
    if not legs.empty:
        _stages(view, _named(legs))
        _heat_map(view)
    elif not states.empty:
        st.caption(
            "No state in this history means picked, packed, shipped or delivered, so times are "
            "shown by state. An admin can say which state means which stage under Settings."
        )
    if not backlog.empty:
        _waiting(view)
    if not states.empty:
        _states(view)


def _named(legs: pd.DataFrame) -> pd.DataFrame:
    return legs.assign(leg=list(map(words.leg, legs["from_stage"], legs["to_stage"])))


def _answer(
    view: View, total: Row, measures: tuple[str, str, str], legs: pd.DataFrame, states: pd.DataFrame
) -> None:
    median, p90, _ = measures
    parts = []
    if median in total:
        parts.append(
            f"Half of the orders {'ship' if measures is TO_SHIP else 'arrive'} within "
            f"**{words.duration(total[median])}**, and nine in ten within "
            f"{words.duration(total[p90])}."
        )
    parts.append(_bottleneck(states.assign(leg=states["state"]) if legs.empty else legs))
    cards.answer(" ".join(parts).strip() or "No order finished a stage in this period.")
    for finding in findings.slowdowns(view)[:3]:
        st.warning(finding.sentence, icon=":material/trending_up:")


def _bottleneck(steps: pd.DataFrame) -> str:
    ranked = as_rows(steps.dropna(subset="share_of_time_pct").nlargest(3, "share_of_time_pct"))
    if len(ranked) < 2:
        return "Picking and packing times, or a history, would show where that time goes." * len(
            ranked
        )

    def named(step: Row) -> str:
        name = step["leg"] if "state" in step else step["leg"].lower()
        share, median = words.percent(step["share_of_time_pct"]), words.duration(step["median_hrs"])
        return f"**{safe(name)}** ({share} of all the time; median {median})"

    if ranked[0].get("from_stage") == "shipped" and len(ranked) > 2:
        return f"The bottleneck is {named(ranked[0])} and, before shipping, {named(ranked[1])}."
    slowest = words.duration(ranked[0]["p90_hrs"])
    return f"The bottleneck is {named(ranked[0])}, where one in ten takes over {slowest}."


def _cards(view: View, total: Row, backlog: pd.DataFrame) -> None:
    before = view.total_before("cycle_time")
    shipped, delivered = (cards.rests_on(total, name) for name in (TO_SHIP[2], TO_DELIVER[2]))
    waiting = {"waiting": backlog["orders"].sum()}
    cards.row(
        Card("median_hrs", total, before, shipped, "lower", "To ship, median"),
        Card("p90_hrs", total, before, shipped, "lower", "To ship, 90th percentile"),
        Card("median_delivery_hrs", total, before, delivered, "lower", "To deliver, median"),
        Card(
            "waiting",
            waiting,
            {},
            f"{backlog['overdue_orders'].sum():,} overdue",
            title="Waiting now",
        ),
    )


def _trend_and_spread(view: View, measures: tuple[str, str, str]) -> None:
    median, p90, orders = measures
    goal = "ship" if measures is TO_SHIP else "deliver"
    left, right = st.columns([3, 2], gap="medium")
    with left:
        grain = charts.heading_with_grain(view, f"Time to {goal}", "cycle_grain")
        frame = charts.dated(view.frame("cycle_time", grain))
        unit, hours = charts.time_unit(frame[p90])
        chart = charts.over_time(
            frame["period"], grain, yaxis={"title": unit, "rangemode": "tozero"}
        )
        partial = charts.is_partial(view, frame, grain)
        for column, name, colour in [
            (median, "Median", charts.MAIN),
            (p90, "90th percentile", charts.SECOND),
        ]:
            hover = frame[column].map(words.duration) + frame[orders].map(" of {:,} orders".format)
            chart.add_trace(charts.line(frame, frame[column] / hours, name, colour, partial, hover))
        cohorts = charts.dated(view.frame("cohorts", grain))
        if measures is TO_SHIP:
            chart.add_scatter(
                x=cohorts["period"],
                y=cohorts["median_hrs"] / hours,
                name="Median by order date, with those still waiting",
                mode="lines",
                line={"color": charts.MUTED, "dash": "dot"},
                hovertext=cohorts["median_hrs"].map(words.duration),
                hovertemplate="%{hovertext}",
            )
        charts.show(chart, "cycle_trend")
        note = "By the day they left. Hollow points are incomplete periods."
        tables.downloads(view, view.query("cycle_time", grain).run, f"cycle_time_by_{grain}", note)
    with right:
        st.subheader("The spread", anchor=False)
        spread = view.frame("spread").query(f"{orders} > 0")
        texts = spread[orders].map("{:,}".format).tolist()
        chart = charts.ranking(
            spread["band"].tolist(), spread[orders].tolist(), texts, title="Orders"
        )
        charts.show(chart.update_layout(height=325), "cycle_spread")
        tables.downloads(view, view.query("spread").run, "spread")


def _stages(view: View, legs: pd.DataFrame) -> None:
    grain = charts.heading_with_grain(view, "Where the time goes", "stages_grain")
    colours = dict(zip(legs["leg"], charts.SERIES * 2, strict=False))
    unit, hours = charts.time_unit(legs["median_hrs"])
    left, right = st.columns([2, 3], gap="medium")
    with left:
        texts = legs["median_hrs"].map(words.duration)
        chart = charts.ranking(
            legs["leg"].tolist(),
            (legs["median_hrs"] / hours).tolist(),
            texts.tolist(),
            list(colours.values()),
            title=f"Median, {unit.lower()}",
        )
        charts.show(chart.update_layout(height=300), "stages")
        tables.downloads(
            view,
            view.query("stages").run,
            "stages",
            f"Up to {words.count(legs['orders'].max(), 'order')}.",
        )
    with right:
        trend = _named(view.frame("stages", grain))
        chart = charts.over_time(
            trend["period"],
            grain,
            300,
            yaxis={"title": f"Median, {unit.lower()}", "rangemode": "tozero"},
        )
        for leg, frame in trend.groupby("leg", sort=False):
            partial, hover = (
                charts.is_partial(view, frame, grain),
                frame["median_hrs"].map(words.duration),
            )
            chart.add_trace(
                charts.line(
                    frame, frame["median_hrs"] / hours, str(leg), colours[leg], partial, hover
                )
            )
        charts.show(chart, "stages_trend")
        tables.downloads(view, view.query("stages", grain).run, f"stages_by_{grain}")


def _heat_map(view: View) -> None:
    options = splits.available(view)
    if not options:
        return
    dimension = splits.heading("Who is slow at which stage", options, "heat_split", "site_id")
    frame = _named(view.frame("stages", dimension))
    usual = _named(view.frame("stages")).set_index("leg")["median_hrs"]
    busiest = frame.groupby(dimension)["orders"].sum().nlargest(HEAT_ROWS).index
    medians, orders = (
        frame.pivot(index=dimension, columns="leg", values=name).reindex(
            index=busiest, columns=usual.index
        )
        for name in ("median_hrs", "orders")
    )
    names = [splits.name_of(view, dimension, value) for value in busiest]
    charts.show(
        charts.heat_map(names, medians / usual, medians.map(words.duration), orders), "heat_map"
    )
    note = "Medians. Orange is slower than that stage overall, and blue faster."
    more = f" The {HEAT_ROWS} busiest are shown." * (frame[dimension].nunique() > HEAT_ROWS)
    tables.downloads(
        view, view.query("stages", dimension).run, f"stages_by_{dimension}", note + more
    )


def _waiting(view: View) -> None:
    st.subheader("Waiting now", anchor=False)
    columns = ("stage", "orders", "overdue_orders", "median_age_hrs", "max_age_hrs")
    row = tables.show(
        view, view.query("backlog"), columns, "backlog", "Tick a stage to list only its orders."
    )
    behind = view.narrowed(stage=[row["stage"]]) if row else view
    listed = (
        "order_id",
        "client_name",
        "site_name",
        "carrier",
        "stage",
        "waiting_since",
        "age_hrs",
        "is_overdue",
    )
    tables.orders(view, behind.query("waiting"), listed, "waiting")


def _states(view: View) -> None:
    st.subheader("The flow between states", anchor=False)
    moves = view.frame("states", "next_state")
    drawn = flow.show(moves)
    note = (
        "Each arrow gives how often, and the median time before the step. Dashed arrows loop back."
    )
    more = f" The {drawn} commonest of {len(moves):,} are drawn." * (drawn < len(moves))
    tables.downloads(view, view.query("states", "next_state").run, "flow", note + more)
    columns = ("state", "stays", "orders", "median_hrs", "p90_hrs", "share_of_time_pct")
    tables.show(view, view.query("states"), columns, "states")
