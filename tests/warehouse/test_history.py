import hashlib
import json
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from tests.workspaces import at, column, lines, pick, refused

IFS = """
    COMPANY,ORDER_NO,HISTORY_NO,DATE_ENTERED,USERID,HIST_STATE,MESSAGE_TEXT
    10,A1,10,2026-03-02 10:00:00,IFSAPP,Packed,Packed
    10,A1,9,2026-03-02 10:00:00,IFSAPP,Picked,Picked
    20,A1,1,2026-03-03 08:00:00,DESK1,PartiallyDelivered,Partially Delivered
"""


def test_an_ifs_export_needs_no_mapping_and_keeps_companies_apart(workspace):
    workspace.add(IFS)
    assert workspace.add(IFS).is_repeat
    workspace.refresh()
    assert [
        pick(row, "company_id", "current_status", "last_event_id")
        for row in workspace.model("accumulating_orders")
    ] == [("10", "packed", "10"), ("20", "order_placed", "1")]
    assert [pick(row, "event_id", "origin") for row in workspace.model("order_events")] == [
        ("9", "System"),
        ("10", "System"),
        ("1", "System"),
    ]
    row = workspace.model("item_dates_stage")[1]
    keys = '{"COMPANY_ID":"10","ORDER_NO":"A1"}', '{"HISTORY_SEQ":"9"}'
    assert pick(row, "OBJECT_SEQ", "ITEM_KEY", "SOURCE_SYSTEM") == (
        *keys,
        "ifs.QFACT_CUSTOMER_ORDER_CFV_OL",
    )
    assert row["CHECKSUM"] == hashlib.md5(("".join(keys) + "STATUS2026-03-02").encode()).hexdigest()
    assert json.loads(row["VALUE_METADATA"]) == {
        "TIME_ENTERED": "10:00:00",
        "USER_ID": "IFSAPP",
        "NOTES": "Picked",
        "STATE": "Picked",
        "ORIGIN": "System",
    }
    assert workspace.checks() == {"unmatched_states": 1}


def test_rollbacks_notes_retries_and_cancellations(workspace):
    workspace.add("""
        order_id,event_ts,state,message
        back,2026-03-02 10:00,Picked,
        back,2026-03-02 11:00,Packed,
        back,2026-03-02 12:00,rollback_to_picked,
        note,2026-03-02 10:00,Picked,Picked
        note,2026-03-02 15:00,Picked,Customer called
        retry,2026-03-02 09:00,Picked,Picked
        retry,2026-03-02 10:00,PICKED,picked
        off,2026-03-02 09:00,Picked,
        off,2026-03-02 10:00,Cancelled,
        on again,2026-03-02 09:00,Cancelled,
        on again,2026-03-02 10:00,Shipped,
    """)
    workspace.refresh()
    orders = workspace.by_order("accumulating_orders")
    assert pick(orders["back"], "current_status", "packed_at", "rollbacks") == ("picked", None, 1)
    assert pick(orders["note"], "picked_at", "attempts") == (at("2026-03-02 10:00"), "[]")
    assert (
        orders["retry"]["attempts"] == '[{"stage":"picked","ts":"2026-03-02 10:00:00","attempt":2}]'
    )
    assert pick(orders["off"], "current_status", "is_closed") == ("cancelled", True)
    assert orders["on again"]["current_status"] == "shipped"
    assert pick(
        workspace.total("interventions"), "interventions", "orders", "touchless_orders"
    ) == (1, 2, 1)


def test_an_event_id_that_repeats_with_other_content_is_refused(workspace):
    text = (
        "order_id,Event_ID,event_ts,state\nA,1,2026-03-02 10:00,Picked\nA,1,2026-03-02 11:00,Packed"
    )
    with refused(r"(?s)line 2.*line 3.*--map event_id="):
        workspace.add(text)
    assert workspace.add(text, mapping={"event_id": []}).counts == {"order_events": (2, 0)}


def test_the_same_history_with_and_without_ids_is_stored_once(workspace):
    workspace.add("order_id,event_id,event_ts,state\nA,1,2026-03-02 10:00,Picked")
    workspace.add("order_id,event_ts,state\nA,2026-03-02 10:00,Picked\nA,2026-03-02 11:00,Packed")
    workspace.refresh()
    assert [pick(row, "state", "event_id") for row in workspace.model("order_events")] == [
        ("Picked", "1"),
        ("Packed", None),
    ]


def test_one_instant_written_two_ways_is_one_event(workspace):
    workspace.set(time_zone="Europe/Berlin")
    workspace.add("order_id,event_ts,state\nA,2026-03-02T10:00:00Z,Picked")
    assert workspace.add("order_id,event_ts,state\nA,2026-03-02 11:00,Picked").counts == {
        "order_events": (0, 1)
    }


def test_a_bare_day_between_two_times_adds_no_hours(workspace):
    workspace.add(
        "order_id,order_date,picked_at,ship_date\nA,2026-03-02 10:00,2026-03-02,2026-03-02 12:00"
    )
    workspace.refresh()
    assert [row["total_hrs"] for row in workspace.report("stages")] == [0, 2]


def test_origin_follows_the_first_rule_that_applies(workspace):
    workspace.add("""
        order_id,event_ts,state,message,user_id,origin
        stated,2026-03-02,Hold,Hold,desk,Human
        robot,2026-03-02,Hold,Called,BATCH_1,Human
        other user,2026-03-02,Hold,,batchX1,
        canned,2026-03-02,Hold,Picklist 17 created,desk,
        echo,2026-03-02,On Hold,on-hold,desk,
        routine,2026-03-02,Line Creation,Added a line,desk,
        nobody,2026-03-02,Hold,,,
    """)
    workspace.refresh()
    assert workspace.by_order("order_events")["other user"]["origin"] == "Unknown"
    workspace.set(
        system_users=["batch_*"],
        system_messages=["Picklist * created"],
        routine_states=["linecreation"],
    )
    workspace.refresh()
    events = workspace.by_order("order_events")
    assert column(events, "origin") == {
        "stated": "Manual",
        "robot": "System",
        "other user": "Manual",
        "canned": "System",
        "echo": "System",
        "routine": "Manual",
        "nobody": "Unknown",
    }
    assert [name for name, row in events.items() if row["is_intervention"]] == [
        "other user",
        "stated",
    ]
    assert pick(workspace.total("interventions"), "manual_pct", "unknown_events") == (50, 1)


def test_events_fill_the_dates_that_orders_lack(workspace):
    workspace.add("""
        order_id,order_date,promised_date,picked_at
        bare,2026-03-02,2026-03-03,
        differs,2026-03-01 09:00,2026-03-03,
        stuck,2026-03-02,2026-03-03,
        no events,2026-03-02,2026-03-03,
        same day,2026-03-02 15:00,,2026-03-02
        backwards,2026-03-02 15:00,,2026-03-01 09:00
    """)
    workspace.add("""
        order_id,event_ts,state
        bare,2026-03-02 08:30,Created
        bare,2026-03-04 08:30,Shipped
        differs,2026-03-02 08:30,Created
        stuck,2026-03-02 08:30,Created
    """)
    workspace.refresh()
    orders, times = workspace.by_order(), workspace.by_order("accumulating_orders")
    assert pick(orders["bare"], "order_date", "outcome") == (at("2026-03-02 08:30"), "late")
    assert orders["differs"]["order_date"] == at("2026-03-01 09:00")
    assert (orders["stuck"]["outcome"], orders["no events"]["outcome"]) == ("overdue", "unknown")
    assert pick(times["same day"], "time_to_pick", "is_out_of_sequence") == (0, False)
    assert pick(times["backwards"], "time_to_pick", "is_out_of_sequence") == (None, True)
    assert workspace.checks() == {"dates_differ_from_events": 1, "out_of_sequence": 1}


def test_legs_stays_and_backlog(workspace):
    workspace.add("""
        order_id,event_ts,state
        A,2026-03-02 00:30,Placed
        A,2026-03-02 01:30,Picked
        A,2026-03-02 04:30,Shipped
        B,2026-03-02 00:30,placed
        B,2026-03-02 06:30,Shipped
        C,2026-03-02 08:30,Placed
        D,2026-03-02 01:30,Placed
        D,2026-03-02 09:30,Completed
    """)
    workspace.refresh("2026-03-02 10:30")
    assert [
        pick(row, "from_stage", "to_stage", "median_hrs", "share_of_time_pct")
        for row in workspace.report("stages")
    ] == [
        ("order_placed", "picked", 1, 10),
        ("order_placed", "shipped", 6, 60),
        ("picked", "shipped", 3, 30),
    ]
    assert [pick(row, "state", "stays", "total_hrs") for row in workspace.report("states")] == [
        ("Placed", 3, 15),
        ("Picked", 1, 3),
    ]
    assert sum(
        row["share_of_time_pct"] for row in workspace.report("states", "next_state")
    ) == approx(100)
    assert pick(workspace.total("backlog"), "stage", "orders", "max_age_hrs") == (
        "order_placed",
        1,
        2,
    )
    assert pick(workspace.total("cycle_time"), "median_hrs", "p90_hrs") == (5, approx(5.8))


def test_quick_orders_do_not_flatter_a_recent_cohort(workspace):
    def cohort(day, hours):
        start = at(f"2026-03-{day} 08:00")
        return [
            (f"{day}-{n}", start, start + timedelta(hours=h) if h else None)
            for n, h in enumerate(hours)
        ]

    rows = (
        cohort("02", [2, 10, 20, 30])
        + cohort("03", [2, 10, 20, None, None])
        + cohort("04", [1, 2, None, None, None])
    )
    workspace.add(lines("order_id,order_date,ship_date", rows))
    workspace.refresh("2026-03-04 20:00")
    assert [
        pick(row, "open_orders", "median_hrs") for row in workspace.report("cohorts", "day")
    ] == [(0, 15), (2, 20), (3, None)]


STAGES = ["placed", "picked", "packed", "shipped", "delivered"]
STATES = [
    *STAGES,
    "hold",
    "cancelled",
    "rollback_to_placed",
    "rollback_to_picked",
    "rollback_to_packed",
]
EVENT = st.tuples(st.integers(0, 9), st.integers(1, 8), st.sampled_from(STATES), st.booleans())


def replay(events):
    """One order, one event at a time."""
    times, seen, attempts, rollbacks, is_cancelled, last_state = {}, {}, [], 0, False, None
    for when, _, state, message in events:
        is_note, last_state = state == last_state and message != state, state
        if is_note:
            continue
        if state in STAGES:
            times[state] = times.get(state, when) if state == "placed" else when
            seen[state], is_cancelled = seen.get(state, 0) + 1, False
            if seen[state] > 1:
                attempts.append(
                    {
                        "stage": state.replace("placed", "order_placed"),
                        "ts": str(when),
                        "attempt": seen[state],
                    }
                )
        elif state.startswith("rollback"):
            kept = STAGES[: STAGES.index(state.removeprefix("rollback_to_")) + 1]
            times, rollbacks = (
                {stage: times[stage] for stage in kept if stage in times},
                rollbacks + 1,
            )
        elif state == "cancelled":
            is_cancelled = True
    times.setdefault("placed", events[0][0])
    furthest = max(times, key=STAGES.index).replace("placed", "order_placed")
    status = "cancelled" if is_cancelled else furthest
    return (*map(times.get, STAGES), status, attempts, rollbacks, str(events[-1][1]))


@pytest.mark.slow
@settings(max_examples=6)
@given(st.lists(EVENT, min_size=60, max_size=120), st.randoms(use_true_random=True))
def test_accumulating_orders_equal_a_replay_however_events_arrive(new_workspace, drawn, random):
    rows = [
        (
            order,
            number,
            at("2026-03-02") + timedelta(hours=hour),
            state,
            "called" if says_more else state,
        )
        for number, (order, hour, state, says_more) in enumerate(drawn)
    ]
    arriving = random.sample(rows + random.sample(rows, 20), len(rows) + 20)
    workspace = new_workspace()
    for part in range(3):
        workspace.add(
            lines("order_id,event_id,event_ts,state,message", arriving[part::3]), "order_events"
        )
    workspace.refresh()
    built = workspace.by_order("accumulating_orders")
    assert set(built) == {str(row[0]) for row in rows}
    for order, row in built.items():
        own = sorted(
            (when, number, state, message)
            for o, number, when, state, message in rows
            if str(o) == order
        )
        row["attempts"] = json.loads(row["attempts"])
        assert replay(own) == pick(
            row,
            "order_placed_at",
            "picked_at",
            "packed_at",
            "shipped_at",
            "delivered_at",
            "current_status",
            "attempts",
            "rollbacks",
            "last_event_id",
        )


def test_each_time_between_stages_runs_from_the_stage_just_before(workspace):
    workspace.add("""
        order_id,order_date,picked_at,packed_at,ship_date,delivered_date
        whole,2026-03-02 08:00,2026-03-02 08:01,2026-03-02 08:03,2026-03-02 08:06,2026-03-02 08:10
        gaps,2026-03-02 08:00,,2026-03-02 08:03,,2026-03-02 08:10
    """)
    workspace.refresh()
    names = (
        "time_to_pick",
        "time_to_pack",
        "time_to_ship",
        "time_to_deliver",
        "time_placed_to_shipped",
    )
    orders = workspace.by_order("accumulating_orders")
    assert pick(orders["whole"], *names) == (60, 120, 180, 240, 360)
    assert pick(orders["gaps"], *names) == (None,) * 5
