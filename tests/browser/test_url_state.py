"""The URL holds the whole view, and Back undoes one step."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.steps import (
    card,
    choose,
    download,
    exported,
    open_tab,
    pick_one,
    reconcile,
    sign_in,
    tick_first_row,
    type_in_cell,
)
from tests.workspaces import lines
from ui.layout import watch
from workspace import settings


@pytest.fixture
def page(workspace, serve):
    """Three clients share a name. The first's orders are all late, and half of the second's."""
    rows = [(f"N{n}", 1, "North", "2026-03-02", "2026-03-03", 1, 1) for n in range(803)]
    rows += [
        (f"S{n}", 2, "South", "2026-03-09", f"2026-03-{9 + n % 2:02}", 1, 1) for n in range(100)
    ]
    rows += [(f"T{n}", 3, "South", "2026-03-16", "2026-03-16", 1, 1) for n in range(97)]
    workspace.add(
        lines("order_id,client_id,site_id,promised_date,ship_date,units_ordered,units_picked", rows)
    )
    workspace.add("client_id,client_name\n1,Acme\n2,Acme\n3,Acme")
    workspace.user("admin", "admin")
    page = serve(workspace)("/?period=30")
    sign_in(page, "admin")
    return page


def place(page):
    parts = urlsplit(page.url)
    return parts.path, {key: ",".join(values) for key, values in parse_qs(parts.query).items()}


def back(page):
    page.go_back()
    reconcile(page)


def click_on(page, shape):
    reconcile(page)
    shape.scroll_into_view_if_needed()
    box = shape.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    page.wait_for_timeout(200)
    page.mouse.down()
    page.mouse.up()


def test_back_undoes_one_step_and_clients_of_one_name_can_be_told_apart(page):
    steps = page.evaluate("history.length")
    page.get_by_test_id("stHorizontalBlock").filter(has_text="Site: North").get_by_role(
        "link"
    ).last.click()
    expect(page.get_by_text("The first 500 of 803 rows")).to_be_visible()
    assert len(download(page, "orders")) == 803
    page.get_by_test_id("stDataFrame").hover()
    expect(page.get_by_role("button", name="Download as CSV")).to_be_hidden()
    assert page.evaluate("history.length") == steps + 1
    back(page)
    expect(card(page, "OTIF")).to_have_text("14.7%")
    assert place(page) == ("/", {"period": "30"})

    choose(page, "Client", "Acme (2)")
    expect(card(page, "OTIF")).to_have_text("50.0%")
    for title in ["Service level", "Data"]:
        page.get_by_role("link", name=title).click()
        expect(page.get_by_role("heading", name=title)).to_be_visible()
        reconcile(page)
    back(page)
    assert place(page) == ("/service-level", {"period": "30", "client_id": "2"})
    choose(page, "Client", "Acme (3)")
    expect(card(page, "OTIF")).to_have_text("74.6%")
    back(page)
    open_tab(page, "Orders")
    assert {row["client_id"] for row in download(page, "orders")} == {"2"}
    name = exported(page, "orders", "xlsx").suggested_filename
    assert "15 Feb 2026 to 16 Mar 2026, Client Acme (2)" in name
    for _ in range(3):
        back(page)
    expect(card(page, "OTIF")).to_have_text("14.7%")
    assert place(page) == ("/", {"period": "30"})

    page.emulate_media(media="print")
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    expect(page.get_by_text("15 Feb 2026 to 16 Mar 2026", exact=True)).to_be_visible()


def test_clicks_ticks_and_typed_dates_apply_and_can_be_sent(page):
    page.get_by_role("link", name="Service level").click()
    expect(page.get_by_text("Click a point")).to_be_visible()
    click_on(page, page.locator(".scatterlayer .trace").first.locator(".point").nth(1))
    expect(page.get_by_text("50 rows.")).to_be_visible()
    assert place(page)[1]["point"] == "2026-03-09"

    open_tab(page, "Breakdown")
    click_on(page, page.locator(".barlayer .point").nth(1))
    expect(page.get_by_text("Site: South")).to_be_visible()
    page.get_by_role("radio", name="All", exact=True).click()
    expect(page.get_by_text("197 rows.")).to_be_visible()
    narrowed = page.url
    tick_first_row(page)
    expect(page.get_by_text(re.compile(r"Order S\d+ was late"))).to_be_visible()
    back(page)
    expect(page.get_by_text("197 rows.")).to_be_visible()
    assert page.url == narrowed
    back(page)
    back(page)
    click_on(page, page.locator(".barlayer .point").nth(1))
    expect(page.get_by_text("50 rows.")).to_be_visible()

    other = page.context.new_page()
    other.goto(narrowed)
    expect(other.get_by_text("197 rows.")).to_be_visible()
    pick_one(other, "Period", "Choose dates")
    other.locator(".st-key-first_day").get_by_role("spinbutton").first.click()
    other.keyboard.type("20260310", delay=30)
    other.keyboard.press("Enter")
    expect(other.get_by_text(re.compile("^97 rows"))).to_be_visible()


def test_pickers_fill_the_settings_and_unsaved_edits_outlast_another_tabs_save(workspace, page):
    workspace.set(holidays=["2026-12-24"])
    page.get_by_role("link", name="Settings").click()
    open_tab(page, "Stock")
    page.get_by_label("Fewest units worth moving").fill("80")
    open_tab(page, "General")
    page.get_by_role("combobox", name="Public holidays").fill("Scotl")
    page.get_by_role("option", name="United Kingdom: Scotland").click()
    holidays = page.get_by_test_id("stDataFrame").locator("visible=true")
    type_in_cell(page, holidays, 0.6, 0, "2026-12-25")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Save and refresh").click()
    expect(page.get_by_text("Refreshed.", exact=True)).to_be_visible()
    assert str(settings.load(workspace.home).holidays[0]) == "2026-12-25"
    assert settings.load(workspace.home).public_holidays == "GB-SCT"
    open_tab(page, "Stock")
    expect(page.get_by_label("Fewest units worth moving")).to_have_value(re.compile("80"))


# A slow line: what the page sends waits until the test lets it through.
HOLD_MESSAGES = """() => {
  const send = WebSocket.prototype.send;
  window.held = [];
  WebSocket.prototype.send = function (data) {
    const copy = data.slice();
    held.push(() => send.call(this, copy));
  };
}"""


def test_on_a_slow_line_no_click_is_undone_by_a_timer_or_by_the_next_click(page):
    page.get_by_role("link", name="Service level").click()
    expect(page.get_by_text("Click a point")).to_be_visible()
    reconcile(page)
    page.evaluate(HOLD_MESSAGES)
    with page.expect_response(f"**{watch.PATH}*"):
        page.get_by_role("tab", name="Orders", exact=True).click()
    page.get_by_role("combobox", name="Period").click()
    page.get_by_role("option", name="Last 90 days").click()
    page.wait_for_function("held.length >= 2")
    assert page.evaluate("held.length") == 2

    page.evaluate("held.shift()()")
    expect(page).to_have_url(re.compile("tab=orders"))
    page.evaluate("held.shift()()")
    expect(page).not_to_have_url(re.compile("period=30"))
    expect(page.get_by_text("The first 500 of 853 rows")).to_be_visible()
    assert place(page)[1]["tab"] == "orders"


def test_the_watch_tells_nothing_without_a_session(page):
    answer = page.request.get(watch.PATH, headers={"X-Session": "made.up.token"})
    assert (answer.status, answer.text()) == (200, "")
