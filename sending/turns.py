"""Gives each due time to one taker, whatever restarts or second servers there are."""

from collections.abc import Mapping
from datetime import datetime

from pydantic import BaseModel, TypeAdapter

from sending.timetable import Timetable
from workspace import durable
from workspace.home import Home

FILE_NAME = "schedule.json"


class Turn(BaseModel):
    # A timetable that is new or has changed starts from then, and has missed nothing.
    timetable: str
    done_until: datetime


_FILE = TypeAdapter(dict[str, Turn])


def take(home: Home, timetables: Mapping[str, Timetable], now: datetime) -> list[str]:
    """The names of those that are due. All the times that a stopped server missed count as one."""
    with home.admin_lock:
        stored, turns, due = durable.read_or(home.root / FILE_NAME, _FILE, {}), {}, []
        for name, timetable in timetables.items():
            turn = stored.get(name)
            if turn is None or turn.timetable != repr(timetable):
                turn = Turn(timetable=repr(timetable), done_until=now)
            elif timetable.next_after(turn.done_until) <= now:
                turn = Turn(timetable=turn.timetable, done_until=now)
                due.append(name)
            turns[name] = turn
        if turns != stored:
            durable.write_text(home.root / FILE_NAME, _FILE.dump_json(turns).decode())
    return due
