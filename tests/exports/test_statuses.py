"""Status words as real systems write them, and words in flags and numbers."""

from tests.workspaces import column, lines, pick, refused

HEADER = "order_id,order_status,order_date,promised_date,ship_date,order_value"
LATEST = ("now", "Shipped", "2026-03-20", "2026-03-20", "2026-03-20", 0)


def past_due(statuses):
    rows = [(status, status, "2026-03-01", "2026-03-04", None, 1) for status in statuses]
    return lines(HEADER, [*rows, LATEST])


def test_words_match_without_their_number_and_by_what_stands_before_a_dash(workspace):
    expected = {
        "9 - Delivered": "unknown",
        "Done": "unknown",
        "99 - Cancelled": "cancelled",
        "wc-cancelled": "cancelled",
        "Shipped - Delivered to Buyer": "unknown",
        "In transit": "unknown",
        "Pending Billing": "unknown",
        "Pending Billing/Partially Fulfilled": "overdue",
        "Storniert": "cancelled",
        "10. Open": "overdue",
        "Shipped-ish": "overdue",
    }
    workspace.add(past_due(expected))
    warning = workspace.refresh().check_results[-1]
    assert column(workspace.by_order(), "outcome") == expected | {"now": "on_time"}
    assert (warning.check, warning.rows) == ("unknown_statuses", 1)
    assert "Shipped-ish" in warning.message


def test_failed_and_draft_cancel_only_as_the_status_of_an_order_that_has_not_left(workspace):
    workspace.add("""
        order_id,order_status,order_date,ship_date,order_value
        1,Completed,2026-03-01,,100
        2,Failed,2026-03-01,,70
        3,wc-cancelled,2026-03-01,,30
        4,Draft,2026-03-01,,5
        5,Rejected,2026-03-01,2026-03-02,1000
        6,,2026-03-01,,10000""")
    workspace.add("order_id,event_ts,state\n6,2026-03-01,Created\n6,2026-03-02,Failed")
    workspace.refresh()
    assert workspace.total("revenue")["revenue"] == 11_100


def test_a_list_of_open_orders_needs_no_ship_column(workspace):
    workspace.add("""
        Sales Order,Order Date,Order Status,Expected Ship Date
        S1,2026-03-01,Open,2026-03-04
        S2,2026-03-20,Open,2026-03-25""")
    workspace.refresh()
    assert pick(workspace.total("backlog"), "orders", "overdue_orders") == (2, 1)


def test_a_meaning_that_is_given_holds_for_that_layout_alone_and_is_remembered(workspace):
    words = {"order_status": {"Klaar": "cancelled", "delivered": "open"}}
    workspace.add(past_due(["klaar"]), words=words)
    workspace.add(past_due(["KLAAR", "Delivered"]))
    workspace.add("Order,Status,Promised Ship Date,Shipped On\nother,Klaar,2026-03-04,")
    workspace.refresh("2026-03-20")
    assert column(workspace.by_order(), "outcome") == {
        "klaar": "cancelled",
        "KLAAR": "cancelled",
        "Delivered": "overdue",
        "other": "overdue",
        "now": "on_time",
    }


def test_flags_and_numbers_in_words(workspace):
    export = """
        order_id;is_on_time;is_otif;order_value
        A;On Time;OTIF;1,5
        B;LATE;Not OTIF;free
        C;DELAYED;Miss;half
        D;Hit;oui;"""
    with refused("'free' cannot be read as an amount"):
        workspace.add(export)
    words = {"is_on_time": {"DELAYED": "no"}, "order_value": {"free": "0", "half": "0.5"}}
    rows = workspace.stored(export, words=words)
    assert [pick(row, "is_on_time", "is_otif", "order_value") for row in rows] == [
        (True, True, 1.5),
        (False, False, 0),
        (False, False, 0.5),
        (True, True, None),
    ]
    with refused("cannot stand for 'perhaps'. It takes yes or no"):
        workspace.add(export, words={"is_on_time": {"x": "perhaps"}})
    with refused("carrier is no status"):
        workspace.add(export, words={"carrier": {"x": "y"}})


def test_a_line_that_has_left_is_not_cancelled_by_a_failure(workspace):
    header = "order_id,line_id,order_status,status_date,line_value\n"
    workspace.add(f"{header}dated,1,Shipped,2026-03-05,1", "orders")
    workspace.add(f"{header}dated,1,Failed,2026-03-08,1\nevent,1,Rejected,,2\nnever,1,Failed,,4")
    workspace.add("order_id,event_ts,state\nevent,2026-03-05,Shipped")
    workspace.refresh()
    assert workspace.total("revenue")["revenue"] == 3


def test_one_clients_words_are_not_anothers(workspace):
    header = "order_id,client_id,order_status,order_date\n"
    workspace.add(f"{header}1,A,İPT,2026-03-02", words={"order_status": {"İPT": "cancelled"}})
    workspace.add(f"{header}2,B,İPT,2026-03-02")
    workspace.add(f"{header}3,A,İpt,2026-03-02")
    workspace.refresh()
    assert column(workspace.by_order(), "outcome") == {
        "1": "cancelled",
        "2": "unknown",
        "3": "cancelled",
    }


def test_columns_of_ticks_and_of_yes_and_no_that_say_something_else(workspace):
    assert workspace.tried("Order,On Time\n1,X\n2,").dry_run_result.on_time_pct == 50
    dry_run_result = workspace.tried(
        "Order,Late,Storniert\n1,Yes,N\n2,No,N\n3,No,N\n4,No,N\n5,No,J"
    ).dry_run_result
    assert (dry_run_result.on_time_pct, dry_run_result.cancelled) == (75, 1)
