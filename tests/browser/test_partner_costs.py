from playwright.sync_api import expect

from tests.browser.steps import download, open_tab, reconcile, sign_in

ORDERS = """
    order_id,order_date,customer_key,discount_code,order_value,currency
    1,2026-01-15,c1,POD,1000,EUR
    2,2026-01-16,c2,,50,EUR"""


def open_cell(grid, column, columns):
    """Opens a cell in the first row of an editor whose columns are about equally wide."""
    page = grid.page
    reconcile(page)
    place = {"x": grid.bounding_box()["width"] * (column + 0.6) / columns, "y": 52}
    grid.click(position=place)
    reconcile(page)
    page.keyboard.press("Enter")
    return page.locator("#portal").locator("input, textarea").first


def type_in(cell, text):
    cell.fill(text)
    reconcile(cell.page)
    cell.press("Enter")


def test_a_commission_and_a_fee_are_typed_in_and_give_a_partners_cost(workspace, serve):
    workspace.add(ORDERS)
    workspace.add("code,channel,vendor\nPOD,Podcast,Pod")
    workspace.user("manager", "manager")
    workspace.refresh()
    page = serve(workspace)("/discount-channels?tab=rules")
    sign_in(page, "manager")
    grids = page.get_by_test_id("stDataFrame")
    # Without Enter, so the cell is still open when she clicks.
    open_cell(grids.first, 5, 6).fill("10")
    page.get_by_role("button", name="Save rules and refresh").click()
    expect(page.get_by_role("gridcell", name="10%", include_hidden=True)).to_be_attached()

    expect(page.get_by_text("Refreshed.", exact=True)).to_be_visible()
    page.reload()
    fees = grids.last
    fees.scroll_into_view_if_needed()
    reconcile(page)
    # A click on the empty row adds one, and opens that cell.
    fees.click(position={"x": 350, "y": 52})
    type_in(page.locator("#portal input"), "2026-01-10")
    type_in(open_cell(fees, 2, 4), "25.5")
    type_in(open_cell(fees, 0, 4), "Pod")
    reconcile(page)
    page.get_by_role("button", name="Save fees and refresh").click()
    expect(page.get_by_text("Refreshed.", exact=True)).to_be_visible()
    page.reload()
    expect(page.get_by_role("gridcell", name="25.5", include_hidden=True)).to_be_attached()

    open_tab(page, "Partners")
    assert [row["partner_cost"] for row in download(page, "partners")] == ["125.50", ""]
