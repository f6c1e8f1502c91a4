import gc
import os
import shutil
from unittest.mock import patch

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

from etl import sample
from tests import databases, forked_readers, shared_models
from tests.unit_models import UnitModels
from tests.workspaces import TestWorkspace, needs_public_data
from warehouse import sql
from workspace import accounts
from workspace.state import database as state_database

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
accounts.BCRYPT_ROUNDS = 4
state_database.SYNCHRONOUS = "off"
# Where this is set, each process that a test starts would compile the whole program again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks the tests on public data and on database servers as slow."""
    for item in items:
        given = item.callspec.params if hasattr(item, "callspec") else {}
        is_on_server = given.get("database") in databases.KINDS[1:]
        if is_on_server or needs_public_data.mark in item.iter_markers():
            item.add_marker("slow")


def pytest_collection_finish():
    # The libraries are loaded by now and stay, so the collector need not go over them each time.
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def no_waiting_for_the_disk():
    """Only a power cut could tell the difference, and a killed process could not."""
    with patch.object(os, "fsync", lambda _file: None):
        yield


@pytest.fixture(scope="session", autouse=True)
def models_are_shared():
    with shared_models.sharing():
        yield


@pytest.fixture(scope="session", autouse=True)
def readers_are_forked():
    with forked_readers.forking():
        yield


@pytest.fixture(autouse=True)
def one_thread_for_small_data(request):
    """The tests fill the cores already, and DuckDB's threads would mostly wait for each other.

    DuckDB keeps its threads on public data, in fixtures that tests share and in processes that a
    test starts.
    """
    if needs_public_data.mark not in request.node.iter_markers():
        sql.connect().execute("set threads = 1; set async_threads = 0")
    yield
    sql.connect().execute("reset threads; reset async_threads")


@pytest.fixture
def limit_memory():
    """Lowers DuckDB's limit for the rest of a test."""
    connection = sql.connect()
    usual = sql.memory_limit(connection)
    yield lambda limit: connection.execute(sql.limit_memory(limit))
    connection.execute(sql.limit_memory(f"{usual} bytes"))


@pytest.fixture
def workspace(tmp_path):
    return TestWorkspace(tmp_path)


@pytest.fixture(scope="session")
def new_workspace(tmp_path_factory):
    """For tests that need several workspaces, and for fixtures that tests share."""
    return lambda partition_orders=None: TestWorkspace(
        tmp_path_factory.mktemp("workspace"), partition_orders
    )


@pytest.fixture(scope="session")
def run_model(new_workspace):
    """Runs one model on given rows: see `UnitModels.run`."""
    with UnitModels.of_empty(new_workspace()) as models:
        yield models.run


@pytest.fixture(scope="session")
def made_once(tmp_path_factory, worker_id):
    """For a costly workspace that tests only read. The first process to need it fills it."""
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent

    def workspace_named(name, fill):
        with FileLock(shared / f"{name}.lock"):
            workspace = TestWorkspace(shared / name)
            if not (workspace.folder / "filled").exists():
                fill(workspace)
                (workspace.folder / "filled").touch()
        return workspace

    return workspace_named


@pytest.fixture(scope="session")
def sample_workspace(made_once):
    def fill(workspace):
        sample.load(workspace.home)
        workspace.refresh()
        workspace.user("admin", "admin")
        workspace.user("client", "viewer", "C02")

    return made_once("sample", fill)


@pytest.fixture
def copy_of(workspace, made_once):
    """Makes the test's workspace a copy of one that is filled once, for tests that change it."""

    def copied(name, fill):
        shutil.copytree(made_once(name, fill).folder, workspace.folder, dirs_exist_ok=True)
        return workspace

    return copied


@pytest.fixture(scope="session")
def fill_with_sample(made_once):
    """Copies a built sample of 50 orders into a workspace."""

    def fill(workspace):
        sample.load(workspace.home, orders=50)
        workspace.refresh()

    source = made_once("small_sample", fill)
    return lambda workspace: shutil.copytree(source.folder, workspace.folder, dirs_exist_ok=True)


@pytest.fixture
def inbox(workspace):
    (folder := workspace.folder / "inbox").mkdir()
    workspace.set(inbox_dir=str(folder))
    return folder


@pytest.fixture
def drop(workspace, inbox):
    """Puts a file into the inbox, saved at noon on a day of March 2026."""

    def dropped(name, content, day=1):
        path = workspace.file(content, f"inbox/{name}")
        saved_at = 1772366400 + 86400 * (day - 1)
        os.utime(path, (saved_at, saved_at))
        return path

    return dropped


@pytest.fixture(params=databases.KINDS)
def database(request, workspace):
    with databases.made(request.param, workspace) as made:
        yield made
