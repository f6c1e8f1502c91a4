"""The state database: its transactions, its damage, and its rows' way to DuckDB."""

import errno
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime

import pytest

from etl.build import refresh_history
from tests.workspaces import ROOT, refused
from warehouse import sql
from warehouse.annotation_rows import ANNOTATIONS
from workspace import accounts, sign_in
from workspace.errors import Refused
from workspace.home import Workspace


def note(workspace, text, is_sample=False):
    row = {"order_id": "007", "noted_value": text, "noted_at": datetime.now(UTC)}
    ANNOTATIONS.add(workspace.home, is_sample, [row])


def test_a_transaction_saves_all_or_nothing_and_no_reader_waits_for_it(workspace):
    with ThreadPoolExecutor(1) as other, suppress(Refused), workspace.home.state.transaction():
        workspace.user("anna")
        assert list(accounts.load(workspace.home)) == ["anna"]
        assert other.submit(accounts.load, workspace.home).result() == {}
        workspace.user("anna")
    assert accounts.load(workspace.home) == {}


def test_parallel_guesses_do_not_outrun_the_count(workspace):
    def guess(_):
        with pytest.raises(Refused) as refusal:
            sign_in.by_password(workspace.home, "user", "a wrong guess")
        return str(refusal.value)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(guess, range(16))).count("Wrong user name or password.") == 5


@pytest.mark.parametrize("share", [0, 0.5, 0.9999])
def test_a_database_that_is_cut_short_is_named_and_can_be_moved_away(workspace, share):
    workspace.user("anna")
    path = workspace.home.state.path
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with refused("state.sqlite in the workspace is damaged. Restore it"):
        Workspace.open(workspace.home.root)
    path.unlink()
    assert accounts.load(Workspace.open(workspace.home.root)) == {}


def test_a_database_that_cannot_grow_is_a_full_disk(workspace):
    with pytest.raises(OSError) as failure, workspace.home.state.transaction() as connection:
        connection.execute("pragma max_page_count = 1")
        note(workspace, "x" * 100_000)
    assert failure.value.errno == errno.ENOSPC


def test_a_workspace_may_have_any_name(tmp_path):
    home = Workspace.open(tmp_path / "50% of ü #1 [a]")
    assert (accounts.load(home), home.state.path.stat().st_size > 0) == ({}, True)


def test_texts_reach_duckdb_as_they_are_and_the_samples_stay_apart(workspace):
    texts = ["1e3", "2026-03-02", "", None, "a\nb\t'\"\\ \u2028 😀", "null"]
    for text in texts:
        note(workspace, text)
    before = ANNOTATIONS.snapshot(workspace.home, is_sample=False)
    note(workspace, "tried", is_sample=True)
    assert ANNOTATIONS.snapshot(workspace.home, is_sample=False) == before
    note(workspace, "later")
    assert ANNOTATIONS.snapshot(workspace.home, is_sample=False) != before
    with sql.connect() as connection:
        query = f"select order_id, noted_value from ({before.rows(connection)}) order by change_no"
        assert connection.execute(query).fetchall() == [("007", text) for text in texts]


def test_a_text_with_a_byte_of_another_encoding_is_refused(workspace):
    with refused("not valid UTF-8"):
        note(workspace, b"K\xf6ln".decode(errors="surrogateescape"))


def test_reading_notes_does_not_load_pandas(workspace):
    note(workspace, "x")
    script = """if True:
        import sys
        from warehouse import annotation_rows, sql
        from workspace.home import Workspace
        connection = sql.connect()
        opened = Workspace.open(sys.argv[1])
        rows = annotation_rows.ANNOTATIONS.snapshot(opened, False).rows(connection)
        print(sql.value(connection, f"select count(*) from ({rows})"), "pandas" in sys.modules)"""
    command = [sys.executable, "-c", script, workspace.home.root]
    assert subprocess.check_output(command, cwd=ROOT, text=True).split() == ["1", "False"]


def test_the_history_of_refreshes_does_not_grow(workspace, monkeypatch):
    monkeypatch.setattr(refresh_history, "KEPT", 3)
    for by in "abcde":
        with refresh_history.recorded(workspace.home, by):
            pass
    assert [run.by for run in refresh_history.runs(workspace.home)] == ["e", "d", "c"]
    assert workspace.home.state.execute("select count(*) from refreshes") == [(3,)]
