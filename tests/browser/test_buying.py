from playwright.sync_api import expect

from tests.browser.steps import download, reconcile, sign_in
from tests.workspaces import lines


def test_an_edited_order_is_exported_marked_and_not_proposed_again(workspace, serve):
    sales = [(name, f"2026-03-{day:02}", 1) for name in "VW" for day in range(1, 32)]
    workspace.add(lines("variant_id,sale_date,quantity", sales))
    workspace.add("variant_id,snapshot_date,current_stock_qty\nV,2026-03-31,0\nW,2026-03-31,0")
    workspace.add("variant_id,supplier_id,unit_cost\nV,Acme,2\nW,Brit,3")
    workspace.user("anna", "manager")
    workspace.refresh()
    page = serve(workspace)("/stock?tab=buy")
    sign_in(page, "anna")
    page.get_by_test_id("stDataFrame").first.click(position={"x": 20, "y": 52})
    reconcile(page)
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key, delay=100)
    page.locator("#portal input").fill("45")
    page.keyboard.press("Enter")
    expect(page.get_by_text("45 units of 1 product, for 90.00.")).to_be_visible()
    (line,) = download(page, "purchase_order")
    assert (line["supplier_id"], line["order_qty"], line["cost"]) == ("Acme", "45", "90.00")

    page.get_by_role("button", name="Mark as ordered").click()
    expect(page.get_by_text("Marked as ordered from Acme")).to_be_visible()
    assert [row["supplier_id"] for row in workspace.report("buy")] == ["Brit"]
    assert workspace.total("incoming")["quantity"] == 45
