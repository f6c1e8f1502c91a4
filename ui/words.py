"""How numbers, dates and users' own text are written on every page."""

import re
from datetime import date, datetime

import pandas as pd

from warehouse.builds import Finding

NOTHING = "–"
# Columns whose values are Orderlens's own codes. All other values are users' text, shown as is.
CODED_COLUMNS = (
    *("outcome", "ship_outcome", "delivery_outcome", "promise_basis", "origin_basis", "match_type"),
    *("stage", "from_stage", "to_stage", "current_status", "status", "forecast_source"),
)
CODES = {
    "order_placed": "Ordered",
    "sla": "SLA",
    "ok": "OK",
    "no_signal": "No signal",
    "at_risk": "Will run out",
    "reorder": "Running low",
    "stocked_out": "Out of stock",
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


def safe(text: object) -> str:
    """Text that Markdown shows as it is: no image, link, formula, colour or emoji."""
    # Addresses and :codes: are found after escapes are undone, so a word joiner breaks them up.
    broken = re.sub(r"(:(?=[^\s\d])|@|www(?=\.)|[-<>](?=[->=]))", "\\1\u2060", str(text))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", broken).replace("\n", "  \n")


def value(column: str, text: str) -> str:
    return CODES.get(text, text.replace("_", " ").capitalize()) if column in CODED_COLUMNS else text


def finding(found: Finding) -> str:
    if found.check == "inbox":
        return f"The inbox has {count(found.rows, 'file')} left alone. The Data page says why."
    return safe(found.message) + f" There are {found.rows:,} in all." * (found.rows > 1)


def shop(shop_id: str) -> str:
    return f"shop {shop_id}" if shop_id.isdigit() else shop_id


def leg(from_stage: str, to_stage: str) -> str:
    return LEGS.get((from_stage, to_stage), f"{value('stage', from_stage)} to {to_stage}")


def number(amount: float | None, decimals: int = 0) -> str:
    return NOTHING if amount is None or pd.isna(amount) else f"{amount:,.{decimals}f}"


def count(amount: float, noun: str) -> str:
    return f"{amount:,.0f} {noun}{'' if amount == 1 else 's'}"


def percent(share: float | None) -> str:
    """One decimal, which never rounds a miss up to 100% or a hit down to 0%."""
    if share is None or pd.isna(share):
        return NOTHING
    return f"{min(max(share, 0.1), 99.9) if 0 < share < 100 else share:.1f}%"


def duration(hours: float | None) -> str:
    if hours is None or pd.isna(hours):
        return NOTHING
    if 0 < hours < 0.5:
        return f"{hours * 60:.0f} min" if hours >= 1 / 60 else f"{hours * 3600:.0f} s"
    return f"{hours:.1f} h" if hours < 72 else f"{hours / 24:,.1f} days"


def money(amount: float | None, currency: str | None = None) -> str:
    if amount is None or pd.isna(amount):
        return NOTHING
    return f"{number(amount, 0 if abs(amount) >= 1000 else 2)} {currency or ''}".strip()


def times(ratio: float) -> str:
    return "twice" if f"{ratio:.1f}" == "2.0" else f"{ratio:.1f} times"


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def moment(when: datetime | None) -> str:
    """A time at midnight is a day without a time."""
    if when is None or pd.isna(when):
        return NOTHING
    return day(when) + (f", {when:%H:%M}" if when.hour or when.minute or when.second else "")


def span(first_day: date, last_day: date) -> str:
    return day(first_day) if first_day == last_day else f"{day(first_day)} to {day(last_day)}"
