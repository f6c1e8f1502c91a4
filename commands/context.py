"""What every command is given."""

import typer

from etl.build.clearing_up import clear_up
from workspace.home import Home


def home_of(context: typer.Context) -> Home:
    # Opened by the command and not up front, so that --help creates no workspace.
    home = Home.open(context.obj)
    clear_up(home)
    return home
