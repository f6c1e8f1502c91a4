"""A task makes one file of a build. It is nothing but SQL, so any DuckDB can do it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Self

from warehouse import sql

# Several times what a task on a partition of the usual size needs.
BYTES_FOR_A_TASK = 700 * 1024**2


@dataclass(frozen=True)
class Task:
    # The file's name, which stands for all that it is made from.
    name: str
    # It writes to the path in the variable `draft`.
    script: str
    is_of_partition: bool

    @classmethod
    def of(cls, name: str, views: dict[str, str], query: str, is_of_partition: bool) -> "Task":
        script = f"""set session preserve_insertion_order = false; {sql.temp_views(views)}
            copy ({query}\n) to (getvariable('draft')) ({sql.PARQUET_OPTIONS})"""
        return cls(name, script, is_of_partition)


def write(task: Task, zone: str, drafts: Path) -> Path:
    with sql.connect(zone) as connection:
        connection.execute(f"set variable draft = {sql.literal(drafts / task.name)}; {task.script}")
    return drafts / task.name


class Workers:
    """Runs tasks on this process's threads, and hands back their drafts as they finish."""

    def __init__(self, zone: str, drafts: Path) -> None:
        self._zone, self._drafts = zone, drafts
        with sql.connect() as connection:
            cores = sql.value(connection, "select current_setting('threads')")
            memory = sql.memory_limit(connection)
        # A partition is too small for DuckDB to share out, so each core takes one, memory allowing.
        self._for_partitions = ThreadPoolExecutor(max(min(cores, memory // BYTES_FOR_A_TASK), 1))
        # A global model may be of any size and use every core, so only one runs at a time.
        self._for_global = ThreadPoolExecutor(1)
        # Each task that has ended, with a function that gives its draft or raises its error.
        self._ended: SimpleQueue[tuple[Task, Callable[[], Path]]] = SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        """Drops the tasks that have not begun, and then waits for those that have."""
        for wait in (False, True):
            self._for_partitions.shutdown(wait, cancel_futures=True)
            self._for_global.shutdown(wait, cancel_futures=True)

    def start(self, task: Task) -> None:
        pool = self._for_partitions if task.is_of_partition else self._for_global
        future = pool.submit(write, task, self._zone, self._drafts)
        future.add_done_callback(lambda _: self._ended.put((task, future.result)))

    @property
    def has_draft(self) -> bool:
        return not self._ended.empty()

    def next_draft(self) -> tuple[Task, Path]:
        """Waits for whichever task ends next."""
        while True:
            try:
                task, draft = self._ended.get(timeout=2)
            except Empty:
                self._check_workers()
            else:
                return task, draft()

    def _check_workers(self) -> None:
        """Refuses to wait on if no task can end any more. That cannot happen to threads."""
