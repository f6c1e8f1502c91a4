"""A backup: the whole workspace at one moment, as a zip file."""

import fnmatch
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from etl.store import customer_secret, damage, saved_sources
from etl.store.log import RECORD, Log
from etl.store.records import Import
from warehouse import builds
from workspace import accounts, durable, settings
from workspace.errors import Refused
from workspace.home import Workspace

# Drafts and locks belong to a running process, and only SQLite may open its own files.
LEFT_OUT = (".*", "*.lock", "state.sqlite*")


def write(workspace: Workspace, target: Path) -> None:
    """Writes the backup. Imports and builds wait for it, and it waits for them."""
    target = target.resolve()
    _check_target(workspace, target)
    with workspace.data_lock:
        # A damaged workspace must not take the place of its last good backup.
        damage.refuse(Log.own(workspace))
        _refuse_if_empty(workspace)
        if lost := _lost_since(workspace, target):
            raise Refused(
                f"{target} holds {lost} that the workspace in {workspace.root} lacks, so it is not "
                "replaced. Restore it, or give the new backup another name."
            )
        small_files = _small_files(workspace)
        with (
            durable.replacing(target) as draft,
            ZipFile(draft, "w", strict_timestamps=False) as archive,
        ):
            # Files that are given by their content get the mode 0600.
            for name, content in small_files.items():
                archive.writestr(name, content, ZIP_DEFLATED)
            # Parquet is compressed already.
            for path in _imports_and_build(workspace):
                archive.write(path, path.relative_to(workspace.root))


def _check_target(workspace: Workspace, target: Path) -> None:
    if target.suffix.lower() != ".zip" or target.is_dir():
        raise Refused("A backup is a file whose name ends in .zip.")
    if not target.parent.is_dir():
        raise Refused(f"There is no folder {target.parent}.")
    if target.is_relative_to(workspace.root):
        raise Refused("A backup cannot lie in the workspace. Choose another folder.")
    inbox = None
    # A mistake in the settings is no reason to go without a backup.
    with suppress(Refused):
        inbox = settings.load(workspace).inbox(workspace)
    if inbox and target.is_relative_to(inbox):
        raise Refused("A backup cannot lie in the inbox, where a refresh would read it.")


def _refuse_if_empty(workspace: Workspace) -> None:
    """Refuses a workspace such as any other command leaves behind after a mistyped --home."""
    if Log.own(workspace).history() or accounts.load(workspace) or saved_sources.load(workspace):
        return
    raise Refused(f"The workspace in {workspace.root} has no import, account or source to save.")


def _lost_since(workspace: Workspace, backup: Path) -> str | None:
    """Names what an earlier backup has, and the workspace cannot have lost in normal use.

    A removed import keeps its record, and the last admin cannot be removed.
    """
    # A file that is no backup, or a damaged one, is not worth keeping.
    with (
        suppress(FileNotFoundError, BadZipFile, KeyError, ValueError, sqlite3.Error),
        ZipFile(backup) as archive,
        closing(sqlite3.connect(":memory:")) as state,
    ):
        if records := fnmatch.filter(archive.namelist(), f"imports/*/{RECORD}"):
            latest = Import.model_validate_json(archive.read(max(records)))
            if all(each.added_at != latest.added_at for each in Log.own(workspace).history()):
                return "imports"
        secret = workspace.secret_path(customer_secret.NAME).name
        if secret in archive.namelist() and customer_secret.what_is_wrong(Log.own(workspace)):
            return f"the {secret}"
        state.deserialize(archive.read(workspace.state.path.name))
        if state.execute("select 1 from accounts").fetchone() and not accounts.load(workspace):
            return "accounts"
    return None


def _small_files(workspace: Workspace) -> dict[str, bytes]:
    """Reads the state, the settings and the secrets in one transaction, so that they agree."""
    with workspace.state.transaction():
        paths = [path for path in workspace.root.iterdir() if not any(map(path.match, LEFT_OUT))]
        files = {path.name: path.read_bytes() for path in paths if path.is_file()}
        return files | {workspace.state.path.name: workspace.state.as_bytes()}


def _imports_and_build(workspace: Workspace) -> list[Path]:
    """Lists the files of the imports and the build.

    Their folders are listed too, as they carry the modes that keep other users out.
    """
    logs = [
        log.folder for log in (Log.own(workspace), Log.sample(workspace)) if log.folder.exists()
    ]
    build, models = builds.current(workspace), builds.folder(workspace)
    built = [models / name for name in build.file_names] if build else []
    return sorted([*logs, *(path for log in logs for path in log.rglob("*")), models, *built])
