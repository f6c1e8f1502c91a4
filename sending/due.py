"""Puts the digests that are due into the outbox, and starts the process that sends them."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from sending import last_runs, outbox, pauses, timetable
from sending.outbox import Delivery
from workspace import settings
from workspace.errors import Refused
from workspace.home import Workspace

# No user's name has a space.
BY = "the schedule"
# Long enough for mail that goes well. After that the command ends, and the sending goes on.
COMMAND_WAITS_SECONDS = 5


def collect(workspace: Workspace, now: datetime) -> None:
    config, paused = settings.load(workspace), pauses.causes(workspace)
    digests = {
        each.name: each for each in config.digest if not (each.paused or each.name in paused)
    }
    timetables = {
        name: timetable.of_digest(workspace, d, config.zone) for name, d in digests.items()
    }
    with workspace.state.transaction():
        for name in last_runs.take(workspace, last_runs.DIGESTS, timetables, now):
            for channel in digests[name].channels:
                delivery = Delivery(digest=name, channel=channel, due_at=now, by=BY)
                outbox.record(workspace, delivery, replaces_waiting=True)


def start_sending(workspace: Workspace, now: datetime) -> subprocess.Popen[bytes] | None:
    """Starts the process that sends what is due, if anything is.

    A process of its own holds up nothing, and outlives a restart of the server.
    """
    collect(workspace, now)
    # One that is being sent may be a killed process's, which the next one reports.
    deliveries = outbox.deliveries(workspace)
    if not any(each.is_ready(now) or each.result == "sending" for each in deliveries):
        return None
    return subprocess.Popen(
        [sys.executable, "-m", "sending.delivering", workspace.root],
        cwd=Path(__file__).parents[1],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


@contextmanager
def around_refresh(workspace: Workspace) -> Iterator[None]:
    """Sends the digests that are due after a refresh, so that they go without a server.

    Bad settings are the refresh's to report.
    """
    with suppress(Refused):
        # A digest that is new counts from here, and so gets this refresh.
        collect(workspace, datetime.now(UTC))
    try:
        yield
    finally:
        with suppress(Refused, OSError, subprocess.TimeoutExpired):
            if sender := start_sending(workspace, datetime.now(UTC)):
                sender.wait(COMMAND_WAITS_SECONDS)
