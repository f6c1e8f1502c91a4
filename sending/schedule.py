"""The thread in the server that refreshes at the set times."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from threading import Event, Thread

from etl import failures
from etl.build import refresh_history
from etl.build.background import Job
from sending import timetable, turns
from workspace import settings
from workspace.home import Home

BY, REFRESH = "schedule", "refresh"
LOOK_SECONDS = 1


class Schedule:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._job: Job | None = None

    def look(self, now: datetime) -> None:
        """A time that comes during a scheduled refresh waits for its end."""
        if self._job and not self._job.is_done_within(0):
            return
        refreshes = timetable.of_refreshes(settings.load(self._home))
        if turns.take(self._home, {REFRESH: refreshes} if refreshes else {}, now):
            self._job = Job(self._home, BY)


def last_refresh(home: Home) -> refresh_history.Run | None:
    return next((run for run in refresh_history.runs(home) if run.by == BY), None)


@contextmanager
def running(home: Home) -> Iterator[None]:
    stop = Event()
    Thread(target=_keep_looking, args=(Schedule(home), stop), daemon=True).start()
    try:
        yield
    finally:
        stop.set()


def _keep_looking(schedule: Schedule, stop: Event) -> None:
    said = ""
    while not stop.wait(LOOK_SECONDS):
        try:
            schedule.look(datetime.now(UTC))
            said = ""
        # Settings that are being edited, or a full disk, must not end the schedule for good.
        except Exception as error:
            if said != (said := failures.in_words(error)):
                logging.getLogger(__name__).warning("The schedule is waiting. %s", said)
