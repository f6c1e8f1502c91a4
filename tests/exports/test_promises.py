"""Promises as day counts, statuses with their dates, and what midnight means."""

from datetime import date

from tests.workspaces import at, column, pick


def test_a_promise_as_a_count_of_days(workspace):
    workspace.set(sla=[{"ship_within_days": 30}])
    workspace.add("""
        order_id,order_date,ship_within_days,deliver_within_days,ship_date,delivered_date
        kept,2026-03-06 23:00,2,,2026-03-08 18:00,
        missed,2026-03-06,2,,2026-03-09,
        same day,2026-03-06 09:00,0,,2026-03-06 17:00,
        from order,2026-03-01,,3,2026-03-03,2026-03-05
        from ship,,,3,2026-03-03,2026-03-05""")
    workspace.add("""
        order_id,line_id,order_date,ship_within_days,ship_date
        by line,1,2026-03-01,1,2026-03-03
        by line,2,2026-03-01,5,2026-03-03
        added later,1,2026-03-01,1,2026-03-02
        added later,2,2026-03-04,1,2026-03-05""")
    workspace.refresh()
    assert {key: pick(row, "outcome", "due_date") for key, row in workspace.by_order().items()} == {
        "kept": ("on_time", date(2026, 3, 8)),
        "missed": ("late", date(2026, 3, 8)),
        "same day": ("on_time", date(2026, 3, 6)),
        "from order": ("late", date(2026, 3, 4)),
        "from ship": ("on_time", date(2026, 3, 6)),
        "by line": ("late", date(2026, 3, 2)),
        "added later": ("on_time", date(2026, 3, 5)),
    }


def test_a_later_status_keeps_the_date_of_an_earlier_one_unless_it_is_set_back(workspace):
    header = "order_id,order_status,status_date,promised_date,promised_delivery_date\n"
    promises = "2026-03-05,2026-03-06"
    workspace.add(header + "\n".join(f"{name},Shipped,2026-03-05,{promises}" for name in "ABC"))
    workspace.add(
        f"{header}A,Delivered,2026-03-07,{promises}\nB,Open,2026-03-09,{promises}",
        answers={"behind": "undo"},
    )
    workspace.refresh()
    orders = workspace.by_order()
    assert column(orders, "ship_outcome") == {"A": "on_time", "B": "overdue", "C": "on_time"}
    assert column(orders, "delivery_outcome") == {"A": "late", "B": "overdue", "C": "overdue"}


def test_midnight_with_an_offset_is_a_bare_day_only_if_its_whole_column_is(workspace):
    workspace.set(time_zone="America/Los_Angeles")
    header = "order_id,promised_date,ship_date\n"
    workspace.add(f"""{header}instant,2026-03-10T00:00:00Z,2026-03-11T05:00:00Z
local midnight,2026-03-10T07:00:00Z,2026-03-11T05:00:00Z""")
    workspace.add(f"""{header}day,2026-03-10T00:00:00Z,2026-03-10T00:00:00Z
next day,2026-03-10T00:00:00Z,2026-03-11T00:00:00Z""")
    workspace.refresh()
    orders = workspace.by_order()
    assert column(orders, "outcome") == {
        "instant": "late",
        "local midnight": "on_time",
        "day": "on_time",
        "next day": "late",
    }
    assert orders["day"]["ship_date"] == at("2026-03-10")
