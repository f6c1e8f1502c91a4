import shutil
import subprocess
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from etl.build import refresh, refresh_history
from etl.store import removal
from tests import shared_models
from tests.workspaces import TestWorkspace, refused
from warehouse import builds, sql_files
from workspace import durable

ONE, TWO = "order_id,carrier\nA,x", "order_id,carrier\nB,x"


def test_an_empty_workspace_builds_and_every_model_is_empty(workspace):
    assert workspace.refresh().check_results == []
    assert [
        workspace.model(name) for name in sql_files.exported_models() if workspace.model(name)
    ] == []


def test_only_what_changed_is_built_again(workspace):
    workspace.add("order_id,order_date,discount_code\nA,2026-03-02,X")
    workspace.add("order_id,event_ts,state\nA,2026-03-02 08:00,Ready")
    workspace.add("variant_id,snapshot_date,current_stock_qty\nV,2026-03-02,5")
    first = workspace.refresh().files
    workspace.add("code,channel\nX,Email")
    changed = {name for name, file in workspace.refresh().files.items() if file != first.get(name)}
    assert "mart_order_channels" in changed
    assert not changed & {"int_order_verdicts", "int_events", "stock_signals"}


def test_a_failing_check_leaves_the_last_build_live(workspace, monkeypatch):
    workspace.add(ONE)
    workspace.refresh()
    workspace.add(TWO)
    broken = sql_files.Check("broken", "-- error: It is broken\nselect 'this' as example")
    monkeypatch.setitem(sql_files.checks(), "broken", broken)
    with refused("broken: It is broken"):
        workspace.refresh()
    assert list(workspace.by_order()) == ["A"]
    assert [run.result for run in refresh_history.runs(workspace.home)] == ["failed", "done"]


def test_a_full_disk_leaves_the_last_build_live(workspace, monkeypatch):
    workspace.add(ONE)
    workspace.refresh()
    workspace.add(TWO)
    publish = durable.publish

    def full(draft, target):
        if target.name.startswith("int_order_verdicts"):
            raise OSError(28, "No space left on device")
        publish(draft, target)

    with monkeypatch.context() as patch, refused(r"stays live. The disk is full"):
        patch.setattr(durable, "publish", full)
        workspace.refresh()
    assert list(workspace.by_order()) == ["A"]
    left = {path.name for path in builds.folder(workspace.home).iterdir()}
    assert left == workspace.gateway().build.file_names
    workspace.refresh()
    assert list(workspace.by_order()) == ["A", "B"]


@pytest.mark.slow
def test_a_killed_refresh_is_reported_and_cleared_away(workspace):
    workspace.add(ONE)
    workspace.refresh()
    workspace.add(TWO)
    drafts = workspace.home.folder("tmp")
    with subprocess.Popen(workspace.command("refresh")) as process:
        while not any(drafts.iterdir()) and process.poll() is None:
            time.sleep(0.002)
        process.kill()
    assert list(workspace.by_order()) == ["A"]
    assert refresh_history.runs(workspace.home)[0].result == "interrupted"
    workspace.refresh()
    assert (list(workspace.by_order()), list(drafts.iterdir())) == (["A", "B"], [])


@pytest.mark.slow
def test_a_second_refresh_says_that_it_waits(workspace):
    workspace.add(ONE)
    with workspace.home.data_lock:
        process = subprocess.Popen(
            workspace.command("refresh"), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        assert refresh.WAITING in process.stderr.readline()
    assert "Refreshed" in process.communicate()[0]


def test_a_replaced_build_stays_until_its_last_reader_leaves(workspace):
    workspace.add(ONE)
    workspace.refresh()
    with workspace.gateway() as opened:
        replaced = builds.folder(workspace.home) / opened.build.files["int_order_verdicts"][0]
        workspace.add(TWO)
        workspace.refresh()
        workspace.refresh()
        assert len(opened.model("orders_enriched").fetchall()) == 1
    assert not replaced.exists()


def test_a_copy_works_at_another_path(workspace, tmp_path):
    workspace.add(ONE)
    workspace.add(TWO)
    workspace.refresh()
    folder = tmp_path / "it's a [copy] x=1"
    shutil.copytree(workspace.home.root, folder / "home")
    shutil.rmtree(workspace.home.root)
    copy = TestWorkspace(folder)
    assert list(copy.by_order()) == ["A", "B"]
    copy.add("order_id,carrier\nC,x")
    copy.refresh()
    assert list(copy.by_order()) == ["A", "B", "C"]


FILES = [
    "order_id,order_date,promised_date,ship_date,discount_code\nA,2026-03-01T23:30Z,2026-03-02,,X\nB,2026-03-02,,2026-03-09,",
    "order_id,promised_date,ship_date\nA,2026-03-09,2026-03-08",
    "order_id,line_id,units_ordered,units_picked\nA,1,2,1\nB,1,1,1",
    "order_id,event_ts,state,user_id\nA,2026-03-02 08:00,Ready,u\nC,2026-03-12 08:00,Shipped,v",
    "code,channel\nX,Email",
    "variant_id,snapshot_date,current_stock_qty\nV,2026-03-02,5",
    "variant_id,sale_date,quantity\nV,2026-03-01T23:30Z,5",
    "variant_id,sale_date,quantity\nV,2026-03-02,9",
]
CHANGES = [
    {"time_zone": "Asia/Tokyo"},
    {"stages": {"picked": ["ready"]}},
    {"system_users": ["u"]},
    {"sla": [{"ship_within_days": 1}]},
    {"stock": {"lead_time_days": 3}},
]


@pytest.mark.slow
@settings(max_examples=3)
@given(st.permutations([*FILES, *CHANGES, 0, 3, "refresh", "refresh", "refresh"]))
def test_reusing_earlier_work_gives_what_a_rebuild_gives(new_workspace, steps):
    workspace = new_workspace()
    workspace.add(FILES[0])
    workspace.refresh()
    for step in steps:
        if step == "refresh":
            workspace.refresh()
        elif isinstance(step, dict):
            workspace.set(**step)
        elif isinstance(step, str):
            workspace.add(step, answers={"behind": "older"})
        elif imports := workspace.log.imports():
            removal.remove(workspace.log, imports[step % len(imports)].import_id)
    findings = workspace.refresh().check_results
    reused = {name: workspace.model(name) for name in sql_files.exported_models()}
    fresh = new_workspace()
    shutil.copytree(
        workspace.home.root,
        fresh.home.root,
        ignore=shutil.ignore_patterns("models", "merged"),
        dirs_exist_ok=True,
    )
    with shared_models.not_sharing():
        assert fresh.refresh().check_results == findings
    assert {name: fresh.model(name) for name in reused} == reused
