"""The state of format 2 moves into the database once, whatever happens meanwhile."""

import json
import os
import shutil
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta

import pytest

from etl.build import refresh_history
from etl.inbox import state as inbox_state
from etl.store import saved_sources
from etl.store.log import Log
from etl.store.upgrade import upgrade_imports
from sending import delivering, due, last_runs, outbox
from sending.timetable import Every
from tests import post
from tests.workspaces import PASSWORD, ROOT, TestWorkspace, refused
from warehouse import sql
from warehouse.annotation_rows import ANNOTATIONS
from warehouse.purchase_rows import PURCHASE_ORDERS
from workspace import accounts, passwords, sign_in
from workspace.home import Workspace
from workspace.state import migrating, old_files

FIXTURES = ROOT / "tests/fixtures"
# At 07:30 that day, release 0.2.0 sent the digests `daily` and `alert`.
MONDAY = datetime(2026, 3, 23, 7, 30, tzinfo=UTC)
# Upgrades each folder in a process that dies before the step that the folder's name gives.
KILLING = """
import itertools, os, pathlib, sys
import pyarrow.parquet
from etl.store.log import Log
from etl.store.upgrade import upgrade_imports
from workspace.home import Workspace
from workspace.state import database

os.fsync, database.SYNCHRONOUS = int, "off"

def die(event, _arguments):
    if event in sys.argv[1].split() and next(steps) == int(folder.name):
        os._exit(9)

for folder in map(pathlib.Path, sys.argv[2:]):
    if os.fork() == 0:
        steps = itertools.count()
        sys.addaudithook(die)
        upgrade_imports(Log.own(Workspace.open(folder)))
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")


def without_imports(folder):
    return shutil.copytree(FIXTURES / "format_2", folder, ignore=shutil.ignore_patterns("imports"))


def files_in(folder):
    files = [path for path in folder.iterdir() if path.is_file() and path.suffix != ".lock"]
    return {path.name: path.read_bytes() for path in files}


def contents(home):
    with home.state.connection() as connection:
        return list(connection.iterdump()), sorted(
            name for name in files_in(home.root) if not name.startswith(".format.json.")
        )


def killed(steps, folders):
    """Returns, for each folder, whether its process died."""
    command = [sys.executable, "-c", KILLING, steps, *folders]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    return [{"9": True, "0": False}[status] for status in done.stdout.split()]


def test_every_kind_of_state_is_carried_over(tmp_path, monkeypatch):
    home = Workspace.open(without_imports(tmp_path / "home"))
    assert sorted(files_in(home.root)) == [
        *("attempts.secret", "format.json", "orderlens.toml", "passwords.json", "state.sqlite")
    ]
    assert json.loads((home.root / "format.json").read_text()) == {"version": 3}
    assert {name: (each.role, each.clients) for name, each in accounts.load(home).items()} == {
        "admin": ("admin", ()),
        "client": ("viewer", ("ACME",)),
    }
    assert accounts.get(home, "client").stamp == "74f79816ce32c126f888d114786da6c6"
    source, sync_state = saved_sources.load(home)["wms"], saved_sources.sync_states(home)["wms"]
    assert passwords.get(home, source.password_key) == "the source password"
    assert (sync_state.rows, sync_state.basis.pulls, sync_state.columns[0]) == (1, 1, "order_id")
    assert [(run.by, run.result) for run in refresh_history.runs(home)] == [
        ("command line", "done")
    ]
    assert [file.file for file in inbox_state.waiting(home)] == ["notes.pdf"]
    assert outbox.ALERT_STATES.load(home)["alert for admin by slack"].holding[0] == "inbox"
    hourly = {"refresh": Every(60)}
    assert last_runs.take(home, last_runs.REFRESHES, hourly, MONDAY + timedelta(minutes=89)) == []
    assert last_runs.take(home, last_runs.REFRESHES, hourly, MONDAY + timedelta(minutes=90)) == [
        "refresh"
    ]
    # Ten seconds after the fifth wrong password.
    monkeypatch.setattr(time, "time", lambda: 1798765733)
    with refused("Try again in 20 seconds"):
        sign_in.by_password(home, "guessed", PASSWORD)


@pytest.mark.parametrize("table", [ANNOTATIONS, PURCHASE_ORDERS], ids=lambda table: table.name)
@pytest.mark.parametrize("prefix", ["", "sample_"])
def test_models_get_the_rows_and_types_that_the_files_had(tmp_path, table, prefix):
    home = Workspace.open(without_imports(tmp_path / "home"))
    name = {"annotations": "notes", "purchase_orders": "marked_orders"}[table.name]
    with sql.connect() as connection:
        old = connection.sql(sql.read_parquet(FIXTURES / f"format_2/{prefix}{name}.parquet"))
        new = connection.sql(table.snapshot(home, is_sample=bool(prefix)).rows(connection))
        if table is PURCHASE_ORDERS:
            new = new.select("* rename (placed_by as marked_by, placed_at as marked_at)")
        assert len(old) > 0 and new.select(*old.columns).to_arrow_table() == old.to_arrow_table()
        if table is ANNOTATIONS:
            assert new.select("direction").distinct().fetchall() == [("outbound",)]


def test_nothing_is_taken_or_sent_again(tmp_path):
    shutil.copytree(FIXTURES / "format_2", tmp_path / "home")
    workspace = TestWorkspace(tmp_path)
    (tmp_path / "inbox").mkdir()
    taken = "order_id,client_id,promised_date,ship_date\nI1,WMS,2026-03-02,2026-03-02\n"
    for name, text in {"taken.csv": taken, "notes.pdf": "x"}.items():
        os.utime(workspace.file(text.encode(), f"inbox/{name}"), (0, 0))
    usual = {"user": "admin", "webhook": "slack", "when": "mon-fri 08:30"}
    digests = [usual | {"name": "daily"}, usual | {"name": "alert", "only_new": True}]
    workspace.set(inbox_dir="../inbox", digest=digests)
    workspace.run("source", "pause", "wms")
    workspace.refresh("2026-03-20")
    assert workspace.log.next_id() == 23 and "I1" in workspace.by_order()

    with post.webhook() as hook:
        for name in ("daily", "alert"):
            workspace.run("secret", "webhook", name, given=hook.address)
        for now in (MONDAY + timedelta(minutes=5), MONDAY + timedelta(days=1)):
            due.collect(workspace.home, now)
            delivering.send_ready(workspace.home, now)
    assert len(hook.received) == 1
    assert [(d.digest, d.due_at.day, d.result) for d in outbox.deliveries(workspace.home)] == [
        *(("daily", 23, "sent"), ("alert", 23, "sent")),
        *(("daily", 24, "sent"), ("alert", 24, "skipped")),
    ]


@pytest.mark.parametrize("name", old_files.FILES)
def test_a_damaged_file_is_named_and_nothing_changes(tmp_path, name):
    folder = without_imports(tmp_path / "home")
    whole = (folder / name).read_bytes()
    for content in (whole[: len(whole) // 2], b"", b"[1]"):
        (folder / name).write_bytes(content)
        before = files_in(folder)
        with refused(f"^{name} in the workspace is damaged"):
            Workspace.open(folder)
        assert files_in(folder) == before
    (folder / name).write_bytes(whole)
    assert contents(Workspace.open(folder)) == contents(
        Workspace.open(without_imports(tmp_path / "other"))
    )


def test_an_old_backup_that_is_copied_over_a_newer_workspace_does_not_mix_with_it(tmp_path):
    folder = without_imports(tmp_path / "home")
    accounts.add(Workspace.open(folder), "removed", PASSWORD, accounts.Role.ADMIN)
    shutil.copytree(without_imports(tmp_path / "backup"), folder, dirs_exist_ok=True)
    with refused("older Orderlens, yet has a state.sqlite"):
        Workspace.open(folder)
    (folder / "state.sqlite").unlink()
    assert contents(Workspace.open(folder)) == contents(Workspace.open(tmp_path / "backup"))


@pytest.mark.slow
@needs_fork
def test_the_state_survives_a_kill_at_any_step(tmp_path):
    folders = [without_imports(tmp_path / str(step)) for step in range(45)]
    deaths = killed("sqlite3.connect os.rename os.remove", folders)
    assert deaths[0] and not deaths[-1]
    expected = contents(Workspace.open(without_imports(tmp_path / "whole")))
    for folder in folders:
        # Release 0.2.0 either finds all of its files, or is kept out.
        is_open_to_it = json.loads((folder / "format.json").read_text())["version"] == 2
        assert not is_open_to_it or all((folder / name).exists() for name in old_files.FILES)
        assert contents(Workspace.open(folder)) == expected


@pytest.mark.slow
@needs_fork
def test_the_imports_survive_a_kill(tmp_path):
    def upgraded(folder):
        log = Log.own(Workspace.open(folder))
        upgrade_imports(log)
        rows = [rows for record in log.imports() for _, rows in log.tables(record).values()]
        records = [record.model_dump(exclude={"seals"}) for record in log.history()]
        return records, [sql.connect().sql(each).fetchall() for each in rows]

    # Four renames come before those of the imports, each of whose rows go before its record.
    folders = [shutil.copytree(FIXTURES / "format_1", tmp_path / step) for step in "5678"]
    assert killed("os.rename", folders) == [True] * 4
    expected = upgraded(shutil.copytree(FIXTURES / "format_1", tmp_path / "whole"))
    assert [upgraded(folder) for folder in folders] == [expected] * 4


def test_processes_that_open_it_at_once_upgrade_it_once(tmp_path):
    folder = without_imports(tmp_path / "home")
    opening = "from workspace.home import Workspace; print(flush=True); Workspace.open(input())"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    processes = [
        subprocess.Popen([sys.executable, "-c", opening], cwd=ROOT, **pipes) for _ in "abc"
    ]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write(str(folder))
        process.stdin.close()
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert contents(Workspace.open(folder)) == contents(
        Workspace.open(without_imports(tmp_path / "other"))
    )


def test_a_later_migration_runs_once_and_whole(workspace, monkeypatch):
    script = workspace.file("create table added (id); insert into added values (1); a mistake;")
    monkeypatch.setattr(migrating, "SCRIPTS", [*migrating.SCRIPTS, script])
    with refused("damaged"):
        Workspace.open(workspace.home.root)
    script.write_text("create table added (id); insert into added values (2);")
    for _ in range(2):
        assert Workspace.open(workspace.home.root).state.execute("select id from added") == [(2,)]
