"""Turns a report, a period, groupings and filters into a query.

Identifiers come from the report's own lists, and values go in as variables.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

from warehouse import reports, sql
from warehouse.catalogue.dimensions import DIMENSIONS
from warehouse.gateway import Gateway
from warehouse.reports import Report
from workspace.errors import Refused

GRAINS = ("day", "week", "month")
DEFAULT_DAYS = 90
# As a filter's value, this also selects the rows that have none.
UNKNOWN = "unknown"


@dataclass(frozen=True)
class Selection:
    """Whole days, both included, and for each dimension the values of which any will do."""

    first_day: date | None = None
    last_day: date | None = None
    where: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def __hash__(self) -> int:
        where = frozenset((name, tuple(wanted)) for name, wanted in self.where.items())
        return hash((self.first_day, self.last_day, where))

    def with_both_days(self, today: date) -> "Selection":
        """A missing last day is today, and a missing first day makes it 90 days."""
        last_day = self.last_day or max(today, self.first_day or today)
        return self.within(self.first_day or last_day - timedelta(DEFAULT_DAYS - 1), last_day)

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
    return gateway.query(*as_sql(gateway, name, selection or Selection(), by))


def as_sql(
    gateway: Gateway, name: str, selection: Selection, by: Sequence[str]
) -> tuple[str, dict[str, object]]:
    """A query and its variables. The groupings come first, as columns and as the order.

    A list is only sorted by them.
    """
    report = reports.get(name)
    by = [each for each in dict.fromkeys(by) if report.is_list or each not in report.keys]
    _check(report, selection, by)
    values: dict[str, object] = {"today": gateway.now.date()}
    if report.needs_period_before:
        selection = _with_period_before(gateway, selection, values)
    conditions = _conditions(report, selection, values)
    groups = {("period" if each in GRAINS else each): _column(report, each) for each in by}
    # Shares are taken within the groupings that are not the report's own.
    outer = {name: value for name, value in groups.items() if name not in report.own_dimensions}
    sources = {_source(report, each) for each in [*by, *selection.where] if each not in GRAINS}
    joins = " ".join(
        f"inner join {source} on facts.order_key = {source}.order_key"
        for source in sorted(sources - {"facts"})
    )
    leading = "".join(f"segment.{name} as {name}, " for name in groups)
    hidden = ["segment", "outer_segment", "order_key", *groups]
    order = sql.listed(filter(None, [*groups, report.order_by]))
    text = f"""
        with selected as not materialized (
            select facts.*, {_packed(groups)} as segment, {_packed(outer)} as outer_segment
            from {report.rows} as facts {joins} where {conditions})
        select {leading} columns(lambda name: name not in {hidden})
        from ({report.text}) {f"order by {order}" if order else ""}"""
    return text, values


def _column(report: Report, dimension: str) -> str:
    if dimension in GRAINS:
        day = f"facts.{report.dated_by}" if report.dated_by else "getvariable('today')"
        return f"date_trunc('{dimension}', {day})::date"
    return f"{_source(report, dimension)}.{dimension}"


def _source(report: Report, dimension: str) -> str:
    """The report's own rows, or a mart that is joined to them only when it is needed."""
    is_own = dimension in (*report.own_dimensions, *report.keys)
    return "facts" if is_own else DIMENSIONS[dimension].source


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
        or_empty = f" or {column} is null" if UNKNOWN in wanted else ""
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
    period = selection.with_both_days(gateway.now.date())
    values["first_day"] = period.first_day
    before = period.before()
    return period.within(before.first_day if before else None, period.last_day)
