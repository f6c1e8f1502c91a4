"""A task makes one file of a build. It is nothing but SQL, so any DuckDB can do it."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from warehouse import sql

# Several times what a task on a part of the usual size needs.
BYTES_FOR_A_TASK = 700 * 1024**2


@dataclass(frozen=True)
class Task:
    # The file's name, which stands for all that it is made from.
    name: str
    # It writes to the path in the variable `draft`.
    script: str

    @classmethod
    def of(cls, name: str, views: dict[str, str], query: str) -> "Task":
        statements = [sql.temp_view(view, rows) for view, rows in views.items()]
        return cls(
            name,
            f"""set session preserve_insertion_order = false; {" ".join(statements)}
            copy ({query}\n) to (getvariable('draft')) ({sql.PARQUET_OPTIONS})""",
        )


# Starts tasks, and gives their drafts in the same order as they become ready.
Workers = Callable[[Sequence[Task]], Iterator[Path]]


def write(task: Task, zone: str, drafts: Path) -> Path:
    with sql.connect(zone) as connection:
        connection.execute(f"set variable draft = {sql.literal(drafts / task.name)}; {task.script}")
    return drafts / task.name


@contextmanager
def threads(zone: str, drafts: Path) -> Iterator[Workers]:
    """One for each core, as far as the memory goes. A part is too small for DuckDB to share out."""
    with sql.connect() as connection:
        cores = sql.value(connection, "select current_setting('threads')")
        memory = sql.memory_limit(connection)
    pool = ThreadPoolExecutor(max(min(cores, memory // BYTES_FOR_A_TASK), 1))
    try:
        yield partial(pool.map, lambda task: write(task, zone, drafts))
    finally:
        pool.shutdown(cancel_futures=True)
