from datetime import date, timedelta

from playwright.sync_api import expect

from tests.browser.steps import reconcile, sign_in
from tests.browser.test_partner_costs import type_in
from tests.workspaces import lines

DAY = date(2026, 3, 31)


def open_cell(page, across):
    """Opens the cell at a share of the width of the editor's first row."""
    reconcile(page)
    grid = page.get_by_test_id("stDataFrame").last
    grid.click(position={"x": grid.bounding_box()["width"] * across, "y": 52})
    reconcile(page)
    field = page.locator("#portal").locator("input, textarea").first
    if not field.count():
        page.keyboard.press("Enter")
    return field


def test_a_promotion_is_typed_in_and_raises_the_forecast(workspace, serve):
    sales = [("V", DAY - timedelta(n), 10) for n in range(120)]
    workspace.add(lines("variant_id,sale_date,quantity", sales))
    workspace.add(f"variant_id,snapshot_date,current_stock_qty\nV,{DAY},5")
    workspace.user("manager", "manager")
    workspace.refresh()
    page = serve(workspace)("/stock?tab=trust")
    sign_in(page, "manager")
    expect(page.get_by_text("Tried on 3 months of your sales")).to_be_visible()
    for across, typed in [(0.6, "2026-04-03"), (0.75, "2026-04-07"), (0.92, "100"), (0.1, "V")]:
        type_in(open_cell(page, across), typed)
    reconcile(page)
    page.get_by_role("button", name="Save promotions and refresh").click()
    expect(page.get_by_text("Refreshed.", exact=True)).to_be_visible()
    assert workspace.total("positions")["forecast_30d"] == 350
