"""`orderlens backup`."""

import os
import shutil
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from etl import annotations, backup
from etl.store import damage, removal
from tests.workspace.test_full_disk import no_room
from tests.workspaces import PASSWORD, ROOT, TestWorkspace, column, refused
from workspace import passwords, sessions, settings, sign_in

HEADER = "order_id,client_id,promised_date,ship_date\n"


def restored(file, folder):
    with zipfile.ZipFile(file) as archive:
        archive.extractall(folder / "home")
    return TestWorkspace(folder)


def test_unpacked_it_is_the_workspace(workspace):
    workspace.set(time_zone="Europe/Berlin")
    workspace.add(HEADER + "1,A,2026-03-02,2026-03-03")
    workspace.add(HEADER + "2,A,2026-03-04,2026-03-04")
    removal.remove(workspace.log, 2)
    workspace.refresh()
    workspace.run("note", "1", "--text", "Claim sent")
    token = sessions.new_token(workspace.home, workspace.user("acme", "viewer", "A"))
    passwords.keep(workspace.home, "mail", "a secret")
    file = workspace.folder / "backup.zip"
    assert workspace.run("backup", "-o", file).returncode == 0

    copy = restored(file, workspace.folder / "elsewhere")
    assert column(copy.by_order(), "outcome") == {"1": "late"}
    assert [row["noted_value"] for row in copy.report("notes")] == ["Claim sent"]
    assert sign_in.by_password(copy.home, "acme", PASSWORD).clients == ("A",)
    assert sessions.account_of(copy.home, token).name == "acme"
    assert passwords.get(copy.home, "mail") == "a secret"
    assert settings.load(copy.home).zone == "Europe/Berlin"
    assert copy.add(HEADER + "3,A,2026-03-05,2026-03-05").import_id == 3
    copy.refresh()
    assert column(copy.by_order(), "outcome") == {"1": "late", "3": "on_time"}


@pytest.mark.parametrize(
    ("kind", "message"),
    [("mistyped", "no workspace in"), ("empty", "no import, account"), ("old", "older Orderlens")],
)
def test_a_wrong_folder_changes_neither_itself_nor_the_last_backup(workspace, kind, message):
    folder = workspace.home.root if kind == "empty" else workspace.folder / kind
    if kind == "old":
        shutil.copytree(ROOT / "tests/fixtures/format_2", folder)
    file, before = workspace.file(b"last night's", "backup.zip"), set(folder.glob("*.*"))
    done = workspace.run("--home", folder, "backup", "-o", file)
    assert done.returncode == 1 and message in done.stderr
    assert file.read_bytes() == b"last night's"
    assert {path for path in folder.glob("*.*") if path.suffix != ".lock"} <= before


@pytest.mark.parametrize("lost", ["imports", "accounts"])
def test_it_does_not_replace_one_that_holds_what_the_workspace_has_lost(workspace, lost):
    workspace.add("order_id,carrier\nA,x")
    workspace.user("admin", "admin")
    file = workspace.folder / "backup.zip"
    backup.write(workspace.home, file)
    removal.remove(workspace.log, 1)
    backup.write(workspace.home, file)
    earlier = file.read_bytes()
    if lost == "imports":
        shutil.rmtree(workspace.log.folder)
    else:
        workspace.home.state.path.unlink()
    assert workspace.run("add", workspace.file("order_id,carrier\nB,y")).returncode == 0
    with refused(f"holds {lost} that the workspace"):
        backup.write(workspace.home, file)
    assert file.read_bytes() == earlier


@pytest.mark.skipif(os.name != "posix", reason="file modes are a POSIX matter")
def test_only_its_owner_can_read_it_or_what_it_unpacks_to(workspace):
    workspace.add("order_id,carrier\nA,x")
    file = workspace.file("an earlier one that all may read", "backup.zip")
    file.chmod(0o644)
    backup.write(workspace.home, file)
    assert file.stat().st_mode & 0o777 == 0o600
    with zipfile.ZipFile(file) as archive:
        modes = {each.filename: each.external_attr >> 16 & 0o777 for each in archive.infolist()}
    assert {name: mode for name, mode in modes.items() if "/" not in name.rstrip("/")} == {
        "format.json": 0o600,
        "state.sqlite": 0o600,
        "imports/": 0o700,
        "models/": 0o700,
    }


def test_a_target_that_would_do_harm_is_refused(workspace):
    (workspace.folder / "inbox").mkdir()
    workspace.set(inbox_dir=str(workspace.folder / "inbox"))
    (workspace.folder / "link").symlink_to(workspace.home.root)
    for target, message in {
        "home/imports/backup.zip": "in the workspace",
        "link/backup.zip": "in the workspace",
        "inbox/backup.zip": "in the inbox",
        "orders.csv": "ends in .zip",
        "missing/backup.zip": "no folder",
    }.items():
        done = workspace.run("backup", "-o", workspace.folder / target)
        assert (done.returncode, message in done.stderr) == (1, True), done.stderr
        assert not (workspace.folder / target).exists()


def test_one_that_fails_leaves_the_earlier_one_and_nothing_else(workspace):
    workspace.add("order_id,carrier\nA,x")
    file = workspace.folder / "backups/backup.zip"
    file.parent.mkdir()
    backup.write(workspace.home, file)
    earlier = file.read_bytes()

    with no_room(), pytest.raises(OSError):
        backup.write(workspace.home, file)
    with workspace.home.state.path.open("r+b") as state:
        state.seek(-4096, os.SEEK_END)
        state.write(b"\xff" * 4096)
    with refused("state.sqlite in the workspace is damaged"):
        backup.write(workspace.home, file)
    (workspace.log.place(1) / "orders.parquet").unlink()
    with refused("Import 1 is damaged"):
        backup.write(workspace.home, file)
    assert [(path, path.read_bytes()) for path in file.parent.iterdir()] == [(file, earlier)]


@pytest.mark.slow
def test_each_one_is_whole_while_others_write(workspace):
    workspace.add(HEADER + "1,A,2026-03-02,2026-03-03\n2,A,2026-03-02,2026-03-03")
    workspace.refresh()
    orders, ended = (
        [annotations.OrderName("default", number, "A") for number in "12"],
        threading.Event(),
    )

    def write_notes():
        for number in count():
            with workspace.gateway() as gateway, workspace.home.state.transaction():
                annotations.record(gateway, orders, annotations.Change(note=str(number)), "anna")
                workspace.set(sender_name=str(number))
            if ended.wait(0.05):
                return

    def change_imports():
        for order in "34":
            added = workspace.add(HEADER + f"{order},A,2026-03-05,2026-03-05")
            assert workspace.run_apart("refresh").returncode == 0
            removal.remove(workspace.log, added.import_id)

    files = []
    with ThreadPoolExecutor(2) as pool:
        noter, importer = pool.submit(write_notes), pool.submit(change_imports)
        try:
            # One backup for each state of the imports that can be caught, and one at the end.
            while not ended.is_set():
                if importer.done():
                    ended.set()
                seen = (workspace.log.next_id(), len(workspace.log.imports()))
                files.append(workspace.folder / "{}-{}.zip".format(*seen))
                backup.write(workspace.home, files[-1])
                ended.wait(0.2)
        finally:
            ended.set()
        importer.result(), noter.result()

    assert len(set(files)) > 1
    for file in set(files):
        copy = restored(file, file.with_suffix(""))
        assert damage.found(copy.log) == []
        assert sorted(copy.by_order()) in (["1", "2"], ["1", "2", "3"], ["1", "2", "4"])
        saved = int(settings.load(copy.home).sender_name or -1) + 1
        assert sorted(
            (int(row["noted_value"]), row["order_id"]) for row in copy.report("notes")
        ) == [(number, order) for number in range(saved) for order in "12"]
