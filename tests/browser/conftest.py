import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.server import running

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def browser():
    path = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not path and not os.environ.get("ORDERLENS_REQUIRE_BROWSER"):
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking"]
        )


@pytest.fixture
def serve(browser):
    """Starts a cold server on a workspace. Returns a function that opens a new browser on it."""
    with ExitStack() as stack:

        def start(workspace):
            _, base_url = stack.enter_context(running(workspace))

            def visit(address, **options):
                context = browser.new_context(
                    base_url=base_url,
                    viewport={"width": 1280, "height": 900},
                    # Drawing a spinner takes time from the server that it waits for.
                    reduced_motion="reduce",
                    **options,
                )
                stack.callback(context.close)
                page = context.new_page()
                page.set_default_timeout(60_000)
                page.goto(address)
                return page

            return visit

        yield start
