from playwright.sync_api import expect

from tests.browser.steps import reconcile, sign_in
from workspace import accounts
from workspace import sign_in as passwords


def test_a_change_to_an_account_is_saved_whole_and_only_once(workspace, serve):
    workspace.add("order_id,client_id\n1,ACME\n2,BETA")
    workspace.user("admin", "admin")
    workspace.user("client", "viewer", "ACME")
    page = serve(workspace)("/settings")
    sign_in(page, "admin")
    page.get_by_role("tab", name="Users").click()
    page.get_by_role("combobox", name="User", exact=True).click()
    page.get_by_role("option", name="client").click()
    save = page.get_by_role("button", name="Save user")
    form = page.get_by_test_id("stForm").filter(has=save)
    password = form.get_by_label("New password", exact=True)
    reconcile(page)

    form.get_by_role("combobox", name="Limit a viewer").click()
    page.get_by_role("option", name="BETA").click()
    page.keyboard.press("Escape")
    password.fill("short")
    save.click()
    expect(page.get_by_text("A password has at least 8 characters")).to_be_visible()
    assert accounts.get(workspace.home, "client").clients == ("ACME",)

    password.fill("set by the admin")
    save.click()
    expect(page.get_by_text("Saved client.")).to_be_visible()
    expect(password).to_have_value("")
    assert passwords.by_password(workspace.home, "client", "set by the admin").clients == (
        "ACME",
        "BETA",
    )

    accounts.set_password(workspace.home, "client", "set by the user")
    save.click()
    reconcile(page)
    assert passwords.by_password(workspace.home, "client", "set by the user")
