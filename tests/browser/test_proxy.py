"""The manual's example behind a TLS proxy, with a real Caddy on loopback."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.steps import card, download, open_tab, reconcile, sign_in
from tests.server import free_port, running
from tests.workspaces import ROOT

# Browsers take any name below localhost to be this machine.
NAME = "orderlens.localhost"
# It makes its own certificate, trusts it nowhere, and listens on nothing else.
ONLY_HERE = """{
    admin off
    local_certs
    skip_install_trust
    auto_https disable_redirects
    default_bind 127.0.0.1
}
"""


@contextmanager
def caddy(folder, server):
    if not shutil.which("caddy") and not os.environ.get("ORDERLENS_REQUIRE_BROWSER"):
        pytest.skip("Caddy is not on the PATH")
    manual = (ROOT / "docs" / "team.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```\n(orderlens.example.com \{.*?\})\n```", manual, re.DOTALL)
    site = f"{NAME}:{free_port()}"
    example = example.replace("orderlens.example.com", site).replace("127.0.0.1:8501", server)
    (folder / "Caddyfile").write_text(ONLY_HERE + example)
    own_folders = dict.fromkeys(["XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder / "caddy"))
    with subprocess.Popen(
        ["caddy", "run"],
        cwd=folder,
        env=os.environ | own_folders,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            assert any("certificate obtained" in line for line in process.stderr)
            yield f"https://{site}"
        finally:
            process.kill()


def test_a_user_signs_in_uploads_and_downloads_through_the_proxy(workspace, browser):
    workspace.add("client_id,client_name\nA,Acme")
    workspace.user("manager", "manager")
    orders = "order_id,promised_date,ship_date\n1,2026-03-02,2026-03-02\n2,2026-03-02,2026-03-03"
    with (
        running(workspace, "--allow-host", NAME) as (_, server),
        caddy(workspace.folder, server.removeprefix("http://")) as address,
        browser.new_context(base_url=address, ignore_https_errors=True) as context,
    ):
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.goto("/data")
        sign_in(page, "manager")
        (cookie,) = [each for each in context.cookies() if each["name"].startswith("orderlens")]
        assert cookie["secure"]

        page.locator("input[type=file]").set_input_files(workspace.file(orders))
        expect(page.get_by_text("2 new")).to_be_visible()
        reconcile(page)
        page.get_by_role("button", name="Import and refresh").click()
        expect(card(page, "On time")).to_have_text("50.0%")

        open_tab(page, "Orders")
        assert [row["order_id"] for row in download(page, "orders")] == ["2"]
