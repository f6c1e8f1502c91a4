"""Columns whose names only come close to a field's, in the browser and on the command line."""

import random
import shlex

import pytest

from etl.intake.mapping import decide
from etl.intake.opening import open_for
from etl.intake.suggest import closeness
from etl.preview import preview_of
from etl.questions import Answers
from etl.store.records import ImportConfig
from tests.workspaces import lines, refused
from workspace import settings

SALES = "SONumber,SODate,Dollars\n8124,2026-03-02,214.26\n8137,2026-03-03,140.55"


def previewed(workspace, export, **asked):
    return preview_of(workspace.log, workspace.file(export), ImportConfig(**asked))


def proposed(workspace, export):
    """The mapping that the browser starts with, without the rest of its preview."""
    asked = ImportConfig(takes_close_matches=True)
    with open_for(workspace.log, workspace.file(export), Answers(asked)) as cells:
        return decide(workspace.log, cells, asked, settings.load(workspace.home))


def mapped(preview):
    return {field: columns[0] for field, columns in preview.import_config.mapping.items()}


@pytest.mark.parametrize(
    ("export", "dataset", "expected"),
    [
        (SALES, "orders", "order_id order_date order_value"),
        ("Item Name,Rate,Purchase Rate\nTea,4,2.5\nBun,2,1", "products", "product_name unit_price unit_cost"),
        ("PO,MABD,Cases Ordered,Cases Shipped\n1,2026-03-02,10,8", "orders", "order_id promised_delivery_date units_ordered units_picked"),
        ("Customer,Target\nACME,98%\nBETA,95%", "clients", "client_id otif_target_pct"),
        ("SO_NBR,CUST_NM,ORD_DTE,DLVRD_DT,QTY_SHPD\n1,ACME,2026-03-02,2026-03-04,5", "orders", "order_id client_id order_date delivered_date units_picked"),
        ("Txn Date,Barcode,Quantty Sold\n2026-03-02,4006381333931,2", "sales", "sale_date variant_id quantity"),
    ],
)  # fmt: skip
def test_the_browser_starts_with_the_close_matches(workspace, export, dataset, expected):
    preview = previewed(workspace, export)
    header = export.splitlines()[0].split(",")
    assert (preview.import_config.dataset, preview.problem) == (dataset, None)
    assert mapped(preview).items() >= dict(zip(expected.split(), header, strict=True)).items()


def test_a_close_match_is_marked_and_an_exact_name_is_not(workspace):
    assert previewed(workspace, SALES).unsure.keys() == {"order_date", "order_value"}


def test_units_in_a_bin_are_proposed_as_the_stock(workspace):
    export = "ItemCode,BinCode,QtyInBin\nK1,A,3\nK1,B,7\nK2,A,4"
    preview = previewed(workspace, export, constants={"snapshot_date": "2026-03-02"})
    assert mapped(preview) == {"variant_id": "ItemCode", "current_stock_qty": "QtyInBin"}
    assert preview.added.dry_run_result.units == 14


def test_the_command_line_stores_no_close_match_until_its_options_are_pasted(workspace):
    export = workspace.file(SALES)
    refusal = workspace.run("add", export)
    options = "--as orders --map order_date=SODate --map order_value=Dollars"
    assert (refusal.returncode, workspace.log.history()) == (1, [])
    assert options in refusal.stderr
    assert "Revenue: 354.81" in workspace.run("add", export, "--dry-run", *options.split()).stdout


def test_close_matches_beside_exact_names_are_printed_and_not_stored(workspace):
    export = workspace.file("""
        Order No,Order Date,Customer Name,Dlvry Dt,Pallet Height
        1,2026-03-02,ACME,2026-03-04,1.4""")
    printed = workspace.run("add", export).stdout
    assert workspace.log.imports()[0].reading.mapping.keys() == {"order_id", "order_date"}
    assert '--map client_id="Customer Name"' in printed
    assert 'what happened, or --map promised_delivery_date="Dlvry Dt" if it was planned' in printed
    assert "these hold dates or numbers: Dlvry Dt, Pallet Height." in printed


def test_pasted_options_survive_the_shell(workspace):
    export = workspace.file("Order No,Order Date,Sales $ (net)\n1,2026-03-02,5.25")
    printed = workspace.run("add", export, "--dry-run").stdout
    options = next(line for line in printed.splitlines() if "--as orders" in line)
    assert "'Sales $ (net)'" in options
    assert "5.25" in workspace.run("add", export, "--dry-run", *shlex.split(options)).stdout


def test_a_word_that_changes_the_meaning_or_values_that_do_not_fit_make_no_match(workspace):
    preview = previewed(
        workspace,
        """
        Order No,Order Date,Payment Status,Tax Amount,Reorder Qty,Customer Email,Shipped Dte
        1,2026-03-02,Paid,1.90,5,a@example.com,12.5
        2,2026-03-02,Paid,2.90,6,b@example.com,7.25""",
    )
    assert mapped(preview).keys() == {"order_id", "order_date", "customer_key"}


def test_a_remembered_layout_gets_no_new_close_matches(workspace):
    export = "Order No,Order Date,Customer Name\n{},2026-03-02,ACME"
    workspace.add(export.format(1))
    assert mapped(proposed(workspace, export.format(2))).keys() == {"order_id", "order_date"}


def test_the_order_case_and_spacing_of_a_headers_words_do_not_matter():
    chance = random.Random(7)
    names = {"promised_date": "planned ship date", "units_picked": "total qty shipped"}
    names |= {"current_stock_qty": "closing stock", "unit_cost": "purchase rate"}
    for _ in range(100):
        field, name = chance.choice(list(names.items()))
        words = chance.sample(name.split(), len(name.split()))
        case, gap = chance.choice([(str.title, ""), (str.upper, "_"), (str.lower, " - ")])
        header = gap.join(map(case, words))
        assert closeness.to_field(header, field) == pytest.approx(closeness.to_field(name, field))
        assert closeness.to_field(header, field) > closeness.CLOSE_ENOUGH


def test_a_cancel_date_is_the_promise_only_where_every_order_has_one(workspace):
    header, rows = "PO,Ship Date,Cancel Date", [(1, "2026-03-02", "2026-03-05")]
    assert mapped(proposed(workspace, lines(header, rows)))["promised_date"] == "Cancel Date"
    rows += [(number, "2026-03-02", None) for number in range(2, 6)]
    assert previewed(workspace, lines(header, rows)).unused_figures == {"Cancel Date": "dates"}


def test_cases_are_not_compared_with_units(workspace):
    added = workspace.read("PO,MABD,Units Ordered,Cases Shipped\n1,2026-03-02,120,10")
    assert "units_picked" not in added.import_config.mapping


@pytest.mark.parametrize(
    "export",
    [
        "Material,Movement type,Qty,Entry Date\nM1,101,5,2026-03-02\nM1,601,2,2026-03-03",
        "Date,SKU,Qty In,Qty Out\n2026-03-02,M1,5,0\n2026-03-03,M1,0,2",
        "Date,SKU,Type,Qty\n2026-03-02,M1,IN,5\n2026-03-03,M1,OUT,2",
    ],
)
def test_stock_movements_are_told_what_to_export_instead(workspace, export):
    with refused("stock movements, which Orderlens does not read. Export the stock on hand"):
        workspace.add(export)


def test_the_sales_among_movements_can_be_had_by_naming_the_dataset(workspace):
    export = workspace.file("Date,SKU,Qty In,Qty Out\n2026-03-02,M1,5,0\n2026-03-03,M1,0,2")
    added = workspace.tried(export, dataset="sales", mapping={"quantity": ["Qty Out"]})
    assert added.dry_run_result.units == 2


@pytest.mark.parametrize(
    ("export", "dataset", "field", "column"),
    [
        ("Num,Date,Qty,Amount\nA7,2026-03-02,1,5\nA7,2026-03-02,2,9", "orders", "order_id", "Num"),
        ("Order No,Date,Outcome\n1,2026-03-02,DELIVERED\n2,2026-03-02,CANCELLED", "orders", "order_status", "Outcome"),
        ("Order No,Stage,Entered\n1,Cut,2026-03-02\n1,Sew,2026-03-03", "order_events", "event_ts", "Entered"),
        ("Flavour,Size,On Hand\nMint,S,4\nLime,S,5", "stock_snapshot", "variant_id", "Flavour"),
        ("Cód. Artículo,Stock unidades,Vencimiento\nK1,4,2026-03-02", "stock_snapshot", "current_stock_qty", "Stock unidades"),
        ("商品コード,前月末在庫数,入庫数,出庫数,当月末在庫数\nK1,4,3,1,6", "stock_snapshot", "current_stock_qty", "当月末在庫数"),
        ("Order,Date,Order Lines/Product\nS1,2026-03-02,cup", "orders", "variant_id", "Order Lines/Product"),
    ],
)  # fmt: skip
def test_values_and_single_words_speak_where_no_whole_name_does(
    workspace, export, dataset, field, column
):
    found = proposed(workspace, export)
    assert (found.import_config.dataset, mapped(found).get(field)) == (dataset, column)
    assert field in found.unsure


def test_a_list_of_products_with_their_stock_is_a_count_and_its_products(workspace):
    export = "No.,Description,Quantity on Hand,Unit Cost,Vendor No.\n1896-S,Desk,4,780.70,30000"
    with refused("As stock count, the file needs its stock date"):
        workspace.add(export)
    workspace.add(export, constants={"snapshot_date": "2026-03-02"})
    assert workspace.merged("stock_snapshot", "variant_id, current_stock_qty") == [("1896-S", 4)]
    assert workspace.merged("products", "product_name, unit_cost::double, supplier_id") == [
        ("Desk", 780.7, "30000")
    ]


def test_a_heading_names_the_client_however_few_orders_each_has(workspace):
    rows = [f"Customer: Firm {name},,\nSO-{name}1,2026-03-02,5" for name in "ABCDEFGHIJKL"]
    added = workspace.read("\n".join(["Order No,Order Date,Total", *rows]))
    assert added.import_config.mapping["client_id"] == ["Customer"]


def test_the_names_of_groups_in_the_column_of_row_types_are_no_rows(workspace):
    added = workspace.tried("""
        Type,Date,Invoice No,Item,Qty
        Drinks,,,,
        Invoice,2026-03-02,7,Tea,4
        Cakes,,,,
        Credit Memo,2026-03-02,8,Bun,-1
        Invoice,2026-03-02,9,Bun,3""")
    assert (added.dry_run_result.units, added.skipped) == (6, 0)


@pytest.mark.parametrize(
    ("export", "field", "column"),
    [
        ("Part No,QtyRealTimeOnHand,Minimum Stock Level\nK1,8,10", "current_stock_qty", "QtyRealTimeOnHand"),
        ("SKU,Qty,Vendor\nK1,8,Northside", "current_stock_qty", "Qty"),
        ("Order ID,Sales Record No,Sale Date\n,7,2026-03-02", "order_id", "Sales Record No"),
        ("Order No,Order Date,Dispatch After Date\n1,2026-03-02,2026-03-03", "ship_date", None),
        ("Order No,Order Date,Customer PO No\n1,2026-03-02,K7", "client_id", None),
        ("Order No,Order Date,Buyer Name,Buyer Email\n1,2026-03-02,A Person,a@example.com", "client_id", None),
        ("Order No,Order Date,Item,Material\n1,2026-03-02,10,K1\n2,2026-03-02,10,K2", "variant_id", "Material"),
    ],
)  # fmt: skip
def test_the_right_column_is_told_from_one_that_is_nearly_as_close(
    workspace, export, field, column
):
    assert mapped(proposed(workspace, export)).get(field) == column


def test_a_last_row_that_counts_the_others_is_no_order(workspace):
    export = "Order No,Buyer,Order Date\n7,x,2026-03-02\n8,y,2026-03-02\n2,record(s) downloaded,"
    assert workspace.tried(export).dry_run_result.orders == 2


def test_a_column_of_row_types_is_no_close_match_for_another_field(workspace):
    export = "Belegnummer,Belegart,Datum,Netto\n1,Auftrag,2026-03-02,100\n2,Angebot,2026-03-02,900"
    assert previewed(workspace, export).added.dry_run_result.revenue == {None: 100}


def test_what_most_columns_begin_with_is_no_part_of_their_names(workspace):
    export = "SO_id,SO_ln,SO_Quantity,SO_Date\nS1,1,72,2026-03-02\nS1,2,5,2026-03-02"
    assert previewed(workspace, export).added.dry_run_result.units == 77


def test_open_orders_by_item_with_the_customers_number_and_a_planned_ship_date(workspace):
    preview = previewed(
        workspace,
        """
        Date,Ship Date,Num,P. O. #,Item #,Item Name,Qty,Backordered
        2026-03-02,2026-03-09,71,A,1,cup,4,4
        2026-03-02,2026-03-09,72,A,1,pot,2,2""",
    )
    assert preview.unsure["order_id"].endswith("The file also has Num.")
    found = mapped(preview)
    assert (found["promised_date"], found["variant_id"]) == ("Ship Date", "Item Name")


def test_movements_are_not_taken_for_a_remembered_layout_of_sales_with_another_column(workspace):
    workspace.add("Date,SKU,Qty\n2026-03-01,M1,4")
    with refused("stock movements"):
        workspace.add("Date,SKU,Movement,Qty\n2026-03-02,M1,IN,100\n2026-03-03,M1,OUT,20")


def test_a_code_of_zero_does_not_make_several_products_one(workspace):
    export = "Date,Item,Item Number,Qty Sold\n2026-03-02,Mint,0,1\n2026-03-02,Lime,0,2"
    assert mapped(previewed(workspace, export))["variant_id"] == "Item"
