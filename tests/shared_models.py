"""Lets one test's workspace have the model files that another's has already built.

A file's name is a hash of the model's SQL and of all that it reads, and a refresh reuses any file
that has the right name. This only widens that from one workspace to all of a test run's. Most of
a small workspace's models are empty or hold the default settings, and so are the same everywhere.
What reads an import is never shared, as an import's identity includes when it was added.
"""

from contextlib import contextmanager
from unittest.mock import patch

from etl.build import tasks

# They are kept in memory, and a large one seldom comes twice.
MOST_BYTES = 50_000
_build = tasks.write
_built = {}


def _copy_or_build(task, zone, drafts):
    draft = drafts / task.name
    if task.name in _built:
        draft.write_bytes(_built[task.name])
    elif _build(task, zone, drafts).stat().st_size <= MOST_BYTES:
        _built[task.name] = draft.read_bytes()
    return draft


@contextmanager
def sharing():
    with patch.object(tasks, "write", _copy_or_build):
        yield


@contextmanager
def not_sharing():
    """For a test that needs a refresh to run every model that its workspace lacks."""
    with patch.object(tasks, "write", _build):
        yield
