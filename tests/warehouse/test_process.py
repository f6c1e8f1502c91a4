import random
from collections import Counter, defaultdict
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from statistics import median
from zoneinfo import ZoneInfo

import pytest
from pytest import approx

from analysis import flow
from analysis.query_context import QueryContext
from tests.pages.running import App
from tests.workspaces import lines, pick
from warehouse.selection import Selection

pytestmark = pytest.mark.slow


def page_of(workspace, path="cycle-time", **url_state):
    workspace.refresh()
    workspace.user("viewer")
    return App(workspace, "viewer", path, **url_state)


@pytest.mark.parametrize(
    ("header", "bottleneck"),
    [("Activity", "the wait for **Analyze** (96.8%"), ("Status", "the time in **Amend** (96.8%")],
)
def test_the_bottleneck_is_the_wait_for_an_activity_or_the_time_in_a_state(
    workspace, header, bottleneck
):
    workspace.add(f"""
        Case ID,Timestamp,{header}
        1,2026-03-02 09:00,Create
        1,2026-03-02 10:00,Amend
        1,2026-03-03 16:00,Analyze""")
    page = page_of(workspace)
    assert f"The bottleneck is {bottleneck}" in page.text
    assert (page.cards["Median"], page.cards["Paths"]) == ("31.0 h", "1")


def test_an_orders_time_runs_from_its_first_start_and_tells_waiting_from_work(workspace):
    workspace.add("""
        Case ID,Start Timestamp,Complete Timestamp,Activity,origin
        1,2026-03-02 08:00,2026-03-02 09:00,Created,manual
        1,2026-03-02 10:00,2026-03-02 12:00,Picked,manual
        1,2026-03-02 15:00,2026-03-02 18:00,Shipped,system
        2,,2026-03-02 09:00,Called,manual
        3,2026-03-02 11:00,2026-03-02 09:00,Called,manual""")
    assert "40.0% of the time is waiting" in page_of(workspace).text
    assert workspace.total("cycle_time")["median_hrs"] == 10
    shown = ("state", "total_wait_hrs", "total_work_hrs", "share_of_time_pct", "manual_pct")
    assert [pick(row, *shown) for row in workspace.report("steps")] == [
        ("Shipped", 3, 3, 60, 0),
        ("Picked", 1, 2, 30, 100),
        ("Created", None, 1, 10, 100),
        ("Called", None, None, 0, 100),
    ]
    assert [
        pick(row, "state", "manual_hrs", "manual_events") for row in workspace.report("automation")
    ] == [("Picked", 2, 1), ("Created", 1, 1), ("Called", None, 2)]
    assert workspace.checks()["starts_after_end"] == 1


def test_only_completes_are_steps(workspace):
    workspace.add("""
        order_id,event_ts,state,lifecycle
        picked,2026-03-02 09:00,Picked,start
        picked,2026-03-02 10:00,Picked,complete
        scheduled,2026-03-02 08:00,Created,complete
        scheduled,2026-03-02 09:00,Shipped,schedule
        aborted,2026-03-02 08:00,Created,complete
        aborted,2026-03-02 09:00,Shipped,start
        aborted,2026-03-02 10:00,Shipped,ate_abort""")
    workspace.refresh()
    orders = workspace.by_order("accumulating_orders")
    assert orders["picked"]["attempts"] == "[]"
    assert [row["shipped_at"] for row in orders.values()] == [None] * 3
    assert pick(workspace.total("steps", state="Picked"), "times", "total_work_hrs") == (1, 1)


def test_friday_afternoon_to_monday_morning_is_two_working_hours(workspace):
    workspace.set(working_hours="08:00-17:00")
    workspace.add("""
        order_id,order_date,ship_date
        1,2026-03-06 16:00,2026-03-09 09:00
        2,2026-03-06 16:30,""")
    page = page_of(workspace, clock="working")
    assert page.cards["To ship, median"] == "2.0 h"
    assert "Times in working hours: Mon to Fri, 08:00-17:00" in page.text
    for report, name, hours in [
        ("cycle_time", "median_hrs", "2.00"),
        ("stages", "total_hrs", "2.00"),
        ("waiting", "age_hrs", "1.50"),
        ("spread", "band", "0–4 h"),
    ]:
        (row,) = workspace.printed("report", report, "--clock", "working")
        assert pick(row, name, "clock") == (hours, "working")
    assert workspace.total("cycle_time")["median_hrs"] == 65
    assert "has no times" in workspace.run("report", "otif", "--clock", "working").stderr


def test_paths_leave_out_notes_and_split_and_filter_other_reports(workspace):
    workspace.add("order_id,promised_date\n1,2026-03-02\n2,2026-03-02\n3,2026-03-02\n4,2026-03-09")
    workspace.add(
        """
        order_id,event_ts,state,message,team
        1,2026-03-02 08:00,Placed,,a
        1,2026-03-02 09:00,Placed,Customer called,a
        1,2026-03-02 10:00,Shipped,,a
        2,2026-03-02 08:00,Placed,,b
        2,2026-03-02 12:00,Shipped,,b
        3,2026-03-02 08:00,Placed,,b
        3,2026-03-02 09:00,On hold,,c
        3,2026-03-02 11:00,Placed,,b
        3,2026-03-03 08:00,Shipped,,b""",
        kept={"team": ""},
    )
    page = page_of(workspace, tab="flow")
    plain, held = "Placed > Shipped", "Placed > On hold > Placed > Shipped"
    shown = ("path", "orders", "share_pct", "median_hrs", "on_time_pct")
    assert [pick(row, *shown) for row in workspace.report("paths")] == [
        (plain, 2, approx(200 / 3), 3, 100),
        (held, 1, approx(100 / 3), 24, 0),
    ]
    assert pick(workspace.total("rework"), "state", "orders", "repeats", "extra_hrs") == (
        "Placed",
        1,
        1,
        3,
    )
    assert [pick(row, "path", "late") for row in workspace.report("otif", "path")] == [
        (held, 1),
        (plain, 0),
        ("unknown", 0),
    ]
    assert workspace.total("orders", passes_through="on-HOLD")["order_id"] == "3"
    assert workspace.total("steps", team="c")["state"] == "On hold"
    assert [row["team"] for row in workspace.report("paths", "team")] == ["a", "b", "multiple"]

    page.widget("button", "Its orders").click()
    assert [row["order_id"] for row in page.run().table()] == ["2", "1"]
    page.go(tab="orders", bar=["step", "Shipped"], passes_through="On hold")
    assert [row["order_id"] for row in page.table()] == ["3"]


ZONE = ZoneInfo("Europe/Berlin")
# The clocks go forward on the first of these Sundays, and back on the second.
WEEKS = [datetime(2026, 3, 26, tzinfo=UTC), datetime(2026, 10, 22, tzinfo=UTC)]
HOLIDAYS = [date(2026, 3, 31), date(2026, 10, 23)]
MINUTE = timedelta(minutes=1)


def drawn_rows(chance):
    """An order's rows as (time, activity, lifecycle), in the order of their times."""
    moment, rows = chance.choice(WEEKS), []
    for _ in range(chance.randrange(1, 9)):
        moment += MINUTE * 30 * chance.randrange(1, 60)
        lifecycle = chance.choice(["start"] * 3 + ["complete"] * 5 + ["ate_abort", "schedule"])
        rows.append((moment, chance.choice("ABC"), lifecycle))
    return rows


def replayed_steps(rows):
    started, steps = defaultdict(list), []
    for moment, activity, lifecycle in rows:
        if lifecycle == "start":
            started[activity].append(moment)
        elif lifecycle != "schedule":
            start = started[activity].pop(0) if started[activity] else None
            if lifecycle == "complete":
                steps.append((activity, start, moment))
    return steps


def elapsed(start, end):
    return max((end - start) / timedelta(hours=1), 0)


def working(days, opens, closes):
    def hours(start, end):
        halves = [
            (start + MINUTE * 30 * n).astimezone(ZONE) for n in range(int(2 * elapsed(start, end)))
        ]
        return sum(
            0.5
            for half in halves
            if f"{half:%a}".lower() in days
            and half.date() not in HOLIDAYS
            and opens <= half.time() < closes
        )

    return hours


def replayed_reports(orders, hours):
    times, waits, work, rework = (defaultdict(list) for _ in range(4))
    for steps in orders:
        first_start = min(start or end for _, start, end in steps)
        times[" > ".join(step[0] for step in steps)].append(hours(first_start, steps[-1][2]))
        for (_, _, ended), (activity, start, end) in pairwise(steps):
            waits[activity].append(hours(ended, start or end))
        for activity in "ABC":
            own = [(start, end) for name, start, end in steps if name == activity]
            work[activity] += [hours(start, end) for start, end in own if start]
            if own[1:]:
                rework[activity].append((len(own) - 1, hours(own[0][1], own[-1][1])))
    return {
        "paths": {path: (len(each), median(each)) for path, each in times.items()},
        "steps": {
            name: (median(waits[name]), sum(waits[name]), median(work[name]), sum(work[name]))
            for name in "ABC"
        },
        "rework": {
            name: (len(each), *map(sum, zip(*each, strict=True))) for name, each in rework.items()
        },
    }


COMPARED = {
    "paths": ("path", "orders", "median_hrs"),
    "steps": ("state", "median_wait_hrs", "total_wait_hrs", "median_work_hrs", "total_work_hrs"),
    "rework": ("state", "orders", "repeats", "extra_hrs"),
}


@pytest.mark.parametrize(
    ("seed", "days", "opens", "closes"),
    [
        (1, ["mon", "tue", "wed", "thu", "fri"], time(8, 30), time(17)),
        (2, ["fri", "sun", "tue"], time(1), time(23, 30)),
    ],
)
def test_paths_waits_and_working_time_equal_a_plain_replay(workspace, seed, days, opens, closes):
    chance = random.Random(seed)
    orders = [drawn_rows(chance) for _ in range(300)]
    rows = [(n, at.isoformat(), *rest) for n, order in enumerate(orders) for at, *rest in order]
    chance.shuffle(rows)
    workspace.set(
        time_zone=ZONE.key,
        working_days=days,
        working_hours=f"{opens:%H:%M}-{closes:%H:%M}",
        holidays=HOLIDAYS,
    )
    workspace.add(lines("order_id,event_ts,state,lifecycle", rows))
    workspace.refresh()
    with_steps = list(filter(None, map(replayed_steps, orders)))
    for is_working, hours in [(False, elapsed), (True, working(days, opens, closes))]:
        context = QueryContext(workspace.gateway(), Selection(counts_working_hours=is_working))
        for report, expected in replayed_reports(with_steps, hours).items():
            key, *names = COMPARED[report]
            assert {row[key]: pick(row, *names) for row in context.rows(report)} == expected


def reached(links):
    found, edge = set(), {None}
    while edge := {far for near, far in links if near in edge} - found:
        found |= edge
    return found


@pytest.mark.parametrize("seed", range(10))
def test_the_map_is_connected_from_start_to_end_at_every_level_of_detail(seed):
    chance, moves = random.Random(seed), Counter()
    for _ in range(200):
        # Busy loops lie behind rare ways in, so the commonest arrows alone would be islands.
        loop = chance.choice(["xy", "uv", "w"]) * chance.randrange(9)
        ways = [chance.choices("abcdefghijkl", k=chance.randrange(1, 4)) for _ in range(2)]
        moves.update(pairwise([None, *ways[0], *loop, *ways[1], None]))
    arrows = [flow.Arrow(*move, times, 0, "") for move, times in moves.most_common()]
    for fewest in flow.DETAILS.values():
        drawn = flow.connected(arrows, fewest)
        links = [(arrow.start, arrow.end) for arrow in drawn]
        everything = {step for link in links for step in link}
        assert reached(links) == reached([link[::-1] for link in links]) == everything
        assert arrows[0] in drawn and fewest <= len(drawn) < fewest + 12


def test_a_timed_repeat_is_no_note_and_steps_that_end_together_go_by_their_starts(workspace):
    workspace.add("""
        case,started_at,event_ts,activity,message
        1,2026-03-02 15:00,2026-03-02 15:00,Value > 5,
        1,2026-03-02 14:00,2026-03-02 15:00,Value < 5,
        1,2026-03-02 10:00,2026-03-02 14:00,Inspect,passed
        1,2026-03-02 08:00,2026-03-02 09:00,Inspect,failed""")
    workspace.refresh()
    assert workspace.total("paths")["path"] == "Inspect > Inspect > Value < 5 > Value > 5"
    assert pick(workspace.total("rework"), "state", "extra_hrs") == ("Inspect", 5)


def test_what_failed_or_was_withdrawn_is_no_step_and_what_is_passed_over_is_named(workspace):
    workspace.add("""
        order_id,event_ts,state,lifecycle
        1,2026-03-02 08:00,Credit check,start
        1,2026-03-02 10:00,Credit check,withdraw
        1,2026-03-20 09:00,Credit_Check,start
        1,2026-03-20 10:00,Credit check,signed off
        1,2026-03-20 11:00,Shipped,failed
        2,2026-03-20 11:00,Credit check,In progress""")
    workspace.refresh()
    assert pick(workspace.total("steps"), "state", "total_work_hrs") == ("Credit check", 1)
    assert pick(workspace.checks(), "unknown_lifecycles", "nothing_completed") == (1, 1)


def test_the_page_goes_by_the_selected_histories_and_a_state_lists_the_stays_that_it_counts(
    workspace,
):
    workspace.add("""
        order_id,client_id,event_ts,state
        1,A,2025-02-27 08:00,Placed
        1,A,2025-03-03 08:00,Shipped
        2,A,2025-03-04 08:00,Placed
        2,A,2025-03-05 08:00,Cancelled""")
    workspace.add("case,timestamp,activity\n9,2026-03-02 09:00,Amend\n9,2026-03-03 15:00,Analyze")
    page = page_of(workspace)
    assert "the wait for **Analyze**" in page.text
    page.go(tab="orders", bar=["stay", "Placed"], **{"from": "2025-03-01", "to": "2025-03-31"})
    assert [row["order_id"] for row in page.table()] == ["1"]
    assert "No step means shipped" not in page.go(passes_through="Cancelled").text
