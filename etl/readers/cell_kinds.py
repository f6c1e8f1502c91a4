"""What a cell looks like. This is only enough to tell a header from data; intake reads values."""

import re

from etl.readers.cells import EMPTY_MARKS

EMPTY, TEXT, NUMBER, TIME, FLAG = "empty", "text", "number", "time", "flag"
LONGEST_FIGURE = 50

_MONTH_NAME = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_YEAR = r"(19|20)\d\d"
_WEEK_WORD = r"(w|wk|cw|kw|week) ?"
_CLOCK = r"\d\d?:\d\d.*"
_DAYS = [
    rf"{_YEAR}[-/.]\d\d?[-/.]\d\d?",
    r"\d\d?[-/.]\d\d?[-/.](\d\d|\d{4})",
    rf"\d\d?[-/. ]*{_MONTH_NAME}[-/., ]*(\d\d|\d{{4}})",
    rf"([a-z]+,? )?{_MONTH_NAME} \d\d?,? {_YEAR}",
]
_WEEKS_AND_MONTHS = [
    rf"{_YEAR}[-/ ]?{_WEEK_WORD}\d\d?",
    rf"{_WEEK_WORD}\d\d?[-/., ]+(\d\d|{_YEAR})",
    rf"{_YEAR}[-/]\d\d?",
    rf"\d\d?[-/]{_YEAR}",
    rf"{_MONTH_NAME}[-/ ']*(\d\d|{_YEAR})",
    rf"{_YEAR}[-/ ]?{_MONTH_NAME}",
]
_TIME = re.compile(
    "|".join([rf"({'|'.join(_DAYS)})([-t, ].*)?", *_WEEKS_AND_MONTHS, _CLOCK]), re.IGNORECASE
)
# 2026, 202603, 2026.03, 03.2026 and 20260302, which could as well be amounts or ids.
_PERIOD_IN_DIGITS = re.compile(rf"{_YEAR}(\.?[0-5]\d|[01]\d[0-3]\d)?|[0-5]\d\.{_YEAR}")
_NUMBER = re.compile(r"[-+(#$€£¥ ]*[.,]?\d[\d.,' \xa0]*(e[-+]?\d+)?[-)%$€£¥ ]*", re.IGNORECASE)
_NUMBERED_ID = re.compile(r"(\D+)\d{3}[-/_.\d]*")


def kind_of(cell: str) -> str:
    """Says what a cell looks like.

    Ids such as `SO-1001` and `SO-1002` are a kind of their own, named after their prefix.
    """
    if cell in EMPTY_MARKS:
        return EMPTY
    if len(cell) > LONGEST_FIGURE:
        return TEXT
    if _TIME.fullmatch(cell):
        return TIME
    if _NUMBER.fullmatch(cell):
        return NUMBER
    if cell.lower() in ("true", "false"):
        return FLAG
    numbered_id = _NUMBERED_ID.fullmatch(cell)
    return f"id {numbered_id[1]}" if numbered_id else TEXT


def are_mostly(cells: list[str], kind: str) -> bool:
    return sum(kind_of(cell) == kind for cell in cells) > len(cells) / 2


def is_period(cell: str) -> bool:
    """Whether a cell could name a day, a week, a month or a year."""
    if len(cell) > LONGEST_FIGURE or re.fullmatch(_CLOCK, cell):
        return False
    return bool(_TIME.fullmatch(cell) or _PERIOD_IN_DIGITS.fullmatch(cell))


def is_surely_period(cell: str) -> bool:
    """Whether a cell is a day, a week or a month with its year, and could be no amount or id."""
    days = rf"({'|'.join(_DAYS)})([t ]00:00(:00)?)?"
    return bool(re.fullmatch("|".join([days, *_WEEKS_AND_MONTHS]), cell, re.IGNORECASE))


def is_amount_or_flag(cell: str) -> bool:
    return kind_of(cell) in (NUMBER, FLAG) or cell.lower() in ("yes", "no", "y", "n", "x")
