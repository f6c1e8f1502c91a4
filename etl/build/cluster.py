"""Has Dask's workers do the tasks. They need DuckDB and the workspace, and nothing of Orderlens."""

import logging
import re
import sys
import uuid
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from etl.build.tasks import Task, Workers
from warehouse import sql
from workspace import extras
from workspace.errors import Refused

VARIABLE = "ORDERLENS_SCHEDULER"
# For the scheduler to answer, and for a cluster without workers to get one.
WAIT_SECONDS = 20
FAILED = "The refresh failed, and the last build stays live."


@contextmanager
def workers(address: str, zone: str, drafts: Path) -> Iterator[Workers]:
    try:
        import dask.config
        import distributed.versions
    except ImportError as error:
        raise Refused(
            f"{FAILED} {VARIABLE} is set, and Dask is not installed. "
            + extras.how_to_install("cluster")
        ) from error
    # Dask itself would take 40 seconds to give up on these.
    if not re.fullmatch(r"((tcp|tls)://)?[^/\s]+:\d{1,5}/?", address):
        raise Refused(f"{FAILED} {VARIABLE} must be an address such as tcp://10.0.0.1:8786.")
    if address.startswith("tls:") and not dask.config.get("distributed.comm.tls.ca-file"):
        raise Refused(f"{FAILED} {VARIABLE} asks for TLS, and Dask's settings have no certificate.")
    # Its tracebacks would only bury the plain message.
    for name in ("distributed", "distributed.client", "tornado.application"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    # Its table of every library's version would too. The versions that matter are checked here.
    warnings.filterwarnings("ignore", category=distributed.versions.VersionMismatchWarning)
    try:
        connect: Any = distributed.Client
        client = connect(address, timeout=WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise Refused(f"{FAILED} The Dask scheduler at {address} cannot be reached.") from error
    with client:
        _wait_for_a_worker(client, address)
        _refuse_other_pythons(client)
        with _Cluster(zone, drafts, client, address) as started:
            yield started


class _Cluster(Workers):
    """Sends the partitions' tasks to Dask. The global ones stay in this process."""

    def __init__(self, zone: str, drafts: Path, client: Any, address: str) -> None:
        super().__init__(zone, drafts)
        self._client, self._address, self._write = client, address, _writer(zone, str(drafts))
        self._under_way: set[Any] = set()

    def start(self, task: Task) -> None:
        from distributed.client import ClosedClientError

        if not task.is_of_partition:
            super().start(task)
            return
        try:
            # Not `pure`, as a draft is moved away and cannot be given out twice.
            future = self._client.submit(self._write, task.script, pure=False)
        except ClosedClientError as error:
            raise _lost(self._address) from error
        self._under_way.add(future)
        future.add_done_callback(lambda _: self._ended.put((task, partial(self._draft, future))))

    def _check_workers(self) -> None:
        # Dask gives a dead worker's tasks to the others, but would wait for ever if none is left.
        if self._under_way:
            _wait_for_a_worker(self._client, self._address)

    def _draft(self, future: Any) -> Path:
        self._under_way.discard(future)
        return _draft(self._client, future, self._address)


def _draft(client: Any, future: Any, address: str) -> Path:
    """Fetches an ended task's result. If its worker has died since, Dask runs the task again."""
    from distributed import KilledWorker

    while True:
        try:
            return Path(future.result(timeout=2))
        except TimeoutError:
            _wait_for_a_worker(client, address)
        except (CancelledError, ConnectionError) as error:
            raise _lost(address) from error
        except (duckdb.Error, OSError, MemoryError):
            # The refresh words these as it does without a cluster.
            raise
        except Exception as error:
            # A worker may have joined since the start.
            _refuse_other_pythons(client)
            if isinstance(error, KilledWorker):
                raise Refused(
                    f"{FAILED} Several workers died on the same task. They may need more memory, "
                    f"or a lower {sql.MEMORY_VARIABLE}."
                ) from error
            raise Refused(f"{FAILED} A worker cannot do its task. {error}") from error


def _refuse_other_pythons(client: Any) -> None:
    """Refuses a scheduler or worker on another Python, which cannot run the bytecode of a task."""
    ours = f"{sys.version_info.major}.{sys.version_info.minor}"
    members = {}
    # A scheduler that is lost is reported by the next task.
    with suppress(OSError):
        versions = client.get_versions()
        members["The Dask scheduler"] = versions["scheduler"]
        members |= {f"The Dask worker at {at}": each for at, each in versions["workers"].items()}
    for name, member in members.items():
        theirs = ".".join(member["host"]["python"].split(".")[:2])
        if theirs != ours:
            raise Refused(
                f"{FAILED} {name} runs Python {theirs}, and Orderlens runs {ours}. Start it with "
                f"Python {ours}."
            )


def _wait_for_a_worker(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=WAIT_SECONDS)
    except TimeoutError as error:
        raise Refused(f"{FAILED} The Dask scheduler at {address} has no workers.") from error
    except (OSError, RuntimeError, AttributeError) as error:
        raise _lost(address) from error


def _lost(address: str) -> Refused:
    return Refused(f"{FAILED} The Dask scheduler at {address} was lost.")


def _writer(zone: str, drafts: str) -> Callable[[str], str]:
    """Returns the function with which a worker does a task.

    Dask sends a nested function along with its code, so it may use nothing else of ours.
    """
    with sql.connect() as connection:
        set_up = sql.limit_memory(f"{sql.memory_limit(connection)} bytes")
    set_up += sql.session_settings(zone) + sql.MACROS.replace("create macro", "create temp macro")
    version = duckdb.__version__

    def write(script: str) -> str:
        # Imported here, or the scheduler would need DuckDB to unpack the task.
        import duckdb
        from distributed import get_worker

        if duckdb.__version__ != version:
            # Another might hash in another way, and the partitions would not fit together.
            raise RuntimeError(f"It has DuckDB {duckdb.__version__}, and needs {version}.")
        if not Path(drafts).is_dir():
            raise RuntimeError(f"It does not see the workspace at {Path(drafts).parents[1]}.")
        # A worker that was given up on may still be writing its own attempt.
        draft = str(Path(drafts, f"{uuid.uuid4().hex}.parquet"))
        spill = str(Path(get_worker().local_directory, "duckdb"))
        # By its name, a worker's threads share the database and its memory limit.
        with duckdb.connect(":memory:orderlens", config={"temp_directory": spill}) as connection:
            connection.execute(set_up).execute("set variable draft = ?", [draft]).execute(script)
        return draft

    return write
