"""Columns that give a product's total on each of its rows."""

import random

import pytest

from etl.store.records import RowFilter
from tests.workspaces import lines, refused

DAY = {"snapshot_date": "2026-03-01"}
BY_BIN = "ItemCode,BinCode,QtyInBin,TotalOnHand\nK1,A,3,10\nK1,B,7,10\nK2,A,4,4"


def count(workspace, content, units, constants=DAY, filters=None, **columns):
    mapping = {name: [column] for name, column in columns.items()}
    mapping["current_stock_qty"] = [units]
    return workspace.add(
        content, "stock_snapshot", mapping=mapping, constants=constants, filters=filters
    )


@pytest.mark.parametrize("units", ["QtyInBin", "TotalOnHand"])
def test_the_count_is_the_same_from_either_column(workspace, units):
    added = count(workspace, BY_BIN, units, shop_id="BinCode")
    assert workspace.merged("stock_snapshot", "shop_id, sum(current_stock_qty)") == [
        ("A", 7),
        ("B", 7),
    ]
    assert any("QtyInBin, which adds up to it" in each for each in added.warnings) == (
        units == "TotalOnHand"
    )


def test_a_part_that_cannot_be_read_is_a_bad_row(workspace):
    with refused("line 3, column TotalOnHand: '#REF!' is the error of a formula"):
        count(workspace, BY_BIN.replace("7", "#REF!"), "TotalOnHand")


def test_a_filter_takes_its_rows_out_of_the_total(workspace):
    count(
        workspace,
        BY_BIN,
        "TotalOnHand",
        filters=[RowFilter(column="BinCode", values=["A"], keeps=False)],
    )
    assert workspace.merged("stock_snapshot", "sum(current_stock_qty)") == [(7,)]


@pytest.mark.parametrize("site", [{"shop_id": "Area"}, {}])
def test_totals_by_product_site_and_day(workspace, site):
    chance, rows = random.Random(7), []
    for day in ("2026-03-01", "2026-03-02"):
        for product in "abcde":
            for area in "NS":
                bins = [chance.randrange(200) for _ in range(chance.randint(1, 3))]
                rows += [(day, product, area, units, sum(bins)) for units in bins]
    count(workspace, lines("Date,SKU,Area,Here,All", rows), "All", constants={}, **site)
    assert workspace.merged("stock_snapshot", "sum(current_stock_qty)") == [
        (sum(row[3] for row in rows),)
    ]


@pytest.mark.parametrize("units", ["In Bin", "In All"])
def test_what_is_on_order_is_the_products_too(workspace, units):
    rows = "SKU,In Bin,In All,On Order,Committed\nK1,3,10,50,1\nK1,7,10,50,2\nK2,4,4,6,0"
    count(workspace, rows, units)
    sums = "sum(current_stock_qty), sum(on_order_qty), sum(committed_qty)"
    assert workspace.merged("stock_snapshot", sums) == [(14, 56, 3)]


def test_equal_counts_add_up_where_no_column_adds_up_to_them(workspace):
    rows = "SKU,Store,Stock,Free\nK1,N,2,1\nK1,S,2,1\nK1,E,9,9\nK2,N,4,4\nK2,S,6,6"
    assert count(workspace, rows, "Stock").warnings == []
    assert workspace.merged("stock_snapshot", "sum(current_stock_qty)") == [(23,)]
