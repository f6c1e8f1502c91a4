"""Gives each due time to one taker, whatever restarts or second servers there are."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from pydantic import BaseModel, TypeAdapter

from sending.timetable import Timetable
from workspace import durable
from workspace.home import Home

# Each has a file of its own, as they are taken at different moments.
REFRESHES, DIGESTS = "schedule.json", "digest_schedule.json"
# A clock that is put back by more than this was wrong, and waiting for it would stop everything.
MOST_AHEAD = timedelta(days=1)


class Turn(BaseModel):
    # A timetable that is new or has changed starts from then, and has missed nothing.
    timetable: str
    done_until: datetime
    # Whether it was due then.
    was_taken: bool = False


_FILE = TypeAdapter(dict[str, Turn])


def load(home: Home, file_name: str) -> dict[str, Turn]:
    return durable.read_or(home.root / file_name, _FILE, {})


def take(
    home: Home, file_name: str, timetables: Mapping[str, Timetable], now: datetime
) -> list[str]:
    """The names of those that are due. All the times that a stopped server missed count as one."""
    with home.admin_lock:
        stored, turns, due = load(home, file_name), {}, []
        for name, timetable in timetables.items():
            turn = stored.get(name)
            is_new = turn is None or turn.timetable != repr(timetable)
            if turn is None or is_new or turn.done_until > now + MOST_AHEAD:
                turn = Turn(timetable=repr(timetable), done_until=now)
            elif timetable.next_after(turn.done_until) <= now:
                turn = Turn(timetable=turn.timetable, done_until=now, was_taken=True)
                due.append(name)
            turns[name] = turn
        if turns != stored:
            durable.write_text(home.root / file_name, _FILE.dump_json(turns).decode())
    return due
