"""A request for a report from outside the pages: the command line, a feed or an assistant."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date

from analysis import buying, directions, segments
from analysis.query_context import Query, QueryContext
from warehouse import filter_values, periods, reports, sql
from warehouse.dimension_sql import OWN
from warehouse.gateway import OWNER_COLUMNS, Gateway
from warehouse.metrics.dimensions import PASSES_THROUGH, UNKNOWN, Level
from warehouse.reports.kinds import Report
from warehouse.selection import Selection
from workspace.directions import Direction
from workspace.errors import Refused
from workspace.plurals import some

PERIODS = (*periods.CALENDAR, *periods.ROLLING)
COMPARISONS = ("before", "year")
CLOCKS = ("elapsed", "working")
MOST_SECONDS = 30
MOST_VALUES_NAMED = 20


@dataclass(frozen=True)
class Options:
    """The options of the command `report`. `findings` takes the first five."""

    first_day: date | None = None
    last_day: date | None = None
    period: str | None = None
    compare: str = "before"
    where: dict[str, list[str]] = field(default_factory=dict)
    by: Sequence[str] = ()
    clock: str = "elapsed"
    direction: Direction | None = None
    budget: float | None = None

    @property
    def has_days(self) -> bool:
        return bool(self.first_day or self.last_day or self.period)

    def selection(self, today: date) -> Selection:
        if self.period and (self.first_day or self.last_day):
            raise Refused("Give either a period, or a first and a last day.")
        chosen = Selection(
            self.first_day,
            self.last_day,
            self.where,
            compares_with_last_year=self.compare == "year",
            counts_working_hours=self.clock == "working",
        )
        return chosen.in_period(str(self.period), today) if self.period else chosen


def for_report(gateway: Gateway, name: str, options: Options) -> QueryContext:
    """Returns what the options select, or refuses one that the report would ignore."""
    report = reports.get(name)
    if options.budget is not None and not report.takes_budget:
        raise Refused(f"The report {name} takes no budget.")
    if options.has_days and not report.dated_by:
        raise Refused(f"The report {name} takes no period, as it shows how things stand now.")
    if options.clock == "working" and not report.durations:
        raise Refused(f"The report {name} has no times to count in working hours.")
    gateway = gateway.facing(report.direction_for(options.direction))
    chosen = options.selection(gateway.now.date())
    return buying.with_budget(QueryContext(gateway, chosen), options.budget)


def for_findings(gateway: Gateway, options: Options) -> QueryContext:
    """Returns what the options select, which without dates is the last 90 days."""
    gateway = gateway.facing(directions.usual(QueryContext(gateway)))
    today = gateway.now.date()
    context = QueryContext(gateway, options.selection(today).with_both_days(today))
    # A link could not carry any other filter.
    filters = segments.order_filters(context)
    if unknown := sorted(options.where.keys() - filters):
        raise Refused(f"There is no filter {unknown[0]}. Choose from: {', '.join(filters)}.")
    return context


def why_no_findings(context: QueryContext, options: Options) -> list[str]:
    """Says that the options select no order, which could be taken for nothing to report."""
    is_narrowed = options.has_days or options.where
    if is_narrowed and not (context.total("otif") or context.total("cohorts")):
        return ["No order falls within this period and these filters."]
    return []


def absent_values(context: QueryContext, report: Report) -> list[str]:
    """Names each filter's values that the data lacks, and refuses one that is only misspelled.

    Nobody looks over what a feed or an assistant gets, so no rows would be taken for no misses.
    """
    gateway, sentences = context.gateway, []
    for given, wanted in sorted(context.selection.where.items()):
        name = given.removeprefix(OWN)
        if name not in report.filters(gateway.dimensions):
            continue
        known = _values(context, report, given)
        by_spelling = {text.casefold(): value for value in known for text in (known[value], value)}
        for value in wanted:
            if value in (*known, UNKNOWN) or len(known) == filter_values.MOST_VALUES:
                continue
            if name == PASSES_THROUGH and filter_values.is_a_step(gateway, value):
                continue
            if meant := by_spelling.get(value.casefold()):
                raise Refused(f"There is no {name} {value}. Write it as {meant}.")
            others = f" It has: {some(list(known), MOST_VALUES_NAMED)}." if known else ""
            sentences.append(f"Nothing in the data has the {name} {value or '“”'}.{others}")
    return sentences


def _values(context: QueryContext, report: Report, given: str) -> dict[str, str]:
    """Returns the values that a filter on a report can have, each with its name."""
    name = given.removeprefix(OWN)
    dimension = context.gateway.dimensions.get(name)
    if dimension and ((dimension.is_kept and name == given) or name not in report.own_columns):
        known = segments.values(context, name, is_of_stock=report.level is Level.POSITION)
    else:
        join = report.fact.join_for(name)
        known = filter_values.in_model(
            context.gateway, join.model if join else report.fact.view, name
        )
    names = directions.clients(context) if name in OWNER_COLUMNS else {}
    return {value: names.get(value, own_name) for value, own_name in known.items()}


def given_up_for_budget(context: QueryContext) -> list[str]:
    if context.selection.budget is None:
        return []
    return list(filter(None, [buying.given_up(context), "".join(buying.sentence(context))]))


@contextmanager
def counted_rows(gateway: Gateway, query: Query) -> Iterator[tuple[int, sql.Relation]]:
    """Gives the number of a query's rows before any is fetched, and the rows.

    Whatever is done with them is stopped when the time is up.
    """
    gateway = query.facing(gateway)
    text, values, days = query.as_sql(gateway)
    with (
        gateway.connection_for(text, values, days) as connection,
        sql.time_limit(connection, MOST_SECONDS),
    ):
        yield sql.value(connection, f"select count(*) from ({text}\n)"), connection.sql(text)
