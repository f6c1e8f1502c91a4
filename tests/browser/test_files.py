from playwright.sync_api import expect

from tests.browser.steps import card, give_meaning, open_tab, pick_one, reconcile, sign_in
from tests.reconcile.test_older_files import MONDAY, TUESDAY
from tests.workspaces import workbook


def import_and_refresh(page):
    reconcile(page)
    page.get_by_role("button", name="Import and refresh").click()


def test_two_exports_in_one_upload_go_in_by_their_watermark(workspace, serve):
    workspace.add("client_id,client_name\nA,Acme")
    workspace.user("manager", "manager")
    page = serve(workspace)("/data")
    sign_in(page, "manager")
    files = [workspace.file(TUESDAY, "a tuesday.csv"), workspace.file(MONDAY, "b monday.csv")]
    page.locator("input[type=file]").set_input_files(files)
    expect(page.get_by_text("2 new")).to_have_count(2)
    import_and_refresh(page)
    expect(card(page, "On time")).to_have_text("100.0%")
    assert [record.file for record in workspace.log.imports()[1:]] == [
        "b monday.csv",
        "a tuesday.csv",
    ]


def test_a_file_that_meets_a_question_only_beside_another_is_asked_about(workspace, serve):
    workspace.add("client_id,client_name\nA,Acme")
    workspace.user("manager", "manager")
    page = serve(workspace)("/data")
    sign_in(page, "manager")
    header = "order_id,client_id,promised_date,ship_date\n"
    page.locator("input[type=file]").set_input_files(
        [
            workspace.file(header + "1,ACME,2026-03-02,2026-03-02", "acme.csv"),
            workspace.file(header + "1,BETA,2026-03-02,2026-03-03", "beta.csv"),
        ]
    )
    expect(page.get_by_text("1 new")).to_have_count(2)
    import_and_refresh(page)
    expect(page.get_by_text("Imported: acme.csv. beta.csv now has a question.")).to_be_visible()
    expect(page.get_by_role("button", name="Import and refresh")).to_be_disabled()
    page.get_by_text("No, BETA uses the same numbers").click()
    import_and_refresh(page)
    expect(card(page, "On time")).to_have_text("50.0%")


def test_a_file_that_waits_in_the_inbox_is_answered_on_the_data_page(workspace, drop, serve):
    header = "order_id,client_id,promised_date,ship_date\n"
    workspace.add(header + "1,ACME,2026-03-02,2026-03-02")
    drop("beta.csv", header + "1,BETA,2026-03-02,2026-03-03")
    rows = [["order_id", "ship_date"], ["2", "shipped"]]
    drop("two sheets.xlsx", workbook(("March", rows), ("April", rows)))
    drop("orders.pdf", b"%PDF")
    workspace.user("manager", "manager")
    page = serve(workspace)("/service-level")
    sign_in(page, "manager")
    page.get_by_role("link", name="2 files waiting").click()
    expect(page.get_by_text("Only these kinds of file are read")).to_be_visible()
    open_tab(page, "Checks")
    noticed = "'shipped' (1). Other sheets are not read: April"
    expect(page.get_by_role("tabpanel").get_by_text(noticed)).to_be_visible()

    open_tab(page, "Add")
    page.get_by_role("button", name="Answer").click()
    page.get_by_text("No, BETA uses the same numbers").click()
    import_and_refresh(page)
    expect(page.get_by_role("link", name="1 file waiting")).to_be_visible()
    page.get_by_role("link", name="Service level").click()
    expect(card(page, "On time")).to_have_text("50.0%")


def test_dates_under_unknown_names_are_asked_for_and_then_stored_once(workspace, serve):
    workspace.add("client_id,client_name\nA,Acme")
    workspace.user("manager", "manager")
    page = serve(workspace)("/data")
    sign_in(page, "manager")
    rows = [f"R{n},{4 + n % 2} Mar 2026,{4 + n % 4} Mar 2026,Van {'AB'[n % 2]}" for n in range(20)]
    text = "\n".join(["Order No,Due Out,Went Out,Round", *rows])
    page.locator("input[type=file]").set_input_files(workspace.file(text, "tracker.csv"))
    pick_one(page, "This file holds", "Orders")
    give_meaning(page, "Due Out", "Promised to ship")
    give_meaning(page, "Went Out", "Shipped (date)")
    import_and_refresh(page)
    expect(card(page, "On time")).to_have_text("50.0%")
    assert list(workspace.log.imports()[-1].reading.kept_names) == ["Round"]
