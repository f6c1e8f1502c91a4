"""The switch between outbound and inbound orders."""

from playwright.sync_api import expect

from tests.browser.steps import card, download, reconcile, sign_in, tick_first_row
from tests.inbound.test_inbound_reports import fill


def test_the_direction_outlasts_a_reload_and_goes_along_to_an_order(workspace, serve):
    fill(workspace)
    workspace.user("admin", "admin")
    page = serve(workspace)("/service-level?period=all")
    sign_in(page, "admin")
    expect(card(page, "On time")).to_have_text("100.0%")

    page.get_by_role("radio", name="Inbound").click()
    expect(card(page, "On time")).to_have_text("40.0%")
    page.reload()
    expect(card(page, "On time")).to_have_text("40.0%")
    tick_first_row(page)
    expect(page.get_by_text("Supplier: Nuts Ltd")).to_be_visible()
    assert [row["order_id"] for row in download(page, "orders")] == ["5", "4"]

    page.get_by_role("link", name="Today").click()
    expect(page.get_by_text("1 inbound order needs someone")).to_be_visible()
    tick_first_row(page)
    expect(page.get_by_text("Inbound order 5 is overdue")).to_be_visible()
    page.get_by_role("link", name="Overview").click()
    expect(card(page, "OTIF")).to_have_text("100.0%")
    assert "direction" not in page.url

    page.goto("/order?order=2&direction=inbound")
    expect(page.get_by_text("Inbound order 2 was late")).to_be_visible()
    reconcile(page)
    page.get_by_role("radio", name="Outbound").click()
    expect(page.get_by_text("Order 2 is pending")).to_be_visible()
