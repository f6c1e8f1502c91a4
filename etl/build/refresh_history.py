"""When refreshes ran, for whom, and how each ended."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import Literal

from filelock import Timeout
from pydantic import BaseModel

from workspace.errors import Refused
from workspace.home import Workspace
from workspace.state.tables import Table

KEPT = 200
INTERRUPTED = "It was stopped before it finished. The last build stayed live."


class Run(BaseModel):
    started_at: datetime
    by: str
    result: Literal["running", "done", "failed", "interrupted"] = "running"
    seconds: float | None = None
    message: str = ""


_RUNS = Table("refreshes", Run, can_be_lost=True)


def runs(workspace: Workspace) -> list[Run]:
    """Returns the recorded refreshes, newest first.

    A run that is open while nobody holds the lock was killed.
    """
    stored = _load(workspace)
    if stored and stored[0].result == "running":
        with suppress(Timeout), workspace.data_lock.acquire(blocking=False):
            return _closed(_load(workspace))
    return stored


@contextmanager
def recorded(workspace: Workspace, by: str) -> Iterator[None]:
    """Records a refresh's start and how it ends. The caller holds the data lock."""
    run, started = Run(started_at=datetime.now(UTC), by=by), time.monotonic()
    history = [run, *_closed(_load(workspace))][:KEPT]
    _save(workspace, history)
    try:
        yield
        run.result = "done"
    except Refused as error:
        run.result, run.message = "failed", str(error)
        raise
    finally:
        run.seconds = time.monotonic() - started
        # On a full disk the run stays open, and shows as interrupted.
        with suppress(OSError):
            _save(workspace, _closed(history))


def _closed(history: list[Run]) -> list[Run]:
    stopped = {"result": "interrupted", "message": INTERRUPTED}
    return [run.model_copy(update=stopped) if run.result == "running" else run for run in history]


def _load(workspace: Workspace) -> list[Run]:
    return list(reversed(_RUNS.load(workspace).values()))


def _save(workspace: Workspace, history: list[Run]) -> None:
    _RUNS.save(workspace, {run.started_at.isoformat(): run for run in reversed(history)})
