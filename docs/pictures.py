"""Takes the manual's pictures from the sample. Run `python -m docs.pictures`; it needs Chromium."""

import shutil
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from etl import sample
from tests.browser.steps import reconcile, sign_in
from tests.server import running
from tests.workspaces import TestWorkspace

FOLDER = Path(__file__).with_name("pictures")
# By the picture's name: its URL, and how tall its window is.
VIEWS = {
    "overview": ("/", 1010),
    "today": ("/today", 940),
    "service-level": ("/service-level?tab=scorecard", 1400),
    "review": ("/service-level?tab=review&period=last_month&review-for=C01", 1020),
    "fines": ("/service-level?tab=fines", 1040),
    "suppliers": ("/service-level?direction=inbound", 900),
    "returns": ("/returns?tab=breakdown", 980),
    "cycle-time": ("/cycle-time?tab=flow", 1300),
    "interventions": ("/interventions?tab=automate", 1060),
    "partners": ("/discount-channels?tab=channels&period=all", 940),
    "stock": ("/stock?tab=buy", 980),
}
FIRST_FILE = """
    Order No,Customer,Ordered,Promised,Shipped,Carrier
    1001,Acme,2026-03-02,2026-03-04,2026-03-04,Bluelane
    1002,Acme,2026-03-02,2026-03-04,2026-03-06,Swiftpost
    1003,Beta,2026-03-03,2026-03-05,2026-03-04,Bluelane
    1004,Beta,2026-03-06,2026-03-10,,Bluelane"""


def take(page: Page, name: str, height: int) -> None:
    page.set_viewport_size({"width": 1280, "height": height})
    # Charts are drawn after the page has arrived.
    for _ in range(3):
        reconcile(page)
    # With 256 colours, a picture takes a third of the room.
    Image.open(BytesIO(page.screenshot())).quantize().save(FOLDER / f"{name}.png", optimize=True)


def main() -> None:
    expect.set_options(timeout=60_000)
    FOLDER.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        workspace = TestWorkspace(Path(folder))
        sample.load(workspace.home)
        workspace.refresh()
        workspace.user("manager", "admin")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with running(workspace) as (_, address):
            page = browser.new_page(base_url=address)
            page.goto("/")
            sign_in(page, "manager")
            for name, (view, height) in VIEWS.items():
                page.goto(view)
                page.get_by_role("button", name="Sign out").wait_for()
                take(page, name, height)
            page.goto("/data")
            page.locator("input[type=file]").set_input_files(
                workspace.file(FIRST_FILE, "orders.csv")
            )
            page.get_by_role("button", name="Import and refresh").wait_for()
            take(page, "first-file", 900)


if __name__ == "__main__":
    main()
