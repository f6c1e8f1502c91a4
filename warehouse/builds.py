"""A build: a Parquet file for each model, and one small pointer that says which files go together.

Files are named by what made them and never change, so builds share the ones that they have in
common, and moving the pointer publishes a whole build at once.
"""

from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from warehouse import sql, sql_files
from warehouse.catalogue.kept import KeptColumn
from workspace import durable
from workspace.home import Home

POINTER = "build.json"


class CheckResult(BaseModel):
    """What a check found. A check that finds nothing has none."""

    check: str
    severity: str
    rows: int
    message: str


class Build(BaseModel):
    version: str
    built_at: datetime
    zone: str
    # In words.
    working_time: str
    now: datetime
    is_as_of: bool
    is_sample: bool
    # Stands for the imports and settings that went in, to tell when a refresh is due.
    made_from: str
    files: dict[str, str]
    kept: list[KeptColumn] = []
    check_results: list[CheckResult]


def folder(home: Home) -> Path:
    return home.folder("models")


def pointer(home: Home) -> bytes:
    try:
        return (home.root / POINTER).read_bytes()
    except FileNotFoundError:
        return b""


def current(home: Home) -> Build | None:
    return from_pointer(home, pointer(home))


def from_pointer(home: Home, text: bytes) -> Build | None:
    """The build, unless it is missing, damaged or from another version."""
    build = _parsed(text)
    if build is None or build.version != sql_files.version():
        return None
    files = folder(home)
    is_whole = all(sql.is_whole_parquet(files / name) for name in build.files.values())
    return build if is_whole else None


def published_files(home: Home) -> set[str]:
    build = _parsed(pointer(home))
    return set(build.files.values()) if build else set()


def _parsed(text: bytes) -> Build | None:
    try:
        return Build.model_validate_json(text)
    except ValidationError:
        return None


def publish(home: Home, build: Build) -> None:
    durable.write_text(home.root / POINTER, build.model_dump_json(indent=2))
