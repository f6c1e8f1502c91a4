"""A build: a Parquet file for each model or partition, and a pointer to those that go together.

Files are named by what made them and never change, so builds share the ones that they have in
common, and moving the pointer publishes a whole build at once.
"""

import os
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path

from pydantic import BaseModel, ValidationError

from warehouse import sql, sql_files
from warehouse.catalogue.kept import KeptColumn
from workspace import durable
from workspace.directions import Direction
from workspace.home import Workspace

POINTER = "build.json"


class CheckResult(BaseModel):
    """What a check found. A check that finds nothing has none."""

    check: str
    severity: str
    rows: int
    message: str


class Build(BaseModel):
    version: str
    direction: Direction = Direction.OUTBOUND
    built_at: datetime
    zone: str
    # In words.
    working_time: str
    now: datetime
    is_as_of: bool
    is_sample: bool
    # Stands for the imports and settings that went in, to tell when a refresh is due.
    made_from: str
    # For each stored model that was built, its file or that of each partition.
    files: dict[str, list[str]]
    # For each stored model that had no input and so has no file, SQL for its empty table.
    skipped: dict[str, str] = {}
    # Builds in which this is the same have the same columns.
    columns_key: str = ""
    # For each partition, spans outside which none of its orders is due or has anything happen.
    partition_days: list[list[tuple[date, date]]]
    kept: list[KeptColumn] = []
    check_results: list[CheckResult]
    # The same models, built from the inbound orders, if there are any.
    inbound: "Build | None" = None

    @property
    def directions(self) -> list["Build"]:
        return [self, self.inbound] if self.inbound else [self]

    @property
    def file_names(self) -> set[str]:
        return {name for each in self.directions for names in each.files.values() for name in names}

    def partitions_within(self, first_day: date, last_day: date) -> list[int]:
        """Returns the partitions that have something between these days.

        There is at least one, as even a table without rows needs a file for its columns.
        """
        return [
            partition
            for partition, spans in enumerate(self.partition_days)
            if any(start <= last_day and end >= first_day for start, end in spans)
        ] or [0]


def folder(workspace: Workspace) -> Path:
    return workspace.folder("models")


def pointer(workspace: Workspace) -> bytes:
    try:
        return (workspace.root / POINTER).read_bytes()
    except FileNotFoundError:
        return b""


def current(workspace: Workspace) -> Build | None:
    return from_pointer(workspace, pointer(workspace))


def from_pointer(workspace: Workspace, text: bytes) -> Build | None:
    """The build, unless it is missing, damaged or from another version."""
    build = _parsed(text)
    if build is None or build.version != sql_files.version():
        return None
    return build if _has_its_files(str(folder(workspace)), build) else None


def _has_its_files(folder: str, build: Build) -> bool:
    """Whether all of a build's files are there and whole.

    Each click asks this of thousands of files, so one that is untouched is opened only once.
    """
    try:
        states = [(name, os.stat(f"{folder}/{name}")) for name in build.file_names]  # noqa: PTH116
    except OSError:
        return False
    return all(_is_whole(folder, name, state.st_size, state.st_mtime_ns) for name, state in states)


@lru_cache(maxsize=100_000)
def _is_whole(folder: str, name: str, _size: int, _saved_ns: int) -> bool:
    return sql.is_whole_parquet(Path(folder, name))


def published_files(workspace: Workspace) -> set[str]:
    build = _parsed(pointer(workspace))
    return build.file_names if build else set()


def _parsed(text: bytes) -> Build | None:
    try:
        return Build.model_validate_json(text)
    except ValidationError:
        return None


def publish(workspace: Workspace, build: Build) -> None:
    durable.write_text(workspace.root / POINTER, build.model_dump_json(indent=2))
