"""When refreshes ran, for whom, and how each ended."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import Literal

from filelock import Timeout
from pydantic import BaseModel

from workspace.errors import Refused
from workspace.home import Home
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


def runs(home: Home) -> list[Run]:
    """Returns the recorded refreshes, newest first.

    A run that is open while nobody holds the lock was killed.
    """
    stored = _load(home)
    if stored and stored[0].result == "running":
        with suppress(Timeout), home.data_lock.acquire(blocking=False):
            return _closed(_load(home))
    return stored


@contextmanager
def recorded(home: Home, by: str) -> Iterator[None]:
    """Records a refresh's start and how it ends. The caller holds the data lock."""
    run, started = Run(started_at=datetime.now(UTC), by=by), time.monotonic()
    history = [run, *_closed(_load(home))][:KEPT]
    _save(home, history)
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
            _save(home, _closed(history))


def _closed(history: list[Run]) -> list[Run]:
    stopped = {"result": "interrupted", "message": INTERRUPTED}
    return [run.model_copy(update=stopped) if run.result == "running" else run for run in history]


def _load(home: Home) -> list[Run]:
    return list(reversed(_RUNS.load(home).values()))


def _save(home: Home, history: list[Run]) -> None:
    _RUNS.save(home, {run.started_at.isoformat(): run for run in reversed(history)})
