import os
import time
from datetime import timedelta

import pytest

from tests.workspaces import PASSWORD, refused
from ui.core import identity_provider
from workspace import accounts, sessions, settings, sign_in
from workspace.accounts import Role
from workspace.errors import Refused


def test_the_set_up_code_works_once(workspace):
    code = sign_in.setup_code(workspace.home)
    with pytest.raises(Refused):
        sign_in.create_first_admin(workspace.home, "a guess", "admin", PASSWORD)
    assert sign_in.create_first_admin(workspace.home, code, "Admin", PASSWORD).role is Role.ADMIN
    with pytest.raises(Refused):
        sign_in.create_first_admin(workspace.home, code, "second", PASSWORD)
    assert sign_in.by_password(workspace.home, " ADMIN", PASSWORD).name == "admin"


def test_the_last_admin_stays(workspace):
    workspace.user("admin", "admin")
    with pytest.raises(Refused, match="last admin"):
        accounts.remove(workspace.home, "admin")
    with pytest.raises(Refused, match="last admin"):
        accounts.set_access(workspace.home, "admin", Role.VIEWER)
    assert accounts.get(workspace.home, "admin").role is Role.ADMIN


@pytest.mark.parametrize(
    "change",
    [
        lambda home: accounts.end_sessions(home, "user"),
        lambda home: accounts.set_password(home, "user", "another password"),
        lambda home: accounts.set_access(home, "user", Role.VIEWER),
        lambda home: accounts.remove(home, "user"),
        lambda home: (
            accounts.remove(home, "user"),
            accounts.add(home, "user", PASSWORD, Role.ADMIN),
        ),
    ],
)
def test_a_change_to_an_account_takes_effect_on_its_open_sessions(workspace, change):
    signed_in = workspace.user("user", "manager")
    assert sign_in.require(workspace.home, signed_in, Role.MANAGER) == signed_in
    change(workspace.home)
    with pytest.raises(Refused):
        sign_in.require(workspace.home, signed_in, Role.MANAGER)


@pytest.mark.parametrize("name", ["user", "nobody"])
def test_wrong_passwords_are_slowed_alike_for_any_name(workspace, name, monkeypatch):
    workspace.user("user")
    for _ in range(sign_in.FREE_ATTEMPTS):
        with pytest.raises(Refused, match="Wrong user name or password"):
            sign_in.by_password(workspace.home, name, "wrong" * 30)
    with pytest.raises(Refused, match="Too many"):
        sign_in.by_password(workspace.home, name, PASSWORD)
    later = time.time() + sign_in.FIRST_WAIT_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert sign_in.by_password(workspace.home, "user", PASSWORD).name == "user"


@pytest.mark.parametrize(
    ("password", "role", "clients"),
    [
        ("short", Role.VIEWER, []),
        ("é" * 37, Role.VIEWER, []),
        (PASSWORD, Role.MANAGER, ["A"]),
        (PASSWORD, Role.VIEWER, ["unknown"]),
        (PASSWORD, Role.VIEWER, [" "]),
    ],
)
def test_an_unsafe_account_is_refused(workspace, password, role, clients):
    with pytest.raises(Refused):
        accounts.add(workspace.home, "user", password, role, clients)
    assert accounts.load(workspace.home) == {}


@pytest.mark.skipif(os.name != "posix", reason="file modes are a POSIX matter")
def test_secrets_belong_to_one_workspace_and_its_owner(workspace, new_workspace):
    workspace.user("user")
    assert workspace.home.secret("cookie") != new_workspace().home.secret("cookie")
    for name in ("cookie.secret", "state.sqlite"):
        assert (workspace.home.root / name).stat().st_mode & 0o077 == 0


def test_a_change_with_a_password_that_is_too_short_saves_nothing(workspace):
    before = workspace.user("client", "viewer", "A")
    with pytest.raises(Refused, match="at least 8 characters"):
        accounts.set_access(workspace.home, "client", Role.VIEWER, ["A", "B"], "short")
    assert accounts.get(workspace.home, "client") == before


def test_a_viewer_keeps_their_clients_until_the_limit_is_lifted(workspace):
    workspace.user("client", "viewer", "A")
    access = ("user", "access", "client", "--role", "viewer")
    assert "sees A." in workspace.run(*access).stdout
    assert workspace.run(*access, "--client", "B", "--all-clients").returncode == 2
    assert accounts.get(workspace.home, "client").clients == ("A",)
    assert "sees every client." in workspace.run(*access, "--all-clients").stdout
    assert accounts.get(workspace.home, "client").clients == ()


def test_a_token_ends_with_its_days_with_a_sign_out_and_with_the_secret(workspace, monkeypatch):
    def signed_in():
        token = sessions.new_token(workspace.home, accounts.get(workspace.home, "user"))
        assert sessions.account_of(workspace.home, token).name == "user"
        return token

    workspace.user("user")
    token = signed_in()
    accounts.end_sessions(workspace.home, "user")
    assert sessions.account_of(workspace.home, token) is None
    token = signed_in()
    workspace.home.forget_secret("cookie")
    assert sessions.account_of(workspace.home, token) is None
    monkeypatch.setattr(sessions, "LENGTH", timedelta(seconds=-1))
    token = sessions.new_token(workspace.home, accounts.get(workspace.home, "user"))
    assert sessions.account_of(workspace.home, token) is None


def test_an_address_belongs_to_one_account_which_then_needs_no_password(workspace):
    home = workspace.home
    assert not workspace.run("user", "add", "kit", "--role=viewer", "--email=Kit@x.example").stderr
    assert workspace.printed("user", "list")[0]["email"] == "kit@x.example"
    assert sign_in.by_email(home, "KIT@X.example").name == "kit"
    workspace.user("without")
    assert sign_in.by_email(home, "") is sign_in.by_email(home, "\u212ait@x.example") is None
    with refused("Wrong user name or password"):
        sign_in.by_password(home, "kit", "")
    with refused("Another account has"):
        accounts.set_access(home, "without", Role.VIEWER, email="kit@X.example")
    with refused("needs a password or an e-mail address"):
        accounts.set_access(home, "kit", Role.VIEWER, email="")
    with refused("not one e-mail address"):
        accounts.set_access(home, "kit", Role.VIEWER, email="kit")

    before = accounts.get(home, "kit")
    accounts.set_access(home, "kit", Role.MANAGER, email="kit@x.example")
    assert sign_in.by_session(home, "kit", before.stamp)
    accounts.set_access(home, "kit", Role.MANAGER, email="successor@x.example")
    assert sign_in.by_session(home, "kit", before.stamp) is None


def test_the_client_secret_goes_only_to_its_own_provider_and_never_in_the_clear(workspace):
    assert "First give [sso]" in workspace.run("secret", "sso", given="s").stderr
    with refused("is not an address such as"):
        workspace.set(sso={"issuer": "http://login.example.com", "client_id": "a"})
    workspace.set(sso={"issuer": "https://login.example.com/", "client_id": "a"})
    workspace.run("secret", "sso", given="secret\n")
    home = workspace.home
    assert identity_provider.client_secret(home, settings.load(home).sso) == "secret"
    workspace.set(sso={"issuer": "https://other.example.com", "client_id": "a"})
    with refused("lacks its client secret"):
        identity_provider.client_secret(home, settings.load(home).sso)
