"""Lets one test's workspace have the model files that another's has already built.

A file's name is a hash of the model's SQL and of all that it reads, and a refresh reuses any file
that has the right name. This only widens that from one workspace to all of a test run's. Most of
a small workspace's models are empty or hold the default settings, and so are the same everywhere.
What reads an import is never shared, as an import's identity includes when it was added.
"""

from contextlib import contextmanager
from unittest.mock import patch

from etl.build.runner import Runner
from workspace import durable

# They are kept in memory, and a large one seldom comes twice.
MOST_BYTES = 50_000
_build = Runner._write
_built = {}


def _copy_or_build(runner, model, path):
    if path.name in _built:
        with runner._home.scratch() as folder:
            (folder / path.name).write_bytes(_built[path.name])
            durable.publish(folder / path.name, path)
        return
    _build(runner, model, path)
    if path.stat().st_size <= MOST_BYTES:
        _built[path.name] = path.read_bytes()


@contextmanager
def sharing():
    with patch.object(Runner, "_write", _copy_or_build):
        yield


@contextmanager
def not_sharing():
    """For a test that needs a refresh to run every model that its workspace lacks."""
    with patch.object(Runner, "_write", _build):
        yield
