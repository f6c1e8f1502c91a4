"""What every command is given."""

import typer

from workspace.home import Home


def home_of(context: typer.Context) -> Home:
    # Opened by the command and not up front, so that --help creates no workspace.
    return Home.open(context.obj)
