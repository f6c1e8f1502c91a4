"""What a chart shows. One colour means one thing, and all are from the Okabe-Ito set or near it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import Enum, auto
from typing import Any

MAIN = "#2B8CCB"  # The page's headline measure.
SECOND = "#009E73"  # The measures beside it.
THIRD = "#E69F00"
BAD = "#D55E00"  # Missed, late, worse.
MANUAL = "#CC79A7"  # Done by hand.
MUTED = "#8C959F"  # Targets, context and what is unknown.
SERIES = (MAIN, SECOND, THIRD, "#7E6BC4", "#56B4E9", "#A6761D", "#4D6A85", "#B5B83A")


class Style(Enum):
    LINE = auto()
    DASHED = auto()
    DOTTED = auto()
    BARS = auto()


@dataclass(frozen=True)
class Point:
    day: date
    value: float | None
    # The value in words.
    text: str
    # Its period is not complete, so it may still change.
    is_provisional: bool = False


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    points: list[Point]
    style: Style = Style.LINE


@dataclass(frozen=True)
class Band:
    name: str
    colour: str
    low: list[Point]
    high: list[Point]


@dataclass(frozen=True)
class TimeChart:
    series: list[Series]
    # day, week or month if each point is one; None if the points are just days.
    grain: str | None
    # The title of the axis, or %.
    unit: str = ""
    is_from_zero: bool = True
    band: Band | None = None
    # The first and last day of each stretch without stock.
    days_out: Sequence[tuple[date, date]] = ()


@dataclass(frozen=True)
class Bar:
    name: str
    value: float
    text: str
    colour: str = MAIN
    # The value of the dimension that it stands for.
    key: str = ""
    # Where it begins, for a step of a bridge.
    start: float = 0


@dataclass(frozen=True)
class Ranking:
    """A chart of horizontal bars, the first on top."""

    bars: list[Bar]
    unit: str = ""
    # How to read it, in sentences.
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Cell:
    # From -1, which is much better than it should be, to 1, which is much worse.
    heat: float | None
    text: str
    orders: int


NO_CELL = Cell(None, "", 0)


@dataclass(frozen=True)
class HeatMap:
    # Each has its title under the value that it stands for.
    columns: dict[str, str]
    rows: dict[str, str]
    # A list for each row.
    cells: list[list[Cell]]
    # The first says what the colours mean.
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class TimeUnit:
    name: str
    hours: int

    @classmethod
    def for_axis(cls, rows: Sequence[Mapping[str, Any]], name: str) -> "TimeUnit":
        """The unit in which this duration of a report's rows reads best."""
        if any("clock" in row for row in rows):
            return cls("Working hours", 1)
        longest = max((row.get(name, 0) for row in rows), default=0)
        return cls("Days", 24) if longest >= 96 else cls("Hours", 1)

    def of(self, hours: float | None) -> float | None:
        return None if hours is None else hours / self.hours
