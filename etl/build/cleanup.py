"""Deletes what killed commands left behind, and what nothing needs any more."""

import shutil
from contextlib import suppress

import duckdb
from filelock import Timeout

from etl.store import removal
from etl.store.log import Log
from warehouse import readers
from workspace import work_folders
from workspace.home import Workspace


def clean_up(workspace: Workspace) -> None:
    """Deletes drafts, removed rows and unread builds, unless the data lock is held.

    A refresh or import that is running clears up for itself.
    """
    work_folders.delete_abandoned()
    with suppress(Timeout, OSError, duckdb.Error), workspace.data_lock.acquire(blocking=False):
        for draft in workspace.folder("tmp").iterdir():
            shutil.rmtree(draft, ignore_errors=True)
        removal.delete_removed_rows(Log.own(workspace))
        readers.delete_unread_files(workspace)
