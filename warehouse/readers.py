"""Who is reading which build, so that a replaced build is deleted once nobody needs it."""

import hashlib
import uuid
from contextlib import suppress

from filelock import Timeout

from warehouse import builds
from workspace import leases
from workspace.home import Workspace

FOLDER = "readers"


class Reader:
    """Keeps the files of the build that was published when it was made."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._lease = workspace, None
        while True:
            self.pointer = builds.pointer(workspace)
            # On a full disk no lease can be written, and no new build can be either.
            with suppress(OSError):
                name = f"{_name_of(self.pointer)}-{uuid.uuid4().hex}.lock"
                self._lease = leases.Lease(workspace.folder(FOLDER) / name)
            # A refresh that publishes from here on will see the lease.
            if not self.is_outdated:
                break
        self.build = builds.from_pointer(workspace, self.pointer)

    @property
    def is_outdated(self) -> bool:
        return builds.pointer(self._workspace) != self.pointer

    def leave(self) -> None:
        if self._lease:
            self._lease.release()
        if self.is_outdated:
            # If a refresh holds the lock, it clears up when it ends.
            with suppress(Timeout), self._workspace.data_lock.acquire(blocking=False):
                delete_unread_files(self._workspace)


def delete_unread_files(workspace: Workspace) -> None:
    """Deletes the files that the published build does not use. The caller holds the data lock."""
    published = _name_of(builds.pointer(workspace))
    reading = [path for path in workspace.folder(FOLDER).iterdir() if leases.is_held(path)]
    if any(not path.name.startswith(published) for path in reading):
        return
    in_use = builds.published_files(workspace)
    for path in builds.folder(workspace).iterdir():
        if path.name not in in_use:
            # Windows will not delete a file that is open; the next command tries again.
            with suppress(OSError):
                path.unlink()


def _name_of(pointer: bytes) -> str:
    return hashlib.sha256(pointer).hexdigest()[:16]
