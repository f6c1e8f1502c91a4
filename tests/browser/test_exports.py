"""Files that need shaping or explaining, from the upload to the page."""

from playwright.sync_api import expect

from tests.browser.steps import card, choose, pick_one, reconcile, sign_in
from tests.browser.test_files import import_and_refresh
from tests.exports.test_known_systems import SHOPIFY


def open_with(workspace, serve, file):
    workspace.add("client_id,client_name\nA,Acme", name="clients.csv")
    workspace.user("manager", "manager")
    page = serve(workspace)("/data")
    sign_in(page, "manager")
    page.locator("input[type=file]").set_input_files(file)
    return page


def test_a_manager_shapes_a_report_and_says_what_its_words_mean(workspace, serve):
    export = """
        Client,Order,Carrier,Kind,Status,is_on_time,Date
        Север,1,Почта,Sale,Klaar,yes,2026-03-02
        ,2,Почта,Sale,Klaar,DELAYED,2026-03-02
        Юг,3,Почта,Sale,Weg,yes,2026-03-02
        ,4,Почта,Quote,Klaar,yes,2026-03-02"""
    file = workspace.file(workspace.file(export).read_text("utf-8").encode("cp1251"))
    page = open_with(workspace, serve, file)
    pick_one(page, "Its letters are", "Cyrillic")
    pick_one(page, "DELAYED", "No")
    choose(page, "an empty cell means the same as the cell above", "Client")
    page.get_by_text("More options").click()
    pick_one(page, "Column to filter by", "Kind")
    choose(page, "Values to filter by", "Quote")
    pick_one(page, "Weg (1 order)", "Cancelled")
    expect(page.get_by_text("3 (1 cancelled)")).to_be_visible()
    expect(page.get_by_text("50.0% of 2")).to_be_visible()
    import_and_refresh(page)
    expect(card(page, "On time")).to_have_text("50.0%")
    assert [row["client_id"] for row in workspace.report("orders", outcome="late")] == ["Север"]


def test_shopify_from_the_upload_to_the_page(workspace, serve):
    workspace.set(sla=[{"ship_within_days": 0}])
    page = open_with(workspace, serve, workspace.file(SHOPIFY))
    expect(page.get_by_text("This is Shopify's order export.")).to_be_visible()
    expect(page.get_by_text("9 (3 cancelled)")).to_be_visible()
    import_and_refresh(page)
    expect(card(page, "Revenue")).to_contain_text("63")
    page.get_by_role("link", name="Service level").click()
    reconcile(page)
    expect(card(page, "In full")).to_have_text("75.0%")
