"""How much is touched by hand, where, by whom, and how do those orders fare?"""

import streamlit as st

from ui import cards, charts, findings, tables, words
from ui.cards import Card
from ui.labels import label
from ui.view import Row, View, showing_refusals
from ui.words import safe
from workspace import settings
from workspace.accounts import Role

# What can be marked from this page: the setting that it goes into, and the button's words.
MARKS = {
    "state": ("routine_states", "Mark as a routine step"),
    "user_id": ("system_users", "Mark as a system user"),
    "message": ("system_messages", "Mark as a system message"),
}
LOG_COLUMNS = ("event_ts", "order_id", "state", "user_id", "message", "origin", "origin_basis")


def render(view: View) -> None:
    total = view.total("interventions")
    if not total:
        cards.nothing_selected(
            view,
            "interventions",
            "This page needs an **order history** with an order number, a time and a state, and "
            "an origin, a user or a message for each entry.",
        )
        return
    if "manual_pct" in total:
        _headline(view, total)
        _trend(view)
        _comparison(view)
    else:
        cards.answer(
            f"Nothing says which of the {words.count(total['events'], 'event')} were done by hand."
        )
        st.info(
            "Add a history with an origin or a message column. Or, if an admin marks the system "
            "users below, every other named user counts as a person."
        )
    behind = _breakdown(view, "interventions" if total["interventions"] else "events")
    st.subheader("Audit log", anchor=False)
    if st.toggle("Interventions only", value=bool(total["interventions"])):
        behind = behind.narrowed(is_intervention=["true"])
    tables.orders(view, behind.query("audit_log"), LOG_COLUMNS, "audit_log")


def _headline(view: View, total: Row) -> None:
    before = view.total_before("interventions")
    cards.answer(
        f"**{words.percent(total['touchless_pct'])}** of {words.count(total['orders'], 'order')} "
        f"went through untouched. People stepped in {words.count(total['interventions'], 'time')}."
    )
    for finding in findings.detours(view)[:2]:
        st.warning(finding.sentence, icon=":material/alt_route:")
    unknown = f"{total['unknown_events']:,} events of unknown origin" * bool(
        total["unknown_events"]
    )
    cards.row(
        Card("touchless_pct", total, before, cards.rests_on(total, "orders")),
        Card("manual_pct", total, before, cards.rests_on(total, "known_events", "event"), "lower"),
        Card("interventions", total, before, unknown, "lower"),
    )
    if total["guessed_pct"]:
        st.caption(
            f"{words.percent(total['guessed_pct'])} of these events are judged by their message "
            "alone, which is a rule of thumb: a message that only repeats the state counts as the "
            "system's, and any other as a person's. An admin can correct that below."
        )


def _trend(view: View) -> None:
    grain = charts.heading_with_grain(view, "Over time", "hands_grain")
    frame = view.frame("interventions", grain)
    partial = charts.is_partial(view, frame, grain)
    lines = [
        ("touchless_pct", "orders", charts.MAIN),
        ("manual_pct", "known_events", charts.MANUAL),
    ]
    for place, (rate, count, colour) in zip(st.columns(2, gap="medium"), lines, strict=True):
        hover = frame[rate].map(words.percent) + frame[count].map(" of {:,}".format)
        chart = charts.over_time(
            frame["period"], grain, 260, yaxis={"ticksuffix": "%", "rangemode": "tozero"}
        )
        with place:
            charts.show(
                chart.add_trace(
                    charts.line(frame, frame[rate], label(rate), colour, partial, hover)
                ),
                rate,
            )
    note = "Hollow points are incomplete periods."
    tables.downloads(
        view, view.query("interventions", grain).run, f"interventions_by_{grain}", note
    )


def _comparison(view: View) -> None:
    groups = {row["is_touched"]: row for row in view.rows("touched")}
    if len(groups) < 2:
        return
    st.subheader("Touched against touchless orders", anchor=False)
    named = [("Touched", groups[True]), ("Touchless", groups[False])]
    cards.row(
        *(
            Card(
                "on_time_pct",
                row,
                {},
                cards.rests_on(row, "judged_orders"),
                title=f"{name}: on time",
            )
            for name, row in named
        ),
        *(
            Card(
                "median_hrs",
                row,
                {},
                f"Median {cards.rests_on(row, 'shipped_orders')}",
                title=f"{name}: time to ship",
            )
            for name, row in named
        ),
    )
    note = "A comparison, not a cause: people often step in because an order is already in trouble."
    tables.downloads(view, view.query("touched").run, "touched", note)
    if view.frame("detours", limit=tables.SHOWN_ROWS).empty:
        return
    st.subheader("Orders that took a detour", anchor=False)
    columns = ("state", "orders", "missed_pct", "others_missed_pct", "times_as_often")
    if row := tables.show(
        view, view.query("detours"), columns, "detours", "Tick a state to list its orders."
    ):
        listed = ("order_id", "client_name", "site_name", "due_date", "outcome", "days_late")
        tables.orders(
            view,
            view.narrowed(state=[row["state"]]).query("detour_orders"),
            listed,
            "detour_orders",
        )


def _breakdown(view: View, ranked_by: str) -> View:
    """Returns the view behind the row that was chosen."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader("Where and by whom", anchor=False)
        by = (
            st.segmented_control(
                "By", MARKS, default="state", format_func=label, label_visibility="collapsed"
            )
            or "state"
        )
    is_admin = view.account.may(Role.ADMIN)
    hint = f"Tick one for its entries{', or to mark it' * is_admin}."
    query = view.query("interventions", by, largest_first=(ranked_by, "events"))
    row = tables.show(
        view,
        query,
        (by, *dict.fromkeys([ranked_by, "events"]), "manual_pct"),
        f"interventions_by_{by}",
        hint,
    )
    if not row:
        return view
    key, button = MARKS[by]
    if is_admin and by in row and st.button(f"{button}: {safe(row[by][:60])}", type="primary"):
        with showing_refusals():
            view.save_settings({key: [*getattr(settings.load(view.home), key), row[by]]})
    return view.narrowed(**{by: [row.get(by, "unknown")]})
