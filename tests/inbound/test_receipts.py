"""A file of receipts is set against the purchase orders, whichever comes first."""

import pytest

from tests.workspaces import at, pick

PURCHASES = """
    order_id,supplier_id,variant_id,units_ordered,order_date,promised_delivery_date
    whole,S,nut,100,2026-03-01,2026-03-10
    half,S,nut,10,2026-03-01,2026-03-10
    half,S,bolt,10,2026-03-01,2026-03-10
    twins,S,nut,10,2026-03-01,2026-03-20
    twins,S,nut,10,2026-03-01,2026-03-10
    never,S,nut,10,2026-03-10,2026-03-20
    reversed,S,nut,10,2026-03-01,2026-03-10
    begun,S,nut,10,2026-03-01,2026-04-10
    before,S,nut,10,2026-01-05,2026-01-20"""
RECEIPTS = "order_id,variant_id,units_received,delivered_date,put_away_at\n"
FIRST_WEEK = """whole,nut,60,2026-03-08 08:00,2026-03-08 09:00
half,nut,10,2026-03-09 08:00,2026-03-09 10:00
twins,nut,10,2026-03-10 08:00,2026-03-10 11:00
reversed,nut,10,2026-03-08 08:00,
reversed,nut,-10,2026-03-09 08:00,"""
# It overlaps the first by a day.
LATER = """twins,nut,10,2026-03-10 08:00,2026-03-10 11:00
whole,nut,20,2026-03-12 08:00,2026-03-12 12:00
whole,nut,20,2026-03-12 08:00,2026-03-12 12:00
begun,nut,4,2026-03-19 08:00,
twins,nut,8,2026-03-19 08:00,2026-03-19 13:00
unasked,washer,5,2026-03-25 08:00,2026-03-25 14:00"""
FILES = [PURCHASES, RECEIPTS + FIRST_WEEK, RECEIPTS + LATER]


def lines_of(workspace):
    found = workspace.report("order_lines", direction="inbound")
    names = ("order_id", "variant_id", "units_ordered", "units_picked", "line_outcome")
    return sorted((pick(row, *names) for row in found), key=str)


@pytest.mark.parametrize("sequence", [(0, 1, 2), (2, 1, 0)])
def test_receipts_fill_the_lines_that_were_ordered(workspace, sequence):
    for place in sequence:
        workspace.add(FILES[place], "inbound")
    workspace.refresh()
    assert lines_of(workspace) == [
        # The receipts do not reach back to it.
        ("before", "nut", 10, None, "unknown"),
        ("begun", "nut", 10, 4, "pending"),
        ("half", "bolt", 10, None, "overdue"),
        ("half", "nut", 10, 10, "on_time"),
        ("never", "nut", 10, None, "overdue"),
        ("reversed", "nut", 10, 0, "overdue"),
        ("twins", "nut", 10, 10, "on_time"),
        ("twins", "nut", 10, 8, "on_time"),
        ("unasked", "washer", None, 5, "unknown"),
        ("whole", "nut", 100, 100, "late"),
    ]
    whole = [row for row in workspace.report("receipts") if row["order_id"] == "whole"]
    assert sorted(row["units_received"] for row in whole) == [40, 60]
    # 1 to 6 hours.
    assert pick(workspace.total("receiving"), "receipts", "median_hrs") == (6, 3.5)


def received(run_model, lines, receipts):
    def rows(given, first):
        order = {"company_id": "default", "order_id": "1", "last_import": 1}
        return [order | {"arrival": first + place} | row for place, row in enumerate(given)]

    found = run_model(
        "stg_received_lines", src_order_lines=rows(lines, 1), src_receipts=rows(receipts, 100)
    )
    return [
        (row["units_ordered"], row["units_picked"], row["delivered_date"]["wall"].day)
        for row in found
    ]


def receipt(units, day, **more):
    arrived = {"wall": at(f"2026-03-{day:02}"), "offset_min": None}
    return {"variant_id": "nut", "units_picked": units, "delivered_date": arrived} | more


def test_a_receipts_own_row_number_is_not_taken_for_the_lines(run_model):
    lines = [
        {"line_id": "1", "variant_id": "bolt", "units_ordered": 5},
        {"line_id": "2", "variant_id": "nut", "units_ordered": 7},
    ]
    assert received(run_model, lines, [receipt(7, 3, line_id="1")]) == [(7, 7, 3)]


def test_more_after_a_line_is_complete_does_not_make_it_late(run_model):
    lines = [{"variant_id": "nut", "units_ordered": 7}]
    assert received(run_model, lines, [receipt(7, 3), receipt(1, 9)]) == [(7, 8, 3)]


def test_a_cancelled_receipt_brings_nothing(run_model):
    lines = [{"variant_id": "nut", "units_ordered": 7}]
    receipts = [receipt(5, 3), receipt(2, 9, order_status="Canceled")]
    assert received(run_model, lines, receipts) == [(7, 5, 3)]


def test_receipts_add_to_what_the_line_had_got_before_they_begin(run_model):
    assert received(run_model, [receipt(60, 1, units_ordered=100)], [receipt(40, 5)]) == [
        (100, 100, 5)
    ]


def test_goods_that_were_reversed_arrive_when_they_come_again(run_model):
    lines = [{"variant_id": "nut", "units_ordered": 7}]
    receipts = [receipt(7, 3), receipt(-7, 5), receipt(7, 9)]
    assert received(run_model, lines, receipts) == [(7, 7, 9)]


def test_a_running_total_beside_the_units_ordered_is_not_added_up(run_model):
    exports = [receipt(60, 3, units_ordered=100), receipt(80, 9, units_ordered=100, last_import=2)]
    assert received(run_model, [], exports) == [(100, 80, 9)]


def test_a_put_away_list_times_the_receipt_that_another_file_gives_by_its_day(run_model):
    order = {"company_id": "default", "order_id": "1"}
    rows = [
        order | {"variant_id": "nut", "units_picked": 7, "arrived_at": "2026-03-03"},
        order | {"variant_id": "nut", "arrived_at": "2026-03-03 08:00"},
    ]
    found = run_model("stg_arrivals", stg_receipts=rows, stg_order_keys=[order | {"order_key": 1}])
    assert [(row["units"], row["arrived_at"].hour) for row in found] == [(7, 8)]


def test_a_later_export_corrects_a_day_within_the_time_that_it_covers(workspace):
    workspace.add(RECEIPTS + "1,nut,5,2026-03-01,\n1,nut,7,2026-03-05,", "inbound")
    workspace.add(RECEIPTS + "2,nut,1,2026-03-04,\n1,nut,7,2026-03-06,", "inbound")
    days = workspace.merged(
        "receipts", "order_id, day(delivered_date.wall), units_picked", "inbound"
    )
    assert days == [("1", 1, 5), ("1", 6, 7), ("2", 4, 1)]


def test_what_is_not_outstanding_was_received_and_a_negative_line_is_left_out(workspace):
    workspace.add(
        """
        PO Number,Item,Qty Ordered,Outstanding Qty,Due Date
        1,nut,100,40,2026-03-01
        2,nut,10,0,2026-03-01
        3,nut,-5,0,2026-03-01""",
        "inbound",
    )
    lines = workspace.merged("order_lines", "order_id, units_picked, order_status", "inbound")
    assert lines == [("1", 60, "open"), ("2", 10, "received")]


def test_an_older_export_and_a_list_of_put_aways_leave_the_units_as_they_are(workspace):
    workspace.add(RECEIPTS + "1,nut,100,2026-03-05,\n2,nut,1,2026-03-09,", "inbound")
    workspace.add(RECEIPTS + "1,nut,60,2026-03-05,\n3,nut,1,2026-03-01,", "inbound")
    put_aways = "1,nut,2026-03-05,2026-03-06\n2,nut,2026-03-09,2026-03-10"
    workspace.add(f"order_id,variant_id,delivered_date,put_away_at\n{put_aways}", "inbound")
    sums = "order_id, sum(units_picked), count(put_away_at)"
    assert workspace.merged("receipts", sums, "inbound") == [
        ("1", 100, 1),
        ("2", 1, 1),
        ("3", 1, 0),
    ]


def test_an_open_lines_rest_is_chased_and_a_closed_line_that_got_nothing_is_late(workspace):
    workspace.add(
        """
        order_id,variant_id,units_ordered,units_received,promised_delivery_date,delivered_date,order_status
        open,nut,100,40,2026-03-05,2026-03-04,Partially Received
        closed,nut,100,40,2026-03-10,2026-03-10,Closed
        empty,nut,100,0,2026-03-05,,Closed
        service,repair,1,,2026-03-05,,Closed""",
        "inbound",
    )
    workspace.refresh()
    (chased,) = workspace.report("today", direction="inbound")
    assert pick(chased, "order_id", "need") == ("open", "overdue")
    rest = workspace.total("otif", direction="inbound", outcome="overdue")
    assert pick(rest, "in_full_pct", "unit_fill_pct") == (0, 40)
    outcomes = {
        row["order_id"]: row["outcome"] for row in workspace.report("orders", direction="inbound")
    }
    assert outcomes == {
        "open": "overdue",
        "closed": "on_time",
        "empty": "late",
        "service": "unknown",
    }
