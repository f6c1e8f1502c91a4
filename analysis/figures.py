"""The reports of one build for one selection, as a user may see them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Any

from warehouse import selection, sql
from warehouse.gateway import Gateway
from warehouse.selection import Selection

# A report's row without its empty values, so that `"otif_pct" in row` asks whether it is known.
Row = dict[str, Any]


@dataclass(frozen=True)
class Query:
    """One question to a report. The screen and the export both run it, so they agree."""

    report: str
    selection: Selection
    by: tuple[str, ...] = ()
    # SQL over the report's rows, which it knows as `report`.
    refinement: str | None = None

    def refined(self, refinement: str) -> "Query":
        return replace(self, refinement=refinement)

    def largest_first(self, *columns: str) -> "Query":
        order = [*(f"{column} desc" for column in columns), *self.by]
        return self.refined(f"from report order by {sql.listed(order)}")

    def run(self, gateway: Gateway) -> sql.Relation:
        text, values = selection.as_sql(gateway, self.report, self.selection, self.by)
        if self.refinement:
            text = f"with report as ({text}) {self.refinement}"
        return gateway.query(text, values)


@dataclass(frozen=True)
class Result:
    # The name of each column, with DuckDB's name for its type.
    types: dict[str, str]
    values: list[tuple[Any, ...]]

    @classmethod
    def of(cls, table: sql.Relation) -> "Result":
        types = {name: str(kind.id) for name, kind in zip(table.columns, table.types, strict=True)}
        return cls(types, table.fetchall())

    @property
    def rows(self) -> list[Row]:
        return [
            {
                name: float(value) if isinstance(value, Decimal) else value
                for name, value in zip(self.types, row, strict=True)
                if value is not None
            }
            for row in self.values
        ]


@dataclass(frozen=True)
class Figures:
    gateway: Gateway
    selection: Selection = field(default_factory=Selection)

    @property
    def today(self) -> date:
        """The day of Now, which is how far the data goes."""
        return self.gateway.now.date()

    def narrowed(self, **where: Sequence[str]) -> "Figures":
        return replace(self, selection=self.selection.narrowed(**where))

    def within(self, first_day: date | None, last_day: date | None) -> "Figures":
        return replace(self, selection=self.selection.within(first_day, last_day))

    def unfiltered(self) -> "Figures":
        return replace(self, selection=Selection())

    def before(self) -> "Figures | None":
        earlier = self.selection.before()
        return replace(self, selection=earlier) if earlier else None

    def in_period(self, start: date, grain: str) -> "Figures":
        """The part of the selection that lies in one day, week or month."""
        first_day = max(start, self.selection.first_day or start)
        last_day = min(period_end(start, grain), self.selection.last_day or date.max)
        return self.within(first_day, last_day)

    def is_partial(self, start: date, grain: str) -> bool:
        """Whether the selection cuts this period short, or it is not over yet."""
        end, covered = period_end(start, grain), self.in_period(start, grain).selection
        return (covered.first_day, covered.last_day) != (start, end) or end >= self.today

    def query(self, report: str, *by: str) -> Query:
        return Query(report, self.selection, by)

    def fetch(self, query: Query, limit: int | None = None) -> Result:
        return _fetch(self.gateway, query, limit)

    def rows(self, report: str, *by: str, limit: int | None = None) -> list[Row]:
        """For a short report, such as one with a row per stage or per week."""
        return self.fetch(self.query(report, *by), limit).rows

    def over_time(self, report: str, grain: str) -> list[Row]:
        return [row for row in self.rows(report, grain) if "period" in row]

    def total(self, report: str) -> Row:
        """A report's one row, or a list's first. Empty where nothing is selected."""
        return next(iter(self.rows(report, limit=1)), {})

    def total_before(self, report: str) -> Row:
        earlier = self.before()
        return earlier.total(report) if earlier else {}

    def count(self, query: Query) -> int:
        return int(self.fetch(query.refined("select count(*) from report")).values[0][0])


def period_end(start: date, grain: str) -> date:
    if grain == "month":
        return (start + timedelta(31)).replace(day=1) - timedelta(1)
    return start + timedelta(6 if grain == "week" else 0)


# All users share this. Gateways are equal only for the same build and the same clients.
@lru_cache(maxsize=500)
def _fetch(gateway: Gateway, query: Query, limit: int | None) -> Result:
    table = query.run(gateway)
    return Result.of(table if limit is None else table.limit(limit))
