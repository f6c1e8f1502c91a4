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
from tests.desk import PASSWORD, ROOT, Desk, column, refused
from tests.workspace.test_full_disk import no_room
from workspace import passwords, sessions, settings, sign_in

HEADER = "order_id,client_id,promised_date,ship_date\n"


def restored(file, folder):
    with zipfile.ZipFile(file) as archive:
        archive.extractall(folder / "home")
    return Desk(folder)


def test_unpacked_it_is_the_workspace(desk):
    desk.set(time_zone="Europe/Berlin")
    desk.add(HEADER + "1,A,2026-03-02,2026-03-03")
    desk.add(HEADER + "2,A,2026-03-04,2026-03-04")
    removal.remove(desk.log, 2)
    desk.refresh()
    desk.run("note", "1", "--text", "Claim sent")
    token = sessions.new_token(desk.home, desk.user("acme", "viewer", "A"))
    passwords.keep(desk.home, "mail", "a secret")
    file = desk.folder / "backup.zip"
    assert desk.run("backup", "-o", file).returncode == 0

    copy = restored(file, desk.folder / "elsewhere")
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
def test_a_wrong_folder_changes_neither_itself_nor_the_last_backup(desk, kind, message):
    folder = desk.home.root if kind == "empty" else desk.folder / kind
    if kind == "old":
        shutil.copytree(ROOT / "tests/fixtures/format_2", folder)
    file, before = desk.file(b"last night's", "backup.zip"), set(folder.glob("*.*"))
    done = desk.run("--home", folder, "backup", "-o", file)
    assert done.returncode == 1 and message in done.stderr
    assert file.read_bytes() == b"last night's"
    assert {path for path in folder.glob("*.*") if path.suffix != ".lock"} <= before


@pytest.mark.skipif(os.name != "posix", reason="file modes are a POSIX matter")
def test_only_its_owner_can_read_it_or_what_it_unpacks_to(desk):
    desk.add("order_id,carrier\nA,x")
    file = desk.file("an earlier one that all may read", "backup.zip")
    file.chmod(0o644)
    backup.write(desk.home, file)
    assert file.stat().st_mode & 0o777 == 0o600
    with zipfile.ZipFile(file) as archive:
        modes = {each.filename: each.external_attr >> 16 & 0o777 for each in archive.infolist()}
    assert {name: mode for name, mode in modes.items() if "/" not in name.rstrip("/")} == {
        "format.json": 0o600,
        "state.sqlite": 0o600,
        "imports/": 0o700,
        "models/": 0o700,
    }


def test_a_target_that_would_do_harm_is_refused(desk):
    (desk.folder / "inbox").mkdir()
    desk.set(inbox_dir=str(desk.folder / "inbox"))
    (desk.folder / "link").symlink_to(desk.home.root)
    for target, message in {
        "home/imports/backup.zip": "in the workspace",
        "link/backup.zip": "in the workspace",
        "inbox/backup.zip": "in the inbox",
        "orders.csv": "ends in .zip",
        "missing/backup.zip": "no folder",
    }.items():
        done = desk.run("backup", "-o", desk.folder / target)
        assert (done.returncode, message in done.stderr) == (1, True), done.stderr
        assert not (desk.folder / target).exists()


def test_one_that_fails_leaves_the_earlier_one_and_nothing_else(desk):
    desk.add("order_id,carrier\nA,x")
    file = desk.folder / "backups/backup.zip"
    file.parent.mkdir()
    backup.write(desk.home, file)
    earlier = file.read_bytes()

    with no_room(), pytest.raises(OSError):
        backup.write(desk.home, file)
    with desk.home.state.path.open("r+b") as state:
        state.seek(-4096, os.SEEK_END)
        state.write(b"\xff" * 4096)
    with refused("state.sqlite in the workspace is damaged"):
        backup.write(desk.home, file)
    (desk.log.place(1) / "orders.parquet").unlink()
    with refused("Import 1 is damaged"):
        backup.write(desk.home, file)
    assert [(path, path.read_bytes()) for path in file.parent.iterdir()] == [(file, earlier)]


def test_each_one_is_whole_while_others_write(desk):
    desk.add(HEADER + "1,A,2026-03-02,2026-03-03\n2,A,2026-03-02,2026-03-03")
    desk.refresh()
    orders, ended = (
        [annotations.OrderName("default", number, "A") for number in "12"],
        threading.Event(),
    )

    def write_notes():
        for number in count():
            with desk.gateway() as gateway, desk.home.state.transaction():
                annotations.record(gateway, orders, annotations.Change(note=str(number)), "anna")
                desk.set(sender_name=str(number))
            if ended.wait(0.05):
                return

    def change_imports():
        for order in "34":
            added = desk.add(HEADER + f"{order},A,2026-03-05,2026-03-05")
            assert desk.run_apart("refresh").returncode == 0
            removal.remove(desk.log, added.import_id)

    files = []
    with ThreadPoolExecutor(2) as pool:
        noter, importer = pool.submit(write_notes), pool.submit(change_imports)
        try:
            # One backup for each state of the imports that can be caught, and one at the end.
            while not ended.is_set():
                if importer.done():
                    ended.set()
                seen = (desk.log.next_id(), len(desk.log.imports()))
                files.append(desk.folder / "{}-{}.zip".format(*seen))
                backup.write(desk.home, files[-1])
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
