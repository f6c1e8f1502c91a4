"""What the catalogue says about any column of a report."""

from dataclasses import dataclass
from enum import Enum


class Unit(Enum):
    TEXT = "text"
    # One of Orderlens's own words, such as on_time. All other text is the user's.
    CODE = "code"
    FLAG = "yes or no"
    TIME = "date or time"
    COUNT = "count"
    QUANTITY = "quantity"
    NUMBER = "number"
    MONEY = "amount"
    PERCENT = "percent"
    POINTS = "percentage points"
    SHARE = "0 to 1"
    HOURS = "hours"


# For the tables that declare columns.
TEXT, CODE, FLAG, TIME = Unit.TEXT, Unit.CODE, Unit.FLAG, Unit.TIME
COUNT, QUANTITY, NUMBER, MONEY = Unit.COUNT, Unit.QUANTITY, Unit.NUMBER, Unit.MONEY
PERCENT, POINTS, SHARE, HOURS = Unit.PERCENT, Unit.POINTS, Unit.SHARE, Unit.HOURS


@dataclass(frozen=True)
class Column:
    name: str
    unit: Unit
    label: str
    meaning: str
