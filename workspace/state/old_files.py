"""Carries over the JSON and Parquet files in which formats 1 and 2 kept the state."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from workspace.errors import Refused
from workspace.state.database import Database

# For each table, the rows that a file gives it.
Rows = dict[str, list[dict[str, Any]]]


def _keyed(table: str, values: dict[str, Any], required: tuple[str, ...] = ()) -> Rows:
    if not all(name in value for value in values.values() for name in required):
        raise ValueError
    return {table: [{"key": key, "value": json.dumps(value)} for key, value in values.items()]}


def _by(field: str, values: list[Any]) -> dict[str, Any]:
    return {value[field]: value for value in values}


def _outbox(box: dict[str, Any]) -> Rows:
    return _keyed("outbox", _by("mark", box["deliveries"])) | _keyed("alert_states", box["told"])


def _attempts(attempts: dict[str, Any]) -> Rows:
    rows = [
        {"name_hash": name_hash, "attempts": int(count), "last_at": float(last_at)}
        for name_hash, (count, last_at) in attempts.items()
    ]
    return {"sign_in_attempts": rows}


def _plain(table: str, is_sample: bool, rows: list[dict[str, Any]]) -> Rows:
    return {table: [row | {"is_sample": is_sample} for row in rows]}


# For each file, what turns its content into rows.
FILES: dict[str, Callable[[Any], Rows]] = {
    "accounts.json": lambda each: _keyed("accounts", _by("name", each), ("role", "password_hash")),
    "attempts.json": _attempts,
    "sources.json": partial(_keyed, "sources", required=("name", "url", "query")),
    "pulls.json": partial(_keyed, "sync_states"),
    "refreshes.json": lambda runs: _keyed("refreshes", _by("started_at", runs[::-1])),
    "inbox.json": lambda files: _keyed("inbox_files", _by("file", files)),
    "outbox.json": _outbox,
    "schedule.json": partial(_keyed, "refresh_last_runs"),
    "digest_schedule.json": partial(_keyed, "digest_last_runs"),
    "notes.parquet": partial(_plain, "annotations", False),
    "sample_notes.parquet": partial(_plain, "annotations", True),
    "marked_orders.parquet": partial(_plain, "purchase_orders", False),
    "sample_marked_orders.parquet": partial(_plain, "purchase_orders", True),
}


def copy_into(state: Database, folder: Path) -> None:
    for path in [folder / name for name in FILES if (folder / name).exists()]:
        content = path.read_bytes()
        try:
            tables = FILES[path.name](_parsed(path.suffix, content))
        # Arrow raises an OSError for some damage, and the file itself has been read by now.
        except (ValueError, TypeError, LookupError, AttributeError, OSError) as error:
            raise Refused(
                f"{path.name} in the workspace is damaged, so the workspace was not upgraded. "
                "Restore the file from a backup, or move it away to go on without what it held."
            ) from error
        for table, rows in tables.items():
            state.insert(table, rows)


def _parsed(suffix: str, content: bytes) -> Any:
    if suffix == ".json":
        return json.loads(content)
    from pyarrow import BufferReader, parquet

    return parquet.ParquetFile(BufferReader(content)).read().to_pylist()


def delete(folder: Path) -> None:
    for name in [*FILES, "admin.lock", "notes.lock"]:
        (folder / name).unlink(missing_ok=True)
