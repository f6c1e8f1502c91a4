"""Lists of suppliers, and the files that only name suppliers."""

import pytest


@pytest.mark.parametrize(
    ("content", "dataset"),
    [
        ("supplier_id,lead_time_days\nS1,14\nS2,7", "suppliers"),
        ("Vendor No.,Name,Address,Min Order Value\nS1,Acme,1 Mill Rd,500", "suppliers"),
        ("Supplier,Lead Time (days),Minimum Order\nAcme,14,500\nBolt,7,250", "suppliers"),
        ("Supplier,SKU,Lead Time\nAcme,A,14\nBolt,B,7", "products"),
        ("SKU,Supplier ID,Supplier Name,Lead Time\nA,S1,Acme,14\nB,S2,Bolt,7", "products"),
        ("Supplier,Supplier Name,SKU,On Hand,Date\nS1,Acme,A,4,2026-03-19", "stock_snapshot"),
        ("Vendor,Vendor Name,Fee Date,Amount\nS1,Acme,2026-03-19,5", "partner_costs"),
        ("Vendor,Vendor Name,PO Number,Received Date\nS1,Acme,P1,2026-03-19", "inbound"),
    ],
)
def test_a_list_of_suppliers_is_about_no_product_or_order(workspace, content, dataset):
    assert workspace.tried(content).record.dataset == dataset


def test_products_that_have_all_the_columns_of_the_suppliers_stay_products(workspace):
    workspace.add("Supplier,Lead Time\nAcme,14\nBolt,7")
    assert workspace.tried("SKU,Supplier,Lead Time\nA,Acme,3").record.dataset == "products"


def test_a_product_without_a_lead_time_has_its_suppliers(run_model):
    product = {"organization_id": "O", "supplier_id": "S"}
    rows = run_model(
        "stg_products",
        src_products=[
            product | {"variant_id": "own", "lead_time_days": 3},
            product | {"variant_id": "none"},
            product | {"variant_id": "elsewhere", "organization_id": "P"},
        ],
        src_suppliers=[product | {"lead_time_days": 21}],
    )
    days = {row["variant_id"]: row["lead_time_days"] for row in rows}
    assert days == {"own": 3, "none": 21, "elsewhere": None}
