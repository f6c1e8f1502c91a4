"""Turns a report, a period, groupings and filters into a query.

Identifiers come from the catalogue and the report's own lists, and values go in as variables.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from warehouse import clock, hotspots, own_amounts, periods, reports, sql
from warehouse.catalogue import kept
from warehouse.dimension_sql import OWN, DimensionSql
from warehouse.gateway import Gateway
from warehouse.metrics.dimensions import PASSES_THROUGH
from warehouse.reports.kinds import Report
from workspace.errors import Refused

GRAINS = ("day", "week", "month")


@dataclass(frozen=True)
class Selection:
    """A period of whole days, both included, and filters.

    For each dimension it has the values of which any will do.
    """

    first_day: date | None = None
    last_day: date | None = None
    where: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # The name that the days were chosen by, such as last_month.
    period: str | None = None
    compares_with_last_year: bool = False
    counts_working_hours: bool = False
    # The most that the buy list may cost.
    budget: float | None = None

    def __hash__(self) -> int:
        where = frozenset((name, tuple(wanted)) for name, wanted in self.where.items())
        return hash((self.first_day, self.last_day, where, self.period))

    @property
    def span(self) -> periods.Span | None:
        return (self.first_day, self.last_day) if self.first_day and self.last_day else None

    def in_period(self, name: str, today: date) -> "Selection":
        return replace(self.within(*periods.named(name, today)), period=name)

    def with_both_days(self, today: date) -> "Selection":
        """Completes the period: it ends today, and lasts 90 days, unless it says otherwise."""
        if self.span:
            return self
        last_day = self.last_day or max(today, self.first_day or today)
        usual_first_day, _ = periods.named(str(periods.DEFAULT_DAYS), last_day)
        return self.within(self.first_day or usual_first_day, last_day)

    def in_whole_months(self) -> "Selection":
        first_day, last_day = self.first_day, self.last_day
        return self.within(
            first_day and first_day.replace(day=1), last_day and periods.month_end(last_day)
        )

    def narrowed(self, /, **where: Sequence[str]) -> "Selection":
        """Adds filters.

        A dimension that is filtered already keeps only the values that are in both.
        """
        both = {
            name: [value for value in wanted if value in self.where.get(name, wanted)]
            for name, wanted in where.items()
        }
        return replace(self, where={**self.where, **both})

    def within(self, first_day: date | None, last_day: date | None) -> "Selection":
        return replace(self, first_day=first_day, last_day=last_day, period=None)

    def before(self) -> "Selection | None":
        """The period that this one is compared with."""
        span = self.span and periods.before(self.span, self.period, self.compares_with_last_year)
        return self.within(*span) if span else None


def run(
    gateway: Gateway, name: str, selection: Selection | None = None, by: Sequence[str] = ()
) -> sql.Relation:
    report = reports.get(name)
    gateway = gateway.facing(report.direction)
    return gateway.query(*as_sql(gateway, report, selection or Selection(), by))


def as_sql(
    gateway: Gateway, report: Report, selection: Selection, by: Sequence[str]
) -> tuple[str, dict[str, object], periods.Span | None]:
    """A query, its variables and the days that it looks at.

    The groupings come first, as columns and as the order. A list is only sorted by them, and ends
    with the user's own columns.
    """
    by = [each for each in dict.fromkeys(by) if each not in report.keys]
    _check(gateway, report, selection, by)
    selection = as_read(report, selection, gateway.now.date())
    dimensions = DimensionSql(gateway, report)
    groups = dict(_group(report, dimensions, each) for each in by)
    # Shares are taken within the groupings that are not the report's own.
    outer = {name: value for name, value in groups.items() if name not in report.also_by.split()}
    extras = {name: dimensions.column(name) for name in _extras(gateway, report) if name not in by}
    if report.shows_amounts and not report.totals_amounts:
        extras |= dimensions.amounts()
    before = _period_before(report, selection, by)
    period, values = _period(gateway, report, selection, before)
    conditions = " and ".join([period, *dimensions.conditions(selection.where)])
    values |= dimensions.values | _how_sliced(report, dimensions, selection, by)
    values |= {} if selection.budget is None else {"budget": selection.budget}
    days = _days(report, selection, before)
    packed = {"segment": groups, "outer_segment": outer, "extras": extras}
    added = [*dimensions.borrowed(), *(f"{_packed(packed[name])} as {name}" for name in packed)]
    is_working = selection.counts_working_hours and bool(report.durations)
    values["clock"] = clock.WORKING if is_working else clock.ELAPSED
    view = report.fact.view
    rows = clock.in_working_hours(view, report.durations) if is_working else view
    selected = f"""selected as not materialized (
        select facts.*, {sql.listed(added)} from {rows} as facts {dimensions.joins}
        where {conditions})"""
    if report.name == hotspots.NAME:
        text, values = hotspots.query(gateway, selected, values, days, list(extras))
        return f"{text} order by {report.order_by}", values, days

    hidden = [*packed, "order_key", *groups, own_amounts.COLUMN]
    amounts = own_amounts.totals(gateway) if report.totals_amounts else {}
    body = own_amounts.with_totals(report.text, _packed(amounts)) if amounts else report.text
    columns = [
        *_unpacked("segment", groups),
        f"""columns(lambda name: name not in {hidden} and not prefix(name, '{kept.PREFIX}')
            and not suffix(name, '{clock.INSTANT}'))""",
        *_unpacked("extras", extras),
        *_unpacked(own_amounts.COLUMN, amounts),
        *([f"'{clock.WORKING}' as clock"] if is_working else []),
    ]
    order = sql.listed(filter(None, [*map(sql.identifier, groups), report.order_by]))
    text = f"""with {selected}
        select {sql.listed(columns)} from ({body}) {f"order by {order}" if order else ""}"""
    return text, values, days


def as_read(report: Report, selection: Selection, today: date) -> Selection:
    """Gives a selection the days that a report really reads for it."""
    if report.is_a_comparison:
        selection = selection.with_both_days(today)
    return selection.in_whole_months() if report.is_of_whole_months else selection


def _group(report: Report, dimensions: DimensionSql, name: str) -> tuple[str, str]:
    """A grouping's name in the result, and its SQL."""
    if name not in GRAINS:
        return name, dimensions.column(name)
    day = f"facts.{report.dated_by}" if report.dated_by else "getvariable('today')"
    return "period", f"date_trunc('{name}', {day})::date"


def _how_sliced(
    report: Report, dimensions: DimensionSql, selection: Selection, by: Sequence[str]
) -> dict[str, object]:
    """The variables for a report with amounts that cannot be shared out, such as a fixed fee.

    `sliced_by` names the groupings and filters that can leave a row only some of its orders.
    """
    if "sliced_by" not in report.words:
        return {}
    filters = {
        name.removeprefix(OWN)
        for name in selection.where
        if not (dimensions.filters_its_own(name) and name.removeprefix(OWN) in report.keys)
    }
    grain = next((each for each in by if each in GRAINS), "")
    return {"sliced_by": " ".join(sorted(filters.union(by) - {grain})), "grain": grain or None}


def _extras(gateway: Gateway, report: Report) -> list[str]:
    """The columns that a report needs beside its groupings."""
    if report.name == hotspots.NAME:
        return hotspots.searched(gateway)
    if not report.shows_kept:
        return []
    names = []
    if gateway.is_inbound and report.is_about_orders:
        names = ["supplier_id", *filter(report.fact.join_for, ["units_to_come"])]
    if report.fact.join_for("fine_at_stake") and gateway.has_fines:
        names += ["fine_at_stake", "currency"]
    names += [each.name for each in gateway.kept if report.level in each.dimension.levels]
    return [name for name in names if name not in report.own_columns]


def _period_before(report: Report, selection: Selection, by: Sequence[str]) -> Selection | None:
    """The period that the report reads too. Split by time, each row has its own above it."""
    is_compared = report.compared and set(by).isdisjoint(GRAINS)
    return selection.before() if report.needs_period_before or is_compared else None


def _period(
    gateway: Gateway, report: Report, selection: Selection, before: Selection | None
) -> tuple[str, dict[str, object]]:
    """The condition on the rows' dates, and its variables."""
    values: dict[str, object] = {"today": gateway.now.date()}
    if not report.dated_by:
        return "true", values
    day, bounds = f"facts.{report.dated_by}", ["true"]
    for name, sign, bound in [
        ("first_day", ">=", selection.first_day),
        ("last_day", "<=", selection.last_day),
    ]:
        if bound:
            bounds.append(f"{day} {sign} getvariable('{name}')")
            values[name] = bound
    condition = " and ".join(bounds)
    if before:
        values |= {"before_first_day": before.first_day, "before_last_day": before.last_day}
        earlier = (
            f"{day} between getvariable('before_first_day') and getvariable('before_last_day')"
        )
        condition = f"({condition} or {earlier})"
    return condition, values


def _days(report: Report, selection: Selection, before: Selection | None) -> periods.Span | None:
    if not (report.dated_by and (selection.first_day or selection.last_day)):
        return None
    return (before or selection).first_day or date.min, selection.last_day or date.max


def _packed(columns: dict[str, str]) -> str:
    parts = sql.listed(f"{sql.identifier(name)} := {value}" for name, value in columns.items())
    return f"struct_pack({parts})" if parts else "true"


def _unpacked(struct: str, columns: dict[str, str]) -> list[str]:
    return [f"{struct}.{name} as {name}" for name in map(sql.identifier, columns)]


def _check(gateway: Gateway, report: Report, selection: Selection, by: Sequence[str]) -> None:
    grains = [grouping for grouping in by if grouping in GRAINS]
    if len(grains) > 1:
        raise Refused("Choose one of day, week and month.")
    if report.needs_period_before and (grains or (report.is_a_comparison and len(by) > 1)):
        raise Refused(f"The report {report.name} takes one dimension, as in --by carrier.")
    if report.name == hotspots.NAME and by:
        raise Refused("The report hotspots searches every dimension. Narrow it with --where.")
    groupings, filters = report.groupings(gateway.dimensions), report.filters(gateway.dimensions)
    filters += [OWN + name for name in (*report.own_columns, PASSES_THROUGH)]
    for name in [*(grouping for grouping in by if grouping not in GRAINS), *selection.where]:
        if name not in filters and name not in groupings:
            raise Refused(
                f"The report {report.name} has no dimension {name}. Choose from: "
                f"{', '.join(groupings)}."
            )
        if name in by and name not in groupings:
            instead = f"Try the report {'steps' if name == PASSES_THROUGH else 'lines'}."
            raise Refused(
                f"An order can have several values of {name}, so the report {report.name} can "
                f"only be filtered by it. {instead}"
            )
    if selection.first_day and selection.last_day and selection.first_day > selection.last_day:
        raise Refused("The period ends before it begins.")
