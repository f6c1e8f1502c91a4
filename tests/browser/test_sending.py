from PIL import Image
from playwright.sync_api import expect

from sending.review import sender
from tests import post
from tests.browser.steps import open_tab, pick_one, reconcile, sign_in
from tests.documents import pdf_text


def press(page, name):
    reconcile(page)
    page.get_by_role("button", name=name).locator("visible=true").last.click()
    reconcile(page)


def test_a_review_is_downloaded_and_a_digest_is_set_up_and_tried(workspace, serve, monkeypatch):
    workspace.add("""
        order_id,client_id,promised_date,ship_date
        A1,A,2026-03-02,2026-03-02
        A2,A,2026-03-02,2026-03-04
        B1,B,2026-03-02,2026-03-02""")
    workspace.refresh()
    workspace.user("anna", "admin")
    context, authority = post.certified(workspace.folder)
    monkeypatch.setenv("SSL_CERT_FILE", str(authority))
    page = serve(workspace)("/service-level?tab=review")
    sign_in(page, "anna")
    pick_one(page, "For", "A")
    press(page, "Add a comment")
    page.get_by_role("textbox", name="Your comment").fill("One order was held at the dock.")
    press(page, "Save the comment")
    page.reload()
    for tab in ("Orders", "Contract and review"):
        open_tab(page, tab)
    with page.expect_download() as started:
        press(page, "PDF")
    text = pdf_text(started.value.path())
    assert "50.0% of 2 orders" in text and "held at the dock" in text
    expect(page.get_by_text("not one of your filters")).to_be_hidden()
    pick_one(page, "For", "B")
    expect(page.get_by_text("held at the dock")).to_be_hidden()

    with post.mail_server(context) as mailbox:
        page.goto("/settings?tab=sending")
        typed = {
            "Server": "127.0.0.1",
            "Port": str(mailbox.settings["port"]),
            "Send from this address": "orderlens@example.com",
            "User, if it needs one": "orderlens",
            "Its password": post.PASSWORD,
        }
        reconcile(page)
        for label, value in typed.items():
            page.get_by_role("textbox", name=label, exact=True).fill(value)
        press(page, "Save the mail server")
        press(page, "Add a digest")
        page.get_by_role("textbox", name="Name", exact=True).fill("morning")
        pick_one(page, "It holds what this user may see", "anna: every client")
        page.get_by_role("textbox", name="Mail addresses").fill(
            "a@example.com; B B <b@example.com>"
        )
        press(page, "Save the digest")
        press(page, "Preview")
        expect(page.get_by_text("66.7% of 3 orders were on time")).to_be_visible()
        press(page, "Send now")
        expect(
            page.get_by_test_id("stAlertContentSuccess").get_by_text("Sent to a")
        ).to_be_visible()
        assert [to for to, _ in mailbox.received] == [["a@example.com", "b@example.com"]]
    page.get_by_text("What was sent").click()
    expect(page.get_by_text("by mail")).to_be_visible()
    Image.new("RGB", (200, 60), "navy").save(workspace.folder / "our logo.png")
    page.locator("input[type=file]").set_input_files(workspace.folder / "our logo.png")
    page.get_by_role("textbox", name="Your company").fill("Nordlog")
    press(page, "Save these")
    expect(page.get_by_text("Go without a logo")).to_be_visible()
    assert sender.of(workspace.home).name == "Nordlog"
