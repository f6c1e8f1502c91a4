"""What a person does in the browser."""

import csv

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from tests.workspaces import PASSWORD


def reconcile(page):
    page.wait_for_timeout(500)
    page.wait_for_selector("[data-test-script-state=notRunning]")


def sign_in(page, name):
    page.get_by_label("User name").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    reconcile(page)


def card(page, title):
    label = page.get_by_text(title, exact=True)
    return page.get_by_test_id("stMetric").filter(has=label).get_by_test_id("stMetricValue")


def choose(page, label, option):
    """In a list that takes several values, and so stays open."""
    pick_one(page, label, option)
    page.keyboard.press("Escape")
    reconcile(page)


def pick_one(page, label, option):
    box, entry = (
        page.get_by_role("combobox", name=label).first,
        page.get_by_role("option", name=option, exact=True),
    )
    # A list closes again if the page scrolls or redraws just as it opens.
    for attempts_left in range(4, -1, -1):
        reconcile(page)
        box.click()
        try:
            entry.click(timeout=3000)
            break
        except PlaywrightTimeout:
            page.keyboard.press("Escape")
            if not attempts_left:
                raise
    reconcile(page)


def give_meaning(page, column, meaning):
    """In the upload form. Typing narrows the list, which draws only the entries in view."""
    reconcile(page)
    box = page.get_by_role("combobox", name=f"Meaning of {column}")
    box.click()
    box.fill(meaning)
    page.get_by_role("option", name=meaning, exact=True).click()
    reconcile(page)


def open_tab(page, title):
    page.get_by_role("tab", name=title, exact=True).click()
    expect(page.get_by_role("tabpanel", name=title, exact=True)).not_to_have_text("")
    reconcile(page)


def exported(page, name, suffix):
    # Streamlit forgets a button's file when the page is drawn again, as it is just after loading.
    reconcile(page)
    page.locator(f".st-key-menu_{name} button:visible").click()
    with page.expect_download() as started:
        page.locator(f".st-key-export_{name}-{suffix} button").click()
    page.keyboard.press("Escape")
    return started.value


def download(page, name):
    with exported(page, name, "csv").path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def tick_first_row(page):
    """In the first table of the open tab."""
    reconcile(page)
    page.get_by_test_id("stDataFrame").first.click(position={"x": 18, "y": 52})
    reconcile(page)


def type_in_cell(page, table, across, row, typed):
    """Types into the cell at a share of the table's width, and leaves its editor open."""
    # The first click only takes the focus from another table.
    for y in (18, 52 + 35 * row):
        table.click(position={"x": across * table.bounding_box()["width"], "y": y})
        reconcile(page)
    editor = page.locator("#portal :is(input, textarea)")
    # Taking the focus selects the first cell. A click then opens that, and Enter would close it.
    if not editor.count():
        page.keyboard.press("Enter")
    editor.fill(typed)
