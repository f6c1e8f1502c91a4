import shutil
import subprocess

import pytest

from etl import annotations
from etl.store import removal
from tests.pages.running import App
from tests.workspaces import column, pick
from warehouse import annotation_rows, sql_files

pytestmark = pytest.mark.slow

HEADER = "order_id,client_id,promised_date,ship_date\n"
LATE = ",2026-03-02,2026-03-05"


@pytest.fixture
def workspace(workspace):
    workspace.set(reason=[{"name": "Hold", "excused": True}])
    return workspace


def noted(workspace, user=None):
    return [pick(row, "order_id", "noted_value") for row in workspace.report("notes", user=user)]


def test_every_change_is_kept_and_outlives_the_imports_and_a_backup(workspace, new_workspace):
    workspace.add(HEADER + f"1,A{LATE}")
    workspace.user("anna", "manager")
    workspace.user("a", "viewer", "A")
    workspace.refresh()
    workspace.run("note", "1", "--reason", "Hold", "--text", "=it's *theirs*", "--owner", "Anna")
    workspace.run("note", "1", "--text", "second")
    workspace.add(HEADER + f"0,A{LATE}\n1,A{LATE}")
    removal.remove(workspace.log, 1)
    workspace.refresh()
    restored = new_workspace()
    shutil.copytree(workspace.home.root, restored.home.root, dirs_exist_ok=True)

    history = restored.printed("note", "1")
    assert [pick(row, "noted_field", "noted_value", "noted_by") for row in history] == [
        ("note", "second", "command line"),
        ("note", "'=it's *theirs*", "command line"),
        ("owner", "anna", "command line"),
        ("reason", "Hold", "command line"),
    ]
    shown = ("miss_reason", "note", "owner")
    assert pick(restored.total("order_summary", order_id="1"), *shown) == ("Hold", "second", "anna")
    theirs = restored.total("order_summary", order_id="1", user="a")
    assert (pick(theirs, *shown), noted(restored, "a")) == (("Hold", None, None), [])
    assert restored.total("otif", user="a")["excused"] == 1


def test_reasons_and_notes_do_not_follow_a_number_to_another_client(workspace):
    workspace.add(
        f"order_id,promised_date,ship_date,miss_reason\n1{LATE},\n2{LATE},\n3{LATE},Strike"
    )
    workspace.refresh()
    workspace.run("note", "1", "--reason", "Hold")
    workspace.add("order_id,client_id\n1,A\n2,A\n3,A", "orders")
    workspace.refresh()
    workspace.run("note", "2", "--reason", "Hold", "--text", "about A")
    assert column(workspace.by_order(), "miss_reason") == {"1": "Hold", "2": "Hold", "3": "Strike"}

    workspace.add("order_id,client_id\n1,B\n2,B\n3,B", "orders", answers={"other_client": "move"})
    workspace.refresh()
    assert (column(workspace.by_order(), "miss_reason"), noted(workspace)) == (
        dict.fromkeys("123"),
        [],
    )


def test_two_clients_orders_of_one_number_are_told_apart(workspace):
    workspace.add(HEADER + f"1,A{LATE}")
    workspace.add(HEADER + f"1,B{LATE}", answers={"other_client": "separate"})
    workspace.refresh()
    assert "Say which with --company" in workspace.run("note", "1", "--text", "x").stderr
    workspace.run("note", "1", "--company", "B", "--text", "about B")
    assert [row["client_id"] for row in workspace.report("notes")] == ["B"]


def test_a_mistake_is_named_and_saves_nothing_and_damage_is_not_passed_over(workspace):
    workspace.add(HEADER + f"1,A{LATE}")
    workspace.user("a", "viewer", "A")
    workspace.refresh()
    for arguments, message in [
        (["2", "--text", "x"], "There is no order 2"),
        (["--reason", "Hodl", "--text", "x"], "no reason Hodl. Choose from: Hold"),
        (["--owner", "a"], "a user who sees all clients"),
        (["--snooze-until", "Monday"], "not a day such as"),
        (["--text", "x" * 2001], "up to 2,000 characters"),
    ]:
        done = workspace.run("note", "1", *arguments)
        assert (done.returncode, message in done.stderr) == (1, True), done.stderr
    assert noted(workspace) == []

    workspace.run("note", "1", "--text", "x")
    file = workspace.home.state.path
    file.write_bytes(file.read_bytes()[:-9])
    assert "state.sqlite in the workspace is damaged" in workspace.run("report", "otif").stderr


@pytest.mark.slow
def test_people_who_save_at_once_lose_nothing(workspace):
    workspace.add(HEADER + f"1,A{LATE}")
    workspace.user("anna", "manager")
    workspace.refresh()
    page = App(workspace, "anna", "order", order="1")
    others = [subprocess.Popen(workspace.command("note", "1", "--text", f"p{n}")) for n in range(2)]
    own = []
    while any(process.poll() is None for process in others):
        own.append(f"own {len(own)}")
        change = annotations.Change(note=own[-1], reason="Hold")
        annotations.record(
            workspace.gateway(), [annotations.OrderName("default", "1", "A")], change, "anna"
        )
    # Her form was drawn before any of that.
    page.widget("selectbox", "Owner").set_value("anna")
    page.widget("button", "Save").click()
    assert "Reason: **Hold**" in page.run().text and "Owner: **anna**" in page.text
    saved = [row["noted_value"] for row in workspace.report("notes", noted_field="note")]
    assert sorted(saved) == sorted([*own, "p0", "p1"])


def test_what_is_tried_on_the_sample_does_not_reach_real_orders(new_workspace, fill_with_sample):
    workspace = new_workspace()
    fill_with_sample(workspace)
    client = workspace.by_order()["SO-100001"]["client_id"]
    assert workspace.run("note", "SO-100001", "--reason", "Credit hold").returncode == 0
    workspace.add(HEADER + f"SO-100001,{client}{LATE}\nlate,C05,2026-03-02,2026-03-03")
    workspace.refresh()
    assert (pick(workspace.total("otif"), "late", "excused"), noted(workspace)) == ((2, 0), [])


def test_nothing_that_a_refresh_stores_depends_on_the_notes():
    models = sql_files.models()

    def reads_notes(text):
        return any(
            name in annotation_rows.tables()
            or (name in models and models[name].is_view and reads_notes(models[name].text))
            for name in sql_files.tables_in(text)
        )

    stored = [*(each for each in models.values() if not each.is_view), *sql_files.checks().values()]
    assert [each.name for each in stored if reads_notes(each.text)] == []
    assert reads_notes(models["mart_today"].text)


def test_a_note_stays_on_its_own_order_as_that_gains_and_loses_its_client(workspace):
    workspace.add(f"order_id,promised_date,ship_date\n1{LATE}")
    workspace.refresh()
    workspace.run("note", "1", "--text", "before")
    workspace.add("order_id,client_id\n1,A", "orders")
    workspace.add(HEADER + f"1,B{LATE}", answers={"other_client": "separate"})
    workspace.refresh()
    workspace.run("note", "1", "--company", "default", "--text", "about A")
    workspace.run("note", "1", "--company", "B", "--text", "about B")
    removal.remove(workspace.log, 2)
    workspace.refresh()
    assert [pick(row, "client_id", "noted_value") for row in workspace.report("notes")] == [
        ("B", "about B"),
        ("unknown", "about A"),
        ("unknown", "before"),
    ]
