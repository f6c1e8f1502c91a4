"""Lists of open orders, from which an order vanishes when it is done."""

import pytest

from etl.questions import Unanswered
from etl.store import removal
from tests.workspaces import column, lines, pick, refused

pytestmark = pytest.mark.slow

FINISHED = {"missing_orders": "finished"}


def listed(*orders, client="A", site="S1"):
    """Each order is its number, the day it was placed and the day it is due, in March."""
    rows = [
        (number, client, site, "Open", f"2026-03-{placed:02}", f"2026-03-{due:02}")
        for number, placed, due in orders
    ]
    return lines("order_id,client_id,site_id,order_status,order_date,promised_date", rows)


def outcomes(workspace):
    workspace.refresh()
    return column(workspace.by_order(), "outcome")


def waiting(workspace):
    return sorted(row["order_id"] for row in workspace.report("waiting"))


FIRST = listed(("overdue", 1, 3), ("not yet due", 1, 7), ("stays", 5, 25))
SECOND = listed(("stays", 5, 25), ("new", 10, 25))


def test_open_orders_wait_and_are_overdue_with_no_ship_column(workspace):
    workspace.add("""
        Sales Order,Order Date,Order Status,Expected Ship Date
        S1,2026-03-01,Open,2026-03-04
        S2,2026-03-20,Open,2026-03-25
        S3,,Parts missing,2026-03-25
    """)
    assert outcomes(workspace) == {"S1": "overdue", "S2": "pending", "S3": "pending"}
    assert pick(workspace.total("backlog"), "orders", "overdue_orders") == (3, 1)
    assert workspace.checks() == {"unknown_statuses": 1}


def test_beside_finished_orders_a_word_in_no_list_does_not_wait(workspace):
    rows = [(word, word, "2026-03-20", "2026-03-04") for word in ("Open", "Done", "Archived")]
    workspace.add(lines("order_id,order_status,order_date,promised_date", rows))
    assert outcomes(workspace) == {"Open": "overdue", "Done": "unknown", "Archived": "unknown"}
    assert (waiting(workspace), workspace.checks()) == (
        ["Open"],
        {"unknown_statuses": 1, "finished_without_date": 1},
    )


def test_a_pattern_that_was_given_to_a_stage_outranks_the_usual_open_words(workspace):
    workspace.set(stages={"picked": ["pick*"]})
    workspace.add("order_id,event_ts,state\nA,2026-03-01,New\nA,2026-03-02,Picking")
    workspace.refresh()
    assert workspace.by_order("accumulating_orders")["A"]["current_status"] == "picked"


def test_missing_orders_are_asked_about_and_finished_is_remembered(workspace):
    workspace.add(FIRST)
    with refused(r"(?s)lacks 2 orders.*missing_orders=finished", Unanswered):
        workspace.add(SECOND)
    second = workspace.add(SECOND, answers=FINISHED)
    assert outcomes(workspace) == {
        "overdue": "late",
        "not yet due": "unknown",
        "stays": "pending",
        "new": "pending",
    }
    assert (waiting(workspace), workspace.by_order()["overdue"]["days_late"]) == (
        ["new", "stays"],
        None,
    )

    third = workspace.add(listed(("newest", 12, 25)))
    workspace.refresh()
    assert waiting(workspace) == ["newest"]

    removal.remove(workspace.log, second.import_id)
    removal.remove(workspace.log, third.import_id)
    workspace.refresh()
    assert waiting(workspace) == ["not yet due", "overdue", "stays"]


def test_unchanged_leaves_them_open_and_is_remembered(workspace):
    workspace.add(FIRST)
    workspace.add(SECOND, answers={"missing_orders": "unchanged"})
    workspace.add(listed(("new", 10, 25), ("newest", 12, 25)))
    assert outcomes(workspace)["not yet due"] == "overdue"
    assert len(waiting(workspace)) == 5


def test_a_list_speaks_only_for_its_clients_and_sites_and_only_if_it_reaches_as_far(workspace):
    workspace.add(listed(("other site", 1, 3), site="S2"))
    workspace.add(listed(("other client", 1, 3), client="B"))
    workspace.add(FIRST)
    workspace.add(SECOND, answers=FINISHED)
    workspace.add(listed(("b2", 11, 25), client="B"))
    workspace.add(listed(("from an old list", 2, 25), ("stays", 5, 25)))
    workspace.refresh()
    assert waiting(workspace) == ["b2", "new", "other client", "other site", "stays"]


def test_a_date_from_another_file_judges_an_order_that_left_the_list(workspace):
    workspace.add(FIRST)
    workspace.add(SECOND, answers=FINISHED)
    workspace.add("order_id,ship_date\nnot yet due,2026-03-06")
    assert outcomes(workspace)["not yet due"] == "on_time"


def test_nothing_is_asked_if_another_file_has_finished_the_missing_orders(workspace):
    workspace.add(FIRST)
    workspace.add("order_id,ship_date\nnot yet due,2026-03-06")
    workspace.add("order_id,event_ts,state\noverdue,2026-03-06,Shipped")
    assert workspace.add(SECOND).answered == []


def test_a_line_that_left_the_list_in_time_does_not_make_its_order_overdue(workspace):
    header = "order_id,line_id,order_status,order_date,promised_date\n"
    workspace.add(header + "A,1,Open,2026-03-01,2026-03-04\nA,2,Open,2026-03-01,2026-03-25")
    workspace.add(header + "A,2,Open,2026-03-01,2026-03-25\nB,1,Open,2026-03-10,", answers=FINISHED)
    assert outcomes(workspace)["A"] == "pending"


@pytest.mark.parametrize(
    ("bad_row", "still_waiting"),
    [
        ("overdue,A,S1,Open,32 March,", ["new", "overdue", "stays"]),
        ("overdue,A,S1,Open,,,,,", ["new", "not yet due", "overdue", "stays"]),
    ],
)
def test_an_order_is_not_finished_because_its_row_was_skipped(workspace, bad_row, still_waiting):
    workspace.add(FIRST)
    workspace.add(f"{SECOND}\n{bad_row}", skip_bad_rows=True, answers=FINISHED)
    workspace.refresh()
    assert waiting(workspace) == still_waiting
