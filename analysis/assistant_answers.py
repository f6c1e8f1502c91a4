"""Reports, findings and orders for an assistant, with all that it needs to quote them rightly.

A person reads a figure beside its help text, its terms and the sidebar. An assistant sees none of
those, so each answer carries them.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any
from zoneinfo import ZoneInfo

from analysis import directions, order, report_requests, scope, staleness, terms
from analysis.findings import ranked
from analysis.query_context import Query, QueryContext, Result
from analysis.report_requests import Options
from warehouse import reports, selection
from warehouse.gateway import Gateway
from warehouse.metrics.columns import Column
from warehouse.metrics.dimensions import Level
from warehouse.reports.kinds import Report
from workspace.directions import Direction
from workspace.errors import Refused

Answer = dict[str, Any]
MOST_ROWS = 200


def report_list(gateway: Gateway) -> Answer:
    context = QueryContext(gateway)
    dimensions = directions.in_both(context, lambda side: side.dimensions)
    return {
        "reports": [
            {"name": name, "about": each.description, "takes": _options_of(each)}
            for name, each in reports.REPORTS.items()
        ],
        "dimensions": _definitions(dimensions, dimensions),
        "data": _how_current(context.facing(directions.usual(context))),
    }


def _options_of(report: Report) -> list[str]:
    """Lists the options that a report takes beside `by` and `where`."""
    takes = {
        "period": report.dated_by,
        "compare": report.compares_periods,
        "clock": report.durations,
        "direction": report.takes_direction,
        "budget": report.takes_budget,
    }
    return [option for option, is_taken in takes.items() if is_taken]


def report(gateway: Gateway, name: str, options: Options, limit: int | None) -> Answer:
    context, asked = report_requests.for_report(gateway, name, options), reports.get(name)
    context = replace(context, selection=selection.as_read(asked, context.selection, context.today))
    if options.compare == "year" and not asked.compares_periods:
        raise Refused(f"The report {name} compares no periods. Ask for each period in turn.")
    table = _table(context, context.query(name, *options.by), limit)
    of_orders = _of_the_orders(context) if asked.is_about_orders else context.unfiltered()
    return {
        "report": name,
        "about": asked.description,
        **_selected(context, is_dated=bool(asked.dated_by), is_compared=asked.compares_periods),
        **table,
        "notes": _notes(context, asked),
        "terms": terms.remarks(of_orders) if asked.is_about_orders else [],
        "data": _how_current(of_orders),
    }


def _notes(context: QueryContext, asked: Report) -> list[str]:
    notes = [
        *report_requests.absent_values(context, asked),
        *report_requests.given_up_for_budget(context),
        *scope.clock(context),
    ]
    by_dimensions = context.selection.where.keys() <= context.gateway.dimensions.keys()
    if asked.level is Level.ORDER and by_dimensions and scope.filters_lines(context):
        notes.append("These are the whole orders that have such a line or step.")
    if asked.is_about_orders and not asked.is_list and scope.filters_outcomes(context):
        notes.append("The orders are picked by how they turned out, which skews the rates.")
    return notes


def _of_the_orders(context: QueryContext) -> QueryContext:
    """Keeps the filters that say whose orders they are, which every report on orders takes."""
    where = context.selection.where
    whose = {name: where[name] for name in ("client_id", "supplier_id") if name in where}
    return context.unfiltered().narrowed(**whose)


def findings(gateway: Gateway, options: Options) -> Answer:
    context = report_requests.for_findings(gateway, options)
    return {
        **_selected(context, is_dated=True, is_compared=True),
        "findings": [
            {"kind": each.kind.value, "text": each.text, "link": str(each.link)}
            for each in ranked(context)
            # Stock takes no filter, and must not pass for that of the client who is asked about.
            if not (options.where and each.link.page == "stock")
        ],
        "notes": [
            *report_requests.why_no_findings(context, options),
            *report_requests.absent_values(context, reports.get("otif")),
            "Orders to chase are of any date. Stock is as it stands, and left out under a filter.",
        ],
        "terms": terms.remarks(context),
        "data": _how_current(_of_the_orders(context)),
    }


def one_order(
    gateway: Gateway, typed: str, company: str | None, direction: Direction | None
) -> Answer:
    context = QueryContext(gateway)
    context = context.facing(direction or directions.usual(context))
    number, alike = order.look_up(context, typed)
    if number is None:
        offered = f" These numbers are like it: {', '.join(alike)}." if alike else ""
        for other in set(directions.seen(context)) - {context.direction}:
            if order.look_up(context.facing(other), typed)[0]:
                offered += f" There is an {other} one, so give that as the direction."
        raise Refused(f"There is no {context.direction} order {typed}.{offered}")
    context = context.narrowed(order_id=[number])
    companies = [row["company_id"] for row in context.rows("order_summary")]
    if company not in companies and (company or len(companies) > 1):
        raise Refused(f"Give one of these as the company_id: {', '.join(companies)}.")
    context = context.narrowed(company_id=[company or companies[0]])
    summary = context.total("order_summary")
    sentences = [
        order.verdict(context, summary),
        *order.annotation_sentences(summary),
        order.where_the_time_went(context, summary),
    ]
    parts = {"notes": order.NOTE_COLUMNS} | {name: each[1] for name, each in order.PARTS.items()}
    return {
        "direction": context.direction.value,
        "in_words": " ".join(filter(None, map("".join, sentences))),
        "order": _table(context, context.query("order_summary"), None),
        **{
            name: _table(context, context.query(name), MOST_ROWS, columns)
            for name, columns in parts.items()
            if context.can_read(name) and context.total(name)
        },
        "terms": terms.of_order(context, summary),
        "data": _how_current(context.unfiltered().narrowed(client_id=[summary["client_id"]])),
    }


def _table(
    context: QueryContext, query: Query, limit: int | None, columns: Iterable[str] = ()
) -> Answer:
    """Fetches a query's rows with their definitions. Only a `limit` may leave rows out."""
    with report_requests.counted_rows(context.gateway, query) as (count, rows):
        if limit is None and count > MOST_ROWS:
            raise Refused(
                f"That is {count:,} rows, and an answer holds at most {MOST_ROWS}. Add a period or "
                "a filter, take a report that sums them up, or ask for the first rows with limit."
            )
        if shown := [name for name in columns if name in rows.columns]:
            rows = rows.select(*shown)
        result = Result(
            dict(zip(rows.columns, map(str, rows.types), strict=True)),
            rows.limit(limit or MOST_ROWS).fetchall(),
        )
    return {
        "columns": _definitions(result.types, query.columns(context.gateway)),
        "rows": result.rows,
        "rows_left_out": count - len(result.values),
    }


def _definitions(names: Iterable[str], known: Mapping[str, Column]) -> dict[str, str]:
    return {
        name: f"{known[name].label} ({known[name].unit.value}): {known[name].meaning}"
        for name in names
    }


def _selected(context: QueryContext, is_dated: bool, is_compared: bool) -> Answer:
    """Says which days and filters the figures are for, whatever was left to the defaults."""
    found: Answer = {"direction": context.direction.value, "where": dict(context.selection.where)}
    found["period"] = _days(context) if is_dated else "How things stand at the end of the data"
    if is_compared and (earlier := context.before()):
        found["compared_with"] = _days(earlier)
    return found


def _days(context: QueryContext) -> Answer:
    first_day, last_day = context.selection.first_day, context.selection.last_day
    return {"from": first_day or "any date", "to": last_day or "any date"}


def _how_current(context: QueryContext) -> Answer:
    gateway, now = context.gateway, next(iter(context.nows()), {})
    build, latest = gateway.build, now.get("latest_now", gateway.now)
    warnings = [*staleness.causes(gateway).values(), staleness.stalled_data(context)]
    found = {
        "up_to": latest,
        "refreshed_at": build.built_at.astimezone(ZoneInfo(build.zone)),
        "time_zone": build.zone,
        "is_made_up_sample": build.is_sample,
        "warnings": [
            *("".join(each) for each in warnings if each),
            *(each.message for each in gateway.check_results),
        ],
    }
    if now.get("earliest_now", latest) != latest:
        found["for_some_clients_only_up_to"] = now["earliest_now"]
    if day := context.unfiltered().total("stock_summary").get("snapshot_date"):
        found["stock_counted_up_to"] = day
    return found
