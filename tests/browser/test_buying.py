from playwright.sync_api import expect

from tests import documents
from tests.browser.steps import reconcile, sign_in, type_in_cell
from tests.buying.shop import count, on_order, sell


def type_first_quantity(page, typed):
    page.get_by_test_id("stDataFrame").first.click(position={"x": 70, "y": 52})
    reconcile(page)
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key, delay=100)
    page.locator("#portal input").fill(typed)
    page.keyboard.press("Enter")


def test_a_draft_is_edited_cut_to_a_budget_placed_printed_and_received_in_part(workspace, serve):
    sell(workspace, {"V/S": 2, "W/S": 1})
    count(workspace, 0, {"V/S": 0, "W/S": 0})
    workspace.add("variant_id,supplier_id,unit_cost,unit_price\nV,Acme,2,9\nW,Acme,3,4")
    workspace.user("anna", "manager")
    workspace.refresh()
    page = serve(workspace)("/stock?tab=buy")
    sign_in(page, "anna")
    type_first_quantity(page, "45")
    expect(page.get_by_text("75 units of 2 products, for 180.00.")).to_be_visible()
    page.reload()
    expect(page.get_by_text("75 units of 2 products, for 180.00.")).to_be_visible()

    reconcile(page)
    page.get_by_role("button", name="Budget").click()
    page.get_by_label("Spend at most").fill("121")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_text("The budget cuts down 1 product: W.")).to_be_visible()
    expect(page.get_by_text("55 units of 2 products, for 120.00.")).to_be_visible()
    page.keyboard.press("Escape")
    reconcile(page)

    page.get_by_role("button", name="Place order").click()
    page.get_by_label("Buyer").fill("Shop Ltd")
    page.get_by_role("button", name="Place it").click()
    expect(
        page.get_by_text("OL-0001 from Acme is due on 14 Apr 2026, with 0 of 55")
    ).to_be_visible()
    reconcile(page)
    with page.expect_download() as started:
        page.get_by_role("button", name="PDF").click()
    text = documents.pdf_text(started.value.path())
    assert "Shop Ltd" in text and "V 14 Apr 2026 45 2.00 90.00" in text

    type_in_cell(page, page.get_by_test_id("stDataFrame").last, 0.3, 0, "30")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Save what I typed").click()
    expect(page.get_by_text("with 30 of 55 units received")).to_be_visible()
    assert on_order(workspace) == {"V": {"received": 30, "marked": 15}, "W": {"marked": 10}}
