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


@pytest.mark.parametrize("way", ["remembered", "mapped again", "pinned"])
@pytest.mark.parametrize(
    ("rows", "units"),
    [("K1,A,3,8\nK1,B,5,8", 8), ("K1,A,3,10\nK1,B,5,10\nK2,A,1,10\nK2,B,4,10\nK3,A,4,4", 17)],
)
def test_the_layout_remembers_its_total(workspace, way, rows, units):
    first = count(workspace, BY_BIN, "TotalOnHand")
    asked = {
        "remembered": {},
        "mapped again": {"mapping": {"current_stock_qty": ["TotalOnHand"]}},
        "pinned": dict(first.import_config.pinned(first.record.header)),
    }[way] | {"constants": {"snapshot_date": "2026-03-02"}}
    workspace.add(f"{BY_BIN.splitlines()[0]}\n{rows}", **asked)
    days = workspace.merged("stock_snapshot", "day(snapshot_date.wall), sum(current_stock_qty)")
    assert days == [(1, 14), (2, units)]


def test_a_doubtful_total_is_asked_about_and_the_answer_outlasts_other_files(workspace):
    header = "SKU,Store,On Hand,Facings\n"
    with refused("repeated_totals=add"):
        workspace.add(header + "A,N,10,3\nA,S,10,7", constants=DAY)
    days = ["A,N,10,3\nA,S,10,7", "A,N,1,3\nA,S,2,7", "A,N,10,3\nA,S,10,7\nB,N,4,4"]
    for day, rows in enumerate(days, 1):
        answers = {"repeated_totals": "add"} if day == 1 else {}
        workspace.add(
            header + rows, constants={"snapshot_date": f"2026-03-0{day}"}, answers=answers
        )
    days = workspace.merged("stock_snapshot", "day(snapshot_date.wall), sum(current_stock_qty)")
    assert days == [(1, 20), (2, 3), (3, 24)]


@pytest.mark.parametrize(
    ("rows", "field", "total"),
    [
        ("SKU,Store,On Hand,Reorder Point / A,S1,10,5 / A,S2,10,5", "current_stock_qty", 20),
        (
            "SKU,Store,On Hand,Target Stock / A,S1,4,10 / A,S2,6,10 / B,S1,5,12 / B,S2,7,12",
            "target_stock",
            44,
        ),
        (
            "SKU,Qty On Hand,Shelf / A,24,12 / A,24,12B / B,6,14A / C,0,3 / D,0,4",
            "current_stock_qty",
            54,
        ),
    ],
)
def test_plain_counts_are_left_alone(workspace, rows, field, total):
    stored = workspace.stored(rows.replace(" / ", "\n"), constants=DAY)
    assert sum(row[field] for row in stored) == total
