"""What is remembered of a kind of export, and what its imports noticed."""

import pytest

from etl.questions import Unanswered
from tests.workspaces import refused, workbook

pytestmark = pytest.mark.slow

BY_HAND = {"order_id": ["Nr"], "ship_date": ["Raus"], "carrier": []}


def test_a_mapping_survives_added_and_dropped_columns(workspace):
    workspace.add("Nr,Raus,Courier,Alt\n1,2026-03-02,x,y", "orders", mapping=BY_HAND)
    added = workspace.add("Neu,Nr,Raus,Courier,Warehouse\nn,2,2026-03-03,x,S1")
    assert added.import_config.mapping == {
        "order_id": ["Nr"],
        "site_id": ["Warehouse"],
        "ship_date": ["Raus"],
    }
    assert added.warnings == ["Columns that are new, and not stored: Neu."]


def test_a_short_layout_does_not_capture_another_kind_of_file(workspace):
    workspace.add("SKU,Product Name\nV,Vase")
    workspace.add("order_id,carrier\nA,x")
    stock = workspace.add("SKU,Product Name,Stock Date,On Hand\nV,Vase,2026-03-02,4")
    events = workspace.add(
        "order_id,carrier,event_ts,state\nA,x,2026-03-02,Picked\nA,x,2026-03-03,Packed"
    )
    assert (stock.import_config.dataset, events.import_config.dataset) == (
        "stock_snapshot",
        "order_events",
    )


def week(number, *names):
    return workbook(
        *[(name, [["order_id", "carrier"], [f"{name} {number}", "x"]]) for name in names]
    )


def test_the_sheet_is_remembered_and_asked_for_if_it_is_gone(workspace):
    workspace.add(week(1, "Plan", "Actual"), sheet="Actual")
    assert workspace.stored(week(2, "Plan", "Actual"))[0]["order_id"] == "Actual 2"
    with refused("--answer sheet=Ist", Unanswered):
        workspace.add(week(3, "Soll", "Ist"))


def test_sheets_that_are_added_one_by_one_stay_so_and_leave_no_warning(workspace):
    for number in (1, 2):
        book = week(number, "North", "South")
        assert workspace.add(book).import_config.sheet == "North"
        assert "Other sheets are not read: South" in workspace.refresh().check_results[0].message
        workspace.add(book, sheet="South")
        assert workspace.refresh().check_results == []


def test_what_an_import_noticed_is_shown_until_a_later_file_mends_it(workspace):
    workspace.add("order_id,ship_date\nA,shipped\nB,2026-03-02", name="first.csv")
    workspace.add("order_id,ship_date\nC,2026-03-02")
    workspace.refresh()
    (check,) = workspace.printed("checks")
    assert check["message"] == "first.csv (import 1): Read as empty in ship_date: 'shipped' (1)."
    workspace.add("order_id,ship_date\nA,2026-03-02\nB,2026-03-02")
    assert workspace.refresh().check_results == []
    assert "'shipped' (1)" in workspace.printed("imports")[0]["notes"]


def test_an_unreadable_last_sale_is_named(workspace):
    added = workspace.add(
        "variant_id,snapshot_date,current_stock_qty,last_sale_date\nV,2026-03-02,1,wk 7"
    )
    assert added.warnings == ["Read as empty in last_sale_date: 'wk 7' (1)."]


ORDERS, STOCK = "order_id,order_value\n", "variant_id,snapshot_date,current_stock_qty\n"


@pytest.mark.parametrize(
    ("bad", "other", "corrected"),
    [
        (ORDERS + "A,1\nB,12x", ORDERS + "A,1\nC,3", ORDERS + "B,12"),
        (ORDERS + "A,1\nB,1,2", ORDERS + "C,3", ORDERS + "A,1\nB,1.2"),
        (ORDERS + "A,1\n1.1E+15,2", ORDERS + "C,3", ORDERS + "A,1\n1100000000000001,2"),
        (
            STOCK + "V,2026-03-02,1\nW,2126-03-02,1",
            STOCK + "W,2026-03-09,1",
            STOCK + "W,2026-03-02,1",
        ),
    ],
)
def test_the_warning_about_skipped_rows_goes_with_the_corrected_file(
    workspace, bad, other, corrected
):
    workspace.add(bad, skip_bad_rows=True)
    workspace.add(other)
    workspace.refresh()
    assert workspace.checks()["skipped_rows"] == 1
    workspace.add(corrected)
    workspace.refresh()
    assert "skipped_rows" not in workspace.checks()


def test_another_clients_order_of_that_number_mends_no_skipped_row(workspace):
    workspace.add("order_id,client_id,order_value\n1,A,1\n2,A,12x", skip_bad_rows=True)
    workspace.add("order_id,client_id,order_value\n2,B,5")
    workspace.refresh()
    assert workspace.checks() == {"skipped_rows": 1}
    workspace.add("order_id,client_id,order_value\n2,A,12", answers={"other_client": "separate"})
    assert workspace.refresh().check_results == []
