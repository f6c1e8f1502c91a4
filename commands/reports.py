"""The commands that read the published build."""

from dataclasses import replace
from datetime import datetime
from enum import StrEnum
from typing import Annotated

import typer

from commands import output, wording
from commands.context import pairs, workspace_of
from warehouse import database_file, periods, reports, selection
from warehouse.gateway import Gateway
from warehouse.selection import Selection
from workspace import accounts, durable
from workspace.directions import Direction
from workspace.errors import Refused

DAY = ["%Y-%m-%d"]
First = Annotated[
    datetime | None,
    typer.Option("--from", formats=DAY, metavar="DAY", help="The first day, as 2026-03-01."),
]
Last = Annotated[
    datetime | None,
    typer.Option("--to", formats=DAY, metavar="DAY", help="The last day, which is included."),
]
PeriodName = StrEnum("PeriodName", periods.CALENDAR)  # type: ignore[misc]
Period = Annotated[PeriodName | None, typer.Option(help="Counted from Now.")]
Comparison = StrEnum("Comparison", ["before", "year"])
Compare = Annotated[Comparison, typer.Option(help="With the period before, or a year earlier.")]
ClockName = StrEnum("ClockName", ["elapsed", "working"])
Clock = Annotated[ClockName, typer.Option(help="Count all hours, or only working hours.")]
Where = Annotated[
    list[str] | None,
    typer.Option(metavar="FIELD=VALUE", help="A filter. Repeat it for either of several values."),
]
WhichWay = Annotated[
    Direction | None, typer.Option(help="inbound for purchase orders and receipts.")
]
User = Annotated[str | None, typer.Option(help="Show what this user would see.")]


def report(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="Such as otif. A wrong one lists them all.")],
    first: First = None,
    last: Last = None,
    period: Period = None,
    compare: Compare = Comparison.before,
    by: Annotated[list[str] | None, typer.Option(help="day, week, month or a dimension.")] = None,
    where: Where = None,
    clock: Clock = ClockName.elapsed,
    direction: WhichWay = None,
    budget: Annotated[
        float | None, typer.Option(metavar="AMOUNT", help="The most that the report buy may cost.")
    ] = None,
    user: User = None,
    out: output.Target = None,
) -> None:
    """Print a report."""
    if budget is not None and "within_budget" not in reports.get(name).words:
        raise Refused(f"The report {name} takes no budget. Leave out --budget.")
    if (first or last or period) and not reports.get(name).dated_by:
        raise Refused(f"The report {name} takes no period. Leave out --from, --to and --period.")
    is_working = clock is ClockName.working
    if is_working and not reports.get(name).durations:
        raise Refused(f"The report {name} has no times in working hours. Leave out --clock.")
    with _gateway(context, user, reports.get(name).direction_for(direction)) as gateway:
        chosen = _selection(gateway, first, last, period, compare, where)
        chosen = replace(chosen, counts_working_hours=is_working)
        if budget is not None:
            chosen = _within_budget(gateway, chosen, budget)
        output.print_table(selection.run(gateway, name, chosen, by or []), out)


def _within_budget(gateway: Gateway, chosen: Selection, budget: float) -> Selection:
    """Adds a budget to the selection, and says what is given up for it."""
    from analysis import buying
    from analysis.query_context import QueryContext

    context = buying.with_budget(QueryContext(gateway, chosen), budget)
    said = [buying.given_up(context), "".join(buying.sentence(context))]
    typer.echo(output.printable(" ".join(filter(None, said))), err=True)
    return context.selection


def findings(
    context: typer.Context,
    first: First = None,
    last: Last = None,
    period: Period = None,
    compare: Compare = Comparison.before,
    where: Where = None,
    user: User = None,
    out: output.Target = None,
) -> None:
    """Print the Overview's findings. Without dates, for the 90 days up to Now.

    Orders to chase are of any date, and stock takes neither dates nor filters.
    """
    from analysis import directions, segments
    from analysis.findings import ranked
    from analysis.query_context import QueryContext

    with _gateway(context, user) as opened:
        gateway = opened.facing(directions.usual(QueryContext(opened)))
        chosen = _selection(gateway, first, last, period, compare, where)
        query_context = QueryContext(gateway, chosen.with_both_days(gateway.now.date()))
        # A link could not carry any other filter.
        filters = segments.order_filters(query_context)
        if unknown := sorted(chosen.where.keys() - filters):
            raise Refused(f"There is no filter {unknown[0]}. Choose from: {', '.join(filters)}.")
        found = ranked(query_context)
        if (first or last or period or where) and not (
            query_context.total("otif") or query_context.total("cohorts")
        ):
            typer.echo("No order falls within this period and these filters.", err=True)
    rows = [(each.finding_id, each.kind.value, each.text, str(each.link)) for each in found]
    output.print_rows("finding_id text, kind text, text text, link text", rows, out)


def export(
    context: typer.Context,
    model: Annotated[
        str | None, typer.Argument(help="Such as orders_enriched. A wrong one lists them all.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Write every model to one .duckdb file.")
    ] = False,
    direction: WhichWay = None,
    user: User = None,
    out: output.Target = None,
) -> None:
    """Print a whole model, or write all of them as a DuckDB file."""
    if everything == (model is not None):
        raise typer.BadParameter("Give either a model or --all.")
    if model is not None:
        with _gateway(context, user, direction) as gateway:
            output.print_table(gateway.model(model), out)
        return
    if out is None or out.suffix.lower() != database_file.SUFFIX:
        raise Refused("With --all, name a DuckDB file, as in -o orderlens.duckdb.")
    if direction:
        raise Refused("The file holds both directions. Leave out --direction.")
    # DuckDB would play the old file's unsaved changes into the new one.
    if out.with_name(f"{out.name}.wal").exists():
        raise Refused(f"{out} has unsaved changes. Close it in the other program first.")
    with _gateway(context, user) as gateway, durable.replacing(out) as draft:
        # DuckDB does not take an empty file for a new one.
        draft.unlink()
        database_file.write(gateway, draft)


def sql(
    context: typer.Context,
    query: Annotated[str, typer.Argument(help="A query in DuckDB's SQL, such as `show tables`.")],
    out: output.Target = None,
) -> None:
    """Run a query on the public models. It changes nothing."""
    with _gateway(context, None) as gateway, database_file.answer_to(gateway, query) as rows:
        output.print_table(rows, out)


def checks(context: typer.Context, out: output.Target = None) -> None:
    """List what the published build's checks found, and the digests that failed."""
    from sending import outbox

    with _gateway(context, None) as gateway:
        rows = [
            (each.check, each.severity, each.rows, wording.check_result(each, gateway.workspace))
            for each in outbox.with_failures(gateway)
        ]
    output.print_rows('"check" text, severity text, rows bigint, message text', rows, out)


def _selection(
    gateway: Gateway,
    first: datetime | None,
    last: datetime | None,
    period: str | None,
    compare: str,
    where: list[str] | None,
) -> Selection:
    if period and (first or last):
        raise typer.BadParameter("Give --period, or --from and --to.")
    days = (first.date() if first else None, last.date() if last else None)
    chosen = Selection(*days, pairs(where), compares_with_last_year=compare == "year")
    return chosen.in_period(str(period), gateway.now.date()) if period else chosen


def _gateway(
    context: typer.Context, user: str | None, direction: Direction | None = None
) -> Gateway:
    workspace = workspace_of(context)
    gateway = Gateway.open(workspace, None if user is None else accounts.get(workspace, user))
    return gateway.facing(direction)
