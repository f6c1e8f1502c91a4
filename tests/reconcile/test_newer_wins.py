"""What a file does to values that a newer file, another layout or a source has given."""

import pytest

from etl.questions import Unanswered
from etl.store import removal
from tests.databases import on_sqlite
from tests.workspaces import column, lines, pick, refused

pytestmark = pytest.mark.slow

OLDER, UNDO = {"behind": "older"}, {"behind": "undo"}
WEEKLY = "order_id,line_id,order_date,promised_date,ship_date,units_ordered,units_picked"
OURS = "order_id,order_date,promised_date,ship_date,order_status\n"
THEIRS = "Order No,Order Date,Promised Ship Date,Ship Date,Order Status\n"
THEIR_LINES = "Order No,Line No,Order Date,Promised Ship Date,Ship Date,Order Status\n"


def week_51(corrected=False):
    """Of 19 orders, 3 are late and 4 short. Week 52 corrects two ship dates and two quantities."""
    late, short = ({0}, {3, 4}) if corrected else ({0, 1, 2}, {3, 4, 5, 6})
    return [
        (n, 1, "2025-12-15", "2025-12-17", f"2025-12-{17 + (n in late)}", 5, 5 - (n in short))
        for n in range(19)
    ]


NEW_IN_52 = [(n, 1, "2025-12-22", "2025-12-23", "2025-12-23", 5, 5) for n in range(19, 23)]
WEEK_51, WEEK_52 = lines(WEEKLY, week_51()), lines(WEEKLY, week_51(corrected=True) + NEW_IN_52)


def otif(workspace):
    workspace.refresh()
    return round(workspace.total("otif")["otif_pct"], 1)


def stored(workspace, columns, dataset="orders"):
    return workspace.merged(dataset, f"order_id, {columns}")


def test_last_weeks_file_again_loses_no_correction(workspace):
    workspace.add(WEEK_51, name="51.csv")
    workspace.add(WEEK_52, name="52.csv")
    for answers in ({}, OLDER, UNDO):
        assert workspace.add(WEEK_51, name="51 again.csv", answers=answers).is_repeat

    saved_again = WEEK_51.replace("\n", "\r\n").encode()
    differs = r"(?s)4 orders.*Order 1: “Shipped” is 2025-12-17 in 52.csv .*2025-12-18 here"
    with refused(differs, Unanswered):
        workspace.add(saved_again)
    workspace.add(saved_again, answers=OLDER)
    assert otif(workspace) == round(100 * 20 / 23, 1)
    workspace.add(saved_again, answers=UNDO)
    assert otif(workspace) == round(100 * 16 / 23, 1)


def test_an_older_export_is_not_also_asked_whether_it_is_a_further_delivery(workspace):
    corrected = ("A", 1, "2026-03-01", "", "2026-03-02", 5, 5)
    workspace.add(lines(WEEKLY, [corrected, ("B", 1, "2026-03-09", "", "", 1, 0)]))
    workspace.add(lines(WEEKLY, [("A", 1, "2026-03-01", "", "2026-03-03", 5, 4)]), answers=OLDER)
    assert stored(workspace, "units_picked, day(ship_date.wall)", "order_lines")[0] == ("A", 5, 2)


def test_removing_the_newer_import_brings_out_the_next_newest(workspace):
    def export(day):
        return OURS + f"1,2026-03-01,2026-03-{day},,\nnew{day},2026-03-{day},,2026-03-{day},"

    workspace.add(export(11))
    third, fourth = workspace.add(export(13)), workspace.add(export(14))
    workspace.add(export(12), answers=OLDER)
    for gone, promised in [(fourth, 13), (third, 12)]:
        removal.remove(workspace.log, gone.import_id)
        assert stored(workspace, "day(promised_date.wall), day(first_promised_date.wall)")[0] == (
            "1",
            promised,
            11,
        )


def test_an_old_file_that_agrees_does_not_open_the_door_to_the_next(workspace):
    workspace.add(OURS + "1,2026-03-01,2026-03-05,,\n2,2026-03-09,,,")
    assert workspace.add(OURS + "1,2026-03-01,2026-03-05,,").warnings == []
    with refused("is 2026-03-05 in export.csv .import 1.", Unanswered):
        workspace.add(OURS + "1,2026-03-01,2026-03-07,,\n3,2026-03-02,,,")


@pytest.mark.parametrize("newest_order", ["2026-03-01", "2026-03-20"])
@pytest.mark.parametrize(
    ("header", "line", "shipped_first"),
    [(THEIRS, "", True), (THEIR_LINES, "1,", True), (THEIR_LINES, "1,", False)],
)
def test_another_layout_takes_back_no_date_or_status_however_current(
    workspace, header, line, shipped_first, newest_order
):
    """One system gives dates by order, and the other by order or by line."""
    files = [(OURS, ""), (header, line)]
    (shipping, its_line), (lagging, other_line) = files if shipped_first else files[::-1]
    workspace.add(f"{shipping}1,{its_line}2026-03-01,2026-03-03,2026-03-03,Shipped")
    added = workspace.add(
        f"{lagging}1,{other_line}2026-03-01,2026-03-03,,Open\n2,{other_line}{newest_order},,,Open"
    )
    assert "Stored values stay in 1 order, and the rest goes in." in added.warnings[0]
    workspace.refresh("2026-03-21")
    assert {
        name: pick(row, "outcome", "order_status") for name, row in workspace.by_order().items()
    } == {"1": ("on_time", "Shipped"), "2": ("unknown", "Open")}


@pytest.mark.parametrize(
    ("newer", "older"),
    [
        (OURS + "1,2026-03-01,2026-03-09,,\n2,2026-03-05,,,", THEIR_LINES + "1,1,2026-03-01,{},,"),
        (
            THEIR_LINES + "1,1,2026-03-01,2026-03-09,,\n2,1,2026-03-05,,,",
            OURS + "1,2026-03-01,{},,",
        ),
    ],
)
def test_a_moved_promise_stays_whether_it_is_the_orders_or_its_lines(workspace, newer, older):
    workspace.add(newer)
    with refused("is 2026-03-09 in", Unanswered):
        workspace.add(older.format("2026-03-02"))
    workspace.add(older.format("2026-03-02"), answers=OLDER)
    workspace.refresh()
    assert pick(workspace.by_order()["1"], "outcome", "is_promise_moved") == ("pending", True)


def test_two_systems_that_say_the_same_in_their_own_ways_raise_no_question(workspace):
    workspace.add(OURS + "1,2026-03-01 09:30,,2026-03-03 14:00,Shipped\n2,2026-03-05,,,")
    assert workspace.add(THEIRS + "1,2026-03-01,,2026-03-03,Dispatched").warnings == []
    assert stored(workspace, "hour(ship_date.wall)")[0] == ("1", 14)


@pytest.mark.parametrize(("answer", "promised"), [("older", 9), ("undo", 4)])
def test_the_answer_is_remembered_between_two_layouts_only(workspace, answer, promised):
    workspace.add(OURS + "1,2026-03-01,2026-03-09,,\n2,2026-03-01,2026-03-09,2026-03-08,")
    workspace.add(THEIRS + "1,2026-03-01,2026-03-03,,", answers={"behind": answer})
    workspace.add(THEIRS + "2,2026-03-01,2026-03-04,,\n3,2026-03-02,,,")
    # What is remembered takes no date back.
    assert stored(workspace, "day(promised_date.wall), day(ship_date.wall)")[1] == (
        "2",
        promised,
        8,
    )
    workspace.add(OURS + "4,2026-03-01,2026-03-09,,\n5,2026-03-20,,,")
    workspace.add(OURS + "4,2026-03-01,2026-03-08,,", answers={"behind": answer})
    with refused("Order 5", Unanswered):
        workspace.add(OURS + "5,2026-03-19,,,")


@pytest.mark.parametrize("line", ["line_id", "variant_id"])
@pytest.mark.parametrize("sent", [0, "", 3])
def test_fewer_units_sent_without_times_are_asked_about(workspace, line, sent):
    header = f"order_id,{line},units_ordered,units_picked\n"
    workspace.add(header + "A,1,4,4")
    with refused("no times.*\n.*“Units sent” is 4", Unanswered):
        workspace.add(header + f"A,1,4,{sent}")
    workspace.add(header + f"A,1,4,{sent}\nB,1,2,2", answers=OLDER)
    assert stored(workspace, "units_picked", "order_lines") == [("A", 4), ("B", 2)]


def test_an_equally_current_file_may_raise_the_units_sent_and_asks_to_lower_them(workspace):
    def export(sent):
        return lines(WEEKLY, [("A", 1, "2026-03-01", "", "2026-03-02", 9, sent)])

    workspace.add(export(5))
    workspace.add(export(7))
    workspace.add(export(0))
    with refused("“Units sent” is 7", Unanswered):
        workspace.add(export(6))
    assert stored(workspace, "units_picked", "order_lines") == [("A", 7)]


def test_an_older_export_changes_nothing_in_lines_without_numbers(workspace):
    header = "order_id,variant_id,order_date,ship_date,units_ordered,carrier,dock\n"
    kept = {"kept": {"dock": "dock"}}
    workspace.add(
        header + "A,V,2026-03-01,2026-03-04,1,UPS,2\nA,V,2026-03-01,,1,UPS,2\n"
        "B,V,2026-03-01,2026-03-04,1,UPS,2\nB,W,2026-03-01,2026-03-04,1,UPS,2",
        **kept,
    )
    workspace.add(header + "A,V,2026-03-01,,1,DHL,1\n" * 2 + "B,X,2026-03-01,,1,DHL,1", **kept)
    columns = "variant_id, count(*), count(ship_date), kept_dock"
    assert stored(workspace, columns, "order_lines") == [
        ("A", "V", 2, 1, "2"),
        ("B", "V", 1, 1, "2"),
        ("B", "W", 1, 1, "2"),
    ]
    assert stored(workspace, "carrier") == [("A", "UPS"), ("B", "UPS")]


def test_lines_of_another_layout_keep_what_was_sent_of_those_that_they_replace(workspace):
    workspace.add("""
        order_id,line_id,variant_id,promised_date,ship_date,units_ordered,units_picked
        A,1,V,2026-03-04,2026-03-02,4,3""")
    workspace.add("Order No,SKU,Order Date,Qty Ordered\nA,V,2026-03-01,4\nB,V,2026-03-05,1")
    columns = "units_picked, day(ship_date.wall), day(promised_date.wall)"
    assert stored(workspace, columns, "order_lines")[0] == ("A", 3, 2, 4)


def test_a_date_that_was_taken_back_does_not_return_with_an_old_copy(workspace):
    wrong = OURS + "1,2026-03-01,,2026-03-02,"
    workspace.add(wrong)
    workspace.add(OURS + "1,2026-03-01,,,\n2,2026-03-05,,,")
    with refused("“Shipped” is empty in", Unanswered):
        workspace.add(wrong.replace("\n", "\r\n").encode())


def test_the_status_of_an_older_export_still_gives_its_reason(workspace):
    workspace.set(reason=[{"name": "Credit", "party": "client", "when_state": "Credit Hold"}])
    workspace.add(OURS + "1,2026-03-01,2026-03-02,2026-03-05,Shipped")
    workspace.add(OURS + "1,2026-03-01,2026-03-02,,Credit Hold")
    workspace.refresh()
    assert workspace.total("order_summary", order_id="1")["miss_reason"] == "Credit"


def test_a_quiet_client_of_a_shared_feed_keeps_up_although_its_file_came_late(workspace):
    header = "order_id,client_id,order_date,promised_date,ship_date\n"
    workspace.add(header + "a2,A,2026-03-20,,\nb2,B,2026-03-20,,")
    workspace.add(header + "a1,A,2026-03-01,,\nc1,C,2026-03-01,2026-03-09,")
    workspace.refresh()
    assert workspace.by_order()["c1"]["outcome"] == "overdue"


SENT = """create table sent (order_id text, order_date date, promised_date date, ship_date date);
    insert into sent values ('1', '2026-03-01', '2026-03-09', '2026-03-08')"""


@on_sqlite
@pytest.mark.parametrize(
    "row", ["1,2026-03-01,2026-03-02,,Open", "1,2026-03-01,2026-03-02,2026-03-04,"]
)
def test_an_old_file_changes_nothing_that_a_source_gave(database, workspace, row):
    database.run(SENT)
    database.source("select * from sent")
    assert "older export than the source wms" in workspace.add(THEIRS + row).warnings[0]
    workspace.refresh()
    assert column(workspace.by_order(), "outcome") == {"1": "on_time"}


@on_sqlite
def test_a_source_may_take_back_its_own_date_although_an_old_file_agreed(database, workspace):
    database.run(SENT)
    database.source("select * from sent")
    workspace.add(THEIRS + "1,2026-03-01,2026-03-09,2026-03-08,")
    database.run("update sent set ship_date = null")
    database.pull()
    assert stored(workspace, "ship_date") == [("1", None)]


@on_sqlite
def test_a_source_takes_back_no_date_of_a_file(database, workspace):
    workspace.add(THEIRS + "1,2026-03-01,2026-03-02,2026-03-04,")
    database.run(f"{SENT}; update sent set ship_date = null")
    database.source("select * from sent")
    assert stored(workspace, "day(promised_date.wall), day(ship_date.wall)") == [("1", 9, 4)]


def test_a_line_without_a_number_keeps_the_date_of_an_earlier_status(workspace):
    header = "order_id,variant_id,promised_date,order_status,status_date\n"
    workspace.add(header + "A,V,2026-03-03,Shipped,2026-03-02", "orders")
    workspace.add(header + "A,V,2026-03-03,Delivered,2026-03-05", "orders")
    workspace.refresh()
    assert workspace.by_order()["A"]["outcome"] == "on_time"


SENT_LINES = """
    order_id,variant_id,ship_date,units_ordered,units_picked
    A,V,2026-03-02,4,4
    A,W,2026-03-03,6,6"""


def test_a_total_for_the_order_keeps_all_that_its_lines_have_sent(workspace):
    workspace.add(SENT_LINES)
    total = "Order No,Order Date,Promised Ship Date,Qty Ordered\nA,2026-03-01,2026-03-04,10"
    assert "replace the lines of 1 order" in workspace.add(total).warnings[0]
    columns = "units_ordered, units_picked, day(ship_date.wall), day(promised_date.wall)"
    assert stored(workspace, columns, "order_lines") == [("A", 10, 10, 3, 4)]


def test_older_lines_that_add_up_to_a_stored_total_go_in_and_others_leave_it(workspace):
    workspace.add("""
        order_id,ship_date,units_ordered,units_picked
        A,2026-03-02,10,10
        B,2026-03-09,3,3""")
    workspace.add("""
        Order No,SKU,Ship Date,Qty Ordered,Qty Shipped
        A,V,2026-03-02,4,4
        A,W,,6,6
        B,V,,1,0
        B,W,,2,0""")
    assert stored(workspace, "variant_id, units_picked, day(ship_date.wall)", "order_lines") == [
        ("A", "V", 4, 2),
        ("A", "W", 6, 2),
        ("B", None, 3, 9),
    ]


def test_an_older_total_leaves_the_lines_with_their_products(workspace):
    workspace.add(SENT_LINES)
    workspace.add("Order No,Order Date,Qty Ordered\nA,2026-03-01,10", answers=OLDER)
    assert stored(workspace, "variant_id", "order_lines") == [("A", "V"), ("A", "W")]


def test_a_total_without_a_status_keeps_that_of_the_lines_it_replaces(workspace):
    workspace.add("order_id,variant_id,order_status,units_ordered\nA,V,Open,1\nB,V,Cancelled,1")
    workspace.add("Order No,Order Date,Qty Ordered\nA,2026-03-01,1\nB,2026-03-01,1")
    assert stored(workspace, "order_status", "order_lines") == [("A", "Open"), ("B", "Cancelled")]


@pytest.mark.parametrize("row", ["A,X,,4,0", "A,V,,4,4"])
def test_another_layout_that_lacks_a_sent_line_does_not_take_it_back(workspace, row):
    workspace.add(SENT_LINES)
    later = f"Order No,SKU,Order Date,Qty Ordered,Qty Shipped\n{row}\nB,X,2026-03-09,1,0"
    assert "Stored values stay in 1 order" in workspace.add(later).warnings[0]
    assert stored(workspace, "sum(units_picked)", "order_lines") == [("A", 10), ("B", 0)]


def test_a_layout_that_lags_is_asked_about_its_promises(workspace):
    workspace.add(OURS + "1,2026-03-01,2026-03-09,2026-03-09,\n2,2026-03-01,2026-03-04,,")
    with refused("1 order.*\n.*Order 2: “Promised to ship”", Unanswered):
        workspace.add(THEIRS + "1,2026-03-01,2026-03-09,,\n2,2026-03-01,2026-03-15,,")


def test_a_date_that_a_corrected_mapping_brings_is_not_cleared_by_a_later_layout(workspace):
    first = "order_id,order_date,Wann\n1,2026-03-01,2026-03-03"
    workspace.add(first, "orders")
    workspace.add(THEIRS + "1,2026-03-01,,,\n2,2026-03-09,,,")
    workspace.add(first, "orders", mapping={"ship_date": ["Wann"]})
    assert stored(workspace, "day(ship_date.wall)")[0] == ("1", 3)


def test_a_status_stays_once_the_settings_say_that_it_is_the_higher_one(workspace):
    workspace.add(OURS + "1,2026-03-01,,,Z9")
    workspace.add(THEIRS + "1,2026-03-01,,,Open\n2,2026-03-09,,,Open")
    assert stored(workspace, "order_status")[0] == ("1", "Open")
    workspace.set(stages={"cancelled": ["Z9"]})
    assert stored(workspace, "order_status")[0] == ("1", "Z9")


ITEMS = """create table items (order_id text, line_id int, units_ordered int, units_picked int);
    insert into items values ('A', 1, 4, 1), ('A', 2, 5, 0)"""


@on_sqlite
def test_a_file_without_times_stands_in_for_a_source_only_while_that_is_paused(database, workspace):
    database.run(ITEMS)
    database.source("select * from items")
    workspace.add("order_id,line_id,units_picked\nA,1,2")
    assert stored(workspace, "sum(units_picked)", "order_lines") == [("A", 1)]
    workspace.run("source", "pause", "wms")
    workspace.add("order_id,line_id,units_picked\nA,1,3")
    assert stored(workspace, "sum(units_picked)", "order_lines") == [("A", 3)]


@on_sqlite
def test_an_old_file_does_not_bring_back_a_line_that_the_source_deleted(database, workspace):
    database.run(ITEMS)
    database.source("select * from items")
    database.run("delete from items where line_id = 2")
    database.pull()
    workspace.add("order_id,line_id,units_ordered\nA,1,4\nA,2,5\nA,3,6")
    assert stored(workspace, "line_id", "order_lines") == [("A", "1"), ("A", "3")]


@on_sqlite
def test_a_source_mends_what_a_file_undid_before_format_3(database, workspace):
    database.run(SENT)
    database.source("select * from sent", "--since-column", "order_date")
    workspace.add(THEIRS + "1,2026-03-01,2026-03-09,,Open", answers=UNDO)
    for record in workspace.log.imports():
        record.version, record.reading.answers = 2, {}
        (workspace.log.place(record.import_id) / "record.json").write_text(record.model_dump_json())
    assert [database.pull()[1], database.pull()[1]] == [1, 0]
    assert stored(workspace, "day(ship_date.wall)") == [("1", 8)]
