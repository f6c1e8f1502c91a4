"""Starts the processes that read a database or a workbook from one that has its libraries loaded.

A new Python needs half a second to import them, and then a hundredth to read a test's few rows.
Each reader still runs in a process of its own, with its own limits and exit status. Commands that
a test runs apart start their readers in the ordinary way.
"""

import multiprocessing
import os
import runpy
import subprocess
import sys
from contextlib import contextmanager
from multiprocessing import spawn
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from unittest.mock import patch

from etl.connectors import database_client
from etl.connectors import reader as database_reader
from etl.readers import workbook
from etl.readers.sheets import reader as sheet_reader

LIBRARIES = [
    *(__name__, database_reader.__name__, sheet_reader.__name__, "psycopg", "pymysql"),
    *(f"sqlalchemy.dialects.{name}" for name in ("sqlite", "mysql", "mssql")),
]
STREAMS = ("stdin", "stdout", "stderr")
SERVER = multiprocessing.get_context("forkserver")
SERVER.set_forkserver_preload(LIBRARIES)


def _run_module(arguments, environment, cwd, streams):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(cwd)
    for number, name in enumerate(STREAMS):
        os.dup2(os.open(streams / name, os.O_RDWR | os.O_CREAT), number)
    sys.argv, sys.stdin = arguments, os.fdopen(0)
    runpy.run_module(arguments[0], run_name="__main__")


def run(command, cwd, input, timeout, **_pipes):
    """Stands in for `subprocess.run`, for a command of the form `python -m MODULE ...`."""
    arguments = list(map(str, command[2:]))
    with TemporaryDirectory() as folder:
        stdin, stdout, stderr = (Path(folder, name) for name in STREAMS)
        stdin.write_bytes(input)
        given = (arguments, dict(os.environ), cwd, Path(folder))
        process = SERVER.Process(target=_run_module, args=given)
        process.start()
        process.join(timeout)
        if process.is_alive():
            process.kill()
            raise subprocess.TimeoutExpired(command, timeout)
        printed = (stdout.read_bytes(), stderr.read_bytes())
        return subprocess.CompletedProcess(command, process.exitcode, *printed)


@contextmanager
def popen(command, cwd, **_pipes):
    """Stands in for a `subprocess.Popen` that is only asked to `communicate`."""

    def communicate(given, timeout):
        done = run(command, cwd, given, timeout)
        process.returncode = done.returncode
        return done.stdout, done.stderr

    process = SimpleNamespace(communicate=communicate, kill=lambda: None)
    yield process


@contextmanager
def forking():
    stand_in = SimpleNamespace(**vars(subprocess) | {"run": run, "Popen": popen})
    with (
        patch.object(database_client, "subprocess", stand_in),
        patch.object(workbook, "subprocess", stand_in),
        # A child would first run the main module again, and Streamlit makes the app that module.
        patch.object(spawn, "get_preparation_data", lambda _name: {"sys_path": sys.path}),
    ):
        yield
