"""The `token` commands."""

from typing import Annotated

import typer

from commands import output
from commands.context import workspace_of
from workspace import accounts, tokens

app = typer.Typer(help="Manage the tokens with which programs read feeds.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="What the token is for, such as power-bi.")]


@app.command()
def add(
    context: typer.Context,
    name: Name,
    user: Annotated[str, typer.Option(help="The token reads what this user sees.")],
) -> None:
    """Make a token, and print it as the last line."""
    secret = tokens.add(workspace_of(context), user, name)
    typer.echo(f"Copy this token now, as it is not shown again:\n{secret}")


@app.command("list")
def list_tokens(context: typer.Context, out: output.Target = None) -> None:
    """List the tokens by their names."""
    rows = [
        (name, account.name, token.made_at.date())
        for account in accounts.load(workspace_of(context)).values()
        for name, token in account.tokens.items()
    ]
    output.print_rows('name text, "user" text, made_on date', rows, out)


@app.command()
def remove(
    context: typer.Context,
    name: Name,
    user: Annotated[str | None, typer.Option(help="Whose, if several have that name.")] = None,
) -> None:
    """End a token at once."""
    workspace = workspace_of(context)
    tokens.remove(workspace, user or tokens.only_user_with(workspace, name), name)
    typer.echo(output.printable(f"Removed {name}."))
