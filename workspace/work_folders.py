"""Folders for working copies. They lie outside the workspace, as files may hold personal data."""

import os
import shutil
import tempfile
import uuid
import weakref
from pathlib import Path

from workspace import leases

PREFIX = "orderlens-work-"


class WorkFolder:
    """A temporary folder, deleted at the end of its `with` or when it is let go of."""

    def __init__(self) -> None:
        self.path = _temporary_folder() / f"{PREFIX}{uuid.uuid4().hex}"
        lease = leases.Lease(self.path.with_suffix(".lock"))
        self.path.mkdir(mode=0o700)
        self.delete = weakref.finalize(self, _delete, self.path, lease)

    def __enter__(self) -> Path:
        return self.path

    def __exit__(self, *_error: object) -> None:
        self.delete()


def delete_abandoned() -> None:
    """Deletes the folders of processes that were killed."""
    for path in _temporary_folder().glob(f"{PREFIX}*"):
        if not leases.is_held(path.with_suffix(".lock")):
            shutil.rmtree(path.with_suffix(""), ignore_errors=True)


def _temporary_folder() -> Path:
    try:
        return Path(tempfile.gettempdir())
    except FileNotFoundError:
        # Python accepts only a folder that it can write a few bytes to, and a full disk has none.
        return Path(os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp")


def _delete(path: Path, lease: leases.Lease) -> None:
    shutil.rmtree(path, ignore_errors=True)
    lease.release()
