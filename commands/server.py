"""The `serve` command."""

import os
import socket
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from commands import output
from commands.context import workspace_of
from workspace.errors import Refused
from workspace.home import HOME_VARIABLE

APP = Path(__file__).resolve().parent.parent / "app.py"
OWN_NAMES = ("localhost", "127.0.0.1", "::1")
BROWSER_ATTEMPTS = 100


def serve(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8501,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(help="A name by which browsers reach it, as through a proxy."),
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Do not open a browser.")
    ] = False,
) -> None:
    """Start the app. An empty workspace gets the sample data first."""
    from etl import first_run
    from etl.first_run import EVERY_INTERFACE

    workspace = workspace_of(context)
    local_host = "127.0.0.1" if host in EVERY_INTERFACE else host
    if _is_listening(local_host, port):
        raise Refused(f"Port {port} is in use. Choose another with --port.")
    with output.progress() as show:
        first_run.prepare(workspace, show)
    if not no_browser:
        url = first_run.url(workspace, local_host, port)
        threading.Thread(target=_open, args=(url, local_host, port), daemon=True).start()

    from streamlit.web import cli

    os.environ[HOME_VARIABLE] = str(workspace.root)
    names = [*OWN_NAMES, socket.gethostname() if host in EVERY_INTERFACE else host]
    names += allow_host or []
    options = [f"--server.address={host}", f"--server.port={port}"]
    options += [f"--server.allowedHosts={name}" for name in names]
    cli.main(["run", str(APP), *options])


def _is_listening(host: str, port: int) -> bool:
    with suppress(OSError), socket.create_connection((host, port), timeout=1):
        return True
    return False


def _open(url: str, host: str, port: int) -> None:
    for _ in range(BROWSER_ATTEMPTS):
        if _is_listening(host, port):
            webbrowser.open(url)
            return
        time.sleep(0.2)
