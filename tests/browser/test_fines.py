from playwright.sync_api import expect

from tests.browser.steps import card, download, open_tab, reconcile, sign_in, type_in_cell
from tests.browser.test_files import import_and_refresh
from tests.workspaces import pick

ORDERS = """
    PO Number,Retailer,MABD,Delivered Date,Cases Ordered,Cases Shipped,Unit Price
    4501,Bigmart,2026-03-02,2026-03-04,100,100,10
    4502,Bigmart,2026-03-03,2026-03-03,80,80,25
    4503,Bigmart,2026-03-04,,20,,10"""
DEDUCTIONS = """
    Deduction #,PO Number,Deduction Date,Deduction Amount,Reason
    D1,4501,2026-03-20,($30.00),Late
    D2,4502,2026-03-20,($60.00),Late
    D3,9999,2026-03-20,($5.00),Label"""


def test_a_supplier_sets_a_fine_adds_its_deductions_and_exports_the_disputes(workspace, serve):
    workspace.user("admin", "admin")
    page = serve(workspace)("/data")
    sign_in(page, "admin")
    page.locator("input[type=file]").set_input_files(workspace.file(ORDERS))
    import_and_refresh(page)
    expect(card(page, "On time")).to_have_text("50.0%")

    page.goto("/settings?tab=terms")
    reconcile(page)
    type_in_cell(
        page, page.get_by_test_id("stDataFrame").locator("visible=true").first, 0.8, 0, "3"
    )
    page.get_by_role("button", name="Save and refresh").click()
    expect(page.get_by_text("Refreshed.", exact=True)).to_be_visible()
    page.goto("/today")
    expect(card(page, "Fine at stake")).to_have_text("6.00")
    page.goto("/service-level")
    open_tab(page, "Fines")
    expect(card(page, "Fine to expect")).to_have_text("30.00")

    page.get_by_role("link", name="Add what was charged").click()
    page.locator("input[type=file]").set_input_files(workspace.file(DEDUCTIONS, "remit.csv"))
    expect(page.get_by_text("The negative amounts are read as charges.")).to_be_visible()
    import_and_refresh(page)
    expect(card(page, "To dispute")).to_have_text("60.00")
    (row,) = download(page, "fines")
    assert pick(row, "order_id", "charge_id", "due_date") == ("4502", "D2", "2026-03-03")
    assert row.keys().isdisjoint(["company_id", "has_order", "order_value"])
    assert float(row["fine_pct"]) == 3
    page.get_by_role("button", name="Show all dates").click()
    expect(card(page, "Charged")).to_have_text("95.00")
