import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, suppress
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect, sync_playwright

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

        def start(desk):
            with socket.create_server(("127.0.0.1", 0)) as probe:
                port = probe.getsockname()[1]
            printed = stack.enter_context((desk.folder / "server.log").open("w"))
            command = desk.command("serve", "--port", port, "--no-browser")
            server = stack.enter_context(subprocess.Popen(command, stdout=printed, stderr=printed))
            stack.callback(server.kill)
            while server.poll() is None:
                with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/_stcore/health"):
                    break
                time.sleep(0.1)

            def visit(address, **options):
                context = browser.new_context(
                    base_url=f"http://127.0.0.1:{port}",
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
