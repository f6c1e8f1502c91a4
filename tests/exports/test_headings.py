"""Rows whose first cell begins as a total's does."""

import pytest

from tests.workspaces import pick


@pytest.mark.parametrize(
    "name", ["Total Tools", "TOTAL", "Sum Holdings", "Cuidado Total", "Total Tools 24"]
)
def test_a_heading_without_sums_is_no_total(workspace, name):
    report = f"""
        Customer,Account,Order No,Order Date,Order Value
        Acme,101,,,
        ,,1,2026-03-02,10
        Total Acme,,,,10
        {name},102,,,
        ,,2,2026-03-02,20
        Subtotal,,,,
        ,,3,2026-03-03,30
        Total for {name},,,,
        {name} Total,,,,50
        Zenith,103,,,
        ,,4,2026-03-03,40
        Total,,,,100"""
    rows = workspace.stored(
        report, mapping={"client_id": ["Customer"]}, fill_down=["Customer", "Account"]
    )
    assert [pick(row, "order_id", "client_id") for row in rows] == [
        ("1", "Acme"),
        ("2", name),
        ("3", name),
        ("4", "Zenith"),
    ]


def test_a_product_can_head_its_rows_or_stand_alone_in_a_list(workspace):
    count = (
        "variant_id,shop_id,current_stock_qty\nSoap,,\n,A,3\nTotal Care,,\n,A,4\n,B,5\nTotal,,12"
    )
    rows = workspace.stored(
        count, fill_down=["variant_id"], constants={"snapshot_date": "2026-03-01"}
    )
    assert [row["variant_id"] for row in rows] == ["Soap", "Total Care", "Total Care"]
    rows = workspace.stored("variant_id,category_id\nTotal Care,\nSoap,Bath\nTotal,", "products")
    assert [row["variant_id"] for row in rows] == ["Total Care", "Soap"]


@pytest.mark.parametrize("label", ["Total", "Total Acme", "Acme Total", "Grand Total", "***"])
def test_a_total_that_lacks_its_sums_is_no_order(workspace, label):
    rows = workspace.stored(f"order_id,order_value\n1,10\n{label},\n2,20")
    assert [row["order_id"] for row in rows] == ["1", "2"]
