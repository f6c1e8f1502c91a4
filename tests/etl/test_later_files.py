import pytest

from etl.store import removal
from etl.store.log import Log
from tests.workspaces import at, column, lines, pick, refused

pytestmark = pytest.mark.slow


def test_a_later_file_replaces_what_it_maps_and_removal_undoes_it(workspace):
    workspace.add("order_id,carrier,site_id\nA,DHL,S1\nB,UPS,S1")
    later = workspace.add("order_id,carrier,delivered_date\nA,,2026-03-05\nC,GLS,")
    assert later.counts == {"orders": (1, 1)}
    workspace.refresh()
    assert pick(workspace.by_order()["A"], "carrier", "site_id", "delivered_date") == (
        "unknown",
        "S1",
        at("2026-03-05"),
    )
    removal.remove(workspace.log, later.import_id)
    workspace.refresh()
    assert column(workspace.by_order(), "carrier") == {"A": "DHL", "B": "UPS"}
    assert workspace.add("order_id,carrier\nD,x").import_id == 3


def test_a_date_for_the_whole_order_replaces_its_lines_dates(workspace):
    workspace.add("""
        order_id,line_id,promised_delivery_date,delivered_date
        A,1,2026-03-05,2026-03-09
        A,2,2026-03-06,
        B,1,2026-03-05,2026-03-09
    """)
    workspace.add("order_id,delivered_date\nA,2026-03-04\nB,", answers={"behind": "undo"})
    workspace.refresh()
    assert column(workspace.by_order(), "outcome") == {"A": "on_time", "B": "late"}


def test_lines_without_a_number_add_up_and_are_replaced_by_order(workspace):
    workspace.add("order_id,carrier\nA,x\nB,x")
    workspace.add("order_id,units_picked\nA,1\nA,1\nB,5\nB,5")
    workspace.add("order_id,units_picked\nA,7")
    workspace.refresh()
    assert column(workspace.by_order(), "units") == {"A": 7, "B": 10}


def test_an_orders_rows_roll_up(workspace):
    workspace.add("""
        order_id,line_id,order_date,site_id,carrier,picked_at,discount_code,is_in_full,order_value
        A,1,2026-03-02,S1,DHL,2026-03-03,X,yes,10
        A,2,2026-03-01,S2,,2026-03-04,Y,no,10
        A,2,2026-03-01,S2,,2026-03-04,Y,no,10
    """)
    workspace.refresh()
    assert pick(
        workspace.by_order()["A"],
        "order_date",
        "site_id",
        "carrier",
        "is_in_full",
        "order_value",
        "total_lines",
    ) == (at("2026-03-01"), "multiple", "DHL", False, 10, 2)
    assert workspace.by_order("accumulating_orders")["A"]["picked_at"] == at("2026-03-04")
    assert [row["code"] for row in workspace.report("order_codes")] == ["X", "Y"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("order_id,carrier\nA,x\nA,y", "--map line_id=COLUMN"),
        ("order_id,line_id,order_value\nA,1,5\nA,2,6", "--map line_value=COLUMN"),
        ("order_id,line_id,client_id\nA,1,x\nA,2,y", "--map company_id=COLUMN"),
    ],
)
def test_rows_that_share_a_key_and_differ_are_bad(workspace, text, message):
    with refused(message):
        workspace.add(text)


def test_other_orders_with_the_same_numbers_are_refused(workspace):
    workspace.add(lines("order_id,order_date", [(n, "2025-03-02") for n in range(10)]))
    other = lines("order_id,order_date", [(n, "2026-07-01") for n in range(10)])
    with refused("company_id"):
        workspace.add(other)
    assert workspace.add(other, constants={"company_id": "shop 2"}).counts == {"orders": (10, 0)}


def test_sales_are_replaced_by_the_day(workspace):
    workspace.add("variant_id,snapshot_date,current_stock_qty\nV,2026-03-02,1")
    workspace.add(
        "variant_id,sale_date,quantity\nV,2026-03-01 09:00,1\nV,2026-03-02 "
        "09:00,2\nV,2026-03-02 09:00,2"
    )
    workspace.add("variant_id,sale_date,quantity\nV,2026-03-02 17:00,10")
    workspace.refresh()
    assert workspace.total("weekly_sales")["quantity"] == 11


def test_the_sample_gives_way_to_the_users_own_files(workspace, fill_with_sample):
    fill_with_sample(workspace)
    assert workspace.refresh().is_sample
    assert workspace.add("order_id,carrier\nSO-100001,x").counts == {"orders": (1, 0)}
    assert not workspace.refresh().is_sample
    assert (workspace.total("otif")["orders"], workspace.model("stock_signals")) == (1, [])
    assert Log.shown(workspace.home) == workspace.log


def test_a_file_with_only_some_lines_leaves_the_others_as_they_were(workspace):
    header = "order_id,line_id,order_status,promised_date,ship_date,is_in_full\n"
    workspace.add(header + "A,1,Open,2026-03-02,,yes\nA,2,Open,2026-03-02,,yes")
    workspace.add("order_id,ship_date\nA,2026-03-02")
    workspace.add(
        "order_id,promised_date,ship_date\nB,2026-03-02,2026-03-02\nC,2026-03-02,\nD,2026-03-02,2026-03-02"
    )
    workspace.add("order_id,line_id,units_ordered\nB,1,1\nB,2,1\nC,1,1\nC,2,1")
    workspace.add(
        header + "A,2,Cancelled,2026-03-02,,no\nB,2,Cancelled,,,\nC,2,Open,2026-03-20,,\n"
        "D,1,Open,2026-03-02,,\nE,1,Cancelled,2026-03-04,,",
        answers={"behind": "undo"},
    )
    workspace.refresh("2026-03-10")
    orders = workspace.by_order()
    assert column(orders, "outcome") == {
        "A": "on_time",
        "B": "on_time",
        "C": "overdue",
        "D": "overdue",
        "E": "cancelled",
    }
    assert (orders["A"]["is_otif"], orders["E"]["due_date"].day) == (True, 4)


def test_a_moved_promise_is_remembered_as_it_passes_between_order_and_lines(workspace):
    workspace.add("order_id,line_id,promised_date\nA,1,2026-03-02")
    workspace.add("order_id,promised_date\nA,2026-03-09\nB,2026-03-02")
    workspace.add("order_id,line_id,promised_date\nA,1,2026-03-09\nB,1,2026-03-09")
    workspace.refresh()
    assert workspace.total("otif")["promises_moved"] == 2


def test_midnight_names_a_day_only_in_a_column_of_days(workspace):
    workspace.set(time_zone="America/Los_Angeles")
    workspace.add("variant_id,snapshot_date,current_stock_qty\nV,2026-03-01T00:00:00Z,30")
    workspace.add("variant_id,sale_date,quantity\nV,2026-03-01T20:00Z,5\nV,2026-03-02T00:00:00Z,10")
    workspace.refresh()
    (row,) = workspace.model("decision_context")
    assert (row["snapshot_date"].day, row["days_of_cover"]) == (1, 2)
