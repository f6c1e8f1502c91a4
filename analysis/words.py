"""How numbers, dates and Orderlens's own codes are written, wherever they are shown."""

import math
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from typing import Any

from warehouse import catalogue, periods
from warehouse.metrics.columns import Column, Unit

NOTHING = "–"
CODES = {
    "order_placed": "Ordered",
    "sla": "SLA",
    "otif": "OTIF",
    "otif_pct": "OTIF",
    "on_time_pct": "On time",
    "in_full_pct": "In full",
    "unit_fill_pct": "Unit fill",
    "line_accuracy_pct": "Pick accuracy",
    "put_away_pct": "Put away in time",
    "returns_processed_pct": "Returns processed in time",
    "ok": "OK",
    "no_signal": "No signal",
    "at_risk": "Will run out",
    "reorder": "Running low",
    "stocked_out": "Out of stock",
    "listed": "Your file",
    "undated": "Your count, without a date",
    "inbound": "Inbound order",
    "received": "Received after the count",
    "marked": "Placed here",
    "file": "Your forecast",
    "sales": "Built in",
    "none": "Nothing to go by",
    "message": "Message (a guess)",
    "origin": "Stated in the file",
}
LEGS = {
    ("order_placed", "picked"): "Picking",
    ("picked", "packed"): "Packing",
    ("packed", "shipped"): "Dispatch",
    ("shipped", "delivered"): "Transport",
}


class Strong(str):
    """The part of a sentence that should catch the eye."""


# Its parts in order, all plain text: "".join(sentence) is the sentence.
Sentence = list[str]


def in_column(column: Column, text: str) -> str:
    """Words a code. Any other value is the user's text, and stays as it is."""
    if column.unit is not Unit.CODE:
        return text
    return CODES.get(text, text.replace("_", " ").capitalize())


def value(name: str, text: str) -> str:
    """Words a value of a built-in column."""
    return in_column(catalogue.COLUMNS[name], text)


def headings(columns: Iterable[Column]) -> dict[str, str]:
    """Gives each column's heading by its name.

    Of columns that share a label, the first has it alone.
    """
    found: dict[str, str] = {}
    for column in columns:
        by_unit = {Unit.PERCENT: "%", Unit.COUNT: "count"}.get(column.unit, column.name)
        which = "id" if column.name.endswith("_id") else by_unit
        is_taken = column.label in found.values()
        found[column.name] = f"{column.label} ({which})" if is_taken else column.label
    return found


def shop(shop_id: str) -> str:
    return f"shop {shop_id}" if shop_id.isdigit() else shop_id


def leg(from_stage: str, to_stage: str) -> str:
    return LEGS.get((from_stage, to_stage), f"{value('stage', from_stage)} to {to_stage}")


def cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def number(amount: float | None, decimals: int = 0) -> str:
    return NOTHING if amount is None else f"{amount:,.{decimals}f}"


def exact(amount: float) -> str:
    """Writes a quantity with the decimals that it has, up to two."""
    return number(amount, 2).rstrip("0").rstrip(".")


def percent(share: float | None) -> str:
    """Writes a percentage with one decimal.

    A miss is never rounded up to 100%, nor a hit down to 0%.
    """
    if share is None:
        return NOTHING
    # An exact half goes up, as in tables, spreadsheets and credits. Python would make it even.
    return f"{min(max(share + 1e-9, 0.1), 99.9) if 0 < share < 100 else share:.1f}%"


def duration(hours: float | None, is_working: bool = False) -> str:
    """Writes hours as seconds, minutes, hours or days.

    Working hours never become days, which would be taken for working days.
    """
    if hours is None or math.isnan(hours):
        return NOTHING
    if 0 < hours < 0.5:
        return f"{hours * 60:.0f} min" if hours >= 1 / 60 else f"{hours * 3600:.0f} s"
    return f"{hours:,.1f} h" if hours < 72 or is_working else f"{hours / 24:,.1f} days"


def time_in(row: Mapping[str, Any], name: str) -> str:
    """Writes a duration from a report's row, which says whether it counts working hours."""
    return duration(row.get(name), "clock" in row)


def money(amount: float | None, currency: str | None = None, is_exact: bool = False) -> str:
    if amount is None:
        return NOTHING
    decimals = 0 if abs(amount) >= 1000 and not is_exact else 2
    return f"{number(amount, decimals)} {currency or ''}".strip()


def in_unit(unit: Unit, amount: float | None, is_working: bool = False) -> str:
    if unit is Unit.PERCENT:
        return percent(amount)
    if unit is Unit.HOURS:
        return duration(amount, is_working)
    return money(amount) if unit is Unit.MONEY else number(amount)


def cell(column: Column, content: Any) -> str:
    """Writes any value of a report as text."""
    match content:
        case None:
            return ""
        case bool():
            return "Yes" if content else "No"
        case str():
            return in_column(column, content)
        case datetime():
            return moment(content)
        case date():
            return day(content)
    return in_unit(column.unit, content)


def times(ratio: float) -> str:
    return "twice" if f"{ratio:.1f}" == "2.0" else f"{ratio:.1f} times"


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def moment(when: datetime | None) -> str:
    """Writes a day with its time, or the day alone at midnight."""
    if when is None:
        return NOTHING
    return f"{day(when)}, {when:%H:%M}" if when.hour or when.minute or when.second else day(when)


def span(first_day: date, last_day: date) -> str:
    return day(first_day) if first_day == last_day else f"{day(first_day)} to {day(last_day)}"


def period(days: periods.Span) -> str:
    """Writes a span of days. Whole months and years go by their names."""
    first_day, last_day = days
    months = periods.whole_months(days)
    if months == 1:
        return f"{first_day:%B %Y}"
    if months == 12 and first_day.month == 1:
        return str(first_day.year)
    if months and first_day.year == last_day.year:
        return f"{first_day:%B} to {last_day:%B %Y}"
    return f"{first_day:%B %Y} to {last_day:%B %Y}" if months else span(first_day, last_day)
