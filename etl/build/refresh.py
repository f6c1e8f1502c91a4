"""A refresh: pull the sources, take the inbox's files, build, check, publish and clear up."""

from contextlib import AbstractContextManager
from datetime import datetime

import duckdb
from filelock import Timeout

from etl import failures, sample
from etl.build import building, refresh_history
from etl.build.cleanup import clean_up
from etl.inbox import ingest
from etl.inbox import state as inbox_state
from etl.intake import stored_returns
from etl.problems import WarningKind
from etl.progress import WAITING, Progress, unseen
from etl.store import damage, marked_orders, merged_files
from etl.store.log import Log
from etl.store.upgrade import upgrade_imports
from etl.sync import refreshing
from warehouse import builds
from warehouse.builds import Build
from workspace import settings
from workspace.errors import Refused
from workspace.home import Workspace


def refresh(
    workspace: Workspace,
    as_of: datetime | None = None,
    by: str = "command line",
    progress: Progress = unseen,
) -> Build:
    if as_of and not 1900 <= as_of.year < 2200:
        raise Refused("--as-of must lie between the years 1900 and 2199.")
    with refreshing.fetched(workspace, progress) as pulls, _data_lock(workspace, progress):
        clean_up(workspace)
        try:
            with refresh_history.recorded(workspace, by):
                return _build_and_publish(workspace, as_of, pulls, progress)
        finally:
            clean_up(workspace)


def _data_lock(workspace: Workspace, progress: Progress) -> AbstractContextManager[object]:
    try:
        return workspace.data_lock.acquire(blocking=False)
    except Timeout:
        progress(WAITING, 0)
        return workspace.data_lock.acquire()


def is_due(workspace: Workspace) -> bool:
    """Whether the imports or settings have changed since the published build."""
    current = builds.current(workspace)
    return not current or current.made_from != building.made_from(
        Log.shown(workspace), settings.load(workspace)
    )


def _build_and_publish(
    workspace: Workspace, as_of: datetime | None, pulls: list[refreshing.Pull], progress: Progress
) -> Build:
    config = settings.load(workspace)
    damage.refuse(Log.own(workspace))
    try:
        upgrade_imports(Log.own(workspace))
        stored_returns.set_apart(Log.own(workspace))
        ingest.add_files(workspace, config, progress)
        refreshing.store(workspace, pulls, progress)
        if not Log.own(workspace).imports() and damage.found(Log.sample(workspace)):
            sample.load(workspace, progress=progress)
        upgrade_imports(Log.shown(workspace))
        marked_orders.settle(Log.shown(workspace), config.zone)
        made = building.run(Log.shown(workspace), config, as_of, progress)
        _refuse_failed_checks(made)
        made.check_results += inbox_state.check_results(workspace)
        made.check_results += refreshing.check_results(workspace, config.zone)
        builds.publish(workspace, made)
    except (OSError, MemoryError, duckdb.Error) as error:
        cause = " ".join([failures.in_words(error), *_huge_numbers(Log.shown(workspace))])
        raise Refused(f"The refresh failed, and the last build stays live. {cause}") from error
    merged_files.delete_unused(Log.shown(workspace))
    return made


def _huge_numbers(log: Log) -> list[str]:
    """Returns the imports' warnings of numbers that can make a refresh fail."""
    return [
        f"{record.title}: {note}"
        for record in log.imports()
        for note in record.notes
        if note.kind is WarningKind.HUGE_NUMBER
    ]


def _refuse_failed_checks(made: Build) -> None:
    failed = [
        f"{each.check}: {each.message}" for each in made.check_results if each.severity == "error"
    ]
    if failed:
        raise Refused(" ".join(["A check failed, so the last build stays live.", *failed]))
