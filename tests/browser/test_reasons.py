from playwright.sync_api import expect

from tests.browser.steps import card, pick_one, reconcile, sign_in, tick_first_row
from tests.workspaces import lines


def test_ten_reasons_move_the_net_figure_at_once_and_the_client_sees_no_note(workspace, serve):
    rows = [(f"L{n}", "A", "2026-03-02", "2026-03-03") for n in range(10, 30)]
    rows += [(f"T{n}", "A", "2026-03-02", "2026-03-02") for n in range(30)]
    workspace.add(lines("order_id,client_id,promised_date,ship_date", rows))
    workspace.set(reason=[{"name": "Credit hold", "party": "client", "excused": True}])
    workspace.user("anna", "manager")
    workspace.user("client", "viewer", "A")
    built_at = workspace.refresh().built_at
    visit = serve(workspace)

    page = visit("/service-level?tab=orders&find-orders=L1")
    sign_in(page, "anna")
    page.get_by_text("Edit orders").click()
    save = page.get_by_role("button", name="Save for the ticked orders")
    page.get_by_label("Note", exact=True).fill("Their bank is slow")
    save.click()
    expect(page.get_by_text("Tick the orders first")).to_be_visible()
    reconcile(page)
    page.get_by_test_id("stDataFrame").click(position={"x": 18, "y": 18})
    pick_one(page, "Reason", "Credit hold")
    # Somebody else saves while her ticks and her note are on the screen.
    workspace.run("note", "L10", "--owner", "anna")
    save.click()
    expect(page.get_by_text("Saved for 10 orders.")).to_be_visible()
    expect(page.get_by_text("Net of excused: 75.0%")).to_be_visible()
    expect(card(page, "On time")).to_have_text("60.0%")
    assert workspace.gateway().build.built_at == built_at
    assert {
        (row["noted_by"], row["noted_value"]) for row in workspace.report("notes", order_id="L10")
    } == {("anna", "Credit hold"), ("anna", "Their bank is slow"), ("command line", "anna")}

    theirs = visit("/order?order=L10")
    sign_in(theirs, "client")
    expect(theirs.get_by_text("Reason: Credit hold")).to_be_visible()
    assert "bank" not in theirs.content() and "anna" not in theirs.content()
    expect(theirs.get_by_role("button", name="Save")).to_be_hidden()


def test_ticks_outlast_a_refresh_and_an_open_list_shows_a_colleagues_note(workspace, serve):
    header = "order_id,order_date,promised_date,ship_date"
    workspace.add(f"{header}\nB,2026-03-01,2026-03-02,\ndone,2026-03-09,2026-03-09,2026-03-09")
    workspace.user("anna", "manager")
    workspace.refresh()
    page = serve(workspace)("/today?edit=on")
    sign_in(page, "anna")
    tick_first_row(page)

    # This one comes first in the list, where her tick was.
    workspace.add(f"{header}\nA,2026-03-01,2026-03-05,")
    workspace.refresh()
    expect(page.get_by_text("2 orders need someone")).to_be_visible()
    workspace.run("note", "A", "--text", "The carrier will call back on Monday")
    expect(page.get_by_role("gridcell", name="on Monday", include_hidden=True)).to_be_attached()
    pick_one(page, "Owner", "anna")
    page.get_by_role("button", name="Save for the ticked orders").click()
    expect(page.get_by_text("Saved for 1 order.")).to_be_visible()
    assert workspace.total("notes", noted_field="owner")["order_id"] == "B"
