import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import (
    card,
    choose,
    download,
    give_meaning,
    open_tab,
    reconcile,
    sign_in,
    tick_first_row,
)
from tests.workspaces import PASSWORD, PUBLIC_DATA, needs_public_data
from workspace import accounts, settings

IMAGE, TAG = "![x](http://127.0.0.1/image)", "<b>x</b>"
ORDERS = f"""
    order_id,client_id,carrier,site_id,order_date,promised_date,ship_date,discount_code,order_value
    A1,A,=1+1,{IMAGE},2026-03-01T23:30:00Z,2026-03-03,2026-03-03 10:00,NEW,-42
    A2,A,Müller,{TAG},2026-03-02 09:00,2026-03-03,2026-03-05 10:00,,10
    B1,B,Müller,{TAG},2026-03-02 09:00,2026-03-03,2026-03-04 10:00,,10
"""


@pytest.fixture
def visit(workspace, serve):
    workspace.set(time_zone="Europe/Copenhagen")
    workspace.add(ORDERS)
    workspace.refresh()
    workspace.user("admin", "admin")
    return serve(workspace)


def test_sign_in_on_a_cold_server_filter_refresh_and_download(workspace, visit):
    page = visit("/service-level?client_id=A&tab=orders", timezone_id="America/Los_Angeles")
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()
    expect(page.get_by_test_id("stMetric")).to_have_count(0)
    sign_in(page, "admin")
    expect(card(page, "On time")).to_have_text("50.0%")

    choose(page, "Carrier", "=1+1")
    expect(card(page, "On time")).to_have_text("100.0%")
    page.reload()
    expect(card(page, "On time")).to_have_text("100.0%")
    (row,) = download(page, "orders")
    assert (row["carrier"], row["order_date"], row["order_value"]) == (
        "'=1+1",
        "2026-03-02 00:30:00",
        "-42.00",
    )

    workspace.add("order_id,ship_date\nA1,2026-03-04", answers={"behind": "undo"})
    page.get_by_role("button", name="Refresh").click()
    expect(card(page, "On time")).to_have_text("0.0%")

    tick_first_row(page)
    expect(page.get_by_text("Order A1 was late by 1 day.")).to_be_visible()
    expect(page.get_by_text("2 Mar 2026, 00:30")).to_be_visible()
    expect(page.get_by_test_id("stMain")).to_contain_text("![x](http:")
    expect(page.locator("[data-testid=stMain] :is(img, a[href*=image])")).to_have_count(0)

    page.get_by_role("link", name="Cycle time").click()
    expect(page).to_have_url(re.compile(r"cycle-time.*client_id=A"))

    reconcile(page)
    page.get_by_label("Find an order").fill("B1")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Order B1 was late")).to_be_visible()

    saved_cookies = page.context.cookies()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()
    page.context.add_cookies(saved_cookies)
    page.reload()
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()


def test_each_client_sees_and_exports_only_their_own_until_that_changes(workspace, visit):
    pages = {}
    for client, orders in [("A", ["A2"]), ("B", ["B1"])]:
        workspace.user(client, "viewer", client)
        page = pages[client] = visit("/service-level?tab=orders")
        sign_in(page, client)
        assert [row["order_id"] for row in download(page, "orders")] == orders
        expect(page.get_by_role("button", name="Refresh")).to_have_count(0)
    open_tab(pages["A"], "Breakdown")
    expect(pages["A"].locator(".ytick").filter(has_text=TAG)).to_be_visible()

    accounts.set_access(workspace.home, "A", accounts.Role.VIEWER, ["B"])
    expect(card(pages["A"], "On time")).to_have_text("0.0%")
    pages["B"].get_by_role("link", name="Overview").click()
    expect(pages["B"].get_by_text("What stands out")).to_be_visible()
    reconcile(pages["B"])
    workspace.add("order_id,ship_date\nB1,2026-03-03", answers={"behind": "undo"})
    workspace.refresh()
    expect(card(pages["B"], "On time")).to_have_text("100.0%")
    accounts.set_password(workspace.home, "B", "another password")
    expect(pages["B"].get_by_role("button", name="Sign in")).to_be_visible()
    pages["B"].reload()
    expect(pages["B"].get_by_role("button", name="Sign in")).to_be_visible()


def test_an_unmapped_code_becomes_a_rule(workspace, visit):
    page = visit("/discount-channels")
    sign_in(page, "admin")
    open_tab(page, "Rules and fees")
    tick_first_row(page)
    page.get_by_label("Channel for NEW").fill("Podcast")
    page.get_by_role("button", name="Add rule").click()
    expect(page.get_by_text("Podcast brought most.")).to_be_visible()
    assert workspace.log.imports()[-1].added_by == "admin"


def test_an_admin_takes_a_proposed_routine_step_and_stays_on_that_tab(workspace, serve):
    workspace.add("order_id,event_ts,state,message\nA,2026-03-02 10:00,Entry,Typed in")
    workspace.user("admin", "admin")
    page = serve(workspace)("/interventions")
    sign_in(page, "admin")
    expect(card(page, "Touchless orders")).to_have_text("0.0%")
    open_tab(page, "Set-up")
    page.get_by_role("button", name="Save and refresh").click()
    expect(card(page, "Touchless orders")).to_have_text("100.0%")
    expect(page.get_by_role("tabpanel", name="Set-up")).to_contain_text("Entry")


def test_from_an_empty_workspace_through_an_upload_to_the_figure(workspace, serve):
    visit = serve(workspace)
    link = re.search(r"http://\S+setup=\S+", (workspace.folder / "server.log").read_text())[0]
    page = visit(link, timezone_id="Asia/Tokyo")
    page.get_by_label("User name").fill("admin")
    page.get_by_label("New password", exact=True).fill(PASSWORD)
    page.get_by_label("New password again").fill(PASSWORD)
    page.get_by_role("button", name="Create admin").click()
    expect(page.get_by_text("Sample data")).to_be_visible()
    assert settings.load(workspace.home).time_zone == "Asia/Tokyo"

    page.get_by_role("link", name="Data", exact=True).click()
    export = "Order No.;Due;Left on\n1;03/04/2026;03/04/2026\n2;03/04/2026;02/05/2026\n3;soon 1;"
    page.locator("input[type=file]").set_input_files(workspace.file(export))
    page.get_by_text("Day first: 03/04 is 3 April").click()
    expect(page.get_by_text("1 row cannot be stored")).to_be_visible()
    give_meaning(page, "Left on", "Shipped (date)")
    expect(page.get_by_role("button", name="Import and refresh")).to_be_disabled()
    page.get_by_text("Import the rest, and keep a list of these").click()
    page.get_by_role("button", name="Import and refresh").click()
    expect(card(page, "On time")).to_have_text("50.0%")
    expect(page.get_by_text("Sample data")).to_have_count(0)


@needs_public_data
@pytest.mark.parametrize(
    ("file", "mapping", "sentence"),
    [
        ("olist/olist_orders_dataset.csv", {}, "91.6% of 7,940 orders were on time"),
        ("scms/SCMS_Delivery_History_Dataset.csv", {"order_id": ["ID"]}, "88.5% of 10,324 orders"),
    ],
)
def test_public_files_give_their_known_rates(workspace, serve, file, mapping, sentence):
    workspace.add(PUBLIC_DATA / file, mapping=mapping)
    workspace.user("viewer")
    page = serve(workspace)("/service-level?period=all")
    sign_in(page, "viewer")
    expect(page.get_by_text(sentence)).to_be_visible()
