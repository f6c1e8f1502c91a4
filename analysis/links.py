"""A selection as the parameters of a URL, and back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from urllib.parse import urlencode

from warehouse import clock, periods
from warehouse.selection import Selection
from workspace.directions import Direction

Parameters = Mapping[str, Sequence[str]]
PERIOD_KEYS = ("period", "from", "to", "compare")
DIRECTION = "direction"
ALL_DATES, CUSTOM, LAST_YEAR = "all", "custom", "year"
EARLIEST, LATEST = date(1900, 1, 1), date(2199, 12, 31)


@dataclass(frozen=True)
class Link:
    page: str
    # None for a page without a period, opened without filters.
    selection: Selection | None = None
    # What is open on the page, such as its tab.
    opened: Mapping[str, str | list[str]] = field(default_factory=dict)
    direction: Direction = Direction.OUTBOUND

    @property
    def parameters(self) -> dict[str, list[str]]:
        selected = _parameters_of(self.selection) if self.selection else {}
        if self.direction is Direction.INBOUND:
            selected[DIRECTION] = [self.direction.value]
        return selected | {
            key: [value] if isinstance(value, str) else value for key, value in self.opened.items()
        }

    def __str__(self) -> str:
        return f"/{self.page}?{urlencode(self.parameters, doseq=True)}"


def _parameters_of(selection: Selection) -> dict[str, list[str]]:
    found = {"period": [selection.period or ALL_DATES]}
    if selection.span and not selection.period:
        first_day, last_day = selection.span
        found = {"period": [CUSTOM], "from": [str(first_day)], "to": [str(last_day)]}
    if selection.compares_with_last_year:
        found["compare"] = [LAST_YEAR]
    if selection.counts_working_hours:
        found["clock"] = [clock.WORKING]
    return found | {name: list(wanted) for name, wanted in selection.where.items()}


def filters_in(parameters: Parameters, names: Iterable[str]) -> Selection:
    return Selection(where={name: parameters[name] for name in names if parameters.get(name)})


def with_period(selection: Selection, parameters: Parameters, today: date) -> Selection:
    """Gives the selection the period that the parameters ask for.

    What is missing or makes no sense gives way to the 90 days up to today.
    """
    name, first, last, compare = (next(iter(parameters.get(key, [])), "") for key in PERIOD_KEYS)
    selection = replace(selection, compares_with_last_year=compare == LAST_YEAR)
    if name == ALL_DATES:
        return selection
    if name in (*periods.ROLLING, *periods.CALENDAR):
        return selection.in_period(name, today)
    if name == CUSTOM or first or last:
        days = selection.within(day_in(first), day_in(last)).with_both_days(today).span
        return selection.within(*sorted(days or ()))
    return selection.in_period(str(periods.DEFAULT_DAYS), today)


def day_in(text: str) -> date | None:
    try:
        return min(max(date.fromisoformat(text), EARLIEST), LATEST)
    except ValueError:
        return None
