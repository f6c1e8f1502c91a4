import re

from playwright.sync_api import expect

from tests.browser.steps import reconcile, sign_in
from tests.workspaces import lines


def tap(page, shape):
    reconcile(page)
    shape.scroll_into_view_if_needed()
    reconcile(page)
    box = shape.bounding_box()
    page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_one_tap_on_a_bar_or_a_cell_lists_its_orders(workspace, serve):
    rows = [
        (f"{site}{n}", site, "2026-03-02", "2026-03-03", f"2026-03-0{day}")
        for site, day in [("North", 3), ("South", 6)]
        for n in range(3)
    ]
    workspace.add(lines("order_id,site_id,order_date,promised_date,ship_date", rows))
    workspace.user("anna")
    workspace.refresh()
    page = serve(workspace)("/service-level?tab=scorecard", has_touch=True)
    sign_in(page, "anna")
    page.set_viewport_size({"width": 390, "height": 800})
    page.reload()
    # South's bar is at 0%, so this is the text beside it.
    tap(page, page.locator(".barlayer .point").first)
    expect(page).to_have_url(re.compile("tab=orders"))
    expect(page.get_by_role("tabpanel", name="Orders").get_by_text("Site: South")).to_be_visible()

    page.goto("/cycle-time?tab=compare")
    tap(page, page.locator(".scatterlayer .point").last)
    expect(page.get_by_text("Slowest in ordered to shipped, Site: South")).to_be_visible()
    expect(page.get_by_text("3 rows.")).to_be_visible()
