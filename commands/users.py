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
Email = Annotated[str | None, typer.Option(help="The address that single sign-on knows them by.")]
FromStdin = Annotated[bool, typer.Option("--password-stdin", help="Read the password from a pipe.")]


@app.command()
def add(
    context: typer.Context,
    name: Name,
    role: GivenRole,
    clients: Clients = None,
    password_stdin: FromStdin = False,
    email: Email = None,
) -> None:
    """Add an account. With --email it has no password, unless one is piped in."""
    password = "" if email and not password_stdin else _password(password_stdin)
    account = accounts.add(workspace_of(context), name, password, role, clients or [], email or "")
    typer.echo(f"Added {account.name} as {role}.")


@app.command("list")
def list_accounts(context: typer.Context, out: output.Target = None) -> None:
    """List the accounts."""
    everyone = accounts.load(workspace_of(context)).values()
    rows = [(each.name, each.role.value, ", ".join(each.clients), each.email) for each in everyone]
    output.print_rows("name text, role text, clients text, email text", rows, out)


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
    email: Email = None,
) -> None:
    """Change a user's role, clients or address. What is not named stays as it is."""
    if all_clients and clients:
        raise typer.BadParameter("Give either --client or --all-clients.")
    clients = [] if all_clients else clients
    account = accounts.set_access(workspace_of(context), name, role, clients, email=email)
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
