"""The commands that write reviews and send digests."""

import shutil
from calendar import monthrange
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from commands import output
from commands.context import read_secret, workspace_of
from commands.reports import First, Last, Period
from sending import pauses
from warehouse.gateway import Gateway
from warehouse.selection import Selection
from workspace import accounts, passwords, settings
from workspace.digest_clients import Scope
from workspace.errors import Refused
from workspace.work_folders import WorkFolder

secret_app = typer.Typer(
    help="Keep what Orderlens signs in to other systems with.", no_args_is_help=True
)
DigestName = Annotated[str, typer.Argument(help="The digest's name.")]


def review(
    context: typer.Context,
    client: Annotated[
        str | None, typer.Option(metavar="ID", help="Holds only what this client may see.")
    ] = None,
    supplier: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Writes this supplier's scorecard, of inbound orders."),
    ] = None,
    month: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m"], metavar="YYYY-MM", help="The period.")
    ] = None,
    period: Period = None,
    first: First = None,
    last: Last = None,
    comment: Annotated[str, typer.Option(help="Stands below the figures, in each review.")] = "",
    target: Annotated[
        Path | None, typer.Option("-o", "--output", help="A .pdf or .xlsx file.")
    ] = None,
    each_client: Annotated[
        bool, typer.Option("--each-client", help="Writes both files for every client.")
    ] = False,
    folder: Annotated[Path | None, typer.Option("--out", help="The folder for those.")] = None,
) -> None:
    """Write a service review, or a supplier's scorecard.

    Without a period, it is for the last month that is over.
    """
    from sending import review as reviews

    if sum(map(bool, [month, period, first or last])) > 1:
        raise typer.BadParameter("Give one of --month, --period, and --from with --to.")
    if supplier is not None and (each_client or folder or not target):
        raise typer.BadParameter("With --supplier, give -o FILE, and not --each-client or --out.")
    is_for_all = each_client and folder and not (client or target)
    if not (is_for_all or (target and not (each_client or folder))):
        raise typer.BadParameter("Give -o FILE, or --each-client with --out DIR.")
    if month:
        first, last = month, month.replace(day=monthrange(month.year, month.month)[1])
    with Gateway.open(workspace_of(context)) as gateway:
        days = Selection(period=str(period)) if period else None
        if first or last:
            days = Selection(first and first.date(), last and last.date())
            days = days.with_both_days(gateway.now.date())
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            for each, paths in reviews.write_for_each_client(
                gateway, days, lambda _: comment, folder
            ):
                said = [f"Wrote {path}." for path in paths] or [f"{each} had no order due then."]
                typer.echo(output.printable("\n".join(said)))
        elif target:
            # A failure must not spoil a file that is there already.
            with WorkFolder() as drafts:
                if supplier is None:
                    made = reviews.for_client(gateway, client, days, comment)
                else:
                    made = reviews.for_supplier(gateway, supplier, client, days, comment)
                reviews.write(made, drafts / f"review{target.suffix}")
                shutil.copyfile(drafts / f"review{target.suffix}", target)
            typer.echo(output.printable(f"Wrote {target}: {', '.join(made.heading)}."))


def send(
    context: typer.Context,
    name: DigestName,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Prints it instead.")] = False,
) -> None:
    """Send a digest now."""
    from sending import delivering, layouts

    workspace = workspace_of(context)
    digest = settings.load(workspace).digest_named(name)
    if dry_run:
        content = delivering.preview(workspace, digest)
        typer.echo(
            output.printable(layouts.as_text(content) if content else delivering.NOTHING_NEW)
        )
        return
    deliveries = delivering.send_now(workspace, digest, "command line")
    said = output.printable("\n".join(each.message for each in deliveries))
    if any(each.has_failed for each in deliveries):
        raise Refused(said)
    typer.echo(said)


def resume(context: typer.Context, name: DigestName) -> None:
    """Resume a paused digest, with the clients that its user sees now."""
    workspace = workspace_of(context)
    digest = settings.load(workspace).digest_named(name)
    scope = Scope.of(accounts.get(workspace, digest.user).clients)
    pauses.resume(workspace, digest, scope)
    said = f"Resumed {name}. It sends the figures of {scope} to {digest.recipients}."
    typer.echo(output.printable(said))


@secret_app.command()
def mail(context: typer.Context) -> None:
    """Keep the mail server's password. It is read from a pipe, or asked for."""
    workspace = workspace_of(context)
    server = settings.load(workspace).mail
    if not (server and server.user):
        raise Refused(f"First give [mail] its host and user in {settings.FILE_NAME}.")
    passwords.keep(workspace, server.password_key, read_secret("Password"))
    typer.echo(f"Kept the password of {server.user} at {server.host}.")


@secret_app.command()
def sso(context: typer.Context) -> None:
    """Keep the client secret for single sign-on. It is read from a pipe, or asked for."""
    workspace = workspace_of(context)
    provider = settings.load(workspace).sso
    if provider is None:
        raise Refused(f"First give [sso] its issuer and client_id in {settings.FILE_NAME}.")
    passwords.keep(workspace, provider.secret_key, read_secret("Client secret").strip())
    typer.echo(f"Kept the client secret of {provider.client_id} at {provider.issuer}.")


@secret_app.command()
def webhook(context: typer.Context, name: DigestName) -> None:
    """Keep the address of a digest's webhook. It is read from a pipe, or asked for."""
    from sending import webhooks

    workspace = workspace_of(context)
    digest = settings.load(workspace).digest_named(name)
    if not digest.webhook:
        raise Refused(
            f'First give that digest webhook = "slack" or "teams" in {settings.FILE_NAME}.'
        )
    passwords.keep(workspace, digest.webhook_key, webhooks.checked(read_secret("Address")))
    typer.echo(f"Kept the webhook of {name}.")
