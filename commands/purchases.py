"""The commands for purchase orders."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from commands import output
from commands.context import workspace_of
from commands.reports import DAY
from warehouse import builds
from warehouse.gateway import Gateway
from workspace import settings
from workspace.errors import Refused
from workspace.home import Workspace
from workspace.work_folders import WorkFolder

app = typer.Typer(help="Place, print and receive purchase orders.", no_args_is_help=True)
Number = Annotated[str, typer.Argument(metavar="NUMBER", help="Such as OL-0001.")]
BY = "command line"


@app.command()
def place(
    context: typer.Context,
    supplier: Annotated[str, typer.Option(metavar="ID", help="unknown for products without one.")],
    organization: Annotated[
        str | None, typer.Option(metavar="ID", help="If several buy from this supplier.")
    ] = None,
    buyer: Annotated[str | None, typer.Option(help="Who the order is from.")] = None,
    deliver_to: Annotated[str | None, typer.Option(help="The place of delivery.")] = None,
) -> None:
    """Place a supplier's draft, as the report buy shows it. Nothing is sent to the supplier."""
    from analysis import buying, purchasing
    from analysis.query_context import QueryContext
    from etl import purchase_orders

    with _changing(context) as gateway:
        whole = QueryContext(gateway)
        drafts = [
            each
            for each in buying.drafts(whole)
            if each.supplier_id == supplier and organization in (None, each.organization_id)
        ]
        if not drafts:
            raise Refused(f"No product that is planned has the supplier {supplier}.")
        drafts = [each for each in drafts if buying.totals(each.of(whole))]
        if not drafts:
            raise Refused(f"Nothing is to be ordered from {supplier}.")
        if len(drafts) > 1:
            names = ", ".join(each.organization_id for each in drafts)
            raise Refused(f"Several buy from {supplier}. Give --organization, one of: {names}.")
        (draft,), sender_name = drafts, settings.load(gateway.workspace).sender_name
        chosen = draft.of(whole)
        usual_buyer, usual_place = purchasing.usual_heading(chosen, sender_name)
        said = ["".join(buying.sentence(chosen)), *buying.cautions(chosen)]
        if short := buying.below_minimum(chosen, draft):
            said.append(short.said)
        parties = purchase_orders.Parties(
            buyer or usual_buyer,
            deliver_to or usual_place,
            draft.supplier_name,
            draft.supplier_address,
        )
        po_id = purchase_orders.place(gateway, chosen.selection, parties, BY)
        typer.echo(output.printable(f"Placed {po_id} with {draft.title}: {' '.join(said)}"))


@app.command("list")
def list_orders(context: typer.Context, out: output.Target = None) -> None:
    """List the orders that were placed, and the drafts that were edited."""
    from analysis import purchasing
    from analysis.query_context import QueryContext

    with Gateway.open(_current(workspace_of(context))) as gateway:
        output.print_table(purchasing.with_drafts(QueryContext(gateway)).run(gateway), out)


@app.command()
def receive(
    context: typer.Context,
    number: Number,
    total: Annotated[
        list[str] | None,
        typer.Option(metavar="PRODUCT=UNITS", help="All that has come of a product so far."),
    ] = None,
    on: Annotated[
        datetime | None, typer.Option(formats=DAY, metavar="DAY", help="The day that it came.")
    ] = None,
) -> None:
    """Record that an order has come: all that is open of it, or with --total a part."""
    from etl import purchase_orders

    try:
        totals = {each.rpartition("=")[0]: float(each.rpartition("=")[2]) for each in total or []}
    except ValueError as error:
        raise typer.BadParameter("Write --total as PRODUCT=UNITS, such as NUT=60.") from error
    with _changing(context) as gateway:
        purchase_orders.receive(gateway, number, totals, on.date() if on else None, BY)
    _say_how_it_stands(gateway.workspace, number)


@app.command()
def cancel(
    context: typer.Context,
    number: Number,
    product: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this product's line.")
    ] = None,
) -> None:
    """Cancel what is still open of an order. Nothing is sent to the supplier."""
    from etl import purchase_orders

    with _changing(context) as gateway:
        purchase_orders.cancel(gateway, number, product or [], BY)
    _say_how_it_stands(gateway.workspace, number)


@app.command("print")
def print_order(
    context: typer.Context,
    number: Number,
    target: Annotated[
        Path | None, typer.Option("-o", "--output", help="A .pdf or .xlsx file.")
    ] = None,
) -> None:
    """Write an order for its supplier. Without -o, it is a PDF that is named by its number."""
    from analysis import purchasing
    from analysis.query_context import QueryContext
    from sending import purchase_order
    from sending.review import sender

    workspace = _current(workspace_of(context))
    with Gateway.open(workspace) as gateway, WorkFolder() as folder:
        order = purchasing.document(QueryContext(gateway), number)
        target = target or Path(f"{order.po_id}.pdf")
        # A failure must not spoil a file that is there already.
        purchase_order.write(order, sender.of(workspace), folder / f"order{target.suffix}")
        shutil.copyfile(folder / f"order{target.suffix}", target)
    typer.echo(output.printable(f"Wrote {target}."))


@contextmanager
def _changing(context: typer.Context) -> Iterator[Gateway]:
    """Gives figures that know of every file, and brings them up to date after the change."""
    workspace = _current(workspace_of(context))
    with Gateway.open(workspace) as gateway:
        yield gateway
    _current(workspace)


def _current(workspace: Workspace) -> Workspace:
    """Refreshes the workspace if its figures are out of date, with the Now that was last given."""
    from etl.build import refresh

    if refresh.is_due(workspace):
        last = builds.current(workspace)
        with output.progress() as show:
            refresh.refresh(workspace, last.now if last and last.is_as_of else None, progress=show)
    return workspace


def _say_how_it_stands(workspace: Workspace, number: str) -> None:
    from analysis import purchasing
    from analysis.query_context import QueryContext

    with Gateway.open(workspace) as gateway:
        order = (
            QueryContext(gateway).by_own(po_id=[number.strip().upper()]).total("purchase_orders")
        )
        typer.echo(output.printable(purchasing.described(order)))
