"""The last run of each timetable, so that no restart or second server repeats one."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from pydantic import BaseModel

from sending.timetable import Timetable
from workspace.home import Workspace
from workspace.state.tables import Table

# A clock that is put back by more than this was wrong, and waiting for it would stop everything.
MOST_AHEAD = timedelta(days=1)


class LastRun(BaseModel):
    # A timetable that is new or has changed starts from then, and has missed nothing.
    timetable: str
    done_until: datetime
    # Whether it was due then.
    was_taken: bool = False


REFRESHES = Table("refresh_last_runs", LastRun, can_be_lost=True)
DIGESTS = Table("digest_last_runs", LastRun, can_be_lost=True)


def take(
    workspace: Workspace, table: Table[LastRun], timetables: Mapping[str, Timetable], now: datetime
) -> list[str]:
    """Records a run for each timetable that is due, and returns their names.

    All the times that a stopped server missed count as one.
    """
    with workspace.state.transaction():
        stored, last_runs, due = table.load(workspace), {}, []
        for name, timetable in timetables.items():
            last_run = stored.get(name)
            is_new = last_run is None or last_run.timetable != repr(timetable)
            if last_run is None or is_new or last_run.done_until > now + MOST_AHEAD:
                last_run = LastRun(timetable=repr(timetable), done_until=now)
            elif timetable.next_after(last_run.done_until) <= now:
                last_run = LastRun(timetable=last_run.timetable, done_until=now, was_taken=True)
                due.append(name)
            last_runs[name] = last_run
        table.save(workspace, last_runs)
    return due
