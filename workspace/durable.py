"""Writes that happen whole or not at all, even when the power goes."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

REPLACE_ATTEMPTS = 20
Content = TypeVar("Content")


def read_or(path: Path, shape: TypeAdapter[Content], empty: Content) -> Content:
    """Reads a JSON file, or returns `empty` if it is missing or damaged."""
    try:
        return shape.validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):
        return empty


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives an empty file that only its owner can read, and puts it at `path` if all goes well."""
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    os.close(handle)
    try:
        yield Path(name)
        publish(Path(name), path)
    finally:
        Path(name).unlink(missing_ok=True)


def mark(path: Path) -> None:
    """Makes an empty file, which needs no room and so works on a full disk."""
    path.touch(mode=0o600)
    _flush_folder(path.parent)


def publish(draft: Path, target: Path) -> None:
    """Make a finished file, or a folder of files, visible by one rename."""
    for file in draft.iterdir() if draft.is_dir() else [draft]:
        with file.open("rb+") as written:
            os.fsync(written.fileno())
    if draft.is_dir():
        _flush_folder(draft)
    _replace(draft, target)
    _flush_folder(target.parent)


def delete(path: Path, drafts: Path) -> None:
    """Deletes a file or a folder, if it is there.

    A folder is first moved away, so that no half is left.
    """
    # A virus scanner or a backup may have it open; a later clearing up tries again.
    with suppress(OSError):
        if path.is_dir():
            with tempfile.TemporaryDirectory(dir=drafts) as away:
                path.rename(Path(away, path.name))
        else:
            path.unlink()


def _replace(draft: Path, target: Path) -> None:
    # Windows refuses to replace a file during the moment in which somebody reads it.
    for _ in range(REPLACE_ATTEMPTS):
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(0.05)
    draft.replace(target)


def _flush_folder(folder: Path) -> None:
    # Windows cannot open a folder, and does not need to.
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
