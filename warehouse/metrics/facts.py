"""A fact view is a model with one kind of row, such as orders, and the measures over those rows."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from warehouse.metrics.columns import Unit
from warehouse.metrics.dimensions import Level
from warehouse.metrics.joins import Join
from warehouse.metrics.measures import Measure


@dataclass(frozen=True)
class Fact:
    view: str
    # What a row is. With None it has none of the catalogue's dimensions.
    level: Level | None = Level.ORDER
    measures: Sequence[Measure] = ()
    # Where it finds further columns. If two have the same column, the first gives it.
    joins: Sequence[Join] = ()
    # Its columns of elapsed hours, each with the column that has the instant at which they begin.
    durations: Mapping[str, str] = field(default_factory=dict)
    # If so, a much smaller mart has all its dimensions.
    is_of_open_orders: bool = False
    # If some rows have no order: the dimensions that those have themselves. The rest is unknown.
    known_without_order: str = ""
    # Without this condition, amounts are split by currency. With it, they are empty where it fails.
    amounts_add_up: str | None = None
    # A page has something to show of it only if some row meets this.
    is_telling: str = "true"

    def __getitem__(self, name: str) -> Measure:
        return {measure.name: measure for measure in self.measures}[name]

    def __contains__(self, name: str) -> bool:
        return any(measure.name == name for measure in self.measures)

    def join_for(self, column: str) -> Join | None:
        """The join that gives the column, or None if the view has it itself."""
        return next((join for join in self.joins if column in join.columns.split()), None)

    def splits_by_currency(self, name: str) -> bool:
        return name in self and self[name].unit is Unit.MONEY and not self.amounts_add_up

    def expand(self, query: str) -> str:
        """Replaces each `measure(NAME)` with that measure's SQL."""
        return re.sub(r"\bmeasure\((\w+)\)", lambda found: self._sql_of(self[found[1]]), query)

    def _sql_of(self, measure: Measure) -> str:
        if measure.unit is Unit.MONEY and self.amounts_add_up:
            return f"if({self.amounts_add_up}, {self.expand(measure.sql)}, null)"
        return f"({self.expand(measure.sql)})"
