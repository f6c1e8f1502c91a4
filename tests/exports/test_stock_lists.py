"""A stock list that holds names, costs or suppliers fills the products too."""

import pytest

from etl.store import kept_columns, removal
from tests.databases import on_sqlite

LIST = """
    SKU,Location,Date,Description,Quantity on Hand,Unit Cost,Vendor
    A,North,2026-03-02,Pen,4,1.50,V1
    A,South,2026-03-02,Pen,0,0,
    B,North,2026-03-02,Ink,3,4.00,V1
    B,South,2026-03-02,Ink,2,5.00,V2
    C,North,2026-03-02,Pad,1,on request,V2"""
PRODUCTS = "variant_id,product_name,unit_cost,unit_price,currency\nB,Blue ink,7,9,EUR"
SHOWN = "variant_id, product_name, unit_cost, supplier_id"


def units(workspace):
    return workspace.merged("stock_snapshot", "sum(current_stock_qty)")[0][0]


def test_a_count_and_its_products_are_stored_and_removed_together(workspace):
    added = workspace.add(
        "No.,Description,Quantity on Hand,Unit Cost,Vendor No.\n1000,Bicycle,32,350.60,V10",
        "stock_snapshot",
        mapping={"variant_id": ["No."]},
        constants={"snapshot_date": "2026-03-02"},
    )
    assert added.counts == {"stock_snapshot": (1, 0), "products": (1, 0)}
    assert units(workspace) == 32
    assert workspace.merged("products", "product_name, unit_cost::double, supplier_id") == [
        ("Bicycle", 350.6, "V10")
    ]
    removal.remove(workspace.log, added.import_id)
    assert (units(workspace), workspace.merged("products", SHOWN)) == (None, [])


def test_a_product_gets_only_what_its_rows_agree_on_and_every_row_is_counted(workspace):
    added = workspace.add(LIST)
    assert units(workspace) == 10
    assert workspace.merged("products", SHOWN) == [
        ("A", "Pen", 1.5, "V1"),
        ("B", "Ink", None, None),
        ("C", "Pad", None, "V2"),
    ]
    assert added.warnings == [
        "Read as empty in Unit Cost: 1 value that cannot be read.",
        "supplier_id differs between the rows of 1 product, such as B, and is not taken there.",
        "unit_cost differs between the rows of 1 product, such as B, and is not taken there.",
    ]
    assert workspace.add(LIST).is_repeat


def test_the_last_day_of_a_product_gives_its_cost(workspace):
    workspace.add(
        "SKU,Date,On hand,Unit Cost\nA,2026-03-03,1,6\nA,2026-03-02,1,5\nB,2026-03-02,1,2"
    )
    assert workspace.merged("products", "variant_id, unit_cost") == [("A", 6), ("B", 2)]


@pytest.mark.parametrize(("given", "cost"), [(",", 7), ("0,EUR", 7), ("8,USD", 7), ("8,eur", 8)])
def test_a_stock_list_erases_nothing_and_mixes_no_currencies(workspace, given, cost):
    header = "SKU,Date,On hand,Description,Unit Cost,Currency\n"
    workspace.add(f"{header}B,2026-03-01,1,Blue ink,7,EUR")
    workspace.add(f"{header}B,2026-03-02,1,,{given}")
    stored = workspace.merged("products", "product_name, unit_cost, currency")
    assert stored == [("Blue ink", cost, "EUR")]


def test_a_stock_list_yields_to_a_list_of_products_and_to_a_newer_stock_list(workspace):
    count = "SKU,Date,On hand,Description,Unit Cost,Vendor\nB,2026-03-0{0},1,Aisle 4,100,V{0}"
    workspace.add(count.format(1))
    workspace.add(PRODUCTS)
    workspace.add(count.format(3))
    workspace.add(count.format(2))
    assert workspace.merged("products", SHOWN) == [("B", "Blue ink", 7, "V3")]


def test_costs_with_different_signs_are_left_out_and_the_count_goes_in(workspace):
    added = workspace.add("SKU,Date,On hand,Unit Cost\nA,2026-03-02,1,$5\nB,2026-03-02,2,€4")
    assert "several currencies" in added.warnings[0]
    assert (units(workspace), workspace.merged("products", "unit_cost")) == (3, [])


def test_a_kept_column_stays_the_counts(workspace):
    workspace.add("variant_id,product_name,Colour\nA,Biro,red", kept={"Colour": ""})
    workspace.add("SKU,Date,On hand,Unit Cost,Zone\nA,2026-03-02,1,6,Z1", kept={"Zone": ""})
    assert workspace.merged("products", "columns('^kept_.'), unit_cost") == [("red", 6)]
    assert workspace.merged("stock_snapshot", "kept_zone") == [("Z1",)]
    kept_columns.delete(workspace.log, "zone")
    assert workspace.merged("products", "kept_colour, unit_cost") == [("red", 6)]


def test_each_organization_has_its_own_products(workspace):
    workspace.add("Client,SKU,Date,On hand,Unit Cost\nX,A,2026-03-02,1,6\nY,A,2026-03-02,1,2")
    assert workspace.merged("products", "organization_id, unit_cost") == [("X", 6), ("Y", 2)]


def test_a_clients_stock_list_does_not_hide_the_shared_list_of_products(run_model):
    products = [
        {"organization_id": "default", "variant_id": "A", "category_id": "Pens", "is_listed": True},
        {"organization_id": "X", "variant_id": "A", "is_listed": False},
    ]
    [row] = run_model(
        "mart_line_products",
        stg_products=products,
        stg_partition_products=[{"client_id": "X", "variant_id": "A"}],
    )
    assert row["category_id"] == "Pens"


def test_the_fields_of_products_do_not_make_a_file_a_count(workspace):
    added = workspace.tried("SKU,Description,Category,Vendor,Unit Cost,Price\nA,Pen,Office,V1,1,2")
    assert added.record.dataset == "products"


@on_sqlite
def test_a_pull_updates_the_products_and_leaves_those_that_are_no_longer_counted(
    database, workspace
):
    database.run("""
        create table bins (variant_id text, current_stock_qty int, unit_cost int);
        insert into bins values ('V', 3, 5), ('W', 4, 6)""")
    database.source("select * from bins")
    database.run("delete from bins where variant_id = 'W'; update bins set unit_cost = 8")
    database.pull()
    assert units(workspace) == 3
    assert workspace.merged("products", "variant_id, unit_cost") == [("V", 8), ("W", 6)]
