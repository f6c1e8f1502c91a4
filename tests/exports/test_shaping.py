"""Reports that are not a plain table."""

import io
from datetime import date, datetime

import openpyxl
import pytest

from etl.store.records import RowFilter
from tests.workspaces import at, lines, pick, refused, workbook

pytestmark = pytest.mark.slow


def ids(rows):
    return [row["order_id"] for row in rows]


def dated(rows, day, value):
    return sorted((row["variant_id"], str(row[day]["wall"].date()), row[value]) for row in rows)


def test_filters_are_counted_remembered_and_take_further_lines_along(workspace):
    export = """
        Order No,Kind,Site,SKU
        {0}1,Sale,North,bolt
        ,,,nut
        {0}2,sale,Test 1,bolt
        ,,,nut
        {0}3,Quote,North,bolt
        ,,,nut
        {0}4,Sample,North,bolt"""
    options = ["--only", "kind=Sale", "--only", "kind=Sam*", "--except", "Site=test*"]
    done = workspace.run("add", workspace.file(export.format("A")), *options)
    assert "Left out because Kind is not Sale or Sam*: 2 rows." in done.stdout
    assert "Left out because Site is test*: 2 rows." in done.stdout
    assert "order_lines: 3 new" in done.stdout
    assert ids(workspace.stored(export.format("B"))) == ["B1", "B4"]

    everything = [RowFilter(column="Kind", values=["*"], keeps=True)]
    added = workspace.add(export.format("B"), filters=everything)
    assert (added.counts["orders"], "also stored as" in added.effects[0]) == ((2, 2), True)
    with refused("No row is left, because in every one Kind is not Sold.*Quote, Sale"):
        workspace.add(export, filters=[RowFilter(column="Kind", values=["Sold"], keeps=True)])


def test_a_ledger_keeps_only_its_orders(workspace):
    workspace.add("""
        Type,Order number,Quantity,Net amount
        Order,11-1,1,50.00
        Shipping label,11-1,--,-8.00
        Payout,--,--,-42.00""")
    workspace.refresh()
    assert pick(workspace.total("revenue"), "orders", "revenue") == (1, 50)


def test_rows_that_continue_an_order(workspace):
    workspace.add("""
        Order No,Ship Date,SKU,Qty Ordered,Qty Shipped
        OUT/1,2026-03-02,bolt,5,5
        ,,nut,5,0
        Total,,,10,5""")
    workspace.add("""
        Order,Order Date,Status,Shipped On,Item,Qty,Amount
        repeated,2026-03-01,Shipped,2026-03-02,cup,1,10
        repeated,,,,pot,1,20""")
    workspace.refresh()
    orders = workspace.by_order()
    assert pick(orders["OUT/1"], "total_lines", "is_in_full") == (2, False)
    assert pick(orders["repeated"], "ship_date", "order_value") == (at("2026-03-02"), 30)
    with refused("(?s)line 3, column Order: a value is required.*--fill-down"):
        workspace.add("Order,Order Date,Item\nA,2026-03-01,cup\n,2026-03-02,pot")


def test_filling_down(workspace):
    export = """
        Store,SKU,On Hand,Date
        North,,,
        ,bolt,1,{0}
        ,nut,2,{0}
        Total,,3,
        South,bolt,4,{0}
        ,nut,8,{0}"""
    workspace.add(export.format("2026-03-01"), fill_down=["store"])
    rows = workspace.stored(export.format("2026-03-02"))
    assert [pick(row, "shop_id", "current_stock_qty") for row in rows] == [
        ("North", 1),
        ("North", 2),
        ("South", 4),
        ("South", 8),
    ]
    grouped = (
        "Branch,SKU,Stock,Day\nN,a,1,2026-03-01\n,b,7,2026-03-01\nS,a,9,2026-03-01\n,b,3,2026-03-01"
    )
    assert workspace.add(grouped).warnings == ["Branch is empty in 2 rows."]


def test_a_file_without_a_header_is_remembered_only_at_its_own_width(workspace):
    maps = ["--as", "orders", "--map", "order_id=A", "--map", "carrier=B"]
    assert workspace.run(
        "add", workspace.file("one,DHL\ntwo,UPS", "w1.csv"), "--no-header", *maps
    ).stdout
    assert ids(workspace.stored("three,DHL\nfour,UPS", name="w2.csv")) == ["three", "four"]
    with refused("With no header, nothing says which dataset"):
        workspace.add("1,2026-03-01,5\n2,2026-03-02,6")


def test_a_date_in_several_columns(workspace):
    (row,) = workspace.stored("""
        Order ID,Order Year,Order Month,Order Day,Order Time,Ship Year,Ship Month,Ship Day
        A,2026,3,4,07:37,26,März,5""")
    assert (row["order_date"]["wall"], row["ship_date"]["wall"]) == (
        at("2026-03-04 07:37"),
        at("2026-03-05"),
    )
    (count,) = workspace.stored("Year,Month,SKU,On Hand\n2024,2,a,5")
    assert count["snapshot_date"]["wall"] == at("2024-02-29")
    (sale,) = workspace.stored("Year,Month,SKU,Units Sold\n2024,Feb,a,5")
    assert (sale["sale_date"]["wall"], sale["sale_period"]) == (at("2024-02-01"), "month")
    (week,) = workspace.stored("Year,Week,Item,Units Sold\n2026,1,a,5")
    assert (week["sale_date"]["wall"], week["sale_period"]) == (at("2025-12-29"), "week_starting")
    with refused("'2026-2-30' cannot be read as a date"):
        workspace.add(
            "order_id,y,m,d\nA,2026,2,30", "orders", mapping={"order_date": ["y", "m", "d"]}
        )


@pytest.mark.parametrize(
    ("headers", "first_day", "period"),
    [
        ("2026-03-02,2026-03-09,2026-03-16", "2026-03-02", None),
        ("w/c 02/03/2026,w/c 09/03/2026,w/c 16/03/2026", "2026-03-02", None),
        ("2026-W10,2026-W11,2026-W12", "2026-03-02", "week_starting"),
        ("Jan-26,Feb-26,Mar-26", "2026-01-01", "month"),
        ("janv. 2026,févr. 2026,mars 2026", "2026-01-01", "month"),
        ("202601,202602,202603", "2026-01-01", "month"),
    ],
)
def test_dates_as_columns_become_rows(workspace, headers, first_day, period):
    rows = workspace.stored(f"Store,Product,{headers},Total\n1,20,0,3,1,4\nTotal,,0,3,1,4")
    assert [row["quantity"] for row in rows] == [0, 3, 1]
    assert (rows[0]["sale_date"]["wall"], rows[0].get("sale_period")) == (at(first_day), period)


def test_next_months_file_has_the_same_layout_and_a_bad_cell_its_own_line(workspace):
    def count(*days):
        header = ["Thing", *(datetime(2026, 3, day) for day in days)]
        return workbook(("Notes", [["Read me"]]), ("A", [header, ["a", *days], ["b", None, 0]]))

    workspace.add(count(1, 2, 3), "stock_snapshot", mapping={"variant_id": ["Thing"]})
    assert dated(workspace.stored(count(1, 2, 3, 4)), "snapshot_date", "current_stock_qty") == [
        *(("a", f"2026-03-0{day}", day) for day in (1, 2, 3, 4)),
        ("b", "2026-03-02", 0),
    ]
    with refused("1 bad row.*\n  line 3, column value: '2x'"):
        workspace.add("SKU,2026-03-01,2026-03-02,2026-03-03\na,1,1,1\nb,1,2x,1", "sales")


def test_sales_and_whether_it_was_in_stock_come_in_files_with_one_header(workspace):
    header = "Store,Product,2026-03-02,2026-03-09,2026-03-16\n"
    workspace.add(header + "1,20,5,3,1")
    flags = workspace.add(header + "1,20,True,False,True")
    assert flags.import_config.mapping["in_stock"] == ["value"]
    workspace.add(header + "1,20,5,,2")
    assert (
        workspace.read(header + "1,20,5,3,1", "inventory.csv").import_config.dataset
        == "stock_snapshot"
    )
    merged = workspace.merged("sales", "sale_date.wall::date, sum(quantity), bool_and(in_stock)")
    assert merged == [
        (date(2026, 3, 2), 5, True),
        (date(2026, 3, 9), 3, False),
        (date(2026, 3, 16), 2, True),
    ]


STOCK_LISTS = {
    "above": "Item,Stock\nFasteners,150\nbolt,100\nnut,50\nTools,7\nsaw,7\nGrand Total,157",
    "below": "Item,Stock\nbolt,100\nnut,50\nFasteners,150\nsaw,7\nTools,7",
    "told by a cell": "Item,Unit,Stock\nAll,,157\nFasteners,,150\nbolt,pc,100\nnut,pc,50\n"
    "Tools,,7\nsaw,pc,7",
    "without a product": "Group,SKU,Stock\nFasteners,,150\n,bolt,100\n,nut,50\nTools,,7\n,saw,7",
}


@pytest.mark.parametrize("way", STOCK_LISTS)
def test_subtotals_are_left_out_and_listed(workspace, way):
    day = {"snapshot_date": "2026-03-01"}
    rows = workspace.stored(STOCK_LISTS[way], constants=day)
    assert [row["variant_id"] for row in rows] == ["bolt", "nut", "saw"]
    assert "Fasteners, Tools)" in str(workspace.log.imports()[0].notes[-1])


def test_sums_that_could_be_chance_are_asked_about_and_others_are_none(workspace):
    day = {"snapshot_date": "2026-03-01"}
    small = "SKU,Stock\na,3\nb,1\nc,2\nd,4\ne,4"
    with refused("subtotals=keep"):
        workspace.add(small, constants=day)
    assert len(workspace.stored(small, constants=day, answers={"subtotals": "keep"})) == 5
    assert len(workspace.stored("Item,Stock\na,30\nb,10\nc,20\nd,9", constants=day)) == 4


def test_failed_and_uncalculated_formulas_are_bad_rows_with_their_cause(workspace):
    rows = [["order_id", "ship_date", "Remark"], ["A", "=TODAY()", "=1+1"], ["B", "#REF!", None]]
    with refused("(?s)2 bad rows.*line 2.*never calculated.*line 3.*error of a formula"):
        workspace.add(workbook(("A", rows)))
    with refused("'#SPILL!' is the error of a formula"):
        workspace.add("order_id,carrier\nA,#SPILL!\n#1001,DHL")


def test_dated_columns_beside_a_whole_row_are_an_extra(workspace):
    export = "SKU,On Hand,Date,Jan-26,Feb-26,Mar-26\nA,50,2026-04-01,1,2,3\nC,7,2026-04-01,,,"
    assert [row["current_stock_qty"] for row in workspace.stored(export)] == [50, 7]
    assert workspace.tried(export, dataset="products").counts == {"products": (2, 0)}
    beside = "SKU,On Hand,Jan-26,Feb-26,Mar-26\nA,50,1,2,3"
    assert workspace.tried(beside, dataset="sales").dry_run_result.units == 6
    named = workspace.tried("Item,Jan-26,Feb-26,Mar-26\nA,1,2,3", "Stockholm.csv")
    assert (named.import_config.dataset, list(named.unsure)) == ("sales", ["quantity"])


def test_ordinary_rows_are_no_ledger_subtotal_or_further_line(workspace):
    assert workspace.add("Order,Type,Order Value\nA,Sale,10\nB,Transfer,20").record.rows == 2
    sales = "date,shop,sku,quantity,promo\n2026-03-01,1,A,2,X\n2026-03-01,1,B,1,\n2026-03-01,1,C,1,"
    assert workspace.add(sales).record.rows == 3
    with refused("subtotals=keep"):
        workspace.add(
            "SKU,Stock\na,30\nb,10\nc,20\nd,12\ne,12", constants={"snapshot_date": "2026-03-01"}
        )
    with refused("line 3, column Order No: a value is required"):
        workspace.add("Order No,Qty,Line Value\nA,5,50\n,5,50\nB,2,20")
    dry_run_result = workspace.tried(
        "Order No,SKU,Qty,Line Value\nA,x,5,50\nA,Total,5,50"
    ).dry_run_result
    assert dry_run_result.revenue == {None: 50}


def test_totals_by_month_are_spread_over_their_days(workspace):
    workspace.add("SKU,Jan 2026,Feb 2026,Mar 2026\nA,310,280,620", name="sales.csv")
    weeks = [("A", f"2026-03-{day:02}", 70) for day in (7, 14, 21, 28)]
    workspace.add(lines("SKU,Week Ending,Units Sold", weeks))
    workspace.add("variant_id,snapshot_date,current_stock_qty\nA,2026-03-28,100")
    workspace.refresh()
    assert workspace.total("positions")["daily_demand"] == pytest.approx(10)


def test_other_documents_money_rows_and_an_orders_own_total_are_left_out(workspace):
    documents = "Document Type,Document No.,Item,Amount\nOrder,1,,90\nOrder,1,a,50\nOrder,1,b,40\n"
    assert workspace.tried(
        documents + "Quote,2,a,1000\nReturn Order,3,a,10"
    ).dry_run_result.revenue == {None: 90}
    measures = "SKU,Measure,Jan-26,Feb-26,Mar-26\nA,Units,1,2,3\nA,Revenue,10,20,30"
    assert workspace.tried(measures).dry_run_result.units == 6


def test_a_filter_whose_column_is_gone_is_named(workspace):
    workspace.add(
        "Order,Kind\n1,Sale\n2,Test",
        "orders",
        filters=[RowFilter(column="Kind", values=["Sale"], keeps=True)],
    )
    assert "were filtered by Kind" in workspace.add("Order,Sort\n3,Test", "orders").warnings[0]


def test_a_merged_quantity_counts_once(workspace):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [["SKU", "Bin", "On Hand"], ["A", "1-1", 100], [None, "1-2"], ["B", "2-1", 7]]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.active.merge_cells("C2:C3")
    book.save(saved)
    dry_run_result = workspace.tried(
        saved.getvalue(), constants={"snapshot_date": "2026-03-01"}
    ).dry_run_result
    assert (dry_run_result.positions, dry_run_result.units) == (2, 107)


def test_a_heading_that_is_filled_down_is_still_suggested_as_the_client(workspace):
    rows = []
    for place, customer in enumerate(["Acme", "Total Tools", "Beta"]):
        rows += [(customer, None, None)]
        rows += [(None, f"S{place}{number}", "2026-03-02") for number in range(4)]
    workspace.add(lines("Customer,Order No,Ship Date", rows), fill_down=["Customer"])
    assert workspace.merged("orders", "client_id, count(*)") == [
        ("Acme", 4),
        ("Beta", 4),
        ("Total Tools", 4),
    ]
