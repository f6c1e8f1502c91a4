"""What must work while no file can grow, as on a full disk."""

import tempfile
from contextlib import contextmanager
from functools import cache

import pytest

from tests.workspaces import PASSWORD
from warehouse import sql
from workspace import accounts, sessions, sign_in
from workspace.errors import Refused

resource = pytest.importorskip("resource")


@contextmanager
def no_room():
    """The system refuses every byte that this process or a child writes to a file."""
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def signed_in(workspace):
    return sessions.new_token(workspace.home, sign_in.by_password(workspace.home, "user", PASSWORD))


def test_signing_in_and_out_works_and_holds_when_there_is_room_again(workspace):
    workspace.user("user")
    with no_room():
        ended = []
        for _ in range(2):
            ended.append(signed_in(workspace))
            assert sessions.account_of(workspace.home, ended[-1]).name == "user"
            accounts.end_sessions(workspace.home, "user")
            assert sessions.account_of(workspace.home, ended[-1]) is None
        last = signed_in(workspace)
    assert not (workspace.home.root / "cookie.secret").exists()
    workspace.user("another")
    assert [sessions.account_of(workspace.home, token) for token in ended] == [None, None]
    assert sessions.account_of(workspace.home, last).name == "user"
    assert (workspace.home.root / "cookie.secret").exists()


def test_wrong_passwords_are_counted_before_during_and_after(workspace):
    def guess(times):
        for _ in range(times):
            with pytest.raises(Refused, match="Wrong user name or password"):
                sign_in.by_password(workspace.home, "user", "a wrong guess")

    workspace.user("user")
    guess(2)
    with no_room():
        guess(3)
        with pytest.raises(Refused, match="Too many"):
            signed_in(workspace)
    with pytest.raises(Refused, match="Too many"):
        signed_in(workspace)
    workspace.run_apart("user", "passwd", "user", "--password-stdin", given=PASSWORD)
    assert sessions.account_of(workspace.home, signed_in(workspace)).name == "user"


@pytest.mark.slow
def test_a_new_process_removes_an_import_and_deletes_its_rows(workspace):
    workspace.add("order_id,carrier\nA,x")
    workspace.add("order_id,site_id\nB,y")
    workspace.refresh()
    with no_room():
        done = workspace.run_apart("remove", 2)
    assert (done.returncode, done.stderr) == (0, "")
    assert list(workspace.log.place(2).glob("*.parquet")) == []
    workspace.refresh()
    assert list(workspace.by_order()) == ["A"]


def test_figures_are_read_where_no_folder_can_be_made_for_the_database(workspace, monkeypatch):
    workspace.add("order_id,promised_date,ship_date\nA,2026-03-02,2026-03-02")
    workspace.refresh()
    # As after a restart, on a file system in which a folder takes room too.
    monkeypatch.setattr(sql, "_database", cache(sql._database.__wrapped__))
    monkeypatch.setattr(tempfile, "tempdir", str(workspace.file("a file, and so no folder")))
    assert workspace.total("otif")["on_time_pct"] == 100
