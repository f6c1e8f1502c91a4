"""Gives each due time to one taker, whatever restarts or second servers there are."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from pydantic import BaseModel

from sending.timetable import Timetable
from workspace.home import Home
from workspace.state.tables import Table

# A clock that is put back by more than this was wrong, and waiting for it would stop everything.
MOST_AHEAD = timedelta(days=1)


class Turn(BaseModel):
    # A timetable that is new or has changed starts from then, and has missed nothing.
    timetable: str
    done_until: datetime
    # Whether it was due then.
    was_taken: bool = False


REFRESHES = Table("refresh_last_runs", Turn, can_be_lost=True)
DIGESTS = Table("digest_last_runs", Turn, can_be_lost=True)


def take(
    home: Home, table: Table[Turn], timetables: Mapping[str, Timetable], now: datetime
) -> list[str]:
    """Records a run for each timetable that is due, and returns their names.

    All the times that a stopped server missed count as one.
    """
    with home.state.transaction():
        stored, turns, due = table.load(home), {}, []
        for name, timetable in timetables.items():
            turn = stored.get(name)
            is_new = turn is None or turn.timetable != repr(timetable)
            if turn is None or is_new or turn.done_until > now + MOST_AHEAD:
                turn = Turn(timetable=repr(timetable), done_until=now)
            elif timetable.next_after(turn.done_until) <= now:
                turn = Turn(timetable=turn.timetable, done_until=now, was_taken=True)
                due.append(name)
            turns[name] = turn
        table.save(home, turns)
    return due
