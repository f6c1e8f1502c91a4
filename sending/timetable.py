"""The moments at which something is due."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Protocol
from zoneinfo import ZoneInfo

from workspace.settings import Settings


class Timetable(Protocol):
    def next_after(self, moment: datetime) -> datetime: ...


@dataclass(frozen=True)
class Every:
    """Counted in real time, so that a change of the clocks neither skips nor repeats one."""

    minutes: int

    def next_after(self, moment: datetime) -> datetime:
        step = 60 * self.minutes
        return datetime.fromtimestamp((moment.timestamp() // step + 1) * step, UTC)


@dataclass(frozen=True)
class AtTimes:
    """A time that the clocks show twice is due the first time, and one they skip an hour later."""

    times: Sequence[str]
    zone: str

    def next_after(self, moment: datetime) -> datetime:
        day = moment.astimezone(ZoneInfo(self.zone)).date() - timedelta(1)
        while not (later := [each for each in self._on(day) if each > moment]):
            day += timedelta(1)
        return min(later)

    def _on(self, day: date) -> list[datetime]:
        clocks = [time.fromisoformat(each.zfill(len("06:30"))) for each in self.times]
        zone = ZoneInfo(self.zone)
        return [datetime.combine(day, clock, zone).astimezone(UTC) for clock in clocks]


def of_refreshes(config: Settings) -> Timetable | None:
    if config.refresh_every_minutes:
        return Every(config.refresh_every_minutes)
    return AtTimes(config.refresh_at, config.zone) if config.refresh_at else None
