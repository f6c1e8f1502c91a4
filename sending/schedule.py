"""The thread in the server that refreshes and sends at the set times."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from subprocess import Popen
from threading import Event, Thread

from etl import failures
from etl.build import refresh_history
from etl.build.background import Job
from sending import due, last_runs, timetable
from workspace import settings
from workspace.home import Workspace

BY, REFRESH = "schedule", "refresh"
LOOK_SECONDS = 1


class Schedule:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._refresh: Job | None = None
        self._sender: Popen[bytes] | None = None
        self._has_looked = False

    def look(self, now: datetime) -> None:
        """Starts the refresh and the digests that are due.

        What falls due during a scheduled refresh waits for its end, and so has its figures.
        """
        if self._refresh and not self._refresh.is_done_within(0):
            return
        has_just_ended, self._refresh = self._refresh is not None, None
        if self._is_refresh_due(now):
            self._refresh = Job(self._workspace, BY)
        is_sending = self._sender is not None and self._sender.poll() is None
        if (has_just_ended or not self._refresh) and not is_sending:
            self._sender = due.start_sending(self._workspace, now)

    def _is_refresh_due(self, now: datetime) -> bool:
        refreshes = timetable.of_refreshes(settings.load(self._workspace))
        timetables = {REFRESH: refreshes} if refreshes else {}
        is_due = bool(last_runs.take(self._workspace, last_runs.REFRESHES, timetables, now))
        is_first_look, self._has_looked = not self._has_looked, True
        return is_due or (is_first_look and self._was_stopped_halfway())

    def _was_stopped_halfway(self) -> bool:
        last_run, last = (
            last_runs.REFRESHES.load(self._workspace).get(REFRESH),
            last_refresh(self._workspace),
        )
        if not (last_run and last_run.was_taken):
            return False
        return not last or last.started_at < last_run.done_until or last.result == "interrupted"


def last_refresh(workspace: Workspace) -> refresh_history.Run | None:
    return next((run for run in refresh_history.runs(workspace) if run.by == BY), None)


@contextmanager
def running(workspace: Workspace) -> Iterator[None]:
    stop = Event()
    Thread(target=_keep_looking, args=(Schedule(workspace), stop), daemon=True).start()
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
            cause = failures.in_words(error)
            if cause != said:
                logging.getLogger(__name__).warning("The schedule is waiting. %s", cause)
            said = cause
