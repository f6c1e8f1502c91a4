"""The commands that read the published build."""

from datetime import datetime
from typing import Annotated

import typer

from commands import output, wording
from commands.context import home_of, pairs
from warehouse import reports, selection
from warehouse.catalogue.dimensions import ORDER_FILTERS
from warehouse.gateway import Gateway
from warehouse.selection import Selection
from workspace import accounts
from workspace.errors import Refused

DAY = ["%Y-%m-%d"]
First = Annotated[datetime | None, typer.Option("--from", formats=DAY, metavar="DAY")]
Last = Annotated[datetime | None, typer.Option("--to", formats=DAY, metavar="DAY")]
Where = Annotated[list[str] | None, typer.Option(metavar="FIELD=VALUE")]
User = Annotated[str | None, typer.Option(help="Show what this user would see.")]


def report(
    context: typer.Context,
    name: str,
    first: First = None,
    last: Last = None,
    by: Annotated[list[str] | None, typer.Option(help="day, week, month or a dimension.")] = None,
    where: Where = None,
    user: User = None,
    out: output.Target = None,
) -> None:
    """Print a report."""
    if (first or last) and not reports.get(name).dated_by:
        raise Refused(f"The report {name} takes no period. Leave out --from and --to.")
    chosen = _selection(first, last, where)
    with _gateway(context, user) as gateway:
        output.print_table(selection.run(gateway, name, chosen, by or []), out)


def findings(
    context: typer.Context,
    first: First = None,
    last: Last = None,
    where: Where = None,
    user: User = None,
    out: output.Target = None,
) -> None:
    """Print the Overview's findings. Without dates, for the 90 days up to Now.

    Orders to chase are of any date, and stock takes neither dates nor filters.
    """
    from analysis.figures import Figures
    from analysis.findings import top

    chosen = _selection(first, last, where)
    # A link could not carry any other filter.
    if unknown := sorted(chosen.where.keys() - ORDER_FILTERS):
        raise Refused(f"There is no filter {unknown[0]}. Choose from: {', '.join(ORDER_FILTERS)}.")
    with _gateway(context, user) as gateway:
        figures = Figures(gateway, chosen.with_both_days(gateway.now.date()))
        found = top(figures)
        if (first or last or where) and not (figures.total("otif") or figures.total("cohorts")):
            typer.echo("No order falls within this period and these filters.", err=True)
    rows = [(each.finding_id, each.kind.value, each.text, str(each.link)) for each in found]
    output.print_rows("finding_id text, kind text, text text, link text", rows, out)


def export(
    context: typer.Context, model: str, user: User = None, out: output.Target = None
) -> None:
    """Print a whole model."""
    with _gateway(context, user) as gateway:
        output.print_table(gateway.model(model), out)


def checks(context: typer.Context, out: output.Target = None) -> None:
    """List what the published build's checks found."""
    with _gateway(context, None) as gateway:
        rows = [
            (each.check, each.severity, each.rows, wording.check_result(each, gateway.home))
            for each in gateway.check_results
        ]
    output.print_rows('"check" text, severity text, rows bigint, message text', rows, out)


def _selection(first: datetime | None, last: datetime | None, where: list[str] | None) -> Selection:
    return Selection(first.date() if first else None, last.date() if last else None, pairs(where))


def _gateway(context: typer.Context, user: str | None) -> Gateway:
    home = home_of(context)
    return Gateway.open(home, None if user is None else accounts.get(home, user))
