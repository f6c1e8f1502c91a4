"""The `user` commands."""

import sys
from typing import Annotated

import typer

from commands import output
from commands.context import workspace_of
from sending import pauses
from workspace import accounts, sign_in
from workspace.accounts import Role
from workspace.home import Workspace

app = typer.Typer(help="Manage accounts.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The name that the user signs in with.")]
GivenRole = Annotated[
    Role, typer.Option(help="A viewer looks, a manager also adds files, and an admin does all.")
]
Clients = Annotated[
    list[str] | None, typer.Option("--client", help="Limit a viewer to this client.")
]
FromStdin = Annotated[bool, typer.Option("--password-stdin", help="Read the password from a pipe.")]


@app.command()
def add(
    context: typer.Context,
    name: Name,
    role: GivenRole,
    clients: Clients = None,
    password_stdin: FromStdin = False,
) -> None:
    """Add an account."""
    account = accounts.add(
        workspace_of(context), name, _password(password_stdin), role, clients or []
    )
    typer.echo(f"Added {account.name} as {role}.")


@app.command("list")
def list_accounts(context: typer.Context, out: output.Target = None) -> None:
    """List the accounts."""
    everyone = accounts.load(workspace_of(context)).values()
    rows = [(account.name, account.role.value, ", ".join(account.clients)) for account in everyone]
    output.print_rows("name text, role text, clients text", rows, out)


@app.command()
def passwd(context: typer.Context, name: Name, password_stdin: FromStdin = False) -> None:
    """Set a password. This signs the user out everywhere and lifts any lock-out."""
    workspace = workspace_of(context)
    account = accounts.get(workspace, name)
    accounts.set_password(workspace, account.name, _password(password_stdin))
    sign_in.forget_attempts(workspace, account.name)
    typer.echo(f"Changed the password of {account.name}.")


@app.command()
def access(
    context: typer.Context,
    name: Name,
    role: GivenRole,
    clients: Clients = None,
    all_clients: Annotated[
        bool, typer.Option("--all-clients", help="Let a limited viewer see every client.")
    ] = False,
) -> None:
    """Change a user's role or clients. A viewer keeps their clients unless others are named."""
    if all_clients and clients:
        raise typer.BadParameter("Give either --client or --all-clients.")
    account = accounts.set_access(workspace_of(context), name, role, [] if all_clients else clients)
    seen = ", ".join(account.clients) or "every client"
    typer.echo(f"{account.name} is now {role}, and sees {seen}.")
    _name_paused_digests(workspace_of(context), account.name)


@app.command()
def remove(context: typer.Context, name: Name) -> None:
    """Remove an account."""
    accounts.remove(workspace_of(context), name)
    typer.echo(f"Removed {name}.")
    _name_paused_digests(workspace_of(context), name)


def _name_paused_digests(workspace: Workspace, name: str) -> None:
    for notice in pauses.notices(workspace, name):
        typer.echo(output.printable(notice))


def _password(from_stdin: bool) -> str:
    if from_stdin:
        return sys.stdin.readline().rstrip("\r\n")
    return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True))
