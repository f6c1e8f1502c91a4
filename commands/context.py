"""What every command is given."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from etl.build.cleanup import clean_up
from sending import pauses
from workspace.home import Workspace


def remember_home(
    context: typer.Context,
    home: Annotated[Path | None, typer.Option(help="The workspace folder.")] = None,
) -> None:
    context.obj = home


def workspace_of(context: typer.Context) -> Workspace:
    # Opened by the command and not up front, so that --help creates no workspace.
    workspace = Workspace.open(context.obj)
    clean_up(workspace)
    pauses.record_new(workspace)
    return workspace


def read_secret(label: str) -> str:
    """Reads a secret from a pipe, or else has it typed unseen."""
    if sys.stdin.isatty():
        return str(typer.prompt(label, hide_input=True))
    return sys.stdin.readline().rstrip("\r\n")


def pairs(options: list[str] | None) -> dict[str, list[str]]:
    """Groups options by field: `["site_id=A", "site_id=B"]` is `{"site_id": ["A", "B"]}`."""
    found: dict[str, list[str]] = {}
    for option in options or []:
        field, sign, value = option.partition("=")
        if not sign:
            raise typer.BadParameter(f"{option!r} needs the form FIELD=VALUE.")
        found.setdefault(field.strip(), []).append(value.strip())
    return found
