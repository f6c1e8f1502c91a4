"""The `orderlens` command: the list of commands, and how a failure ends.

Each command imports what it needs when it runs, so that the others start quickly.
"""

import io
import sys

import duckdb
import typer

from commands import (
    context,
    files,
    notes,
    output,
    purchases,
    reports,
    sending,
    server,
    sources,
    tokens,
    users,
    wording,
)
from workspace.errors import Refused

app = typer.Typer(
    help="Service level, cycle time, discount and stock figures from the files you already export.",
    callback=context.remember_home,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    *(server.serve, files.demo, files.add, files.imports, files.remove, files.refresh),
    *(reports.report, reports.findings, reports.export, reports.sql, reports.checks, reports.mcp),
    *(notes.note, sending.review, sending.send, sending.resume),
    *(files.backup, files.forget_customers),
):
    app.command()(command)
app.add_typer(purchases.app, name="purchase")
app.add_typer(sources.app, name="source")
app.add_typer(sending.secret_app, name="secret")
app.add_typer(tokens.app, name="token")
app.add_typer(users.app, name="user")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A console that cannot show a character must not turn a finished import into a failure.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="orderlens")
    except (Refused, OSError, MemoryError, OverflowError, duckdb.Error) as error:
        typer.echo(output.printable(wording.of(error)), err=True)
        sys.exit(1)


if __name__ == "__main__":
    main()
