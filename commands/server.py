"""The `serve` command."""

import os
import socket
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

from commands import output
from etl import first_run
from etl.first_run import EVERY_INTERFACE
from workspace.errors import Refused
from workspace.home import HOME_VARIABLE, Home

APP = Path(__file__).resolve().parent.parent / "app.py"
OWN_NAMES = ("localhost", "127.0.0.1", "[::1]")
BROWSER_ATTEMPTS = 100


def serve(home: Home, host: str, port: int, allowed_hosts: list[str], opens_browser: bool) -> None:
    local_host = "127.0.0.1" if host in EVERY_INTERFACE else host
    if _is_listening(local_host, port):
        raise Refused(f"Port {port} is in use. Choose another with --port.")
    with output.progress() as show:
        first_run.prepare(home, show)
    if opens_browser:
        address = first_run.address(home, local_host, port)
        threading.Thread(target=_open, args=(address, local_host, port), daemon=True).start()

    from streamlit.web import cli

    os.environ[HOME_VARIABLE] = str(home.root)
    names = [*OWN_NAMES, socket.gethostname() if host in EVERY_INTERFACE else host, *allowed_hosts]
    options = [f"--server.address={host}", f"--server.port={port}"]
    options += [f"--server.allowedHosts={name}" for name in names]
    cli.main(["run", str(APP), *options])


def _is_listening(host: str, port: int) -> bool:
    with suppress(OSError), socket.create_connection((host, port), timeout=1):
        return True
    return False


def _open(address: str, host: str, port: int) -> None:
    for _ in range(BROWSER_ATTEMPTS):
        if _is_listening(host, port):
            webbrowser.open(address)
            return
        time.sleep(0.2)
