"""Turns a report, a period, groupings and filters into a query.

Identifiers come from the report's own lists, and values go in as variables.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

from warehouse import reports, sql
from warehouse.gateway import Gateway
from warehouse.reports import Report
from workspace.errors import Refused

GRAINS = ("day", "week", "month")
DEFAULT_DAYS = 90
# As a filter's value, this also selects the rows that have none.
UNKNOWN = "unknown"
# Joined to a report's rows only when a grouping or a filter needs them.
JOINED = {"dimensions": "mart_order_dimensions", "channels": "mart_order_channels"}


@dataclass(frozen=True)
class Selection:
    """Whole days, both included, and for each dimension the values of which any will do."""

    first_day: date | None = None
    last_day: date | None = None
    where: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def narrowed(self, **where: Sequence[str]) -> "Selection":
        """A dimension that is filtered already keeps only the values that are in both."""
        both = {
            name: [value for value in wanted if value in self.where.get(name, wanted)]
            for name, wanted in where.items()
        }
        return replace(self, where={**self.where, **both})

    def within(self, first_day: date | None, last_day: date | None) -> "Selection":
        return replace(self, first_day=first_day, last_day=last_day)

    def before(self) -> "Selection | None":
        """The period of equal length that ends the day before this one begins."""
        if not (self.first_day and self.last_day):
            return None
        length = min(self.last_day - self.first_day + timedelta(1), self.first_day - date.min)
        return self.within(self.first_day - length, self.last_day - length)


def run(
    gateway: Gateway, name: str, selection: Selection | None = None, by: Sequence[str] = ()
) -> sql.Relation:
    """The groupings come first, as columns and as the order. A list is only sorted by them."""
    report, selection = reports.get(name), selection or Selection()
    by = [each for each in dict.fromkeys(by) if report.is_list or each not in report.keys]
    _check(report, selection, by)
    values: dict[str, object] = {"today": gateway.now.date()}
    if report.needs_period_before:
        selection = _with_period_before(gateway, selection, values)
    conditions = _conditions(report, selection, values)
    groups = {("period" if each in GRAINS else each): _column(report, each) for each in by}
    # Shares are taken within the groupings that are not the report's own.
    outer = {name: value for name, value in groups.items() if name not in report.own_dimensions}
    joins = " ".join(
        f"inner join {table} as {alias} on facts.order_key = {alias}.order_key"
        for alias, table in JOINED.items()
        if f"{alias}." in " ".join([conditions, *groups.values()])
    )
    leading = "".join(f"segment.{name} as {name}, " for name in groups)
    hidden = ["segment", "whole", "order_key", *groups]
    order = sql.listed(filter(None, [*groups, report.order_by]))
    text = f"""
        with selected as not materialized (
            select facts.*, {_packed(groups)} as segment, {_packed(outer)} as whole
            from {report.rows} as facts {joins} where {conditions})
        select {leading} columns(lambda name: name not in {hidden})
        from ({report.text}) {f"order by {order}" if order else ""}"""
    return gateway.query(text, values)


def _column(report: Report, dimension: str) -> str:
    if dimension in GRAINS:
        day = f"facts.{report.dated_by}" if report.dated_by else "getvariable('today')"
        return f"date_trunc('{dimension}', {day})::date"
    if dimension in (*report.own_dimensions, *report.keys):
        return f"facts.{dimension}"
    return f"{'channels' if dimension == 'channel' else 'dimensions'}.{dimension}"


def _conditions(report: Report, selection: Selection, values: dict[str, object]) -> str:
    """Adds the variables that the conditions name to `values`."""
    conditions = ["true"]
    bounds = [("low", ">=", selection.first_day), ("high", "<=", selection.last_day)]
    for bound, sign, day in bounds:
        if day and report.dated_by:
            conditions.append(f"facts.{report.dated_by} {sign} getvariable('{bound}')")
            values[bound] = day
    for dimension, wanted in selection.where.items():
        names = {f"{dimension}_{place}": value for place, value in enumerate(wanted)}
        listed = sql.listed(f"getvariable('{name}')" for name in names) or "null"
        column = _column(report, dimension)
        or_empty = f" or {column} is null" * (UNKNOWN in wanted)
        conditions.append(f"({column}::varchar in ({listed}){or_empty})")
        values |= names
    return " and ".join(conditions)


def _packed(groups: dict[str, str]) -> str:
    parts = sql.listed(f"{name} := {value}" for name, value in groups.items())
    return f"struct_pack({parts})" if parts else "true"


def _check(report: Report, selection: Selection, by: Sequence[str]) -> None:
    grains = [grouping for grouping in by if grouping in GRAINS]
    if len(grains) > 1:
        raise Refused("Choose one of day, week and month.")
    if report.needs_period_before and (grains or len(by) > 1):
        raise Refused(f"The report {report.name} takes one dimension, as in --by carrier.")
    for name in [*(grouping for grouping in by if grouping not in GRAINS), *selection.where]:
        if name not in report.dimensions:
            raise Refused(
                f"The report {report.name} has no dimension {name}. Choose from: "
                f"{', '.join(report.dimensions)}."
            )
    if selection.first_day and selection.last_day and selection.first_day > selection.last_day:
        raise Refused("The period ends before it begins.")


def _with_period_before(
    gateway: Gateway, selection: Selection, values: dict[str, object]
) -> Selection:
    """Widens the rows to two periods. Without dates, it is the last 90 days of the data."""
    last_day = selection.last_day or gateway.now.date()
    first_day = selection.first_day or last_day - timedelta(DEFAULT_DAYS - 1)
    values["first_day"] = first_day
    before = selection.within(first_day, last_day).before()
    return selection.within(before.first_day if before else None, last_day)
