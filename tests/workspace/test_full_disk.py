"""What must work while no file can grow, as on a full disk."""

import tempfile
from contextlib import contextmanager
from functools import cache

import pytest

from tests.desk import PASSWORD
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


def signed_in(desk):
    return sessions.new_token(desk.home, sign_in.by_password(desk.home, "user", PASSWORD))


def test_signing_in_and_out_works_and_holds_when_there_is_room_again(desk):
    desk.user("user")
    with no_room():
        ended = []
        for _ in range(2):
            ended.append(signed_in(desk))
            assert sessions.account_of(desk.home, ended[-1]).name == "user"
            accounts.end_sessions(desk.home, "user")
            assert sessions.account_of(desk.home, ended[-1]) is None
        last = signed_in(desk)
    assert not (desk.home.root / "cookie.secret").exists()
    desk.user("another")
    assert [sessions.account_of(desk.home, token) for token in ended] == [None, None]
    assert sessions.account_of(desk.home, last).name == "user"
    assert (desk.home.root / "cookie.secret").exists()


def test_wrong_passwords_are_counted_before_during_and_after(desk):
    def guess(times):
        for _ in range(times):
            with pytest.raises(Refused, match="Wrong user name or password"):
                sign_in.by_password(desk.home, "user", "a wrong guess")

    desk.user("user")
    guess(2)
    with no_room():
        guess(3)
        with pytest.raises(Refused, match="Too many"):
            signed_in(desk)
    with pytest.raises(Refused, match="Too many"):
        signed_in(desk)
    desk.run_apart("user", "passwd", "user", "--password-stdin", given=PASSWORD)
    assert sessions.account_of(desk.home, signed_in(desk)).name == "user"


def test_a_new_process_removes_an_import_and_deletes_its_rows(desk):
    desk.add("order_id,carrier\nA,x")
    desk.add("order_id,site_id\nB,y")
    desk.refresh()
    with no_room():
        done = desk.run_apart("remove", 2)
    assert (done.returncode, done.stderr) == (0, "")
    assert list(desk.log.place(2).glob("*.parquet")) == []
    desk.refresh()
    assert list(desk.by_order()) == ["A"]


def test_figures_are_read_where_no_folder_can_be_made_for_the_database(desk, monkeypatch):
    desk.add("order_id,promised_date,ship_date\nA,2026-03-02,2026-03-02")
    desk.refresh()
    # As after a restart, on a file system in which a folder takes room too.
    monkeypatch.setattr(sql, "_database", cache(sql._database.__wrapped__))
    monkeypatch.setattr(tempfile, "tempdir", str(desk.file("a file, and so no folder")))
    assert desk.total("otif")["on_time_pct"] == 100
