"""What is declared about a measure."""

from dataclasses import dataclass, replace
from enum import Enum

from warehouse.metrics.columns import Column


class Better(Enum):
    HIGHER = "higher"
    LOWER = "lower"
    NEITHER = "neither"


HIGHER, LOWER = Better.HIGHER, Better.LOWER


@dataclass(frozen=True)
class Measure(Column):
    better: Better = Better.NEITHER
    # The measures with the number of rows that it rests on, and with its target.
    rests_on: str | None = None
    target: str | None = None
    # An aggregate over the rows of its fact view. It may use another of them as `measure(NAME)`.
    sql: str = ""

    def with_sql(self, sql: str) -> "Measure":
        """The same measure for a fact view with other rows, such as lines in place of orders."""
        return replace(self, sql=sql)
