import os

from playwright.sync_api import expect

from etl.store import saved_sources
from tests.browser.steps import choose, open_tab, pick_one, reconcile, sign_in
from tests.databases import SECRET, on_postgresql
from workspace import settings


@on_postgresql
def test_an_admin_saves_a_source_mends_it_and_sets_a_schedule(database, workspace, serve):
    def press(name):
        reconcile(page)
        page.get_by_role("button", name=name, exact=True).locator("visible=true").click()

    database.run("""
        create table sent (order_no text, promised_date date, ship_date date, changed_at timestamp);
        insert into sent values ('A', '2026-03-02', '2026-03-02', '2026-03-02'),
            ('B', '2026-03-02', '2026-03-04', '2026-03-04')""")
    workspace.add("client_id,client_name\nX,Acme")
    workspace.refresh()
    workspace.user("anna", "admin")
    page, url = serve(workspace)("/data?tab=sources"), database.engine.url
    sign_in(page, "anna")
    press("Add a source")
    typed = {"Server": url.host, "Port": url.port, "Database": url.database, "User": url.database}
    for label, text in (typed | {"Password": SECRET}).items():
        page.get_by_role("textbox", name=label, exact=True).fill(str(text))
    pick_one(page, "Encryption (sslmode)", "Always check the certificate (verify-full)")
    press("Test the connection")
    expect(page.get_by_text("not from a trusted authority")).to_be_visible()
    authority = os.environ["ORDERLENS_TEST_AUTHORITY"]
    page.get_by_role("textbox", name="Your own authority's file").fill(authority)
    press("Test the connection")
    pick_one(page, "Table", "sent")
    press("Preview")
    expect(page.get_by_text("Orders: 2 new")).to_be_visible()
    pick_one(page, "Which column says when a row last changed?", "changed_at")
    press("Save and refresh")
    expect(page.get_by_text("when it read 1 row")).to_be_visible()
    assert workspace.total("otif")["on_time_pct"] == 50

    database.run("alter table sent rename column ship_date to shipped_at")
    press("Refresh")
    expect(page.get_by_text("1 source failed")).to_be_visible()
    press("Change")
    expect(page.get_by_role("textbox", name="Your own authority's file")).to_have_value(authority)
    pick_one(page, "Encryption (sslmode)", "Encrypt without checking (require)")
    for step in ("Test the connection", "Preview", "Save and refresh"):
        press(step)
    expect(page.get_by_text("Last synced")).to_be_visible()
    expect(page.get_by_text("1 source failed")).to_be_hidden()
    source = saved_sources.load(workspace.home)["sent"]
    assert source.url.endswith("?sslmode=require")
    assert (source.reading.mapping["ship_date"], source.since_column) == (
        ["shipped_at"],
        "changed_at",
    )

    page.get_by_role("link", name="Set a schedule").click()
    open_tab(page, "General")
    choose(page, "Refresh every day at", "00:30")
    press("Save and refresh")
    expect(page.get_by_text("Next on schedule")).to_be_visible()
    reconcile(page)
    assert settings.load(workspace.home).refresh_at == ["00:30"]
    assert SECRET not in (workspace.folder / "server.log").read_text()
