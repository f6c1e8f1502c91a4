"""A real Dask scheduler and its workers, each a process of its own on loopback."""

import shutil
import subprocess
import sys
import time
from contextlib import ExitStack

import distributed
import pytest

from etl.build import cluster
from tests.server import free_port
from tests.workspaces import TestWorkspace, lines, refused

pytestmark = pytest.mark.slow
ORDERS = lines(
    "order_id,order_date,promised_date,ship_date",
    [(n, "2026-03-01", "2026-03-03", f"2026-03-0{2 + n % 3}") for n in range(12)],
)
WITHOUT_DUCKDB = "import sys; sys.modules['duckdb'] = None"
ON_PYTHON_3_9 = """from distributed import versions
host = versions.get_system_info() | {'python': '3.9.2.final.0'}
versions.get_system_info = lambda: host"""


@pytest.fixture
def address(monkeypatch):
    found = f"tcp://127.0.0.1:{free_port()}"
    monkeypatch.setenv(cluster.VARIABLE, found)
    return found


@pytest.fixture
def start(tmp_path):
    """They run in an empty folder, from which nothing of Orderlens can be imported."""
    (elsewhere := tmp_path / "elsewhere").mkdir()
    with ExitStack() as running:

        def started(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0"]
            process = running.enter_context(
                subprocess.Popen(command, cwd=elsewhere, stderr=subprocess.DEVNULL)
            )
            running.callback(process.kill)
            return process

        yield started


def start_cluster(start, address, workers, in_scheduler=None, in_workers=None):
    """The last two are Python statements that those processes run first."""
    first = ["--preload", in_scheduler] if in_scheduler else []
    scheduler = start("scheduler", "--host", address, *first)
    options = ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny"]
    options += ["--preload", in_workers] if in_workers else []
    return scheduler, [start("worker", address, *options) for _ in range(workers)]


def refresh_while_killing(workspace, victim):
    """Kills it once a third of the files are there. Returns the refresh's status and its words."""
    known = len(list(workspace.home.folder("models").iterdir()))
    with subprocess.Popen(
        workspace.command("refresh"), stderr=subprocess.PIPE, text=True
    ) as refresh:
        while len(list(workspace.home.folder("models").glob("stg_orders-*"))) < (4 if known else 3):
            assert refresh.poll() is None, refresh.stderr.read()
            time.sleep(0.01)
        victim.kill()
        return refresh.communicate(timeout=120)[1], refresh.returncode


def test_a_worker_that_dies_costs_only_time(tmp_path, address, start, monkeypatch):
    _, workers = start_cluster(start, address, workers=2)
    workspace, here = (
        TestWorkspace(tmp_path / "spread", partition_orders=4),
        TestWorkspace(tmp_path / "here"),
    )
    workspace.add(ORDERS)
    assert refresh_while_killing(workspace, workers[0]) == ("", 0)

    monkeypatch.delenv(cluster.VARIABLE)
    shutil.copytree(workspace.log.folder, here.log.folder, dirs_exist_ok=True)
    here.refresh()
    assert workspace.by_order() == here.by_order()
    assert (workspace.total("otif")["late"], workspace.total("otif")["orders"]) == (4, 12)


@pytest.fixture
def built_once(tmp_path):
    workspace = TestWorkspace(tmp_path, partition_orders=4)
    workspace.add("order_id,carrier\nfirst,DHL")
    workspace.refresh()
    workspace.add(ORDERS)
    return workspace


def test_a_scheduler_that_is_lost_halfway_leaves_the_last_build_live(built_once, address, start):
    scheduler, _ = start_cluster(start, address, workers=1)
    said, status = refresh_while_killing(built_once, scheduler)
    assert status == 1 and f"stays live. The Dask scheduler at {address} was lost." in said
    assert "Traceback" not in said, said
    assert list(built_once.by_order()) == ["first"]


def test_the_scheduler_needs_no_duckdb(workspace, address, start):
    start_cluster(start, address, workers=1, in_scheduler=WITHOUT_DUCKDB)
    workspace.add(ORDERS)
    workspace.refresh()
    assert (workspace.total("otif")["late"], workspace.total("otif")["orders"]) == (4, 12)


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        ({"in_workers": ON_PYTHON_3_9}, r"worker at tcp://127.0.0.1:\d+ runs Python 3.9, and"),
        ({"in_scheduler": ON_PYTHON_3_9}, "scheduler runs Python 3.9, and"),
        ({"in_workers": WITHOUT_DUCKDB}, "A worker cannot do its task. .*duckdb"),
    ],
)
def test_a_member_that_cannot_run_the_tasks_is_named(workspace, address, start, faults, message):
    start_cluster(start, address, workers=1, **faults)
    workspace.add(ORDERS)
    with refused(message):
        workspace.refresh()


def test_a_cluster_that_is_absent_or_has_no_workers_fails_plainly(
    built_once, address, start, monkeypatch
):
    monkeypatch.setattr(cluster, "WAIT_SECONDS", 1)
    with refused(f"stays live. The Dask scheduler at {address} cannot be reached"):
        built_once.refresh()
    start_cluster(start, address, workers=0)
    distributed.Client(address, timeout=60).close()
    with refused("has no workers"):
        built_once.refresh()
    assert list(built_once.by_order()) == ["first"]


@pytest.mark.parametrize(
    "given", ["http://127.0.0.1:1", "tcp://127.0.0.1:abc", "tls://127.0.0.1:1"]
)
def test_an_address_that_cannot_work_is_refused_at_once(workspace, monkeypatch, given):
    monkeypatch.setenv(cluster.VARIABLE, given)
    with refused("stays live. ORDERLENS_SCHEDULER (must be an address|asks for TLS)"):
        workspace.refresh()
