"""Small files that signing in needs. On a full disk, this process keeps them in memory."""

from pathlib import Path

from workspace import durable

# For each file that could not be written: which version lay on disk, and what should replace it.
_IN_MEMORY: dict[Path, tuple[object, bytes]] = {}


def write(path: Path, text: str) -> None:
    try:
        durable.write_text(path, text)
        _IN_MEMORY.pop(path, None)
    except OSError:
        _IN_MEMORY[path] = (_version(path), text.encode())


def read(path: Path) -> bytes:
    """Returns what was last written, by this process or by one that has found room since."""
    unsaved = _IN_MEMORY.get(path)
    return unsaved[1] if unsaved and unsaved[0] == _version(path) else on_disk(path)


def on_disk(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""


def delete(path: Path) -> None:
    _IN_MEMORY.pop(path, None)
    path.unlink(missing_ok=True)


def _version(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_mtime_ns
