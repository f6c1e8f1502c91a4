"""Headers of two rows."""

import io

import openpyxl
import pytest

from tests.workspaces import at, refused

GROUPED = """
    ,,Ordered,,Shipped,
    Order No,SKU,Date,Qty,Date,Qty
    {},bolt,2026-03-02,5,2026-03-04,3"""
JOINED = ["Order No", "SKU", "Ordered Date", "Ordered Qty", "Shipped Date", "Shipped Qty"]


def header(workspace, rows):
    return workspace.add(rows.replace(" / ", "\n"), "orders").record.header


@pytest.mark.parametrize(
    ("rows", "names"),
    [
        (
            "List / Order,Order,Ship,, / No,Date,Date,Qty,Carrier / 1,2026-03-02,2026-03-03,4,DHL",
            "Order No,Order Date,Ship Date,Qty,Carrier",
        ),
        ("Order No,Ship,Carrier / ,Date, / 1,2026-03-02,DHL", "Order No,Ship Date,Carrier"),
        (
            "Goods,,Qty, / Order No,SKU,Ordered,Shipped / 1,a,4,3",
            "Order No,SKU,Qty Ordered,Qty Shipped",
        ),
        (
            ",Promised, / Order No,Date,Ship Date / 1,2026-03-02,2026-03-03",
            "Order No,Promised Date,Ship Date",
        ),
        ("Sales,, / Order No,Date,Qty / 1,2026-03-02,4", "Order No,Date,Qty"),
        ("Warehouse,Leeds, / Code,Order No,Qty / a,1,4", "Code,Order No,Qty"),
        ("Status:,Shipped, / Order No,Date,Qty / 1,2026-03-02,4", "Order No,Date,Qty"),
        ("Order No,Ship Date / 1,Confirmed / 2,2026-03-02", "Order No,Ship Date"),
    ],
)
def test_names_are_joined_and_titles_are_not(workspace, rows, names):
    assert header(workspace, rows) == names.split(",")


def test_both_rows_come_again_on_the_next_page(workspace):
    added = workspace.add(GROUPED.format(1) + GROUPED.format(2))
    assert added.warnings == ["Left out as a repeated header: 2 rows."]
    assert workspace.merged("order_lines", "sum(units_ordered), sum(units_picked)") == [(10, 6)]
    with refused("line 3, column Shipped Qty: '3x'"):
        workspace.add(GROUPED.format(3) + "x")


def test_merged_cells_in_a_workbook(workspace):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Order No", "SKU", "Ordered", None, "Shipped"])
    book.active.append([None, None, "Date", "Qty", "Date", "Qty"])
    book.active.append([1, "bolt", at("2026-03-02"), 5, at("2026-03-04"), 3])
    for cells in ("A1:A2", "B1:B2", "C1:D1", "E1:F1"):
        book.active.merge_cells(cells)
    book.save(saved)
    added = workspace.add(saved.getvalue())
    assert (added.record.header, added.record.rows) == (JOINED, 1)


def test_the_names_of_the_lower_row_alone_can_be_mapped_and_stay(workspace):
    workspace.add(GROUPED.format(1), "orders", mapping={"units_picked": ["Qty [2]"]})
    later = workspace.read(GROUPED.format(2))
    assert later.import_config.mapping["units_picked"] == ["Qty [2]"]
