"""A real server process."""

import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from urllib.request import urlopen


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(workspace, *options):
    """Gives the process and its address once it answers, and kills it afterwards."""
    port = free_port()
    command = workspace.command("serve", "--port", port, "--no-browser", *options)
    address = f"127.0.0.1:{port}"
    with (
        (workspace.folder / "server.log").open("w") as printed,
        subprocess.Popen(command, stdout=printed, stderr=printed) as server,
    ):
        try:
            while server.poll() is None:
                with suppress(OSError), urlopen(f"http://{address}/_stcore/health"):
                    break
                time.sleep(0.1)
            yield server, f"http://{address}"
        finally:
            server.kill()
