"""What a workbook holds that the library does not tell."""

from dataclasses import dataclass, field
from typing import NamedTuple

# The columns in each row. Both count from 0.
Positions = dict[int, list[int]]


class MergedDown(NamedTuple):
    first_row: int
    last_row: int
    column: int


@dataclass
class Extras:
    counts_days_from_1904: bool = False
    # By sheet, the formulas that have no result.
    uncalculated: dict[str, Positions] = field(default_factory=dict)
    # By sheet. It is None for the formats in which the library finds them.
    merged: dict[str, list[MergedDown]] | None = None
