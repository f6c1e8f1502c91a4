"""The figures of the reports slowdowns, spread and touched."""

from datetime import date, timedelta

import pytest
from pytest import approx

from tests.workspaces import at, lines, pick


def add_days(workspace, hours_on_day):
    """Ten orders a day from 1 March, which take that day's hours and up to two more."""
    rows = []
    for day, hours in enumerate(hours_on_day):
        placed = at("2026-03-01 08:00") + timedelta(day)
        rows += [(f"{day}-{n}", placed, placed + timedelta(hours=hours + n % 3)) for n in range(10)]
    workspace.add(lines("order_id,order_date,ship_date", rows))
    workspace.refresh()


def test_a_slowdown_has_its_day_and_its_medians(workspace):
    add_days(workspace, [10] * 15 + [30] * 5)
    assert pick(
        workspace.total("slowdowns"),
        *("from_stage", "to_stage", "since", "orders"),
        *("previous_median_hrs", "median_hrs", "times_as_long"),
    ) == ("order_placed", "shipped", date(2026, 3, 16), 50, 11, 31, approx(31 / 11))


@pytest.mark.parametrize(
    "hours_on_day",
    [[10] * 15 + [12] * 5, [30] * 15 + [10] * 5, [10] * 8 + [30] * 3, [10, 30] * 10],
    ids=["slightly slower", "quicker", "too few days", "days that scatter"],
)
def test_what_is_no_slowdown(workspace, hours_on_day):
    add_days(workspace, hours_on_day)
    assert workspace.report("slowdowns") == []


def test_the_spread_puts_each_time_into_the_band_that_starts_at_or_below_it(workspace):
    workspace.add("""
        order_id,order_date,ship_date,delivered_date
        A,2026-03-02 08:00,2026-03-02 11:59,2026-03-04 08:00
        B,2026-03-02 08:00,2026-03-02 12:00,2026-03-04 07:59
        C,2026-03-02 08:00,2026-03-02 15:30,
        D,2026-03-02 08:00,2026-04-02 08:00,
        waits,2026-03-02 08:00,,
    """)
    workspace.refresh()
    assert [
        pick(row, "band", "shipped_orders", "delivered_orders")
        for row in workspace.report("spread")
    ] == [
        ("Under 4 h", 1, 0),
        ("4–8 h", 2, 0),
        ("36–48 h", 0, 1),
        ("2–3 days", 0, 1),
        ("Over 4 weeks", 1, 0),
    ]


def test_touched_orders_are_set_beside_the_others_of_known_origin(workspace):
    workspace.add("""
        order_id,order_date,promised_date,ship_date
        by hand,2026-03-02,2026-03-03,2026-03-05
        by hand too,2026-03-02,2026-03-03,2026-03-03
        by hand and open,2026-03-02,2026-03-20,
        untouched,2026-03-02,2026-03-03,2026-03-03
        no origin,2026-03-02,2026-03-03,2026-03-09
    """)
    origins = [("by hand", "manual"), ("by hand too", "manual"), ("by hand and open", "manual")]
    origins += [("untouched", "system"), ("no origin", None)]
    workspace.add(
        lines("order_id,origin,event_ts,state", [(*each, "2026-03-02", "Hold") for each in origins])
    )
    workspace.refresh()
    figures = (
        "is_touched",
        "orders",
        "judged_orders",
        "on_time_pct",
        "shipped_orders",
        "median_hrs",
    )
    assert [pick(row, *figures) for row in workspace.report("touched")] == [
        (False, 1, 1, 100, 1, 24),
        (True, 3, 2, 50, 2, 48),
    ]
