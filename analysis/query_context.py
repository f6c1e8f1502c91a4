"""The reports of one build for one selection, as a user may see them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Any

from warehouse import catalogue, reports, selection, sql
from warehouse.dimension_sql import OWN
from warehouse.gateway import Gateway
from warehouse.metrics.columns import Column
from warehouse.periods import Span, month_end
from warehouse.reports.kinds import Summary
from warehouse.selection import Selection
from workspace.directions import Direction

# A report's row without its empty values, so that `"otif_pct" in row` asks whether it is known.
Row = dict[str, Any]


@dataclass(frozen=True)
class Query:
    """One question to a report. The screen and the export both run it, so they agree."""

    report: str
    selection: Selection
    by: tuple[str, ...] = ()
    # SQL over the rows so far, which each knows as `report`.
    refinements: tuple[str, ...] = ()
    # What they read with getvariable(), as no user's text becomes SQL.
    values: tuple[tuple[str, str], ...] = ()
    # That of the page which asked, so that an export on a new gateway gives the same orders.
    direction: Direction | None = None

    def refined(self, refinement: str, **values: str) -> "Query":
        return replace(
            self,
            refinements=(*self.refinements, refinement),
            values=(*self.values, *values.items()),
        )

    def largest_first(self, *columns: str) -> "Query":
        order = [*(f"{column} desc" for column in columns), *map(sql.identifier, self.by)]
        return self.refined(f"from report order by {sql.listed(order)}")

    def run(self, gateway: Gateway) -> sql.Relation:
        gateway = self.facing(gateway)
        return gateway.query(*self.as_sql(gateway))

    def facing(self, gateway: Gateway) -> Gateway:
        """The gateway to the report's own direction, if it has one, or else to the query's."""
        return gateway.facing(reports.get(self.report).direction or self.direction)

    def as_sql(self, gateway: Gateway) -> tuple[str, dict[str, object], Span | None]:
        text, values, days = selection.as_sql(
            gateway, reports.get(self.report), self.selection, self.by
        )
        for refinement in self.refinements:
            text = f"with report as ({text}) {refinement}"
        return text, values | dict(self.values), days

    def columns(self, gateway: Gateway) -> Mapping[str, Column]:
        """Returns what each name in the rows means.

        A report's own `state` is not the user's column.
        """
        report, gateway = reports.get(self.report), self.facing(gateway)
        shown = gateway.dimensions if report.shows_kept else self.by
        amounts = gateway.amounts if report.shows_amounts else []
        of_amounts = {column.name: column for each in amounts for column in each.amount_columns}
        return (
            catalogue.columns(gateway.direction)
            | of_amounts
            | {
                name: dimension
                for name, dimension in gateway.dimensions.items()
                if name in shown and name not in report.own_columns
            }
        )


@dataclass(frozen=True)
class Result:
    # The name of each column, with DuckDB's name for its type.
    types: dict[str, str]
    values: list[tuple[Any, ...]]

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
class QueryContext:
    gateway: Gateway
    selection: Selection = field(default_factory=Selection)

    @property
    def today(self) -> date:
        """The day of Now, which is how far the data goes."""
        return self.gateway.now.date()

    @property
    def direction(self) -> Direction:
        return self.gateway.direction

    def facing(self, direction: Direction) -> "QueryContext":
        """The same selection, among the orders of one direction."""
        return replace(self, gateway=self.gateway.facing(direction))

    def narrowed(self, /, **where: Sequence[str]) -> "QueryContext":
        return replace(self, selection=self.selection.narrowed(**where))

    def by_own(self, /, **where: Sequence[str]) -> "QueryContext":
        """Filters by a report's own columns, such as `state`, whatever the user's are called."""
        return self.narrowed(**{OWN + name: wanted for name, wanted in where.items()})

    def within(self, first_day: date | None, last_day: date | None) -> "QueryContext":
        return replace(self, selection=self.selection.within(first_day, last_day))

    def unfiltered(self) -> "QueryContext":
        return replace(self, selection=Selection())

    def before(self) -> "QueryContext | None":
        earlier = self.selection.before()
        return replace(self, selection=earlier) if earlier else None

    def in_period(self, start: date, grain: str) -> "QueryContext | None":
        """The part of the selection that lies in one day, week or month, if any does."""
        first_day = max(start, self.selection.first_day or start)
        last_day = min(period_end(start, grain), self.selection.last_day or date.max)
        return self.within(first_day, last_day) if first_day <= last_day else None

    def is_partial(self, start: date, grain: str) -> bool:
        """Whether the selection cuts this period short, or it is not over yet."""
        end, covered = period_end(start, grain), self.in_period(start, grain)
        return not covered or covered.selection.span != (start, end) or end >= self.today

    def query(self, report: str, *by: str) -> Query:
        return Query(report, self.selection, by, direction=self.direction)

    def fetch(self, query: Query, limit: int | None = None) -> Result:
        return _fetch(query.facing(self.gateway), query, limit)

    def rows(self, report: str, *by: str, limit: int | None = None) -> list[Row]:
        """Fetches the rows of a short report, such as one with a row per stage or per week."""
        return self.fetch(self.query(report, *by), limit).rows

    def over_time(self, report: str, grain: str) -> list[Row]:
        return [row for row in self.rows(report, grain) if "period" in row]

    def total(self, report: str) -> Row:
        """A report's one row, or a list's first. Empty where nothing is selected."""
        found = reports.get(report)
        # With at most a row for each currency, the same answer serves those who ask for all.
        is_short = isinstance(found, Summary) and not found.per
        return next(iter(self.rows(report, limit=None if is_short else 1)), {})

    def total_before(self, report: str) -> Row:
        earlier = self.before()
        return earlier.total(report) if earlier else {}

    def sums_before(self, report: str) -> Row:
        """Returns a report's total for the period before, if the data covers all of it.

        Against a period within which the data begins, every sum would soar.
        """
        earlier = self.before()
        if not earlier or not earlier.selection.span:
            return {}
        first_day, last_day = earlier.selection.span
        # The week before counts too, as a period may begin with days off.
        start = earlier.within(first_day - timedelta(7), first_day + (last_day - first_day) / 10)
        return earlier.total(report) if start.total(report) else {}

    def nows(self, *by: str) -> list[Row]:
        """The report `now`. Where all clients have the same, that is one row and reads no order."""
        if len(moments := _different_nows(self.gateway)) == 1:
            return [{"earliest_now": moments[0], "latest_now": moments[0]}]
        return self.rows("now", *by)

    def can_read(self, report: str) -> bool:
        """Whether a report can be about this direction."""
        return reports.get(report).direction in (None, self.direction)

    def has_any(self, report: str) -> bool:
        """Whether there is anything for a report to read, whatever is selected."""
        found = reports.get(report)
        rows = f"{found.fact.view} where {found.fact.is_telling}"
        return _has_rows(self.gateway.facing(found.direction), rows)

    def has_rows(self, rows: str) -> bool:
        """Whether a model, with any condition after it, has rows, whatever is selected."""
        return _has_rows(self.gateway, rows)

    @property
    def has_undated_orders(self) -> bool:
        """Whether any order has no date, whatever is selected.

        Few workspaces have any, and counting them reads every order.
        """
        return self.has_rows("mart_service where due_date is null")

    def count(self, query: Query) -> int:
        return int(self.fetch(query.refined("select count(*) from report")).values[0][0])


def period_end(start: date, grain: str) -> date:
    if grain == "month":
        return month_end(start)
    return start + timedelta(6 if grain == "week" else 0)


# All users share this. Gateways are equal only for the same build and the same clients.
@lru_cache(maxsize=500)
def _fetch(gateway: Gateway, query: Query, limit: int | None) -> Result:
    text, values, days = query.as_sql(gateway)
    # A relation would be planned twice, which on small data takes a third of the time.
    with gateway.connection_for(text, values, days) as connection:
        connection.execute(text if limit is None else f"from ({text}\n) limit {limit}")
        types = {name: str(kind.id) for name, kind, *_ in connection.description}
        return Result(types, connection.fetchall())


@lru_cache(maxsize=500)
def _has_rows(gateway: Gateway, rows: str) -> bool:
    return bool(gateway.query(f"select 1 from {rows} limit 1").fetchall())


@lru_cache(maxsize=500)
def _different_nows(gateway: Gateway) -> list[datetime]:
    found = gateway.query("select distinct now_local from mart_client_now limit 2").fetchall()
    return [moment for (moment,) in found]
