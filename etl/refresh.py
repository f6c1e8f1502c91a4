"""A refresh: take the inbox's files, build, check, publish and clear up."""

import shutil
import time
from contextlib import suppress
from datetime import datetime

import duckdb
from filelock import Timeout

from etl import build, inbox, refresh_history
from etl.log import Log
from etl.merge import Merged
from warehouse import builds
from warehouse.builds import Build
from warehouse.datasets import DATASETS
from workspace import settings
from workspace.errors import Refused
from workspace.home import Home

# How long the files of a replaced build are kept for pages and exports that are reading them.
GRACE_SECONDS = 15 * 60
WAITING = "Waiting for another refresh or import to finish"


def refresh(
    home: Home,
    as_of: datetime | None = None,
    by: str = "command line",
    progress: build.Progress = lambda _step, _share: None,
) -> Build:
    if as_of and not 1900 <= as_of.year < 2200:
        raise Refused("--as-of must lie between the years 1900 and 2199.")
    try:
        held = home.data_lock.acquire(blocking=False)
    except Timeout:
        progress(WAITING, 0)
        held = home.data_lock.acquire()
    with held:
        _clear_up(home)
        with refresh_history.recorded(home, by):
            try:
                return _build_and_publish(home, as_of, progress)
            except (OSError, duckdb.Error) as error:
                _clear_up(home)
                raise Refused(
                    f"The refresh failed, and the last build stays live. {error}"
                ) from error


def is_due(home: Home) -> bool:
    """Whether the imports or settings have changed since the published build."""
    current = builds.current(home)
    return not current or current.made_from != build.made_from(Log.shown(home), settings.load(home))


def _build_and_publish(home: Home, as_of: datetime | None, progress: build.Progress) -> Build:
    config = settings.load(home)
    inbox.take(home, config, progress)
    log = Log.shown(home)
    made = build.run(log, config, as_of, progress)
    failed = [f"{each.check}: {each.message}" for each in made.findings if each.severity == "error"]
    if failed:
        raise Refused(" ".join(["A check failed, so the last build stays live.", *failed]))
    made.findings += inbox.findings(home)
    previous = builds.current(home)
    for name in previous.files.values() if previous else []:
        (builds.folder(home) / name).touch()
    builds.publish(home, made)

    imports = log.imports()
    tables = [Merged.of(log, imports, dataset, config.zone) for dataset in DATASETS.values()]
    in_use = {path for merged in tables for path in merged.files_in_use()}
    for path in set(home.folder("merged").iterdir()) - in_use:
        path.unlink()
    return made


def _clear_up(home: Home) -> None:
    """Deletes what a killed command left behind, and builds that nobody can still be reading."""
    for draft in home.folder("tmp").iterdir():
        shutil.rmtree(draft, ignore_errors=True)
    Log.own(home).delete_removed_rows()
    current = builds.current(home)
    in_use = set(current.files.values()) if current else set()
    published_at = (home.root / builds.POINTER).stat().st_mtime if current else time.time()
    for path in builds.folder(home).iterdir():
        # A file that is newer than the pointer was never published.
        may_be_read = time.time() - GRACE_SECONDS <= path.stat().st_mtime <= published_at
        if path.name not in in_use and not may_be_read:
            # Windows will not delete a file that is open; the next refresh tries again.
            with suppress(PermissionError):
                path.unlink()
