from playwright.sync_api import expect

from tests.browser.steps import open_tab, pick_one, sign_in, type_in_cell
from workspace import settings


def test_a_clients_contract_is_typed_on_one_screen_and_gives_its_credit(workspace, serve):
    workspace.add("""
        order_id,client_id,order_date,ship_date
        1,ACME,2026-03-02 09:00,2026-03-04 10:00
        2,ACME,2026-03-02 09:00,2026-03-05 10:00
        3,BETA,2026-04-02 09:00,2026-04-02 10:00""")
    workspace.set(terms=[{"early_days": 9}, {"client_id": "BETA", "grace_days": 3}])
    workspace.refresh()
    workspace.user("admin", "admin")
    page = serve(workspace)("/settings?tab=terms")
    sign_in(page, "admin")
    pick_one(page, "For", "ACME")
    terms, slas, targets = page.get_by_test_id("stDataFrame").locator("visible=true").all()
    for table, across, row, typed in [
        (terms, 0.5, 0, "1"),
        (slas, 0.6, 0, "1"),
        (slas, 0.9, 0, "14:00"),
        (targets, 0.3, 1, "52"),
        (targets, 0.95, 0, "eur"),
    ]:
        type_in_cell(page, table, across, row, typed)
        page.keyboard.press("Enter")
    # Save is clicked while the last cell is still being edited.
    type_in_cell(page, targets, 0.6, 1, "250")
    page.get_by_role("button", name="Save and refresh").click()
    expect(page.get_by_text("Refreshed.", exact=True)).to_be_visible()
    saved = settings.load(workspace.home)
    assert [(each.client_id, each.grace_days, each.early_days) for each in saved.terms] == [
        *(("ACME", 1, 9), (None, 0, 9), ("BETA", 3, None))
    ]
    assert (saved.sla[0].client_id, saved.sla[0].cut_off) == ("ACME", "14:00")

    page.goto("/service-level?period=last_month&client_id=ACME")
    open_tab(page, "Contract and review")
    expect(page.get_by_text("The credit is 500.00 EUR.")).to_be_visible()


def test_a_slip_in_a_contract_is_refused_and_not_turned_into_another_value(workspace, serve):
    workspace.add("order_id,order_date,ship_date\n1,2026-03-02,2026-03-04")
    workspace.user("admin", "admin")
    page = serve(workspace)("/settings?tab=terms")
    sign_in(page, "admin")
    tables = page.get_by_test_id("stDataFrame").locator("visible=true")
    expect(tables).to_have_count(3)
    _, slas, targets = tables.all()
    for table, across, typed in [(slas, 0.9, "2pm"), (targets, 0.3, "980")]:
        type_in_cell(page, table, across, 0, typed)
        page.keyboard.press("Enter")
    page.get_by_role("button", name="Save and refresh").click()
    expect(page.get_by_text("'2pm' is not a time of day")).to_be_visible()
    expect(page.get_by_text("Target: this must be at most 100")).to_be_visible()
