"""The moments at which something is due."""

from calendar import monthrange
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from typing import Protocol
from zoneinfo import ZoneInfo

from etl.build import refresh_history
from workspace.home import Workspace
from workspace.sending_settings import AFTER_REFRESH, WEEK, Digest, When
from workspace.settings import Settings


class Timetable(Protocol):
    def next_after(self, moment: datetime) -> datetime: ...


@dataclass(frozen=True)
class Every:
    """A timetable with a fixed interval.

    The interval is real time, so a change of the clocks neither skips nor repeats a run.
    """

    minutes: int

    def next_after(self, moment: datetime) -> datetime:
        step = 60 * self.minutes
        return datetime.fromtimestamp((moment.timestamp() // step + 1) * step, UTC)


@dataclass(frozen=True)
class AtTimes:
    """A timetable with fixed times of day.

    A time that the clocks show twice is due the first time, and one they skip an hour later.
    """

    times: Sequence[str]
    zone: str
    weekdays: Sequence[str] = WEEK
    # In a shorter month, it is the last day.
    day_of_month: int | None = None

    def next_after(self, moment: datetime) -> datetime:
        day = moment.astimezone(ZoneInfo(self.zone)).date() - timedelta(1)
        while not (later := [each for each in self._on(day) if each > moment]):
            day += timedelta(1)
        return min(later)

    def _on(self, day: date) -> list[datetime]:
        wanted = min(self.day_of_month or day.day, monthrange(day.year, day.month)[1])
        if WEEK[day.weekday()] not in self.weekdays or day.day != wanted:
            return []
        clocks = [time.fromisoformat(each.zfill(len("06:30"))) for each in self.times]
        zone = ZoneInfo(self.zone)
        return [datetime.combine(day, clock, zone).astimezone(UTC) for clock in clocks]


@dataclass(frozen=True)
class AfterRefresh:
    # Not in its repr, which tells when a timetable has changed.
    last_ended_at: datetime | None = field(repr=False)

    def next_after(self, moment: datetime) -> datetime:
        ended = self.last_ended_at
        return ended if ended and ended > moment else datetime.max.replace(tzinfo=UTC)


def of_digest(workspace: Workspace, digest: Digest, zone: str) -> Timetable:
    if digest.when == AFTER_REFRESH:
        ended = (run for run in refresh_history.runs(workspace) if run.result != "running")
        ends = (run.started_at + timedelta(seconds=run.seconds or 0) for run in ended)
        return AfterRefresh(next(ends, None))
    when = When.of(digest.when)
    return AtTimes([when.time], zone, when.weekdays, when.day_of_month)


def of_refreshes(config: Settings) -> Timetable | None:
    if config.refresh_every_minutes:
        return Every(config.refresh_every_minutes)
    return AtTimes(config.refresh_at, config.zone) if config.refresh_at else None
