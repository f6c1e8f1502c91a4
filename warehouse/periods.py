"""Periods by their names, and the period that one is compared with."""

from calendar import monthrange
from datetime import date, timedelta

# The first and the last day, both included.
Span = tuple[date, date]
DEFAULT_DAYS = 90
ROLLING = ("7", "30", "90", "365")
CALENDAR = ("last_week", "last_month", "last_quarter", "this_month", "this_quarter", "this_year")
# For a period that is not over: how many months back the same days are.
_TO_DATE = {"this_month": 1, "this_quarter": 3, "this_year": 12}
_DAY = timedelta(1)


def named(name: str, today: date) -> Span:
    """Returns the days of a period in ROLLING or CALENDAR. None of them goes beyond today."""
    month = today.replace(day=1)
    quarter = _months_back(month, (today.month - 1) % 3)
    match name:
        case "last_week":
            monday = today - timedelta(today.weekday())
            return monday - 7 * _DAY, monday - _DAY
        case "last_month":
            return _months_back(month, 1), month - _DAY
        case "last_quarter":
            return _months_back(quarter, 3), quarter - _DAY
        case "this_month":
            return month, today
        case "this_quarter":
            return quarter, today
        case "this_year":
            return month.replace(month=1), today
    return today - (int(name) - 1) * _DAY, today


def whole_months(span: Span) -> int | None:
    """Counts the months in a span, if it is nothing but whole months."""
    first, last = span
    if first.day != 1 or last != month_end(last):
        return None
    return 12 * (last.year - first.year) + last.month - first.month + 1


def before(span: Span, name: str | None, a_year_earlier: bool) -> Span | None:
    """Returns the period to compare with.

    That is as many whole months, the same days of the last month, quarter or year, or else as
    many days.
    """
    first, last = span
    months = _TO_DATE.get(name or "") or whole_months(span)
    if a_year_earlier and last - first < 366 * _DAY:
        months = 12
    if first.year <= 1 + (last.year - first.year + 1):
        return None
    if months is None:
        length = last - first + _DAY
        return first - length, last - length
    # A period of a whole year and a day must not overlap the one before.
    return _months_back(first, months), min(
        _months_back(last, months, keeps_end=True), first - _DAY
    )


def month_end(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])


def _months_back(day: date, months: int, keeps_end: bool = False) -> date:
    year, month = divmod(12 * day.year + day.month - 1 - months, 12)
    days = monthrange(year, month + 1)[1]
    return date(
        year, month + 1, days if keeps_end and day == month_end(day) else min(day.day, days)
    )
