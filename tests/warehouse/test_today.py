from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from analysis import today
from analysis.query_context import QueryContext
from etl import annotations
from tests.pages.running import App
from tests.workspaces import at, lines, pick

HEADER = (
    "order_id,client_id,order_date,promised_date,promised_delivery_date,ship_date,delivered_date"
)


def day(number):
    return number and f"2026-03-{number:02}"


def listed(context, report="today"):
    return [pick(row, "order_id", "need", "can_be_saved") for row in context.rows(report)]


def on(workspace, calendar_day, user=None):
    return QueryContext(replace(workspace.gateway(user), calendar_day=date(2026, 3, calendar_day)))


def test_what_can_be_saved_comes_first_and_what_was_due_longest_ago_last(workspace):
    # Shipping has taken five days so far.
    starts = [at("2026-02-01") + timedelta(hours=7 * n) for n in range(100)]
    rows = [(n, "A", at, None, None, at + timedelta(5), at) for n, at in enumerate(starts)]
    orders = {
        "long overdue": (1, 3, None, None),
        "not delivered": (1, 9, 18, 6),
        "due today": (15, 20, None, None),
        "to deliver today": (14, 19, 20, 19),
        "hopeless": (19, 21, None, None),
        "has time": (19, 30, None, None),
        "in its grace": (15, 19, None, None),
    }
    rows += [
        (name, "G" if "grace" in name else "A", *map(day, days), None)
        for name, days in orders.items()
    ]
    workspace.add(lines(HEADER, rows))
    workspace.add("order_id,promised_date,order_status\ncancelled,2026-03-20,Cancelled")
    workspace.set(terms=[{"client_id": "G", "grace_days": 1}])
    workspace.refresh("2026-03-20 00:01")
    assert listed(on(workspace, 31)) == [
        ("hopeless", "likely_to_miss", True),
        ("in its grace", "due_today", True),
        ("due today", "due_today", True),
        ("to deliver today", "due_today", True),
        ("not delivered", "overdue", False),
        ("long overdue", "overdue", False),
    ]
    total = workspace.total("workload")
    assert pick(total, "orders", "savable_orders", "due_today", "overdue_orders") == (6, 4, 3, 2)
    assert today.late_feeds(on(workspace, 31)) == []

    workspace.user("anna", "manager")
    workspace.run("note", "hopeless", "--owner", "anna")
    page = App(workspace, "anna", "today", pick="anna")
    assert "Friday 20 Mar 2026: 6 orders need someone" in page.text
    assert [row["order_id"] for row in page.table()] == ["hopeless"]
    page = App(workspace, "anna", "order", order="long overdue")
    assert "**Ordered to shipped** has taken 19.0 days, against the usual 5.0 days" in page.text


def add_fridays_export(workspace):
    rows = [(f"due {n}", "A", "2026-03-20 17:00", day(n), None, None, None) for n in (20, 23, 24)]
    workspace.add(lines(HEADER, rows))


def test_fridays_export_is_read_for_monday_and_later_is_a_late_feed(workspace):
    add_fridays_export(workspace)
    workspace.add(lines(HEADER, [("old", "B", day(2), day(30), None, None, None)]))
    workspace.user("a", "viewer", "A")
    workspace.refresh()
    assert listed(on(workspace, 23)) == [
        ("due 23", "due_today", True),
        ("due 20", "was_due", False),
    ]
    (warning,) = today.late_feeds(on(workspace, 23))
    assert "".join(warning).endswith("when it ends: B (2 Mar 2026).")
    assert today.late_feeds(on(workspace, 23, "a")) == []

    assert listed(on(workspace, 24)) == [("due 20", "due_today", True)]
    assert "The data ends on 20 Mar 2026, 4 days ago" in "".join(
        *today.late_feeds(on(workspace, 24, "a"))
    )


def test_a_snooze_lasts_until_its_day_and_hides_nothing_from_the_client(workspace):
    add_fridays_export(workspace)
    workspace.user("a", "viewer", "A")
    workspace.refresh()

    def snooze(until, made_on):
        order, made_at = (
            annotations.OrderName("default", "due 20", "A"),
            datetime(2026, 3, made_on, 9, tzinfo=UTC),
        )
        annotations.record(
            workspace.gateway(), [order], annotations.Change(snoozed_until=until), "anna", made_at
        )

    def is_listed(calendar_day, user=None):
        return "due 20" in [row[0] for row in listed(on(workspace, calendar_day, user))]

    snooze(day(23), made_on=20)
    assert [is_listed(22), is_listed(23), is_listed(22, "a")] == [False, True, True]
    assert listed(on(workspace, 22), "snoozed") == [("due 20", "was_due", False)]
    snooze("", made_on=20)
    assert is_listed(22)

    snooze(day(23), made_on=30)
    assert not is_listed(30)
    workspace.refresh("2026-03-23")
    assert is_listed(30)
