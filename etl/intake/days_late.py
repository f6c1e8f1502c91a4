"""Reads a column that says how late an order was as its verdict on being on time."""

import re

from etl import column_aliases

LATE = (
    r"\b(late|lateness|delay(s|ed)?|overdue|past due|days ?late|late ?days)\b|verzug|verspat"
    r"|retard|retraso|atraso|ritardo|vertraging|opoznien|просроч|опоздан|задерж|gecikme"
    r"|terlambat|延迟|延遲|延误|逾期|遅延|遅れ|지연"
)
# Beside one of these, a yes or a number above zero may as well be good news.
TURNS_IT_ROUND = r"^no\b|\b(not|non|without|on ?time|early|until|before|kein|ohne|sans|sin|sem)\b"
COUNT = r"[-+−(]?[\d.,]*\d[-)]?( ?days?)?"


def says_late(field: str, column: str) -> bool:
    """Whether on time is read from a column of lateness, such as `Ship Late Day count`."""
    words = re.sub(r"^no (of )?(?=(\w+ )?days)", "", column_aliases.spaced(column))
    return bool(field == "is_on_time" and re.search(LATE, words)) and not re.search(
        TURNS_IT_ROUND, words
    )


def verdict(text: str) -> str:
    """SQL that gives 'yes' for a no or a count of 0 or less, and 'no' for a yes or a higher one."""
    is_late = f"""if(regexp_full_match({text}, '(?i){COUNT}'),
        regexp_full_match({text}, '[^-−(]*[1-9][^-]*'), flag({text}))"""
    return f"case {is_late} when true then 'no' when false then 'yes' end"


def once_done(column: str, sources: dict[str, str]) -> str:
    """SQL for on time, which is empty on a row that is 0 days late only as it has not left yet."""
    on_time = sources["is_on_time"]
    dates = [sources[name] for name in ("ship_date", "delivered_date") if name in sources]
    if not dates or column_aliases.fits_alias(column, "{late_flag}"):
        return on_time
    has_date = " or ".join(f"regexp_matches({date}, '[1-9]')" for date in dates)
    return f"if({has_date}, {on_time}, nullif({on_time}, 'yes'))"
