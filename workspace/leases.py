"""A lease says "I am still using this". It is a file lock, so it ends when its process does."""

import weakref
from contextlib import suppress
from pathlib import Path

from filelock import FileLock


class Lease:
    """A lease that lasts until it is released, let go of, or its process ends.

    Its path must be its own.
    """

    def __init__(self, path: Path) -> None:
        lock = FileLock(path, thread_local=False, mode=0o600)
        lock.acquire()
        self.release = weakref.finalize(self, _give_up, lock, path)


def is_held(path: Path) -> bool:
    """Whether a lease is still held. Deletes the file of one whose holder has died."""
    lock = FileLock(path, mode=0o600)
    try:
        lock.acquire(blocking=False)
    except OSError:
        return True
    _give_up(lock, path)
    return False


def _give_up(lock: FileLock, path: Path) -> None:
    # Deleting it first keeps a waiting holder from locking a file that is about to vanish.
    # Windows will not delete an open file, and there the release deletes it.
    with suppress(OSError):
        path.unlink()
    lock.release()
