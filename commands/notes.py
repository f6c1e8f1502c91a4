"""The command that notes something on orders."""

from typing import Annotated

import typer

from commands import output
from commands.context import workspace_of
from warehouse import selection
from warehouse.gateway import Gateway
from warehouse.selection import Selection
from workspace.directions import Direction
from workspace.plurals import counted


def note(
    context: typer.Context,
    orders: Annotated[list[str], typer.Argument(metavar="ORDER...", help="The orders' numbers.")],
    company: Annotated[
        str | None,
        typer.Option(metavar="ID", help="The source system, if several have the number."),
    ] = None,
    reason: Annotated[str | None, typer.Option(metavar="NAME", help="Why it missed.")] = None,
    text: Annotated[str | None, typer.Option(help="A note, which clients never see.")] = None,
    owner: Annotated[str | None, typer.Option(metavar="USER", help="Who looks after it.")] = None,
    snooze_until: Annotated[
        str | None, typer.Option(metavar="DAY", help="Keep it off today's list until then.")
    ] = None,
    direction: Annotated[
        Direction, typer.Option(help="inbound for purchase orders and receipts.")
    ] = Direction.OUTBOUND,
) -> None:
    """Give orders a reason, a note, an owner or a snooze. An empty value clears one.

    Without any of these, print what has been noted on them.
    """
    from etl import annotations

    change = annotations.Change(reason, text, owner, snooze_until)
    with Gateway.open(workspace_of(context)).facing(direction) as gateway:
        found = {annotations.find(gateway, number, company) for number in orders}
        if not change.given:
            where = {"order_id": orders, "company_id": [order.company_id for order in found]}
            output.print_table(selection.run(gateway, "notes", Selection(where=where)), None)
            return
        annotations.record(gateway, list(found), change, "command line")
        if annotations.snoozes_nothing(gateway, change):
            typer.echo("That day is past, so the snooze is over already.", err=True)
    typer.echo(f"Saved for {counted(len(found), 'order')}.")
