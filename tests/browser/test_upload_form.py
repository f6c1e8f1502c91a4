"""The upload form as a manager sees it, in a window of 1280 by 900."""

from playwright.sync_api import expect

from tests.browser.steps import card, give_meaning, reconcile, sign_in
from tests.browser.test_exports import open_with
from tests.browser.test_files import import_and_refresh
from tests.pages.test_upload_form import NEXT_WEEK, PLAIN

GROUPED_REPORT = """
    Orders by customer,,,
    Order No,Promised Ship Date,Ship Date,Zork
    Customer: Harbour Marine,,,
    1001,2026-03-04,2026-03-04,10.50
    1002,2026-03-04,2026-03-06,20.50
    Customer: Total Tools,,,
    1003,2026-03-05,2026-03-04,30.50
    1004,2026-03-05,2026-03-05,40.50"""


def expect_result_and_import_in_view(page):
    expect(page.get_by_text("66.7% of 3")).to_be_in_viewport(ratio=1)
    reconcile(page)
    expect(page.get_by_role("button", name="Import and refresh")).to_be_in_viewport(ratio=1)


def test_a_plain_file_needs_no_scrolling_when_it_is_new_or_remembered(
    workspace, fill_with_sample, serve
):
    # The line about sample data takes room above a user's very first file.
    fill_with_sample(workspace)
    workspace.user("manager", "manager")
    page = serve(workspace)("/data")
    sign_in(page, "manager")
    page.locator("input[type=file]").set_input_files(workspace.file(PLAIN))
    expect_result_and_import_in_view(page)
    expect(page.get_by_text("Swiftpost")).to_be_attached()
    import_and_refresh(page)
    expect(card(page, "On time")).to_have_text("66.7%")

    page.get_by_role("link", name="Data", exact=True).click()
    reconcile(page)
    page.locator("input[type=file]").set_input_files(workspace.file(NEXT_WEEK))
    expect_result_and_import_in_view(page)
    expect(page.get_by_role("tabpanel", name="Add files").get_by_role("combobox")).to_have_count(0)
    page.get_by_text("Show the columns").click()
    expect(page.get_by_role("combobox", name="Meaning of Ship Date")).to_have_value(
        "Shipped (date)"
    )


def test_a_grouped_report_goes_through_the_form_alone_and_gives_each_clients_figures(
    workspace, serve
):
    page = open_with(workspace, serve, workspace.file(GROUPED_REPORT))
    expect(page.get_by_role("combobox", name="Meaning of Customer")).to_have_value("Client")
    give_meaning(page, "Zork", "Order value")
    expect(page.get_by_text("102.00", exact=True)).to_be_visible()
    import_and_refresh(page)
    expect(card(page, "On time")).to_have_text("75.0%")
    for client, on_time in [("Harbour Marine", "50.0%"), ("Total Tools", "100.0%")]:
        page.goto(f"/service-level?client_id={client}")
        expect(card(page, "On time")).to_have_text(on_time)


def test_orders_that_could_be_either_are_asked_about_and_lead_to_the_inbound_figures(
    workspace, serve
):
    export = """
        Order No,Supplier,Order Date,Due Date,Delivered On,Total
        1,Oakline,2026-03-02,2026-03-16,2026-03-16,40
        2,Birchway,2026-03-02,2026-03-16,2026-03-18,60"""
    page = open_with(workspace, serve, workspace.file(export))
    page.get_by_role("button", name="They come in from suppliers").click()
    expect(page.get_by_text("Inbound orders: 2 new")).to_be_visible()
    expect(page.get_by_role("combobox", name="Meaning of Supplier")).to_have_value("Supplier")
    import_and_refresh(page)
    expect(card(page, "On time")).to_have_text("50.0%")
    assert "direction=inbound" in page.url
