"""Where a workspace is, what lies where in it, and who may write to it when."""

import json
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from workspace import durable
from workspace.errors import Refused
from workspace.state import database, migrating

FORMAT_VERSION = 3
HOME_VARIABLE, PARTITION_VARIABLE = "ORDERLENS_HOME", "ORDERLENS_PART_ORDERS"
# A smaller partition is quicker to build again, and each one adds some fifty files and queries.
USUAL_PARTITION_ORDERS = 120_000
SECRET_CHARACTERS = 43
# The secrets that a full disk had no room for, or that only a dry run has used.
_UNSAVED_SECRETS: dict[Path, str] = {}


@dataclass(frozen=True)
class Workspace:
    root: Path
    partition_orders: int = USUAL_PARTITION_ORDERS

    @classmethod
    def open(cls, folder: Path | None = None) -> "Workspace":
        """Open the workspace, creating it if it is new and upgrading its state if it is old."""
        root = _root(folder)
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        marker = root / "format.json"
        if not marker.exists():
            durable.write_text(
                marker, json.dumps({"version": FORMAT_VERSION, **_partition_setting()})
            )
        try:
            stored = json.loads(marker.read_bytes())
            version = int(stored["version"])
            partition_orders = max(int(stored.get("part_orders", USUAL_PARTITION_ORDERS)), 1)
        except (ValueError, KeyError, TypeError) as error:
            raise Refused(f"{marker} is damaged. Restore it from a backup.") from error
        if version > FORMAT_VERSION:
            raise Refused(
                f"This workspace has format version {version}, from a newer Orderlens; this one "
                f"reads up to version {FORMAT_VERSION}. Upgrade Orderlens. Nothing was changed."
            )
        workspace = cls(root, partition_orders)
        if version < FORMAT_VERSION or not migrating.is_current(workspace.state):
            upgraded = json.dumps(stored | {"version": FORMAT_VERSION})
            with workspace.data_lock:
                # Another process may have upgraded it while this one waited.
                if int(json.loads(marker.read_bytes())["version"]) < FORMAT_VERSION:
                    migrating.forget_earlier_upgrade(workspace.state)
                migrating.migrate(workspace.state, lambda: durable.write_text(marker, upgraded))
        return workspace

    @classmethod
    def existing(cls, folder: Path | None = None) -> "Workspace":
        """Open the workspace, and refuse one that would first have to be created or upgraded."""
        root = _root(folder)
        if not (root / "format.json").exists():
            raise Refused(f"There is no workspace in {root}.")
        if not (root / database.FILE_NAME).exists():
            raise Refused(
                f"The workspace in {root} has no {database.FILE_NAME}. If it is from an older "
                "Orderlens, copy its folder by hand, and then run `orderlens refresh` to upgrade "
                "it. If not, restore that file from a backup."
            )
        return cls.open(root)

    @property
    def state(self) -> database.Database:
        return database.Database(self.root / database.FILE_NAME)

    def folder(self, name: str) -> Path:
        path = self.root / name
        path.mkdir(mode=0o700, exist_ok=True)
        return path

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder for drafts, on the same disk so that a rename can publish them.

        Use it under the data lock: a refresh clears away whatever it finds there.
        """
        with tempfile.TemporaryDirectory(dir=self.folder("tmp")) as name:
            yield Path(name)

    @property
    def data_lock(self) -> FileLock:
        """The lock of whatever changes the imports or the build. Readers never wait for it."""
        return FileLock(self.root / "data.lock", is_singleton=True)

    @property
    def sending_lock(self) -> FileLock:
        """The lock of the one process that sends the digests that are due."""
        return FileLock(self.root / "sending.lock", is_singleton=True)

    def secret(self, name: str) -> str:
        """A random value of this workspace, made on first use or if its file is cut short."""
        # One that a full disk has kept in memory is stored as soon as there is room.
        with suppress(OSError):
            self.save_secret(name)
        return self.draft_secret(name)

    def secret_path(self, name: str) -> Path:
        return self.root / f"{name}.secret"

    def stored_secret(self, name: str) -> str | None:
        with suppress(FileNotFoundError):
            if len(stored := self.secret_path(name).read_bytes()) >= SECRET_CHARACTERS:
                return stored.decode(errors="replace")
        return None

    def draft_secret(self, name: str) -> str:
        """The stored secret, or else a new one that stays in memory until it is saved."""
        return self.stored_secret(name) or _UNSAVED_SECRETS.setdefault(
            self.secret_path(name), secrets.token_urlsafe(32)
        )

    def save_secret(self, name: str) -> None:
        if self.stored_secret(name):
            return
        with self.state.transaction():
            if not self.stored_secret(name):
                durable.write_text(self.secret_path(name), self.draft_secret(name))
                _UNSAVED_SECRETS.pop(self.secret_path(name), None)

    def forget_secret(self, name: str) -> None:
        path = self.secret_path(name)
        _UNSAVED_SECRETS.pop(path, None)
        path.unlink(missing_ok=True)


def _root(folder: Path | None) -> Path:
    chosen = folder or os.environ.get(HOME_VARIABLE) or user_data_path("orderlens", False)
    return Path(chosen).expanduser().resolve()


def _partition_setting() -> dict[str, int]:
    if not (given := os.environ.get(PARTITION_VARIABLE, "").strip()):
        return {}
    if not given.isdecimal() or not 0 < int(given) < 2**31:
        raise Refused(
            f"{PARTITION_VARIABLE} must be a number of orders, such as {USUAL_PARTITION_ORDERS}."
        )
    return {"part_orders": int(given)}
