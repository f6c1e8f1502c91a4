"""The commands that read the published build."""

from dataclasses import replace
from datetime import datetime
from enum import StrEnum
from typing import Annotated

import typer

from analysis import report_requests
from analysis.query_context import QueryContext
from analysis.report_requests import Options
from commands import output, wording
from commands.context import pairs, workspace_of
from warehouse import database_file, reports
from warehouse.gateway import Gateway
from workspace import accounts, durable, extras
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
PeriodName = StrEnum("PeriodName", report_requests.PERIODS)  # type: ignore[misc]
Period = Annotated[
    PeriodName | None,
    typer.Option(help="Counted from the end of the data. A number means so many days."),
]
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
    options = _options(first, last, period, compare, where)
    options = replace(options, by=by or (), clock=clock, direction=direction, budget=budget)
    with _gateway(context, user) as gateway:
        selected = report_requests.for_report(gateway, name, options)
        _remark(_on_absent_values(selected, name))
        _remark(report_requests.given_up_for_budget(selected))
        output.print_table(selected.query(name, *options.by).run(gateway), out)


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
    """Print the Overview's findings. Without dates, for the last 90 days of the data.

    Orders to chase are of any date, and stock takes neither dates nor filters.
    """
    from analysis.findings import ranked

    options = _options(first, last, period, compare, where)
    with _gateway(context, user) as gateway:
        selected = report_requests.for_findings(gateway, options)
        found = ranked(selected)
        _remark(report_requests.why_no_findings(selected, options))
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


def mcp(context: typer.Context, user: User = None) -> None:
    """Answer an assistant on standard input and output, by the Model Context Protocol."""
    extras.require("mcp", "mcp")
    from commands import mcp_server

    workspace = workspace_of(context)
    mcp_server.server(workspace, None if user is None else accounts.get(workspace, user).name).run()


def _options(
    first: datetime | None,
    last: datetime | None,
    period: str | None,
    compare: str,
    where: list[str] | None,
) -> Options:
    if period and (first or last):
        raise typer.BadParameter("Give --period, or --from and --to.")
    days = (first.date() if first else None, last.date() if last else None)
    return Options(*days, period, compare, pairs(where))


def _on_absent_values(selected: QueryContext, name: str) -> list[str]:
    """Names the filters' values that the data lacks. A script gets its empty table all the same."""
    try:
        return report_requests.absent_values(selected, reports.get(name))
    except Refused as misspelling:
        return [str(misspelling)]


def _remark(sentences: list[str]) -> None:
    if sentences:
        typer.echo(output.printable(" ".join(sentences)), err=True)


def _gateway(
    context: typer.Context, user: str | None, direction: Direction | None = None
) -> Gateway:
    workspace = workspace_of(context)
    gateway = Gateway.open(workspace, None if user is None else accounts.get(workspace, user))
    return gateway.facing(direction)
