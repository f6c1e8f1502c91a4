from playwright.sync_api import expect

from tests.browser.steps import download, reconcile, sign_in, tick_first_row
from tests.workspaces import lines


def click_first_heading(page):
    reconcile(page)
    page.get_by_test_id("stDataFrame").click(position={"x": 65, "y": 18})
    reconcile(page)


def test_a_heading_sorts_all_rows_for_ticks_edits_and_the_export(workspace, serve):
    # The list's own order has the late ones first, and so ends with 0000 and 0699.
    rows = [
        (f"{n:04}", "2026-03-02", "2026-03-02" if n in (0, 699) else "2026-03-03")
        for n in range(700)
    ]
    workspace.add(lines("order_id,promised_date,ship_date", rows))
    workspace.refresh()
    workspace.user("anna", "manager")
    page = serve(workspace)("/service-level?tab=orders&list=all")
    sign_in(page, "anna")
    first_cell = page.get_by_test_id("glide-cell-1-0")
    for first in ("0000", "0699"):
        click_first_heading(page)
        expect(first_cell).to_have_text(first)
    assert "sort-orders=-order_id" in page.url
    assert [row["order_id"] for row in download(page, "orders")[:2]] == ["0699", "0698"]
    table = page.get_by_test_id("stDataFrame")
    # The menu at the right end of the last heading would sort only the rows on the screen.
    end = {"x": table.bounding_box()["width"] - 18, "y": 18}
    table.hover(position=end)
    table.click(position=end)
    expect(page.get_by_role("menuitem", name="Pin column")).to_be_visible()
    expect(page.get_by_role("menuitem", name="Sort")).to_have_count(0)
    page.keyboard.press("Escape")
    tick_first_row(page)
    assert "order=0699" in page.url

    page.go_back()
    page.get_by_text("Edit orders").click()
    page.get_by_label("Note", exact=True).fill("Checked")
    for first in ("0001", "0000"):
        click_first_heading(page)
        expect(first_cell).to_have_text(first)
    tick_first_row(page)
    page.get_by_role("button", name="Save for the ticked orders").click()
    expect(page.get_by_text("Saved for 1 order.")).to_be_visible()
    assert [(row["order_id"], row["noted_value"]) for row in workspace.report("notes")] == [
        ("0000", "Checked")
    ]
