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
    report, selection = reports.get(name), selection or Selection()
    by = [
        grouping for grouping in dict.fromkeys(by) if report.is_list or grouping not in report.keys
    ]
    _check(report, selection, by)
    values: dict[str, object] = {"first_day": selection.first_day, "last_day": selection.last_day}
    if report.needs_period_before:
        selection = _with_period_before(gateway, selection, values)

    def column(dimension: str) -> str:
        if dimension in GRAINS:
            return f"date_trunc('{dimension}', facts.{report.dated_by})::date"
        is_own = dimension in (*report.own_dimensions, *report.keys)
        table = "facts" if is_own else "channels" if dimension == "channel" else "dimensions"
        return f"{table}.{dimension}"

    conditions = ["true"]
    for bound, sign, day in [
        ("low", ">=", selection.first_day),
        ("high", "<=", selection.last_day),
    ]:
        if day and report.dated_by:
            conditions.append(f"facts.{report.dated_by} {sign} getvariable('{bound}')")
            values[bound] = day
    for dimension, wanted in selection.where.items():
        names = {f"{dimension}_{place}": value for place, value in enumerate(wanted)}
        listed = sql.listed(f"getvariable('{name}')" for name in names)
        or_empty = f" or {column(dimension)} is null" * (UNKNOWN in wanted)
        conditions.append(f"({column(dimension)}::varchar in ({listed or 'null'}){or_empty})")
        values |= names

    groups = {("period" if grouping in GRAINS else grouping): column(grouping) for grouping in by}
    # Shares are taken within the groupings that are not the report's own.
    outer = {name: value for name, value in groups.items() if name not in report.own_dimensions}
    used = " ".join([*conditions, *groups.values()])
    joins = [
        f"inner join {table} as {alias} on facts.order_key = {alias}.order_key"
        for alias, table in [
            ("dimensions", "int_order_dimensions"),
            ("channels", "int_order_channels"),
        ]
        if f"{alias}." in used
    ]
    extra = "" if report.is_list else f", {_packed(groups)} as segment, {_packed(outer)} as whole"
    unpacked = "".join(f"segment.{name} as {name}, " for name in groups)
    shown = "*" if report.is_list else f"{unpacked}* exclude (segment)"
    order = sql.listed(filter(None, [*groups, report.order_by]))
    text = f"""
        with selected as not materialized (
            select facts.* {extra} from {report.rows} as facts {" ".join(joins)}
            where {" and ".join(conditions)})
        select {shown} from ({report.text}) {f"order by {order}" if order else ""}"""
    return gateway.query(text, values)


def _packed(groups: dict[str, str]) -> str:
    parts = sql.listed(f"{name} := {value}" for name, value in groups.items())
    return f"struct_pack({parts})" if parts else "true"


def _check(report: Report, selection: Selection, by: Sequence[str]) -> None:
    grains = [grouping for grouping in by if grouping in GRAINS]
    if by and report.is_list:
        raise Refused(f"The report {report.name} lists rows, and cannot be grouped.")
    if len(grains) > 1:
        raise Refused("Choose one of day, week and month.")
    if grains and not report.dated_by:
        raise Refused(f"The report {report.name} is about now, and has no {grains[0]}s.")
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
    last_day = selection.last_day or gateway.build.now.date()
    first_day = selection.first_day or last_day - timedelta(DEFAULT_DAYS - 1)
    values["first_day"] = first_day
    before = selection.within(first_day, last_day).before()
    return selection.within(before.first_day if before else None, last_day)
