"""Signing in through a real OpenID provider on loopback."""

from urllib.parse import parse_qs, urlsplit

import pytest
from oidc_provider_mock import User, run_server_in_thread
from playwright.sync_api import expect

from tests.browser.steps import card, reconcile, sign_in
from tests.other_tools.feed_client import get
from tests.server import free_port
from workspace import accounts, tokens
from workspace.accounts import Role

BUTTON = "Sign in with your company account"
LINKED = "/service-level?period=all&carrier=A+%26+B&carrier=DHL&tab=orders"
PEOPLE = {
    "known": {"email": "OPS@example.com", "email_verified": True},
    "stranger": {"email": "other@example.com", "email_verified": True},
    "unverified": {"email": "ops@example.com", "email_verified": False},
    "unsaid": {"email": "ops@example.com"},
}


@pytest.fixture
def provider(monkeypatch):
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
    people = [User(sub=name, claims=claims) for name, claims in PEOPLE.items()]
    with run_server_in_thread(user_claims=people) as server:
        # Under another name than the app's, so that the browser takes it for another site.
        yield f"http://localhost:{server.server_port}"


def set_up(workspace, issuer):
    workspace.add("""
        order_id,client_id,carrier,promised_date,ship_date
        1,ACME,A & B,2026-03-02,2026-03-02
        2,ACME,DHL,2026-03-02,2026-03-03
        3,ACME,UPS,2026-03-02,2026-03-03
        4,BETA,DHL,2026-03-02,2026-03-03""")
    workspace.user("admin", "admin")
    accounts.add(workspace.home, "ops", "", Role.VIEWER, ["ACME"], "ops@example.com")
    workspace.set(sso={"issuer": issuer, "client_id": "orderlens"})
    assert workspace.run("secret", "sso", given="client secret\n").returncode == 0


def through_the_provider(page, person):
    page.get_by_role("link", name=BUTTON).click()
    page.get_by_role("button", name=person, exact=True).click()


def test_a_known_address_lands_on_the_linked_view_until_its_account_is_removed(
    workspace, serve, provider
):
    set_up(workspace, provider)
    page = serve(workspace)(LINKED)
    through_the_provider(page, "known")
    expect(card(page, "On time")).to_have_text("50.0%")
    landed = urlsplit(page.url)
    assert (landed.path, parse_qs(landed.query)) == (
        "/service-level",
        {"period": ["all"], "carrier": ["A & B", "DHL"], "tab": ["orders"]},
    )
    page.reload()
    expect(card(page, "On time")).to_have_text("50.0%")
    feed = f"http://{landed.netloc}/api/report/otif.csv"
    token = tokens.add(workspace.home, "ops", "excel")
    assert get(feed, token).rows[0]["orders"] == "3"

    accounts.remove(workspace.home, "ops")
    expect(page.get_by_role("link", name=BUTTON)).to_be_visible()
    assert get(feed, token).status == 401
    through_the_provider(page, "known")
    expect(page.get_by_text("No account here has your e-mail address")).to_be_visible()


def test_an_unknown_or_unverified_address_is_refused(workspace, serve, provider):
    set_up(workspace, provider)
    page = serve(workspace)(LINKED)
    for person, said in [
        ("unverified", "does not confirm"),
        ("stranger", "No account here has your e-mail address"),
        ("unsaid", "does not confirm"),
    ]:
        through_the_provider(page, person)
        expect(page.get_by_text(said)).to_be_visible()
        assert not [each for each in page.context.cookies() if each["name"].startswith("orderlens")]
        reconcile(page)
    assert "other@example.com" in (workspace.folder / "server.log").read_text()

    # An answer that this browser did not ask for.
    page.goto("/sso/callback?code=guessed&state=guessed")
    expect(page.get_by_text("did not finish")).to_be_visible()

    own_host = urlsplit(page.url).netloc
    page.goto(f"/sso/start?next=//{urlsplit(provider).netloc}")
    page.get_by_role("button", name="known", exact=True).click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    assert urlsplit(page.url).netloc == own_host


def test_a_password_still_works_while_the_provider_is_down(workspace, serve):
    set_up(workspace, f"http://127.0.0.1:{free_port()}")
    page = serve(workspace)(LINKED)
    page.get_by_role("link", name=BUTTON).click()
    expect(page.get_by_text("did not finish")).to_be_visible()
    reconcile(page)
    sign_in(page, "admin")
    expect(card(page, "On time")).to_have_text("33.3%")
    assert "sign-in" not in page.url
