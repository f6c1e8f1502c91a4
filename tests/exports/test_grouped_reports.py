"""Reports whose rows stand in groups under headings."""

from datetime import date

import pytest

from tests.workspaces import pick, refused, workbook

pytestmark = pytest.mark.slow

DAY = {"snapshot_date": "2026-03-01"}
CLIENTS = [("1001", "Harbour Marine"), ("1002", "Harbour Marine"), ("1003", "Total Tools")]
HEADER = "Order No,Order Date,Order Value"
FIRST, SECOND = "1001,2026-03-02,10 / 1002,2026-03-03,20", "1003,2026-03-04,40"


def file(rows):
    return rows.replace(" / ", "\n")


def stored(workspace, rows, *fields, **options):
    content = file(rows) if isinstance(rows, str) else rows
    return [pick(row, *fields) for row in workspace.stored(content, **options)]


LABELLED = {
    "among the order numbers": f"{HEADER} / Customer: Harbour Marine,, / {FIRST} / "
    f"Customer: Total Tools,, / {SECOND}",
    "in their own column": f"Customer,{HEADER} / Customer: Harbour Marine,,, / "
    ",1001,2026-03-02,10 / ,1002,2026-03-03,20 / Total Harbour Marine,,,30 / "
    f"Customer: Total Tools,,, / ,{SECOND} / ,,,70",
    "in two cells, with sums": f"{HEADER} / Customer:,Harbour Marine,30 / {FIRST} / "
    f"Customer:,Total Tools,40 / {SECOND} / Grand Total,,70 / Printed: 5 March 2026",
    "each above the header": f"Open orders / Customer: Harbour Marine / {HEADER} / {FIRST} / "
    f"Customer: Total Tools / {HEADER} / {SECOND} / Customer: Zenith",
    "over two pages": f"Customer: All / {HEADER} / Customer: Harbour Marine / 1001,2026-03-02,10 / "
    f"Page 2 / {HEADER} / Customer: Harbour Marine (continued) / 1002,2026-03-03,20 / Note: call / "
    f"Customer Total: 30 / Customer: Total Tools (1 order) / {SECOND}",
}


@pytest.mark.parametrize("way", LABELLED)
def test_a_labelled_heading_is_the_client(workspace, way):
    assert stored(workspace, LABELLED[way], "order_id", "client_id") == CLIENTS


BARE = {
    "among the order numbers": f"{HEADER} / Harbour Marine,, / {FIRST} / Total Tools,, / {SECOND}"
    " / 3M,,",
    "in an unnamed column": f"Sales by customer / ,{HEADER} / Harbour Marine,,, / "
    ",1001,2026-03-02,10 / ,1002,2026-03-03,20 / Total for Harbour Marine,,,30 / Total Tools,,, / "
    f",{SECOND} / Total for Total Tools,,,40 / TOTAL,,,70 / Accrual basis Thursday 5 March",
    "each above the header": f"Open orders / Harbour Marine / {HEADER} / {FIRST} / Total Tools / "
    f"{HEADER} / {SECOND}",
    "indented under another level": f",,{HEADER} / North,,,, / ,Harbour Marine,,, / "
    ",,1001,2026-03-02,10 / ,,1002,2026-03-03,20 / ,Total Harbour Marine,,,30 / South,,,, / "
    f",Total Tools,,, / ,,{SECOND}",
    "under another level": f"{HEADER} / North / Harbour Marine / {FIRST} / South / Total Tools / "
    f"{SECOND}",
}


@pytest.mark.parametrize("way", BARE)
def test_a_bare_name_is_no_order_and_can_be_mapped(workspace, way):
    mapping = {"client_id": ["Heading"]}
    assert stored(workspace, BARE[way], "order_id", "client_id", mapping=mapping) == CLIENTS


def test_a_date_on_its_own_dates_the_rows_below(workspace):
    report = "ITEM#,ITEM NAME,QTY / 03/14/2026,, / 11,Tea,2 / 12,Bun,1 / 03/15/2026,, / 11,Tea,4"
    done = workspace.run("add", workspace.file(file(report)))
    assert "2 rows (03/14/2026, 03/15/2026). The rows below them get the names in" in done.stdout
    assert workspace.merged("sales", "sale_date.wall::date, sum(quantity)") == [
        (date(2026, 3, 14), 3),
        (date(2026, 3, 15), 4),
    ]


def test_the_first_date_may_stand_above_the_header(workspace):
    report = "14 March 2026 / SKU,Units Sold / 11,2 / 15 March 2026 / 11,4"
    rows = stored(workspace, report, "sale_date", "quantity")
    assert [(day["wall"].day, units) for day, units in rows] == [(14, 2), (15, 4)]


def test_a_line_below_an_order_is_no_order_and_fills_no_field(workspace):
    added = workspace.add(file(f"{HEADER} / {FIRST} / Status: Cancelled,, / {SECOND}"))
    assert (added.record.rows, "order_status" in added.import_config.mapping) == (3, False)


def test_an_inner_heading_ends_with_its_outer_group(workspace):
    report = (
        f"{HEADER} / Warehouse: Leeds / Customer: Acme,,Carrier: DHL / 1,2026-03-02,5 / "
        "Customer: / 2,2026-03-02,5 / Customer: Beta / 3,2026-03-02,5 / Warehouse: York / "
        "4,2026-03-02,5"
    )
    assert stored(workspace, report, "site_id", "client_id", "carrier") == [
        ("Leeds", "Acme", "DHL"),
        ("Leeds", None, None),
        ("Leeds", "Beta", None),
        ("York", None, None),
    ]


def test_a_title_is_a_heading_only_in_a_layout_that_has_such_headings(workspace):
    single = f"Customer: Acme / {HEADER} / 7,2026-03-09,5"
    assert "client_id" not in workspace.read(file(single)).import_config.mapping
    workspace.add(file(LABELLED["each above the header"]))
    assert stored(workspace, single, "order_id", "client_id") == [("7", "Acme")]


def test_a_workbook_with_headings_and_months(workspace):
    def report(*last):
        rows = [["SKU", "Jan-26", "Feb-26", "Mar-26"], ["Store: North"], ["A1", 1, 2, 3]]
        return workbook(("Notes", [["Read me"]]), ("Sales", [*rows, ["Store: South"], last]))

    with refused("line 5, column value: 'x'"):
        workspace.add(report("A1", 4, 5, "x"))
    workspace.add(report("A1", 4, 5, 6))
    assert workspace.merged("sales", "shop_id, sum(quantity)") == [("North", 6), ("South", 15)]


def test_a_column_that_was_filled_down_keeps_its_names(workspace):
    report = f"Customer,{HEADER} / Customer: Acme,,, / ,{{}},2026-03-02,10"
    workspace.add(file(report.format(1)), fill_down=["Customer"])
    assert stored(workspace, report.format(2), "client_id") == [("Customer: Acme",)]


@pytest.mark.parametrize(
    ("rows", "field", "values"),
    [
        (f"{HEADER} / 1000,, / {FIRST} / 1005,, / {SECOND}", "order_id", 5),
        (f"{HEADER} / SO-7,, / SO-8,2026-03-02,1 / WEB-9,, / SO-10,2026-03-02,1", "order_id", 4),
        ("Order No,Carrier / Rush job, / 1001,DHL", "order_id", 2),
        ("Item,Category,Unit Cost / Green Tea,, / Soap,Bath,1 / Comb,Bath,2", "variant_id", 3),
        ("Item,Category,Unit Cost / Tea: Green,, / Tea: Black,Tea,1 / Cup,Pot,2", "variant_id", 3),
    ],
)
def test_rows_that_lack_their_other_cells_are_no_headings(workspace, rows, field, values):
    assert len(set(stored(workspace, rows, field))) == values


def test_a_product_without_a_count_is_a_bad_row(workspace):
    with refused("line 3, column On Hand: a value is required"):
        workspace.add(file("SKU,Name,On Hand / A1,Pen,4 / MISC,, / A2,Ink,3"), constants=DAY)


def test_the_advice_names_the_columns_that_head_the_rows(workspace):
    report = file(f"Customer,Account,{HEADER} / Acme,101,,, / ,,1,2026-03-02,10")
    with refused('(?s)"Customer".\n.*--fill-down "Account".\nCorrect the file'):
        workspace.add(report)
    with refused('the one above, add --fill-down "Order No"'):
        workspace.add(file(f"{HEADER} / 1,2026-03-02,10 / ,2026-03-03,20"))


@pytest.mark.parametrize("last", ["", " / Group B,,5 / Y1,Cup,5"])
def test_a_groups_sum_above_an_item_without_a_count(workspace, last):
    report = f"Group,,Stock / SKU,Name,Qty / Group A,,7 / X1,Pen,4 / X2,Ink, / X3,Pad,3{last}"
    rows = stored(workspace, report, "current_stock_qty", constants=DAY, skip_bad_rows=True)
    assert rows == [(4,), (3,), *([(5,)] if last else [])]


def test_one_small_sum_that_looks_like_its_items_is_asked_about(workspace):
    with refused("subtotals=keep"):
        workspace.add(file("Item,Unit,Stock / Desk,,7 / Pen,pc,4 / Pad,pc,3"), constants=DAY)


SUMS_OF_ORDERS = {
    "a name above": f"{HEADER} / Acme,,30 / {FIRST} / Beta,,40 / {SECOND}",
    "nothing below": f"{HEADER} / {FIRST} / ,,30 / {SECOND} / ,,40",
    "under headings": f"{HEADER} / Customer: Acme / {FIRST} / Acme,,30 / Customer: Beta / "
    f"{SECOND} / Beta,,40 / ,,70",
}


@pytest.mark.parametrize("way", SUMS_OF_ORDERS)
def test_sums_of_orders_need_not_be_called_total(workspace, way):
    rows = stored(workspace, SUMS_OF_ORDERS[way], "order_id", "order_value")
    assert rows == [("1001", 10), ("1002", 20), ("1003", 40)]


@pytest.mark.parametrize(
    "rows",
    [
        "1,Acme,, / ,,a,5 / ,,b,2 / 2,Beta,, / ,,a,1",
        "1,Acme,,7 / 1,,a,5 / 1,,b,2 / 2,Beta,,1 / 2,,a,1",
    ],
)
def test_an_orders_own_row_is_none_of_its_lines(workspace, rows):
    assert stored(
        workspace, f"Order No,Customer,SKU,Qty / {rows}", "client_id", dataset="orders"
    ) == [("Acme",), ("Beta",)]
    assert workspace.merged("order_lines", "count(*), sum(units_ordered)") == [(3, 8)]


def test_a_line_without_a_product_stays_a_line(workspace):
    rows = "Order No,SKU,Qty / 1,,2 / 1,a,1 / 1,b,1 / 2,a,1 / 3,b,1"
    assert workspace.tried(file(rows), dataset="orders").dry_run_result.units == 6


@pytest.mark.parametrize("before", ["", "".join(f"B{n},2026-02-27,{n + 3} / " for n in range(30))])
def test_a_product_without_a_digit_and_with_its_own_date_is_no_subtotal(workspace, before):
    rows = (
        f"SKU,Date,Qty Sold / {before}GIFTCARD,2026-03-01,2 / A1,2026-03-01,1 / A2,2026-03-01,1 / "
        "GIFTCARD,2026-03-02,1 / A1,2026-03-02,1"
    )
    assert workspace.read(file(rows)).count == rows.count(" / ")


@pytest.mark.parametrize(
    "rows",
    [
        "Order No,Order Date,Total / Acme,,40 / SO-1,2026-03-01,10 / SO-2,2026-03-01,30 / "
        "7-Eleven,,45 / SO-3,2026-03-01,20 / SO-4,2026-03-01,25",
        "Order No,Order Date,Document Type,Total / Customer: Acme / SO-1,2026-03-01,Invoice,10 / "
        "SO-2,2026-03-01,Invoice,30 / CN-1,2026-03-01,Credit Note,5 / Acme,,,35 / Customer: Beta / "
        "SO-3,2026-03-01,Invoice,20 / SO-4,2026-03-01,Invoice,25 / Beta,,,45",
    ],
)
def test_sums_may_have_a_digit_in_their_name_or_be_net_of_returns(workspace, rows):
    assert stored(workspace, rows, "order_value") == [(10,), (30,), (20,), (25,)]


def test_a_bare_name_ends_a_labelled_group_and_a_label_has_any_case(workspace):
    report = (
        f"{HEADER} / Customer: Acme / SO-1,2026-03-02,5 / No customer / SO-2,2026-03-02,6 / "
        "CUSTOMER: Beta / SO-3,2026-03-02,7"
    )
    assert stored(workspace, report, "client_id") == [("Acme",), (None,), ("Beta",)]


def test_a_name_among_the_codes_of_a_plain_list_is_a_product(workspace):
    rows = "SKU,Name,Unit Cost / A-1,Pen,4 / Misc item,, / A-2,Ink,5"
    assert stored(workspace, rows, "variant_id") == [("A-1",), ("Misc item",), ("A-2",)]


def test_levels_have_a_limit(workspace):
    lone = " / ".join(f"Some words {n},," for n in range(30))
    record = workspace.add(
        file(f"{HEADER} / {FIRST} / {SECOND}".replace(" / ", f" / {lone} / ", 1))
    ).record
    assert (len(record.header), record.rows) == (3 + 8, 3)


@pytest.mark.parametrize("beside", [",,3", ",Closed early,"])
def test_a_date_may_have_its_sum_or_a_remark_beside_it(workspace, beside):
    report = (
        f"ITEM#,ITEM NAME,QTY / 03/14/2026{beside} / 11,Tea,2 / 12,Bun,1 / 03/15/2026,,4 / 11,Tea,4"
    )
    rows = stored(workspace, report, "sale_date", "quantity")
    assert [(day["wall"].day, units) for day, units in rows] == [(14, 2), (14, 1), (15, 4)]


def test_a_remembered_layout_maps_a_heading_only_when_told(workspace):
    workspace.add(file("SKU,Name,Qty On Hand / A1,Pen,30"), constants=DAY)
    report = file(
        "SKU,Name,Qty On Hand / Warehouse: North / A1,Pen,11 / Warehouse: South / A1,Pen,20"
    )
    later = {"snapshot_date": "2026-03-02"}
    for _ in range(2):
        assert "shop_id" not in workspace.add(report, constants=later).import_config.mapping
    told = workspace.read(report, constants=later, mapping={"shop_id": ["Warehouse"]})
    assert told.import_config.mapping["shop_id"] == ["Warehouse"]
